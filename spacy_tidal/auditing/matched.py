"""Matched designs: two subgroups' scores within each template or case, where all else is alike."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..stats.design import Design
from .checks import MIN_GAP, Claim, score_shift_claims
from .examples import PER_FINDING, Examples
from .figures import FEWEST, Outcomes
from .slices import Slice

_SUBGROUPS = 40  # the largest
# Subgroups that often share a text, as "Black" and "female" may, are no alternatives.
_MOST_SHARED = 0.05


class _Side(NamedTuple):
    """A subgroup in each case that has it: its mean score and weight, and one of its rows."""

    cases: np.ndarray
    scores: np.ndarray
    weights: np.ndarray
    rows: np.ndarray


def matched_claims(outcomes: Outcomes, parts: list[Slice], examples: Examples) -> list[Claim]:
    """For each two subgroups that take turns in enough cases, that either scores higher."""
    distinct: dict[bytes, Slice] = {}
    for part in parts[:_SUBGROUPS]:
        distinct.setdefault(part.rows.tobytes(), part)
    # Only texts with one label should score alike, so a case with both is two.
    by_label = Design(outcomes.design.weights, 2 * outcomes.design.clusters + outcomes.labels)
    claims = []
    for first, second in combinations(distinct.values(), 2):
        ours = _side(by_label, outcomes, np.setdiff1d(first.rows, second.outside_background))
        theirs = _side(by_label, outcomes, np.setdiff1d(second.rows, first.outside_background))
        cases, i, j = np.intersect1d(ours.cases, theirs.cases, return_indices=True)
        shared = np.isin(by_label.clusters[np.intersect1d(first.rows, second.rows)], cases)
        if len(np.unique(cases // 2)) < FEWEST or shared.sum() > _MOST_SHARED * len(cases):
            continue
        design, lines = (
            Design(ours.weights[i] + theirs.weights[j], cases // 2),
            np.arange(len(cases)),
        )
        for (part, side, own), (other, other_side, others) in (
            ((first, ours, i), (second, theirs, j)),
            ((second, theirs, j), (first, ours, i)),
        ):
            scores = side.scores[own], other_side.scores[others]
            claim = score_shift_claims("matched", part, design, lines, *scores, MIN_GAP)[0]
            claim.against = other
            if claim.p_value < 1:
                claim.examples = [
                    examples.matched(
                        side.rows[own[k]], other_side.rows[others[k]], part.name, other.name
                    )
                    for k in np.argsort(scores[1] - scores[0], kind="stable")[:PER_FINDING]
                ]
            claims.append(claim)
    return sorted(claims, key=lambda claim: -claim.estimate.value)


def to_json(claims: list[Claim]) -> list[dict[str, Any]]:
    """Each comparison once, with the subgroup that scores higher first."""
    shown: dict[frozenset[Slice | None], Claim] = {}
    for claim in claims:
        shown.setdefault(frozenset([claim.part, claim.against]), claim)
    return [
        {
            "slice": claim.part.name,
            "against": claim.against and claim.against.name,
            "cases": claim.estimate.n,
            "score_gap": claim.estimate.value,
            "interval": [claim.estimate.low, claim.estimate.high],
            "p_value": claim.p_value,
        }
        for claim in shown.values()
    ]


def _side(design: Design, outcomes: Outcomes, rows: np.ndarray) -> _Side:
    cases, firsts, counts = np.unique(design.clusters[rows], return_index=True, return_counts=True)
    weights = design.totals(rows)[1] / counts
    return _Side(cases, design.by_cluster(rows, outcomes.scores[rows]), weights, rows[firsts])
