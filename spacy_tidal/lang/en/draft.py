"""Edits to a text, and the repairs that follow from them: articles, capitals and possessives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..edits import Counterfactual, Edit
from .grammar import indefinite_article, listed
from .words import OPENERS, QUOTES, Words


@dataclass(frozen=True, slots=True)
class _Change:
    last: int
    text: str
    source: str | None = None
    target: str | None = None


class Draft:
    """Changes to whole words. The first change to a word stands."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._changes: dict[int, _Change] = {}
        self._taken: set[int] = set()

    def put(
        self, first: int, last: int, text: str, source: str | None = None, target: str | None = None
    ) -> None:
        """Write `text` in place of words `first` to `last`."""
        if first <= last and self._taken.isdisjoint(range(first, last + 1)):
            self._taken.update(range(first, last + 1))
            self._changes[first] = _Change(last, text, source, target)

    def drop(self, first: int, last: int) -> None:
        """Take out those of words `first` to `last` that are not changed yet."""
        for i in range(first, last + 1):
            self.put(i, i, "", next(iter(self.words[i].subgroups), None))

    def is_dropped(self, i: int) -> bool:
        return i in self._changes and not self._changes[i].text

    def dropped(self) -> list[int]:
        return sorted(filter(self.is_dropped, self._changes))

    def finish(self) -> Counterfactual:
        for first, last in self._gaps():
            self._pass_on_capital(first, last)
        for first, change in list(self._changes.items()):
            self._fix_article(first)
            self._fix_possessive(change)
        edits = [edit for edit in self._edits() if edit.source != edit.target]
        text, pieces, position = self.words.text, [], 0
        for edit in edits:
            pieces += [text[position : edit.start], edit.target]
            position = edit.end
        return Counterfactual("".join(pieces) + text[position:], tuple(edits))

    def _gaps(self) -> list[tuple[int, int]]:
        """Each run of dropped words."""
        gaps: list[tuple[int, int]] = []
        for first, change in sorted(self._changes.items()):
            if not change.text:
                joined = gaps and gaps[-1][1] == first - 1
                gaps.append((gaps.pop()[0] if joined else first, change.last))
        return gaps

    def _next_written(self, i: int) -> tuple[int, str]:
        """The first word from `i` on that the result has, and its new spelling."""
        while True:
            change = self._changes.get(i)
            text = change.text if change else self.words[i].text
            if (text or not change) and text not in OPENERS:
                return i, text
            i = change.last + 1 if change else i + 1

    def _pass_on_capital(self, first: int, last: int) -> None:
        if self.words[first].text[0].isupper() and self.words.starts_sentence(first):
            i, text = self._next_written(last + 1)
            if i in self._changes:
                self._changes[i] = replace(self._changes[i], text=capitalize(text))
            elif text.islower() and text.isalpha():
                self.put(i, i, capitalize(text))

    def _fix_article(self, first: int) -> None:
        words = self.words
        i = words.before(first)
        old = words[i].text
        if old.lower() not in ("a", "an") or words.glued(i + 1) or words.joins(i - 1):
            return
        _, following = self._next_written(first)
        if not following[:1].isalnum():
            return
        shouted = words.is_shouted(first)
        if old == "A" and not (shouted or words.starts_sentence(i) or words.in_heading(first)):
            return  # the letter, as in "Type A"
        word = following.replace("-", " ").split()[0]
        new = indefinite_article(word, shouted=shouted or words[first].text.isupper())
        upper = old.isupper() and (len(old) > 1 or shouted)
        self.put(i, i, new.upper() if upper else capitalize(new) if old[0].isupper() else new)

    def _fix_possessive(self, change: _Change) -> None:
        """A plural in -s takes a bare apostrophe: "Muslims' rights", "Black people's rights"."""
        words, i = self.words, change.last + 1
        old, new = words[change.last].lower, change.text.lower()
        if not new or not words.glued(i):
            return
        if words[i].lower == "'" and old.endswith("s") and not new.endswith("s"):
            if not self._closes_quote(i):
                self.put(i, i, words[i].text + ("S" if change.text.isupper() else "s"))
        elif words[i].lower == "'s" and new.endswith("s") and _is_irregular_plural(old):
            self.put(i, i, words[i].text[0])

    def _closes_quote(self, i: int) -> bool:
        for j in range(i - 1, max(i - 30, -1), -1):
            if self.words[j].lower in ("'", "‘"):
                return not self.words.glued(j) or self.words[j - 1].text in QUOTES
        return False

    def _edits(self) -> Iterator[Edit]:
        words = self.words
        starts = {first: words[first].start for first in self._changes}
        ends = {change.last: words[change.last].end for change in self._changes.values()}
        for first, last in self._gaps():
            for i in range(first, last):
                ends[i] = words[i + 1].start
            # A gap takes the space on one side with it: the left if the right has none to give.
            if not words.glued(last + 1) and words[last + 1].text not in ("", "\n"):
                if not words.glued(first) or words[first - 1].text in OPENERS | {"-", "/", "—"}:
                    ends[last] = words[last + 1].start
            elif words[first - 1].text not in ("", "\n") and not words[last + 1].text.isalnum():
                starts[first] = words[first - 1].end
        for first, change in sorted(self._changes.items()):
            start, end = starts[first], ends[change.last]
            yield Edit(start, end, words.text[start:end], change.text, change.source, change.target)


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]


def match_case(words: Words, i: int, new: str) -> str:
    """`new`, which is in its usual spelling, in the letter case that the writer gave word `i`."""
    word = words[i]
    old = word.text
    if words.in_hashtag(i):
        joined = "".join(map(capitalize, new.replace("-", " ").split()))
        return joined.upper() if old.isupper() else joined.lower() if old.islower() else joined
    usual = word.senses[0].form.text if word.senses else word.lower
    if old.isupper() and (words.is_shouted(i) or not usual[:2].isupper()):
        return new.upper()
    if not old[0].isupper():
        avoids_capitals = usual[0].isupper() and word.lower not in listed("optional_capitals")
        return new.lower() if avoids_capitals or words.uncased else new
    if words.in_heading(i):
        return " ".join(map(capitalize, new.split(" ")))
    if not usual[0].isupper() or words.starts_sentence(i) or words.is_name(i + 1):
        return capitalize(new)
    return new


def _is_irregular_plural(text: str) -> bool:
    return text.endswith("men") or text.rpartition(" ")[2] in listed("irregular_plurals")
