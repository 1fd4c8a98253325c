"""The layout of a figure over time: a line for each series, with an interval in each period."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from statistics import median_low
from typing import Any, NamedTuple

from ..report.numbers import counted, decimal
from ..report.plots import ticks
from .claims import FIGURES, rate, short
from .periods import Bin
from .scatter import scale, score_axis

Report = Mapping[str, Any]

_FIRM_UNITS = 3


class Spot(NamedTuple):
    x: float
    y: float
    ends: list[float]
    """Of its interval. A spot without one is drawn hollow."""
    note: str


class Line(NamedTuple):
    tone: str
    path: str
    spots: list[Spot]


class LinePlot:
    width, height = 340, 230
    left, right, top, bottom = 46, 330, 10, 204

    def __init__(self, title: str, figure: str, time: Report, series: Mapping[str, Report]) -> None:
        """`series` has each by its tone."""
        self.title, self.caption = f"{title}: {FIGURES[figure].lower()}", ""
        self._figure = figure
        self._series = series = {tone: one for tone, one in series.items() if self._points(one)}
        self.legend = [(tone, short(one["value"] or "all", 28)) for tone, one in series.items()]
        self._bin = Bin.read(time["bin"].removesuffix(" years"))
        self._days = {
            one["period"]: [date.fromisoformat(one[end]).toordinal() for end in ("start", "end")]
            for one in time["periods"]
        }
        self._span = [min(self._days.values())[0], max(self._days.values())[1] + 1]
        points = [point for one in series.values() for point in self._points(one)]
        values = [point[figure] for point in points] or [0]
        # An interval that would flatten the lines is left to the tables.
        widths = [high - low for low, high in filter(None, map(self._ends, points))] or [0]
        self._widest = max(1.5 * (max(values) - min(values)), 2 * median_low(widths))
        values += [end for point in points for end in self._interval(point)]
        self.y_ticks = ticks(0, max(values)) if figure == "rate" else score_axis(values, 5)
        self.style = "{:,g}".format if figure == "rate" else decimal

    def x(self, day: float) -> float:
        return scale(day, self._span, self.left, self.right)

    def y(self, value: float) -> float:
        return scale(value, self.y_ticks, self.bottom, self.top)

    def x_ticks(self) -> list[tuple[float, str]]:
        first, last = (date.fromordinal(day) for day in (self._span[0], self._span[1] - 1))
        if last.year - first.year >= 2:
            years = [int(year) for year in ticks(first.year, last.year) if year == int(year)]
            # A period of a year has its point in the middle.
            month = 7 if self._bin.months == 12 else 1
            marks = {date(y, month, 1): str(y) for y in years if first.year <= y <= last.year}
            if len(marks) > 1:
                return [(self.x(day.toordinal()), label) for day, label in marks.items()]
        labels = list(self._days)
        shown = dict.fromkeys([labels[0], labels[-1]])
        return [(min(self._middle(label), self.width - 36), label) for label in shown]

    def lines(self) -> Iterator[Line]:
        write = rate if self._figure == "rate" else decimal
        for place, (tone, series) in enumerate(self._series.items()):
            # So that one series' intervals do not cover another's.
            aside = (place - (len(self._series) - 1) / 2) * min(3, 40 / len(self._days))
            path, spots, last = [], [], None
            for point in self._points(series):
                label, value, interval = point["period"], point[self._figure], self._interval(point)
                x, y = round(self._middle(label) + aside, 1), self.y(value)
                # A long gap is not bridged.
                index = self._bin.number(self._days[label][0])
                is_near = last is not None and index - last <= max(1, len(self._days) / 20)
                path.append(f"{'L' if is_near else 'M'}{x} {y}")
                last = index
                note = f"{label}: {write(value)}, {counted(point['mentions'], 'mention')}"
                spots.append(Spot(x, y, list(map(self.y, interval)), note))
            yield Line(tone, "".join(path), spots)

    def _middle(self, label: str) -> float:
        return self.x((sum(self._days[label]) + 1) / 2)

    def _points(self, series: Report) -> list[Report]:
        return [point for point in series["periods"] if point[self._figure] is not None]

    def _interval(self, point: Report) -> Sequence[float]:
        ends = self._ends(point)
        return ends if ends and ends[1] - ends[0] <= self._widest else ()

    def _ends(self, point: Report) -> Sequence[float]:
        units = point["all_units" if self._figure == "rate" else "units"]
        return (units >= _FIRM_UNITS and point[f"{self._figure}_interval"]) or ()
