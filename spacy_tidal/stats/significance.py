"""Tests, and the correction for making many."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special, stats

from .estimates import Estimate


def p_more_often(hits: float, n: float, other_hits: float, other_n: float) -> float:
    """Fisher's exact test, one-sided, that hits / n is the larger share."""
    hits, n, other_hits, other_n = map(round, (hits, n, other_hits, other_n))
    return float(stats.hypergeom.sf(hits - 1, n + other_n, hits + other_hits, n))


def p_ranks_higher(value: float, m: float, n: float) -> float:
    """The Mann-Whitney test, one-sided, from an AUC. Ties only make it more cautious."""
    return float(special.ndtr((0.5 - value) / math.sqrt((m + n + 1) / (12 * m * n))))


def p_lower_auc(ours: Estimate, theirs: Estimate) -> float:
    """DeLong's test, one-sided, that `ours` is the lower AUC."""
    # A small sample can look steadier than it is, so assume at least the spread of equal AUCs.
    variance = (
        max(ours.variance, theirs.variance * theirs.effective / ours.effective) + theirs.variance
    )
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
