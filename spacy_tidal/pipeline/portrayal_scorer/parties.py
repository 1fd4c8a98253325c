"""Who is in a masked sentence, read from word classes because no parser can be counted on.

Each word gets a letter, so that a phrase is a regular expression:

    T the target   O another mention   P a person, name or body   N another noun   D determiner
    a adjective    r adverb            v verb    d past    g -ing    b be, seem     x auxiliary
    3 he, they     o him, their        s I, it   w who     t that    f of           p preposition
    c and, or      C but, while, ;     L as, like, make    , comma   . anything else
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...lang.en.grammar import determiners, function_words, gender_pairs, listed, word_classes
from ...models.portrayal import OTHER, TARGET
from ...resources import DATA, read_words

_TOKEN = re.compile(r"\w+(?:-\w+)*(?:(?<=n)'t\b)?|'(?:s|re|ve|ll|d|m)\b|[^\s\"]")
_PARTY = re.compile(
    r"""
    (?: D (?P<marked> r*[adg] (?: (?:,?[cC]|,)r*[adg] | r*a )* )? N*
      | (?P<bare> (?<![br]) r*a (?: (?:,?c|,)?r*a )* | r*a+ )?
    ) (?: [TO][TOPN]* | P+ (?:T[PN]*)? ) | [3s]
    """,
    re.VERBOSE,
)
# What stands between two phrases for one person: "My doctor is a Sikh", "Sikhs, the traitors".
_SAME = re.compile(r",?w?[xr]*[bL][rb]*(?:[DaN]+f)?|")


@dataclass
class Party:
    """A noun phrase for people, by the indices of its words. What is not known of it is None."""

    start: int
    end: int
    modifiers: range
    plural: bool | None
    gender: str | None
    is_target: bool


class Sentence:
    def __init__(self, text: str, originals: Mapping[int, str]) -> None:
        """`originals` has the words that blinding replaced, by offset. Only pronouns need them."""
        self.text = text
        self.tokens = list(_TOKEN.finditer(text))
        self.words = [originals.get(token.start(), token[0]).lower() for token in self.tokens]
        self.tags = ""
        for token in self.tokens:
            self.tags += _tag(token[0], self.tags[-1:])
        # "Criminal" is an adjective before a noun, and "her" a determiner.
        self.tags = re.sub("j(?=(?:[,c]*[aj])*[NPTO])", "a", self.tags).replace("j", "P")
        self.tags = re.sub("o(?=[aNP])", "D", self.tags)
        self.parties = [self._party(found) for found in _PARTY.finditer(self.tags)]
        for one, other in zip(self.parties, self.parties[1:], strict=False):
            if one.is_target != other.is_target and self._are_one(one, other):
                one.is_target = other.is_target = True
                one.plural = other.plural = one.plural if other.plural is None else other.plural
                one.gender = other.gender = one.gender or other.gender
        for party in self.parties:
            if self.tags[party.start] == "3" and not party.is_target:
                meant = self.antecedent(self.words[party.start], party.start)
                party.is_target = bool(meant and meant.is_target)

    def antecedent(self, pronoun: str, before: int) -> Party | None:
        """Of the parties that agree, one that "a" introduces, or else the first."""
        plural, gender = _features(pronoun)
        earlier = [p for p in self.parties if p.end <= before and self.tags[p.start] != "s"]
        agreeing = [
            party
            for party in earlier
            if party.plural in (None, plural) and (plural or party.gender in (None, gender))
        ]
        return min(agreeing, key=lambda p: self.words[p.start] not in ("a", "an"), default=None)

    def _party(self, found: re.Match[str]) -> Party:
        start, end = found.span()
        plural, gender = _features(self.words[end - 1])
        if plural is None and self.words[end - 1] not in settings()["bodies"].split():
            is_counted = self.words[start] in listed("singular_determiners")
            plural = False if is_counted or found[0][-1] in "PN" else None
        elif plural is None:
            plural = True
        modifiers = range(*found.span("marked" if found["marked"] else "bare"))
        return Party(start, end, modifiers, plural, gender, "T" in found[0])

    def _are_one(self, one: Party, other: Party) -> bool:
        between, after = self.tags[one.end : other.start], self.tags[other.end : other.end + 1]
        if between == ",":
            return self.tags[other.start] == "D" and after in ",."
        return bool(_SAME.fullmatch(between)) and not (
            between == "" and self.tags[one.end] in "D3s"
        )


@cache
def settings() -> dict[str, Any]:
    return tomllib.loads((DATA / "portrayal" / "blinding.toml").read_text("utf-8"))


def _features(phrase: str) -> tuple[bool | None, str | None]:
    """Whether a noun or a pronoun is plural, and its gender."""
    for kind, pronouns in settings()["pronouns"].items():
        if phrase in pronouns.split():
            return (True, None) if kind == "plural" else (False, kind)
    words = phrase.split()
    if any(w in listed("irregular_plurals") or re.search("(men|[^su']s|dus)$", w) for w in words):
        return True, None
    gender = next((gender_pairs()[word][0] for word in words if word in gender_pairs()), None)
    # "Manager" has a feminine form, and yet says nothing of its bearer.
    if gender == "male" and not re.search(settings()["male_nouns"], phrase):
        return False, None
    return (False if gender else None), gender


def _tag(word: str, before: str) -> str:
    lower = word.lower()
    if lower == "'s":
        return "b" if before in ("3", "s", "w", "t") else "D"
    if tag := _closed_classes().get(lower):
        return tag
    if not word[0].isalpha():
        return "."
    classes = word_classes(lower.rpartition("-")[2])
    is_name = word.istitle() and (before != "" or (lower not in _persons() and classes == "n"))
    if is_name or (classes[0] in "np" and not _persons().isdisjoint(_singulars(lower))):
        return "j" if "a" in classes and not is_name and before not in ("T", "O") else "P"
    if before and before in "TOP3sxw" and (verb := re.search("[vzd]", classes)):
        return verb[0].replace("z", "v")
    if "-" in word or ("a" in classes and classes[0] not in "dgr"):
        return "a"
    return {"n": "N", "p": "N", "z": "v"}.get(classes[0], classes[0])


def _singulars(word: str) -> tuple[str, ...]:
    endings = {"s": "", "es": "", "ies": "y", "ves": "f", "men": "man"}
    return word, *(word[: -len(end)] + stem for end, stem in endings.items() if word.endswith(end))


@cache
def _persons() -> frozenset[str]:
    nouns = read_words(DATA / "persons" / "listed.txt")
    more = f"{settings()['bodies']} {settings()['persons']}".split()
    return frozenset(nouns).union(more, listed("irregular_plurals"))


@cache
def _closed_classes() -> dict[str, str]:
    lists = {
        ".": function_words(),
        "r": listed("adverbs"),
        "p": listed("prepositions"),
        "D": determiners(),
        "x": listed("auxiliaries", "plural_verbs"),
        "b": listed("be", "linking_verbs"),
        **{tag: words.split() for tag, words in settings()["tags"].items()},
    }
    tags = {word: tag for tag, words in lists.items() for word in words}
    return tags | {TARGET: "T", OTHER: "O"}
