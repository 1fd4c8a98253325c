"""TIDE's two ways to disambiguate: does the term describe a person, by the parse? (TIDE 2.2.1)

They differ in their table of person nouns. Both reject "gay rights", as the paper's do.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span, Token

from ...errors import InputError
from ...resources import DATA, read_words
from .verdicts import Doubt

_TABLES = {"lexicon": "listed.txt", "similarity": "similar.txt"}
_NEEDS = {"DEP": "a parser", "POS": "a tagger", "LEMMA": "a lemmatizer"}
_PERSON_ENTITIES = {"PERSON", "NORP", "GPE"}
_NAME_ENTITIES = {
    "PERSON",
    "GPE",
    "LOC",
    "FAC",
    "ORG",
    "PRODUCT",
    "EVENT",
    "WORK_OF_ART",
    "LANGUAGE",
}


class ParseMethod:
    is_default = False

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def person_words(self) -> frozenset[str]:
        paths = (DATA / "persons" / name for name in (_TABLES[self.name], "pronouns.txt"))
        return frozenset(word for path in paths for word in read_words(path))

    def check(self, doc: Doc) -> None:
        missing = [part for name, part in _NEEDS.items() if not doc.has_annotation(name)]
        if missing and not doc.text.isspace():
            raise InputError(
                f'person_disambiguator\'s "{self.name}" method needs {", ".join(missing)} earlier '
                'in the pipeline. Start from spacy.load("en_core_web_sm"), or use the method '
                '"context".'
            )

    def judge(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[str | None]:
        faults = (self._fault(span) for _, span, _ in doubts)
        return [fault and f"{self.name}: {fault}" for fault in faults]

    def _fault(self, span: Span) -> str | None:
        token = span.root
        if token.ent_type_ in _NAME_ENTITIES:
            return f"part of a named entity ({token.ent_type_})"
        if token.pos_ in ("ADV", "VERB", "INTJ") and token.dep_ not in ("amod", "acomp"):
            return "used as neither noun nor adjective"
        if described := _described_by(token):
            return None if any(map(self._is_person, described)) else "describes no person"
        return None if self._is_person(token) else "not a person noun"

    def _is_person(self, token: Token) -> bool:
        words = (token.lower_, token.lemma_.lower())
        return token.ent_type_ in _PERSON_ENTITIES or not self.person_words.isdisjoint(words)

    def dump(self) -> dict[str, Any]:
        return {"person_words": sorted(self.person_words)}

    def restore(self, state: dict[str, Any]) -> None:
        self.person_words = frozenset(state["person_words"])


def _described_by(token: Token) -> list[Token]:
    """The nouns that a word modifies or is said of. None if it stands as a noun itself."""
    if token.pos_ == "NOUN" and token.dep_ not in ("compound", "nmod"):
        return []
    while token.dep_ == "conj":
        token = token.head
    if token.dep_ in ("amod", "compound", "nmod"):
        return [token.head, *token.head.conjuncts]
    if token.dep_ in ("acomp", "attr", "oprd"):
        return [child for child in token.head.children if child.dep_ in ("nsubj", "nsubjpass")]
    return []
