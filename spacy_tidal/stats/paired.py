"""The difference between two figures of the same rows, from each cluster's influence on them."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from .design import Design
from .estimates import Sample, student_margin


class Difference(NamedTuple):
    gap: float
    margin: float
    p: float
    """Two-sided."""


class Influence(NamedTuple):
    value: float
    effects: np.ndarray
    """How far each cluster moves the value. They sum to zero."""
    size: float
    """The effective size of the smallest sample that the value rests on."""

    def less(self, other: "Influence") -> "Influence":
        return Influence(
            self.value - other.value, self.effects - other.effects, min(self.size, other.size)
        )


def mean(design: Design, rows: np.ndarray, values: np.ndarray) -> Influence:
    shares = design.weights[rows] / design.weights[rows].sum()
    value = float((shares * values).sum())
    effects = np.bincount(design.clusters[rows], shares * (values - value), design.count)
    return Influence(value, effects, design.effective(rows))


def auc(design: Design, higher: np.ndarray, lower: np.ndarray, scores: np.ndarray) -> Influence:
    """DeLong's placements, summed by cluster (Obuchowski, 1997)."""

    def beaten(rows: np.ndarray, others: Sample) -> np.ndarray:
        return (others.below(scores[rows]) + others.up_to(scores[rows])) / (2 * others.weight)

    up = mean(design, higher, beaten(higher, design.sample(lower, scores)))
    down = mean(design, lower, beaten(lower, design.sample(higher, scores)))
    return Influence(up.value, up.effects - down.effects, min(up.size, down.size))


def difference(ours: Influence, theirs: Influence) -> Difference:
    """Of two shares or AUCs."""
    gap, effects, size = ours.less(theirs)
    freedom = max(size - 1, 1)
    # Two models that agree on all of a few texts may yet differ, so one disagreement is assumed.
    variance = float((effects**2).sum()) * size / freedom + 1 / size**2
    # As in McNemar's test, the spread is taken about no difference, and not about the one seen.
    p = 2 * special.ndtr(-abs(gap) / math.sqrt(variance + gap**2 / size))
    return Difference(gap, student_margin(variance, freedom), float(p))
