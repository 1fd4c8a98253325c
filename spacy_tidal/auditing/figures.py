"""The figures of one slice, from labels (Dixon et al., 2018) and scores (Borkan et al., 2019)."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..stats import estimates
from ..stats.design import Design, Remainder
from ..stats.estimates import Estimate, Sample

FEWEST = 10
"""A figure that rests on fewer texts of one kind is thin: shown, but never a finding or a gate."""

Figures = dict[str, Estimate | str]
"""Each figure's estimate, or the reason why it has none."""


class Count(NamedTuple):
    """`hits` of `size` independent texts, which `rows` texts are worth."""

    hits: float
    size: float
    rows: int


@dataclass(frozen=True)
class Pool:
    """Some rows' scores, by label. Rows without labels all count as negative."""

    negatives: Sample
    positives: Sample
    effective: float
    threshold: float

    def __len__(self) -> int:
        return len(self.negatives) + len(self.positives)

    @property
    def weight(self) -> float:
        return self.negatives.weight + self.positives.weight

    def count(self, rate: str) -> Count:
        false_alarms = self.negatives.at_least(self.threshold)
        misses = float(self.positives.below(self.threshold))
        hits, among = {
            "positive_rate": (self.positives.weight, self),
            "flag_rate": (false_alarms + self.positives.weight - misses, self),
            "false_positive_rate": (false_alarms, self.negatives),
            "false_negative_rate": (misses, self.positives),
            "error_rate": (false_alarms + misses, self),
        }[rate]
        assert isinstance(among, Pool | Sample)
        if not len(among):
            return Count(0, 0, 0)
        return Count(hits * (among.effective / among.weight), among.effective, len(among))


RATES = ("positive_rate", "flag_rate", "false_positive_rate", "false_negative_rate", "error_rate")
AT_THRESHOLD = ("flag_rate", "false_", "error_rate", "flip_rate", "ablation_flip_rate")
"""How the names begin of the figures that depend on the threshold."""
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
    """The labels and scores of the `included` rows, sorted once."""

    def __init__(
        self,
        design: Design,
        included: np.ndarray,
        labels: np.ndarray | None,
        scores: np.ndarray | None,
        threshold: float | None,
    ) -> None:
        self.design, self.included, self.rows = design, included, np.flatnonzero(included)
        self.has_labels, self.has_scores = labels is not None, scores is not None
        self.labels = np.zeros(len(included), dtype=bool) if labels is None else labels
        self.scores = np.zeros(len(included)) if scores is None else scores
        self.has_threshold = threshold is not None
        self.threshold = np.inf if threshold is None else threshold
        self.everything = self.pool(self.rows)
        self._remainders = [Remainder(design, rows) for rows in self._by_label(self.rows)]

    def pool(self, rows: np.ndarray) -> Pool:
        negatives, positives = (
            self.design.sample(own, self.scores) for own in self._by_label(rows)[:2]
        )
        return Pool(negatives, positives, self.design.effective(rows), self.threshold)

    def pool_without(self, rows: np.ndarray) -> Pool:
        whole, part = self.everything, self.pool(rows)
        sizes = list(map(Remainder.without, self._remainders, self._by_label(rows)))
        negatives = whole.negatives.without(part.negatives, sizes[0])
        return Pool(
            negatives, whole.positives.without(part.positives, sizes[1]), sizes[2], self.threshold
        )

    def share(self, rows: np.ndarray, among: np.ndarray, nothing: str) -> Estimate | str:
        return share(self.design, among, np.isin(among, rows), nothing)

    def share_of_all(self, rows: np.ndarray) -> Estimate | str:
        whole = self.everything
        if not len(whole):
            return "no texts"
        hits = self.design.weights[rows].sum() * (whole.effective / whole.weight)
        return estimates.proportion(float(hits), whole.effective, len(whole))

    def _by_label(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The negative rows, the positive ones, and all."""
        return rows[~self.labels[rows]], rows[self.labels[rows]], rows

    def overall(self) -> Figures:
        whole = self.everything
        figures: Figures = {name: _rate(name, whole, "the data") for name in RATES}
        figures["mean_score"] = mean(self.design, self.rows, self.scores[self.rows])
        figures["auc"] = _auc(whole.positives, whole.negatives, "positive texts", "negative texts")
        return self._mask(figures)

    def of_slice(self, rows: np.ndarray, ours: Pool, rest: Pool) -> Figures:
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
        figures["mean_score"] = mean(self.design, rows, self.scores[rows])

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

    def of_no_outcome(self) -> Figures:
        """A slice's figures where there are neither labels nor scores."""
        return self._mask(dict.fromkeys(NAMES, ""))

    def _deficit(self, rate: Estimate | str) -> Estimate | str:
        """How many negative texts would bring the slice down to the overall positive rate."""
        if isinstance(rate, str):
            return rate
        if not len(self.everything.positives):
            return "no positive texts in the data"
        target = self.everything.positives.weight / self.everything.weight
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
            elif not self.has_threshold and name.startswith(AT_THRESHOLD):
                figures[name] = "needs a threshold"
        return figures


def share(design: Design, rows: np.ndarray, values: np.ndarray, nothing: str) -> Estimate | str:
    return design.share(rows, values) if len(rows) else nothing


def mean(design: Design, rows: np.ndarray, values: np.ndarray) -> Estimate | str:
    return design.mean(rows, values) if len(rows) > 1 else "fewer than two texts"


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
    count = pool.count(name)
    if not count.rows:
        return f"no {_COUNTED.get(name, 'texts')} in {where}"
    return estimates.proportion(*count)


def _auc(higher: Sample, lower: Sample, higher_name: str, lower_name: str) -> Estimate | str:
    if len(higher) and len(lower):
        return estimates.auc(higher, lower)
    return f"no {lower_name if len(higher) else higher_name}"
