"""The words that a sentence uses of a mention, told from their classes and places, unparsed."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ..lang.en.grammar import determiners, listed
from ..lang.en.words import Words
from ..lexicon import Match
from ..resources import DATA, read_words
from .records import Scored

KINDS = ("modifiers", "nouns", "verbs", "object_verbs")


class Neighbour(NamedTuple):
    """Offsets count in the sentence."""

    kind: str
    word: str
    start: int
    end: int


def neighbours(mentions: Sequence[Scored]) -> Iterator[list[Neighbour]]:
    for (sentence, _), run in groupby(mentions, lambda one: (one.sentence, one.sentence_start)):
        places = [one.place for one in run]
        reader = _Sentence(sentence, places)
        yield from (list(reader.of(start)) for start, _ in places)


class _Sentence:
    def __init__(self, text: str, places: list[tuple[int, int]]) -> None:
        self.words = Words(text, [Match(start, end, ()) for start, end in places], (), {})
        starts = {start for start, _ in places}
        self._index = {word.start: i for i, word in enumerate(self.words) if word.start in starts}
        self._mentions = set(self._index.values())

    def of(self, start: int) -> Iterator[Neighbour]:
        if (i := self._index.get(start)) is None:
            return
        w, first, last = self.words, self._run_end(i, -1), self._run_end(i, 1)
        owns = w[last + 1].lower in ("'s", "'") and w.glued(last + 1)
        head = self._head(last + owns) if owns or self._can_modify(last) else last
        if head > last + owns:
            yield self._found("nouns", head)
            if owns or w[head].lower not in _persons():
                return  # the other words are about the thing, as in "a swift Soviet reaction"
        before = first - 1
        while self._is_modifier(before):
            yield self._found("modifiers", before)
            linked = self._in(before - 1, "coordinators") or w[before - 1].text == ","
            before -= 2 if linked and self._is(before - 2, "a") else 1
        has_determiner = self._is_determiner(before)
        while self._is_determiner(before) or self._in(before, "degree_adverbs", "numbers"):
            before -= 1
        if head == last and w[before].lower == "of" and self._is(before - 1, "np"):
            yield self._found("nouns", before - 1)
        is_object = self._is_verb(before) or (has_determiner and self._may_govern(before))
        # In "we doubt the people will", they are the next verb's subject.
        is_object &= self._is(before, "g") or not self._in(head + 1, "finite_verbs", "plural_verbs")
        if is_object:
            yield self._found("object_verbs", before)
        relative = head + 1 + (w[head + 1].text == ",")
        if w[relative].lower == "who":
            yield from self._predicate(relative + 1)
        elif not is_object and not self._in(before, "prepositions"):
            yield from self._predicate(head + 1)

    def _predicate(self, start: int) -> Iterator[Neighbour]:
        w, i = self.words, start
        helpers = "auxiliaries", "plural_verbs", "be", "adverbs", "degree_adverbs", "floating"
        while self._in(i, *helpers) or self._is(i, "r"):
            i += 1
        passed = [w[j].lower for j in range(start - (w[start - 1].lower == "who"), i)]
        no = "not " * any(word.endswith(("not", "n't", "never")) for word in passed)
        if not listed("be").isdisjoint(passed) or self._in(i, "linking_verbs"):
            i += self._in(i, "linking_verbs")
            if self._is(i, "dg") or (self._can_be(i, "d") and not self._is(i, "a")):
                yield self._found("verbs" if self._is(i, "g") else "object_verbs", i, no)
                return
            while self._can_be(i, "a") and not self._is(i + 1, "np"):
                yield self._found("modifiers", i, no)
                if w[i + 1].lower not in (",", "and", "or") or not self._is(i + 2, "a"):
                    return
                i += 2
            if self._in(i, "articles") or self._is(i, "ap"):
                i += self._in(i, "articles")
                if (head := self._head(i - 1)) >= i:
                    yield self._found("nouns", head, no)
        elif self._can_be(i, "vzd") and (passed or self._is(i, "vzd") or self._is_plural(i - 1)):
            is_passive = self._can_be(i, "d") and w[i + 1].lower == "by" and not passed
            yield self._found("object_verbs" if is_passive else "verbs", i, no)

    def _run_end(self, i: int, step: int) -> int:
        """The far end of "Black women" or "men, women and children", which share their words."""
        while True:
            link = self._in(i + step, "coordinators") or self.words.joins(i + step)
            if i + step in self._mentions:
                i += step
            elif link and i + 2 * step in self._mentions:
                i += 2 * step
            else:
                return i

    def _head(self, i: int) -> int:
        """The last noun of the phrase that goes on after word `i`; `i` if there is none."""
        head, j = i, i + 1
        while self._is(j, "anp") or (head == i and self._can_be(j, "np") and self._is(j, "vz")):
            if self._can_be(j, "np") and not (self._is(j, "a") and head > i):
                head = j
            if self._can_be(j, "p"):
                break
            j += 1
        return head

    def _is_modifier(self, i: int) -> bool:
        # "our fighting men" and "800 enlisted men", but not "they enlisted men"
        if self._can_be(i, "dg") and not self._is(i, "anp"):
            before = self.words[i - 1]
            is_inside = before.lower in determiners() or before.text.isdigit()
            is_inside |= self._in(i - 1, "prepositions") and self._can_be(i, "ad")
            return is_inside or self._is(i - 1, "a")
        return self._is(i, "a") and not self._in(i, "numbers")

    def _is_verb(self, i: int) -> bool:
        cued = self.words[i - 1].lower == "to" or self._in(i - 1, "auxiliaries", "pronouns")
        return self._is(i, "vzdg") or (cued and self._can_be(i, "vzd"))

    def _may_govern(self, i: int) -> bool:
        """Whether a word that is mostly a noun or an adjective is a verb here."""
        is_described = self._is_determiner(i - 1) or self._is(i - 1, "a")
        return self._can_be(i, "vzdg") and not (is_described or self._in(i - 1, "dates"))

    def _is_determiner(self, i: int) -> bool:
        """Not "that" or "which", since they mostly open a clause."""
        return self.words[i].lower in determiners() - {"that", "which"}

    def _can_modify(self, i: int) -> bool:
        """Not "women", nor the one person of "a woman works"."""
        is_person = self.words[i].is_a("n") and not self.words[i].can_be("a")
        return not self._is_plural(i) and not (is_person and self._can_be(i + 1, "z"))

    def _is_plural(self, i: int) -> bool:
        last = self.words[i].lower.rpartition(" ")[2]
        is_s = last.endswith("s") and not last.endswith(("ss", "ous"))
        return is_s or last in listed("irregular_plurals")

    def _is(self, i: int, classes: str) -> bool:
        return self._can_be(i, classes) and self.words[i].is_a(classes)

    def _can_be(self, i: int, classes: str) -> bool:
        word = self.words[i]
        is_part = self.words.joins(i - 1) or self.words.joins(i + 1)
        is_word = word.text.isalpha() and len(word.text) > 1
        return is_word and not is_part and i not in self._mentions and word.can_be(classes)

    def _in(self, i: int, *lists: str) -> bool:
        return self.words[i].lower in listed(*lists)

    def _found(self, kind: str, i: int, negation: str = "") -> Neighbour:
        word = self.words[i]
        return Neighbour(kind, negation + word.lower, word.start, word.end)


@cache
def _persons() -> frozenset[str]:
    nouns = read_words(DATA / "persons" / "listed.txt")
    return listed("irregular_plurals").union(nouns, (f"{noun}s" for noun in nouns))
