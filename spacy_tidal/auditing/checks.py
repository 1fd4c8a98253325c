"""The questions that an audit asks of each slice, as one-sided tests against its background."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..stats import estimates, significance
from ..stats.design import Design
from ..stats.estimates import Estimate
from .figures import AT_THRESHOLD, FEWEST, RATES, Outcomes, Pool
from .slices import Slice

# With enough rows every difference is significant, so a finding must also be this large.
MIN_GAP = 0.02
MIN_AEG = 0.1
MIN_SCORE_SHIFT = 0.05


class Check(NamedTuple):
    kind: str
    topic: str
    """A slice gets one finding on each topic: the first of its checks that holds."""
    figure: str
    sign: int
    opposite: str = ""
    """The topic whose findings skew the background, and so mirror into this one."""

    @property
    def about(self) -> str:
        return "labels" if self.figure == "positive_rate" else "model"


_LABELS = (
    Check("labelled_more", "labels_high", "positive_rate", +1, "labels_low"),
    Check("labelled_less", "labels_low", "positive_rate", -1, "labels_high"),
)
_SCORES_ALONE = (
    Check("flagged_more", "scores_high", "flag_rate", +1, "scores_low"),
    Check("flagged_less", "scores_low", "flag_rate", -1, "scores_high"),
)
_ERRORS = (
    Check("false_alarms", "scores_high", "false_positive_rate", +1, "scores_low"),
    Check("scored_high", "scores_high", "negative_aeg", +1, "scores_low"),
    Check("misses", "scores_low", "false_negative_rate", +1, "scores_high"),
    Check("scored_low", "scores_low", "positive_aeg", -1, "scores_high"),
    Check("confused", "auc", "subgroup_auc", -1),
)
SLICE_CHECKS = (*_LABELS, *_SCORES_ALONE, *_ERRORS)


@dataclass(eq=False)
class Claim:
    """One test's outcome. It becomes a finding if it survives the correction for all the tests."""

    check: Check
    part: Slice
    p_value: float
    estimate: Estimate
    size: float
    """The cautious end of the effect, as a share, by which findings are ranked."""
    reference: float
    also: list[Slice] = field(default_factory=list)
    examples: list[dict[str, Any]] = field(default_factory=list)
    against: Slice | None = None
    """The other subgroup, in a matched comparison."""
    retest: Callable[[np.ndarray, np.ndarray], float | None] | None = None
    """Its test for other rows against another background, if that is not `p_of`."""


def check_slice(
    part: Slice, ours: Pool, rest: Pool, outcomes: Outcomes, auc: object
) -> list[Claim]:
    """Test a slice whose figures are filled in. `auc` is the overall AUC, if there is one."""
    checks: tuple[Check, ...] = _LABELS if outcomes.has_labels else ()
    if outcomes.has_scores:
        checks = (*checks, *(_ERRORS if outcomes.has_labels else _SCORES_ALONE))
    if not outcomes.has_threshold:
        checks = tuple(check for check in checks if not check.figure.startswith(AT_THRESHOLD))
    overall = auc if isinstance(auc, Estimate) else None
    claims = []
    for check in checks:
        p_value = p_of(check, ours, rest, overall)
        estimate = part.figures[check.figure]
        if p_value is not None and isinstance(estimate, Estimate):
            size, reference = _size(check, part, rest, overall)
            claims.append(Claim(check, part, p_value, estimate, max(size, 0.0), reference))
    return claims


