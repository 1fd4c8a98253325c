"""Estimates with 95% intervals. All are analytic: a million rows need no bootstrap."""

import copy
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int
    fewest: int
    """The size of the smallest sample that the value rests on."""
    variance: float = 0.0

    effective: float = 0.0
    """What that sample is worth in independent rows, for an AUC."""

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by, self.n, self.fewest)


class Sample:
    """Sorted scores, with their weights and what they are worth in independent rows."""

    def __init__(
        self, values: np.ndarray, weights: np.ndarray | None = None, effective: float | None = None
    ) -> None:
        self.values, self.weights = values, np.ones(len(values)) if weights is None else weights
        self.effective = len(values) if effective is None else effective
        self.removed: Sample | None = None
        self._sums = np.concatenate([[0], self.weights.cumsum()])

    def without(self, removed: "Sample", effective: float | None = None) -> "Sample":
        """A slice's background is nearly the whole data set. Subtracting instead of copying makes
        the cost of a slice depend on its own size only."""
        rest = copy.copy(self)
        rest.removed = removed
        rest.effective = len(rest) if effective is None else effective
        return rest

    def __len__(self) -> int:
        return len(self.values) - (len(self.removed) if self.removed else 0)

    @property
    def weight(self) -> float:
        return float(self.up_to(np.inf))

    def below(
        self, score: np.ndarray | float, side: Literal["left", "right"] = "left"
    ) -> np.ndarray:
        """The weight of the lower scores."""
        own = self._sums[self.values.searchsorted(score, side)]
        return np.maximum(own - self.removed.below(score, side), 0) if self.removed else own

    def up_to(self, score: np.ndarray | float) -> np.ndarray:
        return self.below(score, "right")

    def at_least(self, score: float) -> float:
        return self.weight - float(self.below(score))


def proportion(hits: float, n: float, rows: int | None = None) -> Estimate:
    """A share with Wilson's interval. `n` may be what so many `rows` are worth.

    `hits` may be a sum of values in [0, 1]. Those vary less than coin flips, so the interval holds.
    """
    share = min(max(hits / n, 0.0), 1.0)
    shrink = 1 + Z * Z / n
    centre = (share + Z * Z / (2 * n)) / shrink
    half = Z * math.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n)) / shrink
    low = 0.0 if share == 0 else centre - half
    high = 1.0 if share == 1 else centre + half
    rows = round(n) if rows is None else rows
    return Estimate(share, low, high, rows, rows)


def gap(ours: Estimate, theirs: Estimate) -> Estimate:
    """The difference of two independent shares, with Newcombe's interval."""
    value = ours.value - theirs.value
    down = math.hypot(ours.value - ours.low, theirs.high - theirs.value)
    up = math.hypot(ours.high - ours.value, theirs.value - theirs.low)
    return Estimate(value, value - down, value + up, ours.n, min(ours.n, theirs.n))


def student_margin(variance: float, freedom: float) -> float:
    """Half the width of Student's 95% interval, from the variance of the estimate."""
    return float(special.stdtrit(freedom, 0.975)) * math.sqrt(variance)


def mean(values: np.ndarray) -> Estimate:
    """The mean of two or more values, with Student's interval."""
    n, value = len(values), float(values.mean())
    half = student_margin(float(values.var(ddof=1)) / n, n - 1)
    return Estimate(value, value - half, value + half, n, n)


def auc(higher: Sample, lower: Sample) -> Estimate:
    """P(a score of `higher` beats one of `lower`), ties halved, with DeLong's interval.

    At most one of the two may have `removed` scores.
    """
    flipped = bool(higher.removed)
    listed, other = (lower, higher) if flipped else (higher, lower)
    m, n = listed.weight, other.weight
    scores, firsts = np.unique(listed.values, return_index=True)
    counts = np.add.reduceat(listed.weights, firsts)
    below, up_to = other.below(scores), other.up_to(scores)
    beats = (below + up_to) / (2 * n)
    value = _dot(counts, beats) / m

    # DeLong needs each of the other side's placements. They change only at the listed scores, so
    # count how many fall in each stretch between two listed scores, and how many tie with one.
    above = m - np.concatenate([[0], counts.cumsum()])
    between = np.append(below, n) - np.concatenate([[0], up_to])
    spread = _dot(between, (above / m - value) ** 2)
    spread += _dot(up_to - below, ((above[1:] + counts / 2) / m - value) ** 2)
    variance, size = 0.0, min(listed.effective, other.effective)
    if size > 1:
        variance = _dot(counts, (beats - value) ** 2) / (m * (listed.effective - 1))
        variance += spread / (n * (other.effective - 1))

    value = min(max(1 - value if flipped else value, 0.0), 1.0)
    if variance > 1e-18 and 0 < value < 1:
        half = Z * math.sqrt(variance) / (value * (1 - value))
        low, high = special.expit(special.logit(value) + np.array([-half, half]))
    else:
        # DeLong's interval has no width under perfect separation. An AUC varies no more than
        # a share of the smaller sample does (Birnbaum and Klose, 1957).
        bound = proportion(value * size, size)
        low, high = bound.low, bound.high
    rows = len(higher), len(lower)
    return Estimate(value, float(low), float(high), sum(rows), min(rows), variance, size)


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    # `@` would start BLAS threads, which on a busy machine cost far more than they save.
    return float((a * b).sum())
