"""Every figure for each question and condition, and how conditions differ (TIDE 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

from ..errors import InputError
from ..tables.columns import listing
from ..tables.values import quote
from .accuracy import score
from .coefficients import Estimate, estimate, summarize
from .effort import interquartile_mean, judgements_needed
from .judgements import Judgement

FORMAT = 1
Ratings = dict[str, list[Hashable]]  # by item, in the order in which they were given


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
    conditions: dict[str, list[Judgement]] = defaultdict(list)
    truth: list[Judgement] = []
    by_rater = all(judgement.condition != design.reference for judgement in judgements)
    for judgement in judgements:
        is_truth = by_rater and judgement.rater == design.reference
        (truth if is_truth else conditions[judgement.condition]).append(judgement)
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
    questions = dict.fromkeys(q for group in conditions.values() for j in group for q in j.answers)
    return {
        "format": FORMAT,
        "baseline": baseline,
        "reference": reference,
        "level": design.level,
        "threshold": design.threshold,
        "min_judgements": design.min_judgements,
        "conditions": {name: _effort(group) for name, group in conditions.items()},
        "questions": {name: _question(name, conditions, truth, design) for name in questions},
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
    question: str, conditions: dict[str, list[Judgement]], truth: list[Judgement], design: Design
) -> dict[str, Any]:
    ratings = {name: _ratings(group, question) for name, group in conditions.items()}
    reference = _ratings(truth, question)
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
            "labels": _label_counts(items),
            "f1": None if conditions[name] is truth else score(by_item, reference),
            "judgements_needed": judgements_needed(items, design.threshold, design.min_judgements),
            "change": None if baseline is None else _changes(baseline, (found, by_item)),
        }
        baseline = baseline or (found, by_item)
    return results


def _ratings(judgements: list[Judgement], question: str) -> Ratings:
    by_item: Ratings = defaultdict(list)
    for judgement in judgements:
        if question in judgement.answers:
            by_item[judgement.item].append(judgement.answers[question])
    return dict(by_item)


def _label_counts(items: list[list[Hashable]]) -> dict[str, int]:
    """How often each plain label was given, which shows up a stray spelling."""
    labels = (str(label) for item in items for label in item if not isinstance(label, frozenset))
    return dict(Counter(labels).most_common())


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
