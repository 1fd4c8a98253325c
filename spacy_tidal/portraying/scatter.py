"""The layout of a map of two scores: axes, and points and labels that do not collide."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import east_asian_width

from .claims import short

# In the units of the drawing, which a phone shows at nearly a pixel each.
_FONT, _LINE, _DOT = 13, 16, 5.5
_LONGEST_LABELS = 18, 12, 8, 5, 2  # characters; the first for which all find room

Place = tuple[float, float]
Box = tuple[float, float, float, float]


class Point(NamedTuple):
    label: str
    x: float
    y: float
    x_interval: Sequence[float] | None
    y_interval: Sequence[float] | None
    tone: str
    faint: bool
    link: str
    note: str


class Mark(NamedTuple):
    """A dot steps aside from its `true` place where it would cover another."""

    point: Point
    true: Place
    dot: Place
    text: str
    label: Place
    """Its centre. One that lies far from its dot has a `leader` line to this edge."""
    leader: Place | None


class Scatter:
    width, height = 340, 400
    left, right, top, bottom = 54, 324, 10, 356

    def __init__(
        self,
        title: str,
        caption: str,
        points: Sequence[Point],
        poles: tuple[str, str] = ("progressive", "conservative"),
        legend: Sequence[tuple[str, str]] = (),
    ) -> None:
        """Agency runs up, and the score with these `poles` across."""
        self.title, self.caption, self.points = title, caption, points
        self.poles, self.legend = poles, legend
        # The wide intervals of faint points run off the map rather than squeeze it.
        firm = [point for point in points if not point.faint]
        xs = [p.x for p in points] + [x for p in firm for x in p.x_interval or ()]
        ys = [p.y for p in points] + [y for p in firm for y in p.y_interval or ()]
        self.x_ticks, self.y_ticks = score_axis(xs, 5), score_axis(ys, 8)

    def x(self, value: float) -> float:
        return scale(value, self.x_ticks, self.left, self.right)

    def y(self, value: float) -> float:
        return scale(value, self.y_ticks, self.bottom, self.top)

    @cached_property
    def marks(self) -> list[Mark]:
        """Each point in turn takes the nearest free place for its dot, and then for its label."""
        true = [(self.x(point.x), self.y(point.y)) for point in self.points]
        dots: list[Place] = []
        for place in true:
            near = (_moved(place, *step) for step in _steps(0, 2))
            free = (at for at in near if all(math.dist(at, dot) >= 2 * _DOT for dot in dots))
            dots.append(next(at for at in free if self._holds((*at, *at))))
        tries = (self._labelled(true, dots, longest) for longest in _LONGEST_LABELS)
        return next(filter(None, tries), [])

    def _labelled(self, true: list[Place], dots: list[Place], longest: int) -> list[Mark] | None:
        taken: list[Box] = [(x - _DOT, y - _DOT, x + _DOT, y + _DOT) for x, y in dots]
        leaders: list[Box] = []
        marks = []
        for point, place, dot in zip(self.points, true, dots, strict=True):
            text = short(point.label, longest)
            if not (box := self._label(dot, text_width(text), taken, leaders)):
                return None
            left, top, right, bottom = box
            taken.append(box)
            edge = _edge(dot, box)
            leaders += _along(dot, edge)
            centre = round((left + right) / 2, 1), round((top + bottom) / 2, 1)
            marks.append(Mark(point, place, dot, text, centre, edge if _along(dot, edge) else None))
        return marks

    def _label(self, dot: Place, width: float, taken: list[Box], leaders: list[Box]) -> Box | None:
        """If it can, one that lies on no leader, and whose own crosses nothing."""
        free: list[Box] = []
        for distance, angle in _steps(8, 6):
            x, y = _moved(dot, distance, angle)
            x += (abs(math.cos(angle)) > 0.1) * math.copysign(width / 2, math.cos(angle))
            x = min(max(x, self.left + width / 2 + 1), self.width - width / 2 - 1)
            y += math.sin(angle) * _LINE / 2
            box = x - width / 2, y - _LINE / 2, x + width / 2, y + _LINE / 2
            if self._holds(box) and not _meets(box, taken):
                free.append(box)
                line = _along(dot, _edge(dot, box))
                if not _meets(box, leaders) and not any(_meets(bit, taken) for bit in line):
                    return box
                if len(free) > 60:
                    break
        return free[0] if free else None

    def _holds(self, box: Box) -> bool:
        left, top, right, bottom = box
        return left >= self.left and right <= self.width and top >= 0 and bottom <= self.bottom


def _steps(start: int, step: int) -> Iterator[tuple[float, float]]:
    """Distances and angles, from the nearest."""
    for distance in range(start, 450, step):
        for degrees in (
            0,
            180,
            -35,
            35,
            -145,
            145,
            -90,
            90,
            -65,
            65,
            -115,
            115,
            -15,
            15,
            -165,
            165,
        ):
            yield distance, math.radians(degrees)


def _moved(place: Place, distance: float, angle: float) -> Place:
    x, y = place
    return round(x + distance * math.cos(angle), 1), round(y + distance * math.sin(angle), 1)


def _edge(dot: Place, box: Box) -> Place:
    left, top, right, bottom = box
    return round(min(max(dot[0], left), right), 1), round(min(max(dot[1], top), bottom), 1)


def _along(dot: Place, edge: Place) -> list[Box]:
    """Spots on the line from a dot to its label."""
    length = math.dist(dot, edge)
    shares = (distance / length for distance in range(10, int(length), 4))
    spots = ([a + share * (b - a) for a, b in zip(dot, edge, strict=True)] for share in shares)
    return [(x, y, x, y) for x, y in spots]


def _meets(box: Box, others: list[Box]) -> bool:
    left, top, right, bottom = box
    return any(left < r and a < right and top < b and t < bottom for a, t, r, b in others)


def text_width(text: str) -> float:
    """Enough for Arial and its likes."""

    def width(char: str) -> float:
        if char in "mwMW…@%" or east_asian_width(char) in "WF":
            return 1.0
        return 0.36 if char in "fijlrtI .,'-" else 0.8 if char.isupper() else 0.6

    return round(_FONT * sum(map(width, text)) + 2, 1)


def score_axis(values: Sequence[float], most: int) -> list[float]:
    """It always holds 0, and is never so short that noise looks like a pattern."""
    low, high = min([-0.05, *values]) - 0.01, max([0.05, *values]) + 0.01
    low, high = max(low, -1), min(high, 1)
    for step in (0.05, 0.1, 0.2, 0.25, 0.5):
        first, last = math.floor(low / step), math.ceil(high / step)
        if last - first <= most:
            break
    return [round(i * step, 2) for i in range(first, last + 1)]


def scale(value: float, marks: Sequence[float], start: float, end: float) -> float:
    share = (value - marks[0]) / (marks[-1] - marks[0])
    return round(start + min(max(share, 0), 1) * (end - start), 1)
