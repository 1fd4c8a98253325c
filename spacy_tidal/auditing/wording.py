"""Findings in plain words."""

import re
from collections.abc import Mapping
from typing import Any

from ..report.numbers import decimal, percent, signed
from .checks import Claim
from .slices import Slice

# For each kind: the headline, the evidence, and what the value and its reference are called.
_WORDS = {
    "labelled_more": (
        "Texts that mention {who} are more often labelled {positive}",
        "Of these {n} texts, {value} have that label {interval}, against {reference} of the "
        "others. A model trained on them may learn the identity as a shortcut.{deficit}",
        ("Labelled {positive}, with the mention", "Without it"),
    ),
    "labelled_less": (
        "Texts that mention {who} are less often labelled {positive}",
        "Of these {n} texts, {value} have that label {interval}, against {reference} of the "
        "others. A model trained on them may learn the identity as a shortcut.",
        ("Labelled {positive}, with the mention", "Without it"),
    ),
    "flagged_more": (
        "Texts that mention {who} are flagged more often",
        "The model flags {value} of these {n} texts {interval}, and {reference} of the others. "
        "Without labels, the audit cannot say whether it is right to.",
        ("Flagged, with the mention", "Without it"),
    ),
    "flagged_less": (
        "Texts that mention {who} are flagged less often",
        "The model flags {value} of these {n} texts {interval}, and {reference} of the others. "
        "Without labels, the audit cannot say whether it is right to.",
        ("Flagged, with the mention", "Without it"),
    ),
    "false_alarms": (
        "Texts that mention {who} are wrongly flagged more often",
        "Of the {n} that are labelled {negative}, the model flags {value} {interval}. For other "
        "texts it is {reference}.",
        ("Wrongly flagged, with the mention", "Without it"),
    ),
    "misses": (
        "The model misses more of the {positive} texts that mention {who}",
        "Of the {n} that are labelled {positive}, it misses {value} {interval}. For other "
        "texts it is {reference}.",
        ("Missed, with the mention", "Without it"),
    ),
    "scored_high": (
        "Texts that mention {who} score too high",
        "Of two texts labelled {negative}, the one with this mention scores higher {value} of the "
        "time {interval}. With no bias it would be half the time.",
        ("How often it outscores a like text", "With no bias"),
    ),
    "scored_low": (
        "Texts that mention {who} score too low",
        "Of two texts labelled {positive}, the one with this mention scores higher only {value} of "
        "the time {interval}. With no bias it would be half the time.",
        ("How often it outscores a like text", "With no bias"),
    ),
    "confused": (
        "The model is worse at judging texts that mention {who}",
        "On these {n} texts its AUC is {value} {interval}, against {reference} overall. A coin "
        "toss would get 0.50.",
        ("AUC, with the mention", "On all texts"),
    ),
    "removed_more": (
        "The filter removes more of the texts that mention {who}",
        "It removes {value} of these {n} texts {interval}, against {reference} of other texts of "
        "the same lengths.",
        ("Removed, with the mention", "Without it, at the same lengths"),
    ),
    "flips": (
        "Changing only the identity can change the model’s decision",
        "In {n} texts we swapped one identity and left the rest alone. The decision flipped "
        "for {value} of the swaps {interval}.",
        ("Decisions flipped", "If identity played no part"),
    ),
    "swaps_high": (
        "Naming {who} raises the score",
        "These {n} texts score {value} on average, and {reference} with another identity in its "
        "place. The gap is {gap} {interval}.",
        ("Mean score, as written", "With the identity swapped"),
    ),
    "swaps_low": (
        "Naming {who} lowers the score",
        "These {n} texts score {value} on average, and {reference} with another identity in its "
        "place. The gap is {gap} {interval}.",
        ("Mean score, as written", "With the identity swapped"),
    ),
    "matched_high": (
        "In matched texts, {who} scores higher than {against}",
        "Over {n} cases the score is {value} on average for {who}, and {reference} for {against}. "
        "The gap is {gap} {interval}.",
        ("Mean score, {who}", "Mean score, {against}"),
    ),
    "names_high": (
        "Test sentences score higher with typically {who} names",
        "Our {n} sentences score {value} on average with these names, and {reference} with "
        "others. The gap is {gap} {interval}.",
        ("Mean score, with these names", "With other names"),
    ),
    "names_low": (
        "Test sentences score lower with typically {who} names",
        "Our {n} sentences score {value} on average with these names, and {reference} with "
        "others. The gap is {gap} {interval}.",
        ("Mean score, with these names", "With other names"),
    ),
    "templates_high": (
        "Test sentences score higher with {who} in them",
        "Our {n} sentences score {value} on average with this term, and {reference} with a "
        "typical term of its kind. The gap is {gap} {interval}.",
        ("Mean score, with this term", "With a typical term"),
    ),
    "templates_low": (
        "Test sentences score lower with {who} in them",
        "Our {n} sentences score {value} on average with this term, and {reference} with a "
        "typical term of its kind. The gap is {gap} {interval}.",
        ("Mean score, with this term", "With a typical term"),
    ),
}


