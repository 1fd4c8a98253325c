"""The layout of a map of agency and beliefs: axes, points, and labels that do not collide."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_CHARACTER, _LINE = 6.9, 14  # room for a label, in the units of the drawing
_LONGEST_LABEL = 20

Box = tuple[float, float, float, float]


class Point(NamedTuple):
    label: str
    x: float
    y: float
    x_interval: Sequence[float] | None
    y_interval: Sequence[float] | None
    tone: str
    link: str
    note: str


class Label(NamedTuple):
    """`x` and `y` are the label's centre. One that lies far from its point has a `leader` line."""

    text: str
    x: float
    y: float
    leader: tuple[float, float] | None


class Scatter:
    width, height = 460, 420
    left, right, top, bottom = 62, 444, 10, 374

    def __init__(self, title: str, caption: str, points: Sequence[Point]) -> None:
        self.title, self.caption, self.points = title, caption, points
        # The wide intervals of faint points run off the map rather than squeeze it.
        firm = [point for point in points if "faint" not in point.tone]
        self.x_ticks = _axis([p.x for p in points] + [x for p in firm for x in p.x_interval or ()])
        self.y_ticks = _axis([p.y for p in points] + [y for p in firm for y in p.y_interval or ()])

    def x(self, value: float) -> float:
        return _scale(value, self.x_ticks, self.left, self.right)

    def y(self, value: float) -> float:
        return _scale(value, self.y_ticks, self.bottom, self.top)

    def labelled(self) -> Iterator[tuple[Point, Label]]:
        """Each point in turn takes the nearest free place for its label."""
        centres = [(self.x(point.x), self.y(point.y)) for point in self.points]
        taken: list[Box] = [(x - 5, y - 5, x + 5, y + 5) for x, y in centres]
        for point, (x, y) in zip(self.points, centres, strict=True):
            text = point.label
            if len(text) > _LONGEST_LABEL:
                text = text[: _LONGEST_LABEL - 1] + "…"
            places = list(_places(x, y, len(text) * _CHARACTER))
            free = (place for place in places if self._is_free(place, taken))
            left, top, right, bottom = box = next(free, places[0])
            taken.append(box)
            edge = round(min(max(x, left), right), 1), round(min(max(y, top), bottom), 1)
            leader = edge if math.dist(edge, (x, y)) > 11 else None
            yield (
                point,
                Label(text, round((left + right) / 2, 1), round(top + _LINE / 2, 1), leader),
            )

    def _is_free(self, box: Box, taken: list[Box]) -> bool:
        left, top, right, bottom = box
        if left < self.left or right > self.width or top < 0 or bottom > self.bottom:
            return False
        return not any(left < r and a < right and top < b and t < bottom for a, t, r, b in taken)


def _places(x: float, y: float, width: float) -> Iterator[Box]:
    for distance in range(8, 200, 9):
        for degrees in (-35, 35, -145, 145, 0, 180, -90, 90, -65, 65, -115, 115):
            dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            side = 0 if abs(dx) < 0.1 else math.copysign(1, dx)
            middle_x = x + dx * distance + side * width / 2
            middle_y = y + dy * (distance + _LINE / 2)
            yield (
                middle_x - width / 2,
                middle_y - _LINE / 2,
                middle_x + width / 2,
                middle_y + _LINE / 2,
            )


def _axis(values: Sequence[float]) -> list[float]:
    """It always holds 0, and is never so short that noise looks like a pattern."""
    low, high = min(-0.05, *values) - 0.01, max(0.05, *values) + 0.01
    low, high = max(low, -1), min(high, 1)
    step = next(step for step in (0.05, 0.1, 0.2, 0.5) if (high - low) / step <= 7)
    return [round(i * step, 2) for i in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _scale(value: float, marks: Sequence[float], start: float, end: float) -> float:
    share = (value - marks[0]) / (marks[-1] - marks[0])
    return round(start + min(max(share, 0), 1) * (end - start), 1)
