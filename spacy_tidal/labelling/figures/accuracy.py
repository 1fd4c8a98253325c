"""The raters' consensus, and its F1 against a reference (TIDE 3.2.3 and C.4)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any

from ..judgements.judgement import Mark
from ..judgements.labels import spelling

_POSITIVE = {"yes", 1}


def consensus(ratings: Sequence[Hashable]) -> Hashable | None:
    """The commonest answer, or None for a tie. Of sets, the members that most raters chose."""
    if not ratings:
        return None
    if all(isinstance(rating, frozenset) for rating in ratings):
        members = Counter(member for rating in ratings for member in _members(rating))
        return frozenset(member for member, votes in members.items() if 2 * votes > len(ratings))
    (first, most), *rest = Counter(ratings).most_common(2)
    return None if rest and rest[0][1] == most else first


def score(
    ratings: Mapping[Hashable, Sequence[Hashable]], reference: Mapping[Hashable, Sequence[Hashable]]
) -> dict[str, Any] | None:
    """F1 over the items that have a consensus on both sides; None if there are none."""
    shared = [(consensus(ratings[k]), consensus(reference[k])) for k in ratings if k in reference]
    pairs = [pair for pair in shared if None not in pair]
    if not pairs:
        return None
    counts: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        ours, theirs = map(_members, pair)
        for kind, members in (("tp", ours & theirs), ("fp", ours - theirs), ("fn", theirs - ours)):
            for member in members:
                counts[member.label if isinstance(member, Mark) else member][kind] += 1
    labels = {spelling(label): _figures(counts[label]) for label in sorted(counts, key=str)}
    positive = _POSITIVE & counts.keys()
    if isinstance(pairs[0][0], frozenset):
        average, value = "micro", _figures(sum(counts.values(), Counter()))["f1"]
    elif positive and counts.keys() - positive <= {"no", 0}:
        average, value = "binary", _figures(sum((counts[p] for p in positive), Counter()))["f1"]
    else:
        average, value = "macro", fmean(figures["f1"] for figures in labels.values())
    ties = len(shared) - len(pairs)
    return {"value": value, "average": average, "items": len(pairs), "ties": ties, "labels": labels}


def _members(answer: Hashable) -> frozenset:
    return answer if isinstance(answer, frozenset) else frozenset([answer])


def _figures(counts: Counter[str]) -> dict[str, Any]:
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return {
        "precision": tp / (tp + fp) if tp + fp else None,
        "recall": tp / (tp + fn) if tp + fn else None,
        "f1": 2 * tp / (2 * tp + fp + fn) if tp + fp + fn else None,
        "false_positives": fp,
        "false_negatives": fn,
    }