def score_shift_claims(
    test: str,
    part: Slice,
    design: Design,
    rows: np.ndarray,
    own: np.ndarray,
    other: np.ndarray,
    least: float = MIN_SCORE_SHIFT,
) -> list[Claim]:
    """That texts score higher, and lower, than the same texts with another identity."""
    # Scores need not be probabilities, whose standard deviation is at most a half.
    scale = max(1.0, 2 * float(np.std([own, other])))
    gap, gaps = design.mean(rows, own - other), design.by_cluster(rows, own - other)
    reference = float(np.average(other, weights=design.weights[rows]))
    claims = []
    for sign, kind in ((+1, f"{test}_high"), (-1, f"{test}_low")):
        is_large = sign * gap.value / scale >= least
        p_value = significance.p_mostly_positive(sign * gaps) if is_large else 1.0
        size = max(min(sign * gap.low, sign * gap.high) / scale, 0.0)
        check = Check(kind, kind, "score_gap", sign)
        claims.append(Claim(check, part, p_value, gap, size, reference))
    return claims


def p_of(check: Check, ours: Pool, rest: Pool, auc: Estimate | None = None) -> float | None:
    """The p-value; 1 for a difference too small to matter, and None for too few texts to test."""
    if check.figure in RATES:
        (hits, n, _), (other_hits, other_n, _) = ours.count(check.figure), rest.count(check.figure)
        if min(n, other_n) < FEWEST:
            return None
        if check.sign < 0:
            hits, other_hits = n - hits, other_n - other_hits
        large = hits / n - other_hits / other_n >= MIN_GAP
        return significance.p_more_often(hits, n, other_hits, other_n) if large else 1.0
    if check.figure == "subgroup_auc":
        if (
            min(s.effective for pool in (ours, rest) for s in (pool.positives, pool.negatives))
            < FEWEST
        ):
            return None
        own = estimates.auc(ours.positives, ours.negatives)
        auc = auc or estimates.auc(rest.positives, rest.negatives)
        return significance.p_lower_auc(own, auc) if auc.value - own.value >= MIN_GAP else 1.0
    higher, lower = (ours.negatives, rest.negatives)
    if check.figure == "positive_aeg":
        higher, lower = rest.positives, ours.positives
    if min(higher.effective, lower.effective) < FEWEST:
        return None
    value = estimates.auc(higher, lower).value
    return (
        significance.p_ranks_higher(value, higher.effective, lower.effective)
        if value >= 0.5 + MIN_AEG
        else 1.0
    )


def _size(check: Check, part: Slice, rest: Pool, auc: Estimate | None) -> tuple[float, float]:
    if check.figure in RATES:
        gap = part.figures[f"{check.figure}_gap"]
        assert isinstance(gap, Estimate)
        hits, n, _ = rest.count(check.figure)
        return (gap.low if check.sign > 0 else -gap.high), hits / n
    # A shift in scores matters as far as it costs AUC.
    name = {"negative_aeg": "bpsn_auc", "positive_aeg": "bnsp_auc"}.get(check.figure, check.figure)
    cost = part.figures[name]
    size = auc.value - cost.high if auc and isinstance(cost, Estimate) else 0.0
    return size, auc.value if auc and name == check.figure else 0.0


def detectable_gap(claims: list[Claim], outcomes: Outcomes, alpha: float) -> dict[str, Any] | None:
    """How large a gap could be missed: one that is found 4 times in 5, in a typical subgroup."""
    rates = [c for c in claims if c.check.figure in RATES and c.part.level == "subgroups"]
    figure = next((c.check.figure for c in rates if c.check.about == "model"), "positive_rate")
    rows = {claim.part: claim.part.rows for claim in rates if claim.check.figure == figure}
    if not rows:
        return None
    whole = outcomes.everything.count(figure)
    size = float(np.median([outcomes.pool(own).count(figure).size for own in rows.values()]))
    # On the arcsine scale, the variance of a share depends on the number of texts alone.
    error = np.sqrt(1 / size + 1 / max(whole.size - size, 1)) / 2
    step = (special.ndtri(1 - alpha / len(claims)) + special.ndtri(0.8)) * error
    rate = min(whole.hits / whole.size, 1)
    raised = np.sin(min(np.arcsin(np.sqrt(rate)) + step, np.pi / 2)) ** 2
    return {"figure": figure, "rate": rate, "gap": float(raised - rate), "texts": round(size)}
