"""Every figure for each question and condition, and how conditions differ (TIDE 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from math import inf
from numbers import Real
from typing import Any

from ...errors import InputError
from ...tables.columns import listing
from ...tables.values import quote
from ..judgements.judgement import NO_CONDITION, REVIEW, Judgement
from ..judgements.labels import spelling
from .accuracy import score
from .coefficients import Estimate, estimate, summarize
from .effort import interquartile_mean, judgements_needed

FORMAT = 1
Ratings = dict[Hashable, list[Hashable]]  # by item or span, in the order in which they were given


@dataclass(frozen=True, kw_only=True)
class Design:
    """How to read a study. Each field is the flag of the same name."""

    baseline: str | None = None
    reference: str | None = None
    level: str = "nominal"
    categories: tuple[Hashable, ...] | None = None
    threshold: float = 0.7
    min_judgements: int = 3


def analyse(judgements: Sequence[Judgement], design: Design) -> dict[str, Any]:
    """The report of `spacy-tidal agreement`, as plain data."""
    if not 0 < design.threshold <= 1:
        raise InputError(f"--threshold is {design.threshold}; use a share such as 0.7.")
    if design.min_judgements < 2:
        raise InputError(f"--min-judgements is {design.min_judgements}; it must be 2 or more.")
    if design.reference is None and any(judgement.is_review for judgement in judgements):
        design = replace(design, reference=REVIEW)
    conditions: dict[str, list[Judgement]] = defaultdict(list)
    truth: list[Judgement] = []
    by_rater = all(judgement.condition != design.reference for judgement in judgements)
    for judgement in judgements:
        if by_rater and judgement.rater == design.reference:
            truth.append(judgement)
        elif not judgement.is_review:
            conditions[judgement.condition].append(judgement)
    if not judgements:
        conditions[NO_CONDITION] = []
    if not conditions:
        raise InputError("The reference is the only rater, so there is nothing to compare.")
    if design.reference is not None and by_rater and not truth:
        known = list(dict.fromkeys([*conditions, *(j.rater for j in judgements)]))
        raise InputError(
            f"--reference {quote(design.reference)} is no column, condition or rater; "
            f"there are {listing(known)}."
        )
    baseline = design.baseline or ("none" if "none" in conditions else next(iter(conditions)))
    if baseline not in conditions:
        raise InputError(
            f"--baseline {quote(baseline)} is no condition; there are {listing(list(conditions))}."
        )
    conditions = {baseline: conditions[baseline], **conditions}
    # With no reference named, the baseline's consensus stands in for one, as in the paper.
    reference = design.reference or (baseline if len(conditions) > 1 else None)
    if reference is not None and not truth:
        truth = conditions[reference]
    ratings = {name: _ratings(group) for name, group in conditions.items()}
    right = _ratings(truth)
    source = next((name for name, group in conditions.items() if group is truth), None)
    questions = list(dict.fromkeys(q for own in ratings.values() for q in own)) or ["label"]
    # A scale is for the questions that use it. If none does, the error will say so.
    scaled = {q for q in questions if any(_fits(r[q], design) for r in ratings.values())}
    plain = replace(design, level="nominal", categories=None)
    results = {
        question: _question(
            {name: by_question[question] for name, by_question in ratings.items()},
            right[question],
            source,
            design if question in scaled or not scaled else plain,
        )
        for question in questions
    }
    return {
        "format": FORMAT,
        "baseline": baseline,
        "reference": reference,
        "level": design.level,
        "threshold": design.threshold,
        "min_judgements": design.min_judgements,
        "conditions": {name: _effort(group) for name, group in conditions.items()},
        "questions": results,
    }


def _effort(judgements: list[Judgement]) -> dict[str, Any]:
    seconds = [judgement.seconds for judgement in judgements if judgement.seconds is not None]
    return {
        "items": len({judgement.item for judgement in judgements}),
        "raters": len({judgement.rater for judgement in judgements}),
        "judgements": len(judgements),
        "iqm_seconds": interquartile_mean(seconds),
    }


def _question(
    ratings: dict[str, Ratings], reference: Ratings, source: str | None, design: Design
) -> dict[str, Any]:
    """The figures of each condition. `source` is the one that gave the reference, if any."""
    # One order of items and one scale for all conditions, so that they can be compared.
    keys = list(dict.fromkeys(item for by_item in ratings.values() for item in by_item))
    scale = design.categories
    if scale is None and design.level == "nominal":
        scale = tuple(
            {r: None for by_item in ratings.values() for rs in by_item.values() for r in rs}
        )
    results: dict[str, Any] = {}
    baseline: tuple[dict[str, Estimate], Ratings] | None = None
    for name, by_item in ratings.items():
        items = [by_item.get(key, []) for key in keys]
        found = estimate(items, design.level, scale)
        results[name] = {
            **summarize(items, found).to_dict(),
            "level": design.level,
            "labels": _label_counts(items),
            "f1": None if name == source else score(by_item, reference),
            "judgements_needed": judgements_needed(items, design.threshold, design.min_judgements),
            "change": None if baseline is None else _changes(baseline, (found, by_item)),
        }
        baseline = baseline or (found, by_item)
    return results


def _ratings(judgements: list[Judgement]) -> dict[str, Ratings]:
    by_question: dict[str, Ratings] = defaultdict(dict)
    for judgement in judgements:
        for (question, part), answer in judgement.answers.items():
            by_question[question].setdefault((judgement.item, part), []).append(answer)
    return by_question


def _fits(ratings: Ratings, design: Design) -> bool:
    given = {rating for own in ratings.values() for rating in own}
    if design.categories:
        return not given.isdisjoint(design.categories)
    return any(isinstance(rating, Real) for rating in given)


def _label_counts(items: list[list[Hashable]]) -> dict[str, int]:
    """How often each plain label was given, which shows up a stray spelling."""
    counts = Counter(label for item in items for label in item).most_common()
    return {spelling(label): n for label, n in counts if not isinstance(label, frozenset)}


def _changes(*sides: tuple[dict[str, Estimate], Ratings]) -> dict[str, Any]:
    """Each coefficient minus the baseline's. Effects on a shared item cancel, which pairs them."""
    (before, _), (after, _) = sides
    items = len({key for _, by_item in sides for key, each in by_item.items() if len(each) > 1})
    changes: dict[str, Any] = {}
    for name in (name for name in after if name in before):
        old, new = before[name], after[name]
        change = Estimate(new.value - old.value, new.effects - old.effects, items)
        enough = min(old.items, new.items) > 1
        changes[name] = change.value
        changes[f"{name}_interval"] = change.interval(-inf, inf) if enough else None
    return changes
