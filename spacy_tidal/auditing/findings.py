"""From thousands of tests to the few findings worth a reader's time."""

import numpy as np

from ..stats import significance
from .checks import SLICE_CHECKS, Claim, p_of
from .figures import Outcomes
from .slices import TEST_LEVELS, Slice

ALPHA = 0.01
"""The chance that an audit of unbiased data has any finding at all."""
_NESTED = 0.9


def select(claims: list[Claim], outcomes: Outcomes, alpha: float = ALPHA) -> list[Claim]:
    """The claims that hold, worst first, without those that only echo another."""
    for claim in claims:
        if claim.part.parents and claim.p_value < ALPHA:
            claim.p_value = _p_against_parents(claim, outcomes)
    for claim, adjusted in zip(claims, significance.holm([c.p_value for c in claims]), strict=True):
        claim.p_value = float(adjusted)
    held: dict[tuple[Slice, str], Claim] = {}
    for claim in claims:
        if claim.p_value < alpha:
            held.setdefault((claim.part, claim.check.topic), claim)

    findings: list[Claim] = []
    # Groups go last: "religion" is a finding only if its flagged subgroups do not account for it.
    for claim in sorted(held.values(), key=lambda c: (c.part.level == "groups", _rank(c))):
        if _is_mirror(claim, findings, outcomes):
            continue
        if source := _explanation(claim, findings, outcomes):
            source.also.append(claim.part)
        else:
            findings.append(claim)
    return sorted(findings, key=_rank)


def _rank(claim: Claim) -> tuple[bool, bool, float, float]:
    """The model comes before the labels, and the user's own texts before our test sentences."""
    return (
        claim.check.about == "labels",
        claim.part.level in TEST_LEVELS,
        -claim.size,
        claim.p_value,
    )


def _p_against_parents(claim: Claim, outcomes: Outcomes) -> float:
    """An intersection is news only if it also differs from the rest of both its subgroups."""
    rows = claim.part.rows
    p_values = (
        _p_of(claim, outcomes, rows, _without(outcomes, parent.rows, [rows]))
        for parent in claim.part.parents
    )
    return max(claim.p_value, *(1.0 if p_value is None else p_value for p_value in p_values))


def _is_mirror(claim: Claim, findings: list[Claim], outcomes: Outcomes) -> bool:
    """When one slice scores high, it lifts the others' background and they all seem low."""
    opposite = [
        found.part.rows
        for found in findings
        if found.check.topic == claim.check.opposite and found.part is not claim.part
    ]
    if not opposite:
        return False
    rest = _without(outcomes, None, [claim.part.outside_background, *opposite])
    p_value = _p_of(claim, outcomes, claim.part.rows, rest)
    return p_value is not None and p_value >= ALPHA


def _explanation(claim: Claim, findings: list[Claim], outcomes: Outcomes) -> Claim | None:
    """A worse finding that accounts for this one, as "Muslim" may for "Sunni" and "religion"."""
    rows = claim.part.rows
    same = [found for found in findings if found.check.topic == claim.check.topic]
    # Templates test a word, not the rows that hold it.
    if not same or claim.part.level in TEST_LEVELS:
        return None
    inside = np.zeros(len(outcomes.labels), dtype=bool)
    inside[rows] = True
    shared = {found: int(inside[found.part.rows].sum()) for found in same}
    for found in same:
        if shared[found] >= _NESTED * len(rows):
            return found
    parts = [found for found in same if shared[found] >= _NESTED * len(found.part.rows)]
    if parts and (claim.check in SLICE_CHECKS or claim.retest):
        remainder = _without(outcomes, rows, [found.part.rows for found in parts])
        rest = _without(outcomes, None, [claim.part.outside_background])
        p_value = _p_of(claim, outcomes, remainder, rest)
        if p_value is None or p_value >= ALPHA:
            return parts[0]
    return None


def _p_of(claim: Claim, outcomes: Outcomes, rows: np.ndarray, rest: np.ndarray) -> float | None:
    if claim.retest:
        return claim.retest(rows, rest)
    return p_of(claim.check, outcomes.pool(rows), outcomes.pool(rest))


def _without(outcomes: Outcomes, rows: np.ndarray | None, removed: list[np.ndarray]) -> np.ndarray:
    """These rows, or all rows, less the removed ones."""
    kept = outcomes.included.copy()
    for part in removed:
        kept[part] = False
    return np.flatnonzero(kept) if rows is None else rows[kept[rows]]
