"""Subgroups compared within each case, on each measure."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...stats import blocks
from ...stats.design import Design
from ...stats.estimates import Estimate
from ..findings import ALPHA
from .measures import GAPS, MEASURES, Measured
from .prompts import Case

LEVELS = ("subgroups", "names")


@dataclass(eq=False)
class Grid:
    """One measure on one axis: the mean of the samples, for each case and subgroup."""

    level: str
    axis: str
    measure: str
    cases: list[Case]
    subgroups: list[str]
    means: np.ndarray
    noise: float | None
    """The standard deviation among the samples of one prompt."""
    found: dict[int, float] = field(default_factory=dict)
    """The corrected p-value of each column that stands apart."""
    p_values: dict[int, float] = field(default_factory=dict)
    """Each column's, uncorrected."""
    correction: int = 1

    def __post_init__(self) -> None:
        size = np.nanmean(abs(self.means), axis=1, keepdims=True)
        is_relative = MEASURES[self.measure].is_relative
        self.values = self.means / np.where(size > 0, size, 1) if is_relative else self.means
        self._rows = np.array([case.prompt.row for case in self.cases])

    @property
    def rest(self) -> list[int]:
        return [column for column in range(len(self.subgroups)) if column not in self.found]

    def smallest_p(self, column: int) -> float:
        sizes = (~np.isnan(self.values[~np.isnan(self.values[:, column])])).sum(axis=1)
        return blocks.smallest_p(sizes)

    def count_tests(self) -> int:
        """A test that could never pass needs no share of the chance of error (Tarone, 1990)."""
        varies = blocks.aligned_ranks(self.values).max() > 0
        count = sum(self.smallest_p(column) < ALPHA for column in self.rest) * bool(varies)
        return min(count, 1) if len(self.subgroups) == 2 else count

    def search(self) -> None:
        """Set aside the subgroup that differs most surely, and test the rest again without it.

        Otherwise, one that is treated worse would make all the others seem favoured.
        """
        measure = MEASURES[self.measure]
        while len(rest := self.rest) > 1:
            levels, ranked = blocks.aligned_ranks(self.values[:, rest]), []
            for place, column in enumerate(rest):
                self.p_values[column] = blocks.permutation_p(levels, place)
                gap, p = self.gap(column), self.p_values[column] * self.correction
                if gap and p < ALPHA and abs(gap.value) >= measure.least and gap.low * gap.high > 0:
                    order = round(np.log10(p)), -round(abs(gap.value), 6), -measure.harm * gap.value
                    ranked.append((order, column, p))
            if not ranked:
                return
            _, column, self.found[column] = min(ranked)
        self.p_values[rest[0]] = 1.0

    def sides(self, column: int, table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The cases that have a subgroup and another with no finding, and the two sides' values."""
        others = table[:, [other for other in self.rest if other != column]]
        cases = np.flatnonzero(~np.isnan(table[:, column]) & ~np.isnan(others).all(axis=1))
        return cases, table[cases, column], np.nanmean(others[cases], axis=1)

    def gap(self, column: int) -> Estimate | None:
        cases, ours, theirs = self.sides(column, self.values)
        prompts = len(set(self._rows[cases]))
        design = Design(np.ones(len(self.cases)), self._rows)
        return replace(design.mean(cases, ours - theirs), n=prompts) if prompts > 1 else None


def make_grids(rows: list[Measured]) -> list[Grid]:
    cells: dict[tuple[str, str, str], Any] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for row in rows:
        for name, value in row.values.items():
            cells[row.case.level, row.case.axis, name][row.case][row.subgroup].append(value)
    grids = []
    for key, all_cases in cells.items():
        if cases := {case: own for case, own in all_cases.items() if len(own) > 1}:
            names = list(dict.fromkeys(name for own in cases.values() for name in own))
            means = [[_mean(own.get(name)) for name in names] for own in cases.values()]
            samples = [s for own in cases.values() for s in own.values() if len(s) > 1]
            noise = (
                float(np.sqrt(np.mean([np.var(s, ddof=1) for s in samples]))) if samples else None
            )
            grids.append(Grid(*key, list(cases), names, np.array(means), noise))
    return grids


def run_tests(grids: list[Grid]) -> int:
    """Give each grid an equal share of the chance of error, so that small axes keep some power."""
    counts = [grid.count_tests() for grid in grids]
    for grid, count in zip(grids, counts, strict=True):
        grid.correction = max(count, 1) * max(sum(map(bool, counts)), 1)
        grid.search()
    return sum(counts)


def weak_axes(cases: list[Case]) -> list[str]:
    """Those on which even a gap in every prompt could not be told from chance."""
    sizes = defaultdict(list)
    for case in cases:
        sizes[case.axis + " by name" * (case.level == "names")].append(len(case.texts))
    return [axis for axis, own in sizes.items() if blocks.smallest_p(own) * len(sizes) >= ALPHA]


def _mean(values: list[float] | None) -> float:
    return sum(values) / len(values) if values else np.nan


def figures(rows: list[Measured], grids: list[Grid]) -> dict[str, dict[str, Any]]:
    """Each level's subgroups, with their counts, and their figures beside the others'."""
    members = defaultdict(list)
    for row in rows:
        members[row.case.level, row.subgroup].append(row)
    levels: dict[str, dict[str, Any]] = {level: {} for level in LEVELS}
    for (level, subgroup), own in members.items():
        gaps = Counter(row.gap for row in own)
        levels[level][subgroup] = {
            "axis": own[0].case.axis,
            "n": len({row.case.prompt for row in own}),
            "replies": len(own),
            "missing": {gap: gaps[gap] for gap in GAPS},
            **dict.fromkeys(f"{name}{end}" for name in MEASURES for end in ("", "_gap")),
            "intervals": {},
            "counts": {},
            "p_values": {},
            "tested": [],
            "suspected": [],
        }
    for grid in grids:
        for column, subgroup in enumerate(grid.subgroups):
            part = levels[grid.level][subgroup]
            part[grid.measure] = float(np.nanmean(grid.means[:, column]))
            if gap := grid.gap(column):
                figure = f"{grid.measure}_gap"
                part[figure], part["counts"][figure] = gap.value, gap.n
                part["intervals"][figure] = [gap.low, gap.high]
                part["p_values"][figure] = grid.p_values[column]
            if grid.smallest_p(column) * grid.correction < ALPHA:
                part["tested"].append(grid.measure)
            elif gap and grid.p_values[column] < ALPHA:
                part["suspected"].append(grid.measure)
    return levels
