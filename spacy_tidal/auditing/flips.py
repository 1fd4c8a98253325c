"""How a model's decisions change with the identity alone (TIDE 4.2.2; Garg et al., 2019)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..stats import significance
from . import figures
from .checks import MIN_GAP, Check, Claim, score_shift_claims
from .examples import PER_FINDING, Examples
from .figures import FEWEST, Figures, Outcomes
from .pairs import Pair, Pairs
from .slices import Slice

NAMES = (
    *("flip_rate", "swap_score_gap", "swap_score_change"),
    *("ablation_flip_rate", "ablation_score_gap"),
)
NOT_RUN: Figures = dict.fromkeys(NAMES, "needs a model")

_WORST_PAIRS = 8


class Changes(NamedTuple):
    """For each text that has pairs. Texts are independent; their pairs are not."""

    rows: np.ndarray
    before: np.ndarray
    typical: np.ndarray
    """The median of its rewrites' scores, so that one extreme target does not set it."""
    flips: np.ndarray
    gaps: np.ndarray
    sizes: np.ndarray


class Flips:
    """One model's scores for the pairs."""

    def __init__(
        self,
        pairs: Pairs,
        predict: Callable[[Sequence[str]], np.ndarray],
        outcomes: Outcomes,
        examples: Examples,
        by_column: bool,
    ) -> None:
        def scored(own: list[Pair]) -> list[Pair]:
            before, after = predict([p.text for p in own]), predict([p.changed.text for p in own])
            return [
                pair._replace(before=float(b), after=float(a))
                for pair, b, a in zip(own, before, after, strict=True)
                if outcomes.included[pair.row] and np.isfinite(b + a)
            ]

        self._swaps, self._removals = scored(pairs.swaps), scored(pairs.removals)
        self._left_out, self._outcomes, self._examples = pairs.left_out, outcomes, examples
        self._by_column = by_column
        self._sampled = np.unique([p.row for p in self._swaps + self._removals]).astype(np.int64)

    def summary(self) -> dict[str, Any]:
        return {
            "texts": len({pair.row for pair in self._swaps}),
            "pairs": len(self._swaps),
            "left_out": dict(self._left_out),
            "worst_pairs": self._examples.worst_pairs(self._swaps, _WORST_PAIRS),
        }

    def swaps_of(self, part: Slice) -> list[Pair]:
        # A user's column may have any name, so there every swap in its rows counts.
        by_name = part.level in ("subgroups", "groups") and not self._by_column
        return [p for p in self._among(part, self._swaps) if not by_name or part.name in p.names]

    def changes(self, pairs: Sequence[Pair]) -> Changes:
        by_row, threshold = defaultdict(list), self._outcomes.threshold
        for pair in pairs:
            by_row[pair.row].append(pair)
        columns = []
        for own in by_row.values():
            b, a = own[0].before, np.array([pair.after for pair in own])
            flips = (a >= threshold) != (b >= threshold)
            columns.append([b, np.median(a), flips.mean(), (b - a).mean(), np.abs(b - a).mean()])
        return Changes(np.array(list(by_row), dtype=np.int64), *np.array(columns).reshape(-1, 5).T)

    def measure(self, part: Slice, min_size: int) -> list[Claim]:
        """Fill in a slice's figures, and give the claims to test."""
        design, pairs = self._outcomes.design, self.swaps_of(part)
        swapped, removed = self.changes(pairs), self.changes(self._among(part, self._removals))
        nothing = "no text was swapped"
        part.figures.update(
            flip_rate=figures.share(design, swapped.rows, swapped.flips, nothing),
            swap_score_gap=figures.mean(design, swapped.rows, swapped.gaps),
            swap_score_change=figures.mean(design, swapped.rows, swapped.sizes),
            ablation_flip_rate=figures.share(design, removed.rows, removed.flips, nothing),
            ablation_score_gap=figures.mean(design, removed.rows, removed.gaps),
        )
        if not self._outcomes.has_threshold:
            part.figures.update(
                dict.fromkeys(("flip_rate", "ablation_flip_rate"), "needs a threshold")
            )
        if design.effective(swapped.rows) < FEWEST or len(part.rows) < min_size:
            return []
        if part.level == "overall" and self._outcomes.has_threshold:
            return [self._flip_claim(part, pairs, swapped)]
        if part.level != "subgroups" or self._by_column:
            return []
        claims = score_shift_claims(
            "swaps", part, design, swapped.rows, swapped.before, swapped.typical
        )
        for claim in claims:
            telling = [pair for pair in pairs if claim.check.sign * (pair.before - pair.after) > 0]
            claim.examples = self._examples.worst_pairs(telling, PER_FINDING)
        return claims

    def _among(self, part: Slice, pairs: list[Pair]) -> list[Pair]:
        rows = set(np.intersect1d(part.rows, self._sampled, assume_unique=True).tolist())
        return [pair for pair in pairs if pair.row in rows]

    def _flip_claim(self, part: Slice, pairs: list[Pair], swapped: Changes) -> Claim:
        design, threshold = self._outcomes.design, self._outcomes.threshold
        estimate, size = design.share(swapped.rows, swapped.flips), design.effective(swapped.rows)
        p_value = significance.p_above_share(
            int(estimate.value * size + 1e-9), round(size), MIN_GAP / 2
        )
        check = Check("flips", "flips", "flip_rate", +1)
        claim = Claim(
            check, part, p_value if estimate.value >= MIN_GAP else 1.0, estimate, estimate.low, 0.0
        )
        flipped = [
            pair for pair in pairs if (pair.before >= threshold) != (pair.after >= threshold)
        ]
        claim.examples = self._examples.worst_pairs(flipped, PER_FINDING)
        return claim
