"""An exact test that, within each block, it makes no difference which value is whose."""

from collections.abc import Sequence

import numpy as np
from scipy.signal import fftconvolve
from scipy.stats import rankdata

_LEVELS = 32
_SMALLEST = 1e-14  # below this, the convolution's rounding shows


def aligned_ranks(table: np.ndarray) -> np.ndarray:
    """Blocks by subgroups, less each block's mean, as ranks over all (Hodges and Lehmann, 1962).

    They are rounded to whole numbers up to `_LEVELS`. NaN, a missing value, becomes -1.
    """
    known = ~np.isnan(table)
    means = np.nansum(table, axis=1) / known.sum(axis=1).clip(min=1)
    aligned = (table - means[:, None]).round(9)
    varies = known & (np.nan_to_num(aligned) != 0).any(axis=1)[:, None]
    levels = np.where(known, 0, -1)
    levels[varies] = np.round(rankdata(aligned[varies]) / max(varies.sum(), 1) * _LEVELS)
    return levels


def permutation_p(levels: np.ndarray, column: int) -> float:
    """Twice the chance of so high, or so low, a sum from a random value of each block."""
    own = levels[(levels[:, column] >= 0) & (levels.max(axis=1) > 0)]
    if not len(own):
        return 1.0
    chances = (own[:, :, None] == np.arange(_LEVELS + 1)).sum(axis=1).astype(float)
    chances /= chances.sum(axis=1, keepdims=True)
    while len(chances) > 1:
        if len(chances) % 2:
            chances = np.vstack([chances, np.eye(1, chances.shape[1])])
        chances = fftconvolve(chances[::2], chances[1::2], axes=1)
    total = own[:, column].sum()
    tail = min(chances[0, : total + 1].sum(), chances[0, total:].sum())
    return float(np.clip(2 * tail, _SMALLEST, 1))


def smallest_p(sizes: Sequence[int]) -> float:
    """The least that blocks of these sizes can give."""
    return min(2 * float(np.exp(-np.log(sizes).sum())), 1.0)
