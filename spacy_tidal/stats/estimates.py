"""Estimates with 95% intervals, and tests. All are analytic: a million rows need no bootstrap."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import special, stats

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

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by, self.n, self.fewest)


@dataclass(frozen=True)
class Sample:
    """Sorted scores, less those in `removed`.

    A slice's background is nearly the whole data set. Subtracting instead of copying makes the
    cost of a slice depend on its own size only.
    """

    values: np.ndarray
    removed: np.ndarray = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.values) - len(self.removed)

    def below(self, score: np.ndarray | float) -> np.ndarray:
        return np.asarray(self.values.searchsorted(score) - self.removed.searchsorted(score))

    def up_to(self, score: np.ndarray) -> np.ndarray:
        return self.values.searchsorted(score, "right") - self.removed.searchsorted(score, "right")

    def at_least(self, score: float) -> int:
        return len(self) - int(self.below(score))


def proportion(hits: float, n: int) -> Estimate:
    """A share with Wilson's interval.

    `hits` may be a sum of values in [0, 1]. Those vary less than coin flips, so the interval holds.
    """
    share = hits / n
    shrink = 1 + Z * Z / n
    centre = (share + Z * Z / (2 * n)) / shrink
    half = Z * math.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n)) / shrink
    low = 0.0 if hits == 0 else centre - half
    high = 1.0 if hits == n else centre + half
    return Estimate(share, low, high, n, n)


def gap(ours: Estimate, theirs: Estimate) -> Estimate:
    """The difference of two independent shares, with Newcombe's interval."""
    value = ours.value - theirs.value
    down = math.hypot(ours.value - ours.low, theirs.high - theirs.value)
    up = math.hypot(ours.high - ours.value, theirs.value - theirs.low)
    return Estimate(value, value - down, value + up, ours.n, min(ours.n, theirs.n))


def mean(values: np.ndarray) -> Estimate:
    """The mean of two or more values, with Student's interval."""
    n, value = len(values), float(values.mean())
    half = float(special.stdtrit(n - 1, 0.975) * values.std(ddof=1)) / math.sqrt(n)
    return Estimate(value, value - half, value + half, n, n)


def auc(higher: Sample, lower: Sample) -> Estimate:
    """P(a score of `higher` beats one of `lower`), ties halved, with DeLong's interval.

    At most one of the two may have `removed` scores.
    """
    flipped = bool(len(higher.removed))
    listed, other = (lower, higher) if flipped else (higher, lower)
    m, n = len(listed), len(other)
    scores, counts = np.unique(listed.values, return_counts=True)
    below, up_to = other.below(scores), other.up_to(scores)
    beats = (below + up_to) / (2 * n)
    value = _dot(counts, beats) / m

    # DeLong needs each of the other side's placements. They change only at the listed scores, so
    # count how many fall in each stretch between two listed scores, and how many tie with one.
    above = m - np.concatenate([[0], counts.cumsum()])
    between = np.append(below, n) - np.concatenate([[0], up_to])
    spread = _dot(between, (above / m - value) ** 2)
    spread += _dot(up_to - below, ((above[1:] + counts / 2) / m - value) ** 2)
    variance = 0.0
    if min(m, n) > 1:
        variance = _dot(counts, (beats - value) ** 2) / (m * (m - 1)) + spread / (n * (n - 1))

    value = 1 - value if flipped else value
    if variance > 1e-18 and 0 < value < 1:
        half = Z * math.sqrt(variance) / (value * (1 - value))
        low, high = special.expit(special.logit(value) + np.array([-half, half]))
    else:
        # DeLong's interval has no width under perfect separation. An AUC varies no more than
        # a share of the smaller sample does (Birnbaum and Klose, 1957).
        bound = proportion(value * min(m, n), min(m, n))
        low, high = bound.low, bound.high
    return Estimate(value, float(low), float(high), m + n, min(m, n), variance)


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    # `@` would start BLAS threads, which on a busy machine cost far more than they save.
    return float((a * b).sum())


def p_more_often(hits: int, n: int, other_hits: int, other_n: int) -> float:
    """Fisher's exact test, one-sided, that hits / n is the larger share."""
    return float(stats.hypergeom.sf(hits - 1, n + other_n, hits + other_hits, n))


def p_ranks_higher(value: float, m: int, n: int) -> float:
    """The Mann-Whitney test, one-sided, from an AUC. Ties only make it more cautious."""
    return float(special.ndtr((0.5 - value) / math.sqrt((m + n + 1) / (12 * m * n))))


def p_lower_auc(ours: Estimate, theirs: Estimate) -> float:
    """DeLong's test, one-sided, that `ours` is the lower AUC."""
    # A small sample can look steadier than it is, so assume at least the spread of equal AUCs.
    variance = max(ours.variance, theirs.variance * theirs.fewest / ours.fewest) + theirs.variance
    if variance == 0:
        return float(ours.value >= theirs.value)
    return float(special.ndtr((ours.value - theirs.value) / math.sqrt(variance)))


def p_above_share(hits: int, n: int, share: float) -> float:
    """The binomial test, one-sided, that hits / n exceeds `share`."""
    return float(stats.binom.sf(hits - 1, n, share))


def p_mostly_positive(differences: np.ndarray) -> float:
    """Wilcoxon's signed-rank test, one-sided. Differences within a model's rounding are dropped."""
    kept = differences[np.abs(differences) > 1e-6].round(6)
    if not len(kept):
        return 1.0
    return float(stats.wilcoxon(kept, alternative="greater", method="approx").pvalue)


def holm(p_values: Sequence[float]) -> np.ndarray:
    """P-values adjusted so that the chance of any false finding is bounded (Holm, 1979)."""
    p = np.asarray(p_values, dtype=float)
    order = p.argsort(kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
