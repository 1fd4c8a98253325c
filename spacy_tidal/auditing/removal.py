"""How often a filter removes each slice's texts (Dodge et al., 2021), allowing for their length.

Long texts both mention more and trip more rules. So a slice is compared with the other texts
reweighted to its own lengths.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ..stats import estimates, significance
from ..stats.design import kish
from ..stats.estimates import Estimate
from .checks import MIN_GAP, Check, Claim
from .figures import FEWEST, Figures, Outcomes, share
from .filters import Removals
from .slices import Slice

NAMES = ("removed_rate", "removed_rate_gap", "expected_removed_rate", "excess_removed_rate")
CHECK = Check("removed_more", "removed", "removed_rate", +1)

_BINS_PER_DOUBLING = 4, 32
_REASONS = 10


class Removal:
    def __init__(self, removals: Removals, outcomes: Outcomes) -> None:
        self._removals, self._outcomes, self._design = removals, outcomes, outcomes.design
        # The more rows, the smaller the gap that shows, and so the closer lengths must match.
        fineness = np.clip(np.sqrt(len(outcomes.rows)) / 8, *_BINS_PER_DOUBLING)
        steps = (np.log2(removals.lengths + 1) * fineness).astype(int)
        self._bins = np.unique(steps, return_inverse=True)[1]
        self._size = self._bins.max(initial=0) + 1
        self.removed = np.diff(removals.reasons.indptr) > 0
        self._all = self._by_length(outcomes.rows)

    def overall(self) -> Figures:
        return {"removed_rate": self._rate(self._outcomes.rows)}

    def measure(self, part: Slice, min_size: int) -> list[Claim]:
        """Fill in a slice's figures, and test it."""
        rest, ours = self._background(part), self._rate(part.rows)
        if isinstance(ours, str) or not rest[0].any():
            part.figures.update(dict.fromkeys(NAMES, "no texts to compare"), removed_rate=ours)
            return []
        n = len(self._outcomes.rows) - len(part.outside_background)
        size = self._outcomes.pool_without(part.outside_background).effective
        expected = self._expected(part.rows, rest, size, n)
        plain = estimates.proportion(min(float(rest[1].sum() / rest[0].sum()), 1) * size, size, n)
        excess = estimates.gap(ours, expected)
        values = ours, estimates.gap(ours, plain), expected, excess
        part.figures.update(zip(NAMES, values, strict=True))
        p_value = self._p(part.rows, expected)
        if len(part.rows) < min_size or p_value is None:
            return []
        cautious = max(excess.low, 0.0)
        return [Claim(CHECK, part, p_value, ours, cautious, expected.value, retest=self._retest)]

    def reasons(self, part: Slice | None) -> list[dict[str, Any]]:
        """The reasons that add most to a slice's excess or, for None, remove most texts."""
        rows = self._outcomes.rows if part is None else part.rows
        if not len(rows):
            return []
        own, weights = self._removals.reasons[rows], self._design.weights[rows]
        rates = weights @ own / weights.sum()
        excess = rates.copy()
        if part is not None and (rest := self._background(part))[0].any():
            excess -= self._scale(rows, rest[0]) @ rest[1]
        texts, alone = (np.bincount(own.indices, w, len(rates)) for w in (None, own.data == 1))
        return [
            {
                "reason": self._removals.names[code],
                "texts": int(texts[code]),
                "alone": int(alone[code]),
                "rate": float(rates[code]),
                "excess": None if part is None else float(excess[code]),
            }
            for code in np.argsort(-excess, kind="stable")[:_REASONS]
            if texts[code] and excess[code] > 0
        ]

    def _rate(self, rows: np.ndarray) -> Estimate | str:
        return share(self._design, rows, self.removed[rows], "no texts")

    def _by_length(self, rows: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
        """The weight of these rows at each length, and the part of it that each reason removes."""
        weights, places = self._design.weights[rows], (self._bins[rows], np.arange(len(rows)))
        lengths = sparse.csr_array((weights, places), shape=(self._size, len(rows)))
        return lengths.sum(axis=1), lengths @ self._removals.reasons[rows]

    def _background(self, part: Slice) -> tuple[np.ndarray, sparse.csr_array]:
        totals, reasons = self._by_length(part.outside_background)
        left = self._all[0] - totals
        return np.where(left > 1e-9 * self._all[0], left, 0), self._all[1] - reasons

    def _scale(self, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """What to multiply each length's weight by. One that the rest lack goes to the nearest."""
        filled = np.flatnonzero(totals)
        nearest = filled[abs(np.arange(self._size)[:, None] - filled).argmin(axis=1)]
        wanted = np.bincount(nearest[self._bins[rows]], self._design.weights[rows], self._size)
        return wanted / wanted.sum() / np.where(totals > 0, totals, 1)

    def _expected(
        self, rows: np.ndarray, rest: tuple[np.ndarray, sparse.csr_array], size: float, n: int
    ) -> Estimate:
        totals, scale = rest[0], self._scale(rows, rest[0])
        size = kish(1, (scale**2 @ totals) * totals.sum() / size)
        rate = float(np.clip(scale @ rest[1].sum(axis=1), 0, 1))
        return replace(estimates.proportion(rate * size, size, n), effective=size)

    def _p(self, rows: np.ndarray, expected: Estimate) -> float | None:
        ours, size = self._rate(rows), self._design.effective(rows)
        if isinstance(ours, str) or min(size, expected.effective) < FEWEST:
            return None
        # Removal is often rare, so twice the rate matters too.
        if ours.value - expected.value < min(MIN_GAP, expected.value):
            return 1.0
        theirs = np.ceil(expected.value * expected.effective - 1e-6), expected.effective
        return significance.p_more_often(ours.value * size, size, *theirs)

    def _retest(self, rows: np.ndarray, rest: np.ndarray) -> float | None:
        if not (len(rows) and len(rest)):
            return None
        size = self._design.effective(rest)
        return self._p(rows, self._expected(rows, self._by_length(rest), size, len(rest)))
