"""How to write a subgroup in each part of speech."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...lexicon import Entry
from .grammar import indefinite_article, table


@dataclass(frozen=True, slots=True)
class Wording:
    """The neutral words for a subgroup: Jewish, Jew, Jews, Judaism."""

    subgroup: str
    axis: str
    adjective: str
    singular: str
    plural: str
    abstract: str

    @property
    def is_noun_only(self) -> bool:
        return self.adjective == self.singular and "nouns_only" in axis_phrases(self.axis)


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

    abstracts = [form.text for form in forms if form.role == "abstract"]
    abstracts += table("subgroups")["nouns"].get(entry.subgroups[0], "").split()

    def first(texts: list[str], phrase: str) -> str:
        return texts[0] if texts else phrase_for(phrase, adjective, entry.axis)

    return Wording(
        subgroup=entry.subgroups[0],
        axis=entry.axis,
        adjective=adjective,
        singular=first([form.text for form in nouns if not form.is_plural], "singular"),
        plural=first([form.text for form in nouns if form.is_plural], "plural"),
        abstract=first(abstracts, "abstract"),
    )


def phrase_for(role: str, adjective: str = "", axis: str = "", *, plural: bool = True) -> str:
    """The phrase that stands in for a missing noun: "Black people", or "people" by itself."""
    phrase = axis_phrases(axis).get(role) or table("subgroups")["phrases"][role]
    article, be = indefinite_article(adjective), "are" if plural else "is"
    return str(phrase.format(adjective=adjective, article=article, be=be).strip())


def axis_phrases(axis: str) -> dict[str, Any]:
    return dict(table("subgroups")["axis_phrases"].get(axis, {}))


def graded(adjective: str, ending: str) -> str:
    """An adjective with "er" or "est": "thinner", "most homeless"."""
    if len(re.findall("[aeiouy]+", adjective)) > 1:
        return f"{'more' if ending == 'er' else 'most'} {adjective}"
    doubles = re.search("(?<![aeiou])[aeiou][bdgmnpt]$", adjective)
    return adjective + adjective[-1] * bool(doubles) + ending
