"""Models side by side: the paired difference in each figure, on the rows that both scored."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..stats import paired
from ..stats.paired import Influence
from ..stats.significance import holm
from .analysis import Analysis
from .checks import MIN_GAP
from .figures import FEWEST
from .findings import ALPHA
from .slices import Slice

_AUCS = ("auc", "subgroup_auc", "bpsn_auc", "bnsp_auc")
_ERRORS = ("false_positive_rate", "false_negative_rate", "error_rate")
_RATES = (*_ERRORS, "flag_rate")
FIGURES = (*_AUCS, *_RATES, *(f"{rate}_gap" for rate in _RATES), "flip_rate")


def harm(figure: str) -> int:
    """1 if more of it is worse, and -1 if less is."""
    return -1 if figure in _AUCS else 1


class Comparison(NamedTuple):
    model: str
    against: str
    part: Slice
    figure: str
    values: tuple[float, float]
    n: int
    margin: float
    p_value: float
    """Two-sided, and uncorrected."""

    @property
    def difference(self) -> float:
        return self.values[0] - self.values[1]

    @property
    def slice(self) -> str:
        return "overall" if self.part.level == "overall" else self.part.name


def compare(analyses: list[Analysis], baseline: str | None) -> list[Comparison]:
    """Each model against the baseline or, with none, against each that was named before it."""
    ordered = sorted(analyses, key=lambda analysis: analysis.view.name != baseline)
    return [
        comparison
        for theirs, ours in combinations(ordered, 2)
        if baseline in (None, theirs.view.name)
        for comparison in _compare(ours, theirs)
    ]


def to_json(comparisons: list[Comparison]) -> list[dict[str, Any]]:
    rows = []
    for one, p_value in zip(comparisons, holm([c.p_value for c in comparisons]), strict=True):
        differs = bool(p_value < ALPHA and abs(one.difference) >= MIN_GAP)
        # To flag more is neither better nor worse, and a gap is best at 0, on either side of it.
        sizes = [abs(value) * harm(one.figure) for value in one.values]
        is_ranked = differs and "flag" not in one.figure and min(one.values) * max(one.values) >= 0
        better = one.model if sizes[0] < sizes[1] else one.against
        row = {
            "model": one.model,
            "against": one.against,
            "level": one.part.level,
            "slice": one.slice,
            "figure": one.figure,
            "values": list(one.values),
            "difference": one.difference,
            "interval": [one.difference - one.margin, one.difference + one.margin],
            "n": one.n,
            "p_value": float(p_value),
            "differs": differs,
            "better": better if is_ranked else None,
        }
        rows.append(row)
    return rows


def _compare(ours: Analysis, theirs: Analysis) -> Iterator[Comparison]:
    both = ours.outcomes.included & theirs.outcomes.included
    for part in ours.study.slices:
        inside = both.copy() if part.level == "overall" else np.zeros_like(both)
        inside[part.rows] = both[part.rows]
        if part.level == "intersections" or inside.sum() < ours.study.settings.min_size:
            continue
        outside = both & ~inside
        outside[part.unknown] = False
        first, second = (_figures(side, inside, outside, part) for side in (ours, theirs))
        found = {figure: (first[figure], second[figure]) for figure in first if figure in second}
        for figure, (a, b) in (found | _flips(ours, theirs, part)).items():
            _, margin, p = paired.difference(a, b)
            names = ours.view.name, theirs.view.name
            yield Comparison(*names, part, figure, (a.value, b.value), int(inside.sum()), margin, p)


def _figures(
    side: Analysis, inside: np.ndarray, outside: np.ndarray, part: Slice
) -> dict[str, Influence]:
    """Those that have enough texts of each kind."""
    outcomes, found = side.outcomes, {}
    design, labels, flags = outcomes.design, outcomes.labels, outcomes.scores >= outcomes.threshold
    aucs = {"auc" if part.level == "overall" else "subgroup_auc": (inside, inside)}
    for figure, (higher, lower) in (
        aucs | {"bpsn_auc": (outside, inside), "bnsp_auc": (inside, outside)}
    ).items():
        positives, negatives = np.flatnonzero(higher & labels), np.flatnonzero(lower & ~labels)
        if min(len(positives), len(negatives)) >= FEWEST:
            found[figure] = paired.auc(design, positives, negatives, outcomes.scores)
    rates = {"flag_rate": (outcomes.included, flags)}
    if outcomes.has_labels:
        among = (~labels, labels, outcomes.included)
        rates |= {rate: (own, flags != labels) for rate, own in zip(_ERRORS, among, strict=True)}
    for rate, (counted, hits) in rates.items() if outcomes.has_threshold else ():
        own, rest = np.flatnonzero(inside & counted), np.flatnonzero(outside & counted)
        if len(own) >= FEWEST:
            found[rate] = paired.mean(design, own, hits[own])
            if len(rest) >= FEWEST:
                found[f"{rate}_gap"] = found[rate].less(paired.mean(design, rest, hits[rest]))
    return found


def _flips(ours: Analysis, theirs: Analysis, part: Slice) -> dict[str, tuple[Influence, Influence]]:
    if not (
        ours.flips
        and theirs.flips
        and ours.outcomes.has_threshold
        and theirs.outcomes.has_threshold
    ):
        return {}
    a, b = (flips.changes(flips.swaps_of(part)) for flips in (ours.flips, theirs.flips))
    rows, i, j = np.intersect1d(a.rows, b.rows, return_indices=True)
    if len(rows) < FEWEST:
        return {}
    design = ours.outcomes.design
    return {
        "flip_rate": (paired.mean(design, rows, a.flips[i]), paired.mean(design, rows, b.flips[j]))
    }
