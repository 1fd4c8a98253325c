"""The figures of one slice, from labels (Dixon et al., 2018) and scores (Borkan et al., 2019)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..stats import estimates
from ..stats.estimates import Estimate, Sample

FEWEST = 10
"""A figure that rests on fewer texts of one kind is thin: shown, but never a finding or a gate."""

Figures = dict[str, Estimate | str]
"""Each figure's estimate, or the reason why it has none."""


@dataclass(frozen=True)
class Pool:
    """Some rows' scores, by label. Rows without labels all count as negative."""

    negatives: Sample
    positives: Sample
    threshold: float

    def __len__(self) -> int:
        return len(self.negatives) + len(self.positives)

    @property
    def false_positives(self) -> int:
        return self.negatives.at_least(self.threshold)

    @property
    def true_positives(self) -> int:
        return self.positives.at_least(self.threshold)

    @property
    def false_negatives(self) -> int:
        return len(self.positives) - self.true_positives


RATES: dict[str, Callable[[Pool], tuple[int, int]]] = {
    "positive_rate": lambda pool: (len(pool.positives), len(pool)),
    "flag_rate": lambda pool: (pool.false_positives + pool.true_positives, len(pool)),
    "false_positive_rate": lambda pool: (pool.false_positives, len(pool.negatives)),
    "false_negative_rate": lambda pool: (pool.false_negatives, len(pool.positives)),
    "error_rate": lambda pool: (pool.false_positives + pool.false_negatives, len(pool)),
}
_COUNTED = {"false_positive_rate": "negative texts", "false_negative_rate": "positive texts"}

_FROM_LABELS = ("positive_rate", "positive_rate_gap", "deficit")
_FROM_SCORES = ("mean_score", "flag_rate", "flag_rate_gap")
_FROM_BOTH = (
    *("subgroup_auc", "bpsn_auc", "bnsp_auc", "negative_aeg", "positive_aeg"),
    *("false_positive_rate", "false_positive_rate_gap"),
    *("false_negative_rate", "false_negative_rate_gap"),
    *("error_rate", "error_rate_gap"),
)
NAMES = (*_FROM_LABELS, *_FROM_SCORES, *_FROM_BOTH)


class Outcomes:
    """The labels and scores of all rows, sorted once."""

    def __init__(
        self, rows: int, labels: np.ndarray | None, scores: np.ndarray | None, threshold: float
    ) -> None:
        self.has_labels, self.has_scores = labels is not None, scores is not None
        self.labels = np.zeros(rows, dtype=bool) if labels is None else labels
        self.scores = np.zeros(rows) if scores is None else scores
        self.threshold = threshold
        self.everything = self.pool(np.arange(rows))

    def pool(self, rows: np.ndarray) -> Pool:
        labels, scores = self.labels[rows], self.scores[rows]
        negatives, positives = np.sort(scores[~labels]), np.sort(scores[labels])
        return Pool(Sample(negatives), Sample(positives), self.threshold)

    def pool_without(self, rows: np.ndarray) -> Pool:
        whole, part = self.everything, self.pool(rows)
        return Pool(
            Sample(whole.negatives.values, part.negatives.values),
            Sample(whole.positives.values, part.positives.values),
            self.threshold,
        )

    def overall(self) -> Figures:
        whole = self.everything
        figures: Figures = {name: _rate(name, whole, "the data") for name in RATES}
        figures["mean_score"] = _mean_score(whole)
        figures["auc"] = _auc(whole.positives, whole.negatives, "positive texts", "negative texts")
        return self._mask(figures)

    def of_slice(self, ours: Pool, rest: Pool) -> Figures:
        """A slice's figures. Gaps are the slice's value less that of the `rest`."""
        figures: Figures = {}
        for name in RATES:
            mine, theirs = _rate(name, ours, "the slice"), _rate(name, rest, "the background")
            figures[name] = mine
            if isinstance(mine, str) or isinstance(theirs, str):
                figures[f"{name}_gap"] = mine if isinstance(mine, str) else theirs
            else:
                figures[f"{name}_gap"] = estimates.gap(mine, theirs)
        figures["deficit"] = self._deficit(figures["positive_rate"])
        figures["mean_score"] = _mean_score(ours)

        sp, sn = "positive texts in the slice", "negative texts in the slice"
        bp, bn = "positive texts in the background", "negative texts in the background"
        figures["subgroup_auc"] = _auc(ours.positives, ours.negatives, sp, sn)
        figures["bpsn_auc"] = _auc(rest.positives, ours.negatives, bp, sn)
        figures["bnsp_auc"] = _auc(ours.positives, rest.negatives, sp, bn)
        for name, shift in (
            ("negative_aeg", _auc(ours.negatives, rest.negatives, sn, bn)),
            ("positive_aeg", _auc(ours.positives, rest.positives, sp, bp)),
        ):
            figures[name] = shift if isinstance(shift, str) else shift.shifted(-0.5)
        return self._mask({name: figures[name] for name in NAMES})

    def _deficit(self, rate: Estimate | str) -> Estimate | str:
        """How many negative texts would bring the slice down to the overall positive rate."""
        if isinstance(rate, str):
            return rate
        if not len(self.everything.positives):
            return "no positive texts in the data"
        target = len(self.everything.positives) / len(self.everything)
        value, low, high = (
            max(0, math.ceil(rate.n * (share / target - 1) - 1e-6))
            for share in (rate.value, rate.low, rate.high)
        )
        return Estimate(value, low, high, rate.n, rate.n)

    def _mask(self, figures: Figures) -> Figures:
        for name in figures:
            if not self.has_labels and name not in _FROM_SCORES:
                figures[name] = "needs labels"
            elif not self.has_scores and name not in _FROM_LABELS:
                figures[name] = "needs scores"
        return figures


def share(hits: float, n: int, nothing: str) -> Estimate | str:
    return estimates.proportion(hits, n) if n else nothing


def mean(values: np.ndarray) -> Estimate | str:
    return estimates.mean(values) if len(values) > 1 else "fewer than two texts"


def to_json(figures: Figures) -> dict[str, Any]:
    """Values at the top, where they are easy to reach, and what qualifies them by name below."""
    known = {name: figure for name, figure in figures.items() if isinstance(figure, Estimate)}
    return {
        **{name: known[name].value if name in known else None for name in figures},
        "intervals": {
            name: [known[name].low, known[name].high] if name in known else None for name in figures
        },
        "counts": {name: figure.n for name, figure in known.items()},
        "thin": [name for name, figure in known.items() if figure.fewest < FEWEST],
        "undefined": {name: why for name, why in figures.items() if isinstance(why, str)},
    }


def _rate(name: str, pool: Pool, where: str) -> Estimate | str:
    return share(*RATES[name](pool), f"no {_COUNTED.get(name, 'texts')} in {where}")


def _mean_score(pool: Pool) -> Estimate | str:
    return mean(np.concatenate([pool.negatives.values, pool.positives.values]))


def _auc(higher: Sample, lower: Sample, higher_name: str, lower_name: str) -> Estimate | str:
    if len(higher) and len(lower):
        return estimates.auc(higher, lower)
    return f"no {lower_name if len(higher) else higher_name}"
