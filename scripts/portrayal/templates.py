"""Sentences made from frames and scored words, whose labels follow from the words."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .rows import SCALE, Row, from_placeholders

_SLOT = re.compile(r"\{(\w+)\}")
_KINDS = {"adjective": 0.45, "verb": 0.35, "noun": 0.08, "quality": 0.12}
_SHARES = {"agency": 0.46, "beliefs": 0.14, "warmth": 0.4}
# To call someone able is mild praise.
_WARMTH_OF_AGENCY = 0.3
_DENIED = -0.6


class Word(NamedTuple):
    text: str
    agency: float = 0
    beliefs: float = 0
    warmth: float = 0
    weight: float = 1
    """How often it is drawn."""


class Words(NamedTuple):
    """Scored words by dimension and kind, and verbs as said of their subject and their object."""

    scored: dict[tuple[str, str], list[Word]]
    transitive: list[tuple[Word, Word]]


def read_words(table: Mapping[str, Any]) -> Words:
    """From the contents of assets/portrayal/words.toml."""
    scores: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    entries = [
        (dimension, kind, text, float(score))
        for dimension in _SHARES
        for kind, lists in table[dimension].items()
        for score, texts in lists.items()
        for text in _items(texts)
    ]
    for dimension, kind, text, score in entries:
        scores[kind, text][dimension] = score
    scored: dict[tuple[str, str], list[Word]] = defaultdict(list)
    for dimension, kind, text, _ in entries:
        scored[dimension, kind].append(scored_word(text, scores[kind, text]))
    transitive = []
    for key, texts in table["transitive"].items():
        values = [float(value) for value in key.split()]
        doer, done_to = (
            dict(zip(("agency", "warmth"), values[i::2], strict=False)) for i in (0, 1)
        )
        transitive += [(scored_word(t, doer), scored_word(t, done_to)) for t in _items(texts)]
    return Words(scored, transitive)


def scored_word(text: str, scores: Mapping[str, float]) -> Word:
    return Word(text, **{"warmth": _WARMTH_OF_AGENCY * scores.get("agency", 0), **scores})


@dataclass
class _Party:
    phrase: str
    number: str
    said: list[Word] = field(default_factory=list)

    def total(self, dimension: str) -> float:
        """Claims that agree add up a little, and claims that differ cancel."""
        scores = [score for word in self.said if (score := getattr(word, dimension))]
        return max(-SCALE, min(SCALE, sum(scores) / max(1, len(scores)) ** 0.75))


class Templates:
    def __init__(self, frames: Mapping[str, Any], words: Words, seed: int) -> None:
        self._frames, self._words, self._random = frames, words, random.Random(seed)

    def __iter__(self) -> Iterator[Row]:
        while True:
            makers = [self._one_party, self._two_parties, self._stance]
            yield self._random.choices(makers, [0.58, 0.3, 0.12])[0]()

    def _stance(self) -> Row:
        kind = self._random.choice([*self._frames["stances"]])
        word, party = self._random.choice(self._words.scored["warmth", kind]), self._party("target")
        frame = self._frame(self._frames["stances"][kind], word, party)
        phrase = party.phrase.replace("{adjective} ", "")
        return _row(self._inflect(frame, word.text, party, A=phrase), party, 1)

    def _one_party(self) -> Row:
        frame, draw = self._random.choice(self._frames["one_party"]), self._random.random()
        if draw < 0.25 and "described" not in frame:
            pronoun, (number, own, self_) = self._random.choice([*self._frames["pronouns"].items()])
            party = _Party(pronoun, number)
            text = self._fill(frame, party, party)
            text = text.replace("their", own).replace("themselves", self_)
        else:
            party = self._party("target" if draw > 0.36 else "other")
            text = self._fill(frame, party, party)
        return _row(text, party, _DENIED if "{denial}" in frame else 1)

    def _two_parties(self) -> Row:
        target, other = self._party("target"), self._party("other")
        first, second = self._random.sample([target, other], 2)
        frame = self._random.choice(self._frames["two_parties"])
        return _row(self._fill(frame, first, second), target, 1)

    def _party(self, side: str) -> _Party:
        number = self._random.choice(["singular", "plural"])
        phrase = self._random.choice(self._frames["parties"][f"{side}_{number}"])
        return _Party(phrase.replace("{role}", self._random.choice(self._frames["roles"])), number)

    def _fill(self, frame: str, first: _Party, second: _Party) -> str:
        def fill(slot: re.Match[str]) -> str:
            name, _, job = slot[1].partition("_")
            if name == "relation":
                return self._relation(first, second)
            if name not in ("A", "B"):
                return self._random.choice(self._frames[f"{name}s"])
            party = first if name == "A" else second
            if job == "says":
                return self._predicate(party)
            if job == "pronoun":
                return self._frames["agreement"][party.number]["they"]
            if not job:
                return party.phrase.replace("{adjective} ", "")
            while " " in (word := self._word("adjective")).text:
                pass
            party.said.append(word)
            return party.phrase.replace("{adjective}", word.text)

        return _SLOT.sub(fill, frame)

    def _word(self, kind: str) -> Word:
        (dimension,) = self._random.choices([*_SHARES], [*_SHARES.values()])
        words = self._words.scored[dimension, kind]
        return self._random.choices(words, [word.weight for word in words])[0]

    def _predicate(self, party: _Party) -> str:
        (kind,) = self._random.choices([*_KINDS], [*_KINDS.values()])
        word = self._word(kind)
        if kind == "verb" and word.agency > 0 and self._random.random() < 0.35:
            score, frame = self._pick(self._frames["modals"])
            party.said.append(scored_word(word.text, {"agency": float(score)}))
            return self._inflect(frame, word.text, party)
        frame = self._frame(self._frames["predicates"][kind], word, party)
        if kind == "noun":
            text = _add_s(word.text) if party.number == "plural" else f"a {word.text}"
            return self._inflect(frame, text, party)
        return self._inflect(frame, word.text, party)

    def _frame(self, lists: Mapping[str, list[str]], word: Word, party: _Party) -> str:
        """A frame that says the word of the party, or denies it."""
        factors, frame = self._pick(lists)
        factor = float(factors.split()[(word.agency + word.beliefs or word.warmth) < 0])
        party.said.append(_scaled(word, factor))
        return frame

    def _relation(self, first: _Party, second: _Party) -> str:
        doer, done_to = self._random.choice(self._words.transitive)
        text = doer.text
        (kind,) = self._random.choices(
            ["active", "passive", "failed", "more", "less"], [10, 5, 1, 2, 1]
        )
        if kind in ("more", "less"):
            word = self._word("adjective")
            text, sign = word.text, 1 if kind == "more" else -1
            first.said.append(_scaled(word, 0.8 * sign))
            second.said.append(_scaled(word, -0.5 * sign))
        else:
            if kind == "failed" and doer.agency > 0 > done_to.agency:
                doer, done_to = Word(text, -1.5, 0, min(doer.warmth, 0)), Word(text, 1)
            elif kind == "passive" and doer.agency >= 0:
                doer, done_to = done_to, doer
            else:
                kind = "active"
            first.said.append(doer)
            second.said.append(done_to)
        return self._inflect(self._random.choice(self._frames["relations"][kind]), text, first)

    def _pick(self, lists: Mapping[str, list[str]]) -> tuple[str, str]:
        return self._random.choice([(key, frame) for key in lists for frame in lists[key]])

    def _inflect(self, frame: str, text: str, party: _Party, **more: str) -> str:
        verb, space, rest = text.partition(" ")
        base, *irregular = verb.split("/")
        past = (
            irregular[0]
            if irregular
            else re.sub(r"(?<=[^aeiou])y$", "i", base).removesuffix("e") + "ed"
        )
        forms = {
            "base": base,
            "present": _add_s(base) if party.number == "singular" else base,
            "past": past,
            "participle": irregular[-1] if irregular else past,
        }
        slots = {name: form + space + rest for name, form in forms.items()}
        filled = frame.format(word=text, **slots, **more, **self._frames["agreement"][party.number])
        return re.sub(r"\bamn['’]t", "am not", filled)


def _items(texts: str) -> list[str]:
    return [" ".join(text.split()) for text in texts.split(",")]


def _scaled(word: Word, factor: float) -> Word:
    return Word(word.text, word.agency * factor, word.beliefs * factor, word.warmth * factor)


def _add_s(word: str) -> str:
    if word == "have":
        return "has"
    return re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|ch|sh|o)$", r"\1e", word)) + "s"


def _row(text: str, party: _Party, factor: float) -> Row:
    text = re.sub(r"\ba (?=[aeiou])", "an ", text)
    scores = (party.total(dimension) * factor for dimension in _SHARES)
    return from_placeholders(text[0].upper() + text[1:], *scores)
