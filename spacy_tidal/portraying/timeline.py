"""A subgroup over time: its figures in each period, and the slopes that may be trends."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np

from ..stats.clustered import Fit
from .examples import choose_examples, commonest_terms
from .ledger import Group
from .periods import Bin, span
from .records import DIMENSIONS

# On the scale of -1 to 1. A large corpus makes any gap significant, but not worth reading about.
MIN_GAP = 0.05
MIN_RATIO = 1.2  # the same, for rates
_FEW_PARTS = 12

Parts = Mapping[str, np.ndarray]
"""The rows that have each value of a column."""


class Timeline:
    def __init__(self, texts: np.ndarray, length: Bin | None, *, whole_years: bool) -> None:
        self._days, self._words, self._whole_years = texts["day"], texts["words"], whole_years
        self.rows = np.flatnonzero(self._days)
        days = self._days[self.rows]
        if not length:
            length = Bin.choose(days, texts["unit"][self.rows], whole_years=whole_years)
        elif whole_years and length.months < 12:
            length = Bin.read("year")
        self.bin = length
        self._index = np.zeros(len(texts), int)
        self._index[self.rows] = length.number(days)
        first, last = date.fromordinal(days.min()), date.fromordinal(days.max())
        self.periods = {
            index: length.describe(index, first, last)
            for index in np.unique(self._index[self.rows]).tolist()
        }

    def split(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        return {self.periods[index]["period"]: rows[at] for index, at in places(self._index[rows])}

    def alongside(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Those of `others` that lie in the span of `rows`, since another era is no comparison."""
        own, days = self._days[self._dated(rows)], self._days[others]
        return others[(days >= own.min()) & (days <= own.max())] if len(own) else others[:0]

    def series(self, group: Group, parts: Parts) -> list[dict[str, Any]]:
        """One for all texts, whose `value` is None, and one for each part."""
        return [
            {
                "value": value,
                "periods": [
                    {"period": label, "texts": len(own), "words": words}
                    | {"all_units": len(np.unique(group.texts["unit"][own])), **group.point(own)}
                    for label, own in self.split(rows).items()
                    if (words := int(self._words[own].sum()))
                ],
                "slopes": {
                    figure: _slope(fit)
                    for figure in ("rate", *group.scores)
                    if group.can_test(rows) and (fit := group.slope(figure, rows))
                },
            }
            for value, rows in self._lines(parts).items()
            # That one of a few parties never names a subgroup is worth a line.
            if group.size(rows)[0] or len(parts) <= _FEW_PARTS
        ]

    def tests(self, group: Group, parts: Parts) -> Iterator[dict[str, Any]]:
        """Whether each line is flat, and whether a part's slope is unlike that of the rest."""
        lines = self._lines(parts)
        for place, (value, rows) in enumerate(lines.items()):
            if not group.can_test(rows):
                continue
            # Of two values, each is the other's "rest".
            has_rest = value is not None and not (len(parts) == 2 and place == 1)
            rest = self.alongside(rows, np.setdiff1d(self.rows, rows)) if has_rest else rows[:0]
            for figure in ("rate", *(name for name in DIMENSIONS if name in group.scores)):
                if not (fit := group.slope(figure, rows)):
                    continue
                about = {"subgroup": group.name, "value": value, "figure": figure}
                yield about | {"kind": "trend", "p": fit.p} | _slope(fit)
                if group.can_test(rest) and (other := group.slope(figure, rest)):
                    gap = fit.minus(other)
                    yield about | {"kind": "gap", "p": gap.p} | _slope(gap)

    def evidence(self, group: Group, parts: Parts, test: dict[str, Any]) -> dict[str, Any] | None:
        """The first and last thirds of a line's texts, if they show what its slope says."""
        figure, rows = test["figure"], self._lines(parts)[test["value"]]
        ends = {"": self._ends(group, figure, rows)}
        if test["kind"] == "gap":
            rest = self.alongside(rows, np.setdiff1d(self.rows, rows))
            ends["rest_"] = self._ends(group, figure, rest)
        found = {
            prefix + name: {
                "span": self._span(own),
                **group.point(own),
                "terms": commonest_terms(group.quotes(own)),
                "examples": choose_examples(group.quotes(own), group.scores),
            }
            for prefix, pair in ends.items()
            for name, own in zip(("early", "late"), pair, strict=True)
        }
        early, late, *others = (end[figure] for end in found.values())
        change = late - early - (others[1] - others[0] if others else 0)
        least = (MIN_RATIO - 1) * min(early, late) if figure == "rate" else MIN_GAP
        return test | found if change * np.sign(test["slope"]) >= max(least, 1e-9) else None

    def _ends(self, group: Group, figure: str, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = group.counting(figure, rows)
        days = self._days[rows]
        ordered, third = np.sort(days), (len(days) - 1) // 3
        low, high = ordered[third], ordered[-1 - third]
        if low == high:  # most of the texts share a date
            low, high = max(ordered[0], low - 1), min(ordered[-1], high + 1)
        return rows[days <= low], rows[days >= high]

    def _span(self, rows: np.ndarray) -> str:
        first, last = map(date.fromordinal, (self._days[rows].min(), self._days[rows].max()))
        is_long = self._whole_years or self.bin.months > 12
        return span(first.year, last.year) if is_long else span(first, last)

    def _lines(self, parts: Parts) -> dict[str | None, np.ndarray]:
        return {None: self.rows, **{value: self._dated(rows) for value, rows in parts.items()}}

    def _dated(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows[self._days[rows] > 0])


def places(codes: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each code from the lowest, with where it stands."""
    order = codes.argsort(kind="stable")
    names, starts = np.unique(codes[order], return_index=True)
    return zip(names.tolist(), np.split(order, starts[1:]), strict=False)


def _slope(fit: Fit) -> dict[str, Any]:
    slope, *interval = (float(f"{value:.4g}") for value in (fit.value, *fit.interval))
    return {"slope": slope + 0.0, "slope_interval": interval}
