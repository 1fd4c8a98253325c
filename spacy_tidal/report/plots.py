"""Layouts for the plot and table macros of parts.html.

Plots are HTML rows with SVG marks placed in percent. They reflow on a phone, follow the reader's
colour scheme, and their labels can be searched and read aloud, none of which a picture allows.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .numbers import Style


class Dot(NamedTuple):
    """A value with its interval. With `whiskers`, the interval is the box of a box plot."""

    label: str
    value: float | None
    interval: Sequence[float] | None = None
    n: int | None = None
    tone: str = ""
    """Either "alert", for a finding, or "faint", for a figure that rests on few texts."""
    note: str = ""
    whiskers: Sequence[float] | None = None


@dataclass(frozen=True)
class DotPlot:
    title: str
    dots: Sequence[Dot]
    style: Style
    caption: str = ""
    reference: float | None = None
    reference_label: str = ""
    log: bool = False
    ticks: Sequence[float] = ()

    def __post_init__(self) -> None:
        if not self.ticks:
            values = [] if self.reference is None else [self.reference]
            for dot in self.dots:
                if dot.value is not None:
                    values += [dot.value, *(dot.interval or ()), *(dot.whiskers or ())]
            low, high = min(values, default=1), max(values, default=1)
            object.__setattr__(self, "ticks", (log_ticks if self.log else ticks)(low, high))

    @property
    def main_ticks(self) -> Sequence[float]:
        """Those that keep their label on a phone: up to three, with 0 among them."""
        start = self.ticks.index(0) % 2 if 0 in self.ticks else 0
        return self.ticks[start::2] if len(self.ticks) > 3 else self.ticks

    def x(self, value: float) -> str:
        """Where a value lies along the axis, as a CSS percentage."""
        scale = math.log if self.log else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return f"{min(max((scale(value) - low) / (high - low), 0), 1):.2%}"


@dataclass(frozen=True)
class RatePlot:
    """Lines of shares over evenly spaced steps. The first line is the reference."""

    title: str
    caption: str
    steps: Sequence[str]
    lines: Sequence[tuple[str, Sequence[float]]]
    marked: int | None = None
    """The step to draw a rule at, and to give each line's value for."""

    def x(self, step: int) -> float:
        return round(100 * step / max(len(self.steps) - 1, 1), 1)

    def points(self, shares: Sequence[float]) -> str:
        return " ".join(f"{self.x(i):g},{100 - 100 * share:.1f}" for i, share in enumerate(shares))

    @property
    def labelled(self) -> list[int]:
        return sorted({round(quarter * (len(self.steps) - 1) / 4) for quarter in range(5)})


class Column(NamedTuple):
    title: str
    style: Style


@dataclass(frozen=True)
class Table:
    """Each row is a label, a count, and a Dot for every column."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[tuple[str, int, bool, Sequence[Dot]]]
    """The third item marks a small row."""
    heading: str = "Slice"
    counts: str = "Texts"


def same_scale(plots: Sequence[DotPlot]) -> list[DotPlot]:
    """The plots with one axis, so that they can be compared by eye."""
    ends = [tick for plot in plots for tick in plot.ticks]
    return [replace(plot, ticks=ticks(min(ends), max(ends))) for plot in plots]


def ticks(low: float, high: float) -> list[float]:
    """At most six round numbers, evenly spaced, that enclose a range."""
    span = max(high - low, 0.02)
    unit = 10.0 ** math.floor(math.log10(span / 4))
    for step in (unit * factor for factor in (1, 2, 5, 10, 20, 50)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= 5:
            break
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [round(index * step, 10) for index in range(first, last + 1)]


def log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 2)
    factors = (1, 3) if high / low < 100 else (1,)
    marks = [factor * 10.0**power for power in powers for factor in factors]
    first = max(mark for mark in marks if mark <= low)
    last = min(mark for mark in marks if mark >= high and mark > first)
    return [mark for mark in marks if first <= mark <= last]
