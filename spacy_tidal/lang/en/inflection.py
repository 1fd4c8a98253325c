"""How to write a subgroup in each part of speech."""

from collections.abc import Callable
from dataclasses import dataclass

from ...lexicon import Entry
from .grammar import table


@dataclass(frozen=True, slots=True)
class Wording:
    """The neutral words for a subgroup: Jewish, Jew, Jews, Judaism."""

    subgroup: str
    axis: str
    adjective: str
    singular: str
    plural: str
    abstract: str


def inflect(entries: list[Entry], is_neutral: Callable[[str], bool]) -> Wording:
    """The wording of a subgroup, from its neutral entries."""
    entry = entries[0]
    forms = [form for form in entry.forms() if is_neutral(form.text)]
    nouns = [form for form in forms if form.role == "noun"]
    if not nouns and "noun" in entry.pos and entry.number != "invariant":
        nouns = [form for form in forms if form.role in ("head", "plural")]
    adjectives = [form.text for form in forms if form.role == "adjective"]
    if "adj" in entry.pos:
        adjectives.insert(0, entry.term)
    adjectives += [other.term for other in entries if "adj" in other.pos]
    adjective = next(iter(adjectives), entry.term)

    def first(texts: list[str], phrase: str) -> str:
        return texts[0] if texts else phrase_for(phrase, adjective)

    return Wording(
        subgroup=entry.subgroups[0],
        axis=entry.axis,
        adjective=adjective,
        singular=first([form.text for form in nouns if not form.is_plural], "singular"),
        plural=first([form.text for form in nouns if form.is_plural], "plural"),
        abstract=first([form.text for form in forms if form.role == "abstract"], "abstract"),
    )


def phrase_for(role: str, adjective: str = "") -> str:
    """The phrase that stands in for a missing noun: "Black people", or "people" by itself."""
    return table("subgroups")["phrases"][role].format(adjective=adjective).strip()