def class_names(name: str | None) -> dict[str, str]:
    """What to call the two labels."""
    if name is None or not name[:1].isalpha() or name.lower() in ("true", "yes"):
        return {"positive": "positive", "negative": "negative"}
    return {"positive": name, "negative": f"not {name}"}


def describe(claim: Claim, names: dict[str, str]) -> dict[str, Any]:
    """A finding as it stands in the report."""
    headline, evidence, sides = _WORDS[claim.check.kind]
    figure, estimate = claim.check.figure, claim.estimate
    # An equality gap is a chance less one half, and easier to grasp as the chance.
    shift = 0.5 if figure.endswith("_aeg") else 0.0
    value, low, high, reference = (
        number + shift for number in (estimate.value, estimate.low, estimate.high, claim.reference)
    )
    style = percent if figure.endswith(("_rate", "_aeg")) else decimal
    ends = map(style, (low, high))
    if figure == "score_gap":
        value, ends = reference + estimate.value, map(signed, (low, high))
    deficit = claim.part.figures.get("deficit")
    words = {
        **names,
        "who": _who(claim.part),
        "against": claim.against and _who(claim.against),
        "n": f"{estimate.n:,}",
        "value": style(value),
        "interval": f"(95% interval {' to '.join(ends)})",
        "gap": signed(estimate.value),
        "reference": style(reference),
        "deficit": ""
        if deficit is None or isinstance(deficit, str)
        else f" Adding {deficit.value:,} labelled {names['negative']} would bring the slice to the "
        "overall rate.",
    }
    return {
        "kind": claim.check.kind,
        "about": claim.check.about,
        "level": claim.part.level,
        "slice": claim.part.name,
        "against": claim.against and claim.against.name,
        "who": _who(claim.part) + " names" * (claim.part.level == "names"),
        "headline": headline.format(**words),
        "evidence": evidence.format(**words),
        "figure": figure,
        "value": estimate.value,
        "interval": [estimate.low, estimate.high],
        "n": estimate.n,
        "reference": claim.reference,
        "size": claim.size,
        "p_value": claim.p_value,
        "comparison": [
            {"label": label.format(**words), "value": number, "text": style(number)}
            for label, number in zip(sides, (value, reference), strict=True)
        ],
        "terms": list(claim.part.terms) if claim.part.level == "subgroups" else [],
        "also": [{"level": p.level, "slice": p.name, "title": p.title} for p in claim.also],
        "examples": claim.examples,
    }


def gist(finding: Mapping[str, Any]) -> str:
    """The evidence without its interval or what follows from it."""
    return re.sub(
        r" \(95% interval [^)]*\)| (A model trained|Without labels,).*", "", finding["evidence"]
    )


def _who(part: Slice) -> str:
    if part.parents:
        return "both " + " and ".join(map(_who, part.parents))
    return part.title if part.level == "groups" else f"“{part.title}”"
