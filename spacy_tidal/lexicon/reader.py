"""Reading a text as people write it online, to find a lexicon's terms at their exact offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from .folding import BREAK, CLITIC, fold_word, fold_words, split_words
from .known_words import level
from .markup import decode_entities, hide_addresses
from .respelling import LOOKALIKES, Respeller
from .schema import Sense
from .segmenting import segment, unglue
from .trie import build_trie, search

# A folded word or `BREAK`, and its offsets
Piece = tuple[str, int, int]

_SIGNS = re.escape("".join(c for c in map(chr, LOOKALIKES) if not c.isalnum()))
LETTER = rf"(?:[^\W_]|[{_SIGNS}])"
GAP = r"[ .*/_·•-]"
_WORD = rf"(?:[^\W_]|[{_SIGNS}*\u0300-\u036f\u00ad\u200b-\u200d\u2060])++"
_HASHTAG = r"(?<!\w)[#＃](?P<tag>\w++)"
_SPACED = rf"(?<![^\W_])(?<!\w['’]){LETTER}(?P<gap>{GAP} ?| {GAP} ){LETTER}(?:(?P=gap){LETTER})+"
_TAGS = re.compile(_HASHTAG)
_CANDIDATES = re.compile(
    rf"{_HASHTAG}(?![$*@])|(?P<spaced>{_SPACED})(?![^\W_])"
    rf"|{_WORD}(?P<tail>['’](?!{CLITIC})\w++)?"
)
_TAG_PART = re.compile(r"\d+|[^\W\d_]+")


class Reader:
    """Skips links and handles, decodes entities, and splits hashtags at their capitals.

    To `guess` is to see through disguises and misspellings too. That needs English text.
    """

    def __init__(self, index: Mapping[tuple[str, ...], tuple[Sense, ...]], guess: bool) -> None:
        self.trie = build_trie(index.items())
        self.words = {word: index.get((word,), ()) for key in index for word in key if word}
        self.later_words = {word for key in index for word in key[1:]}
        self._respell = Respeller(self.words) if guess else None

    def find(self, text: str, cuts: Sequence[int] = ()) -> list[tuple[int, int, tuple[Sense, ...]]]:
        """The offsets and senses of each term, longest match first."""
        pieces = self.read(text, cuts)
        found = search(self.trie, [word for word, _, _ in pieces])
        return [(pieces[i][1], pieces[j - 1][2], senses) for i, j, senses in found]

    def read(self, text: str, cuts: Sequence[int] = ()) -> list[Piece]:
        """The words as the lexicon spells them. One that is not respelt also ends at each cut."""
        text, places = decode_entities(text)
        text = hide_addresses(text, self._respell or (lambda word: fold_word(word) in self.words))
        cuts = [i for cut in cuts if places[i := bisect_left(places, cut)] == cut]
        pieces: list[Piece] = []
        done = 0
        for found in (_CANDIDATES if self._respell else _TAGS).finditer(text):
            if special := self._special(found):
                pieces += _plain(text, done, special[0][1], cuts)
                pieces += special
                done = special[-1][2]
        pieces += _plain(text, done, len(text), cuts)
        return [(word, places[start], places[end]) for word, start, end in pieces]

    def read_word(self, word: str, start: int = 0) -> list[Piece]:
        """The pieces of a word that hides a term, or none."""
        if not self._respell:
            return []
        if word.isascii() and word.isalpha():
            if (lower := word.lower()) in self.words or level(lower):
                return []
            if term := self._respell.of_unknown(lower, word):
                return [(term, start, start + len(word))]
            return _laid_out(unglue(lower, self._respell), start)
        # A sign at either end may be a letter, or punctuation.
        for core in dict.fromkeys((word.rstrip("!*|").lstrip("*|¡"), word.strip("!*|¡$@©®"))):
            if core and (term := self._respell(core)):
                start += word.index(core)
                return [(term, start, start + len(core))]
        return []

    def _special(self, found: re.Match[str]) -> list[Piece]:
        if found["tag"]:
            return self._hashtag(found["tag"], found.start("tag"))
        if found["spaced"]:
            return self._spaced(found[0], 1 + len(found["gap"]), found.start())
        return [] if found["tail"] else self.read_word(found[0], found.start())

    def _hashtag(self, tag: str, start: int) -> list[Piece]:
        if fold_word(tag) in self.words or not any(map(str.isalpha, tag)):
            return []
        if self._respell and (term := self._respell(tag)):
            return [(term, start, start + len(tag))]
        pieces = []
        for run in _TAG_PART.finditer(tag):
            for i, j in pairwise(self._capitals(run[0])):
                pieces += self._tag_words(run[0][i:j], start + run.start() + i)
        return pieces if len(pieces) > 1 else []

    def _capitals(self, run: str) -> Iterator[int]:
        """The ends of the words of "StopLGBTHate". In "LGBTrights", a term ends in a capital."""
        yield (last := 0)
        for i in range(1, len(run)):
            if run[i].isupper() and (run[i - 1].islower() or run[i + 1 : i + 2].islower()):
                ends_term = run[i - 1].isupper() and run[last : i + 1].lower() in self.words
                yield (last := i + ends_term)
        yield len(run)

    def _tag_words(self, part: str, start: int) -> list[Piece]:
        words = fold_words(part)
        if len(words) != 1:
            return [(word, start + i, start + j) for word, i, j in split_words(part)]
        word = words[0]
        if self._respell:
            word = self._respell(part) or word
            if part.isascii() and (pieces := _laid_out(segment(word, self._respell), start)):
                return pieces
            # "#GungHo" has no slur, nor "#HanSolo" a people.
            if self.words.get(word) and not self._respell.is_distinct(word):
                word = BREAK
        return [(word, start, start + len(part))]

    def _spaced(self, run: str, step: int, start: int) -> list[Piece]:
        assert self._respell
        letters = run[::step].rstrip("!")
        if sum(map(str.isalpha, letters)) < 2:
            return []
        if term := self._respell(letters):
            # Initials, as in "J. A. P. Smith". Folding itself joins those of "L.G.B.T."
            is_initials = len(letters) < 4 and letters.isupper() and "." in run
            if is_initials or not self._respell.is_distinct(term):
                return []
            words = [(term, 0, len(letters))]
            if run[1:step] == "." and term == fold_word(letters) and letters.isalpha():
                return []
        elif letters.isascii():
            words = _laid_out(segment(letters.translate(LOOKALIKES).lower(), self._respell), 0)
        else:
            return []
        if not any(self.words.get(word) for word, _, _ in words):
            return []
        return [(word, start + i * step, start + (j - 1) * step + 1) for word, i, j in words]


def _laid_out(words: list[str], start: int) -> list[Piece]:
    """The pieces of a string that was split, or none if it stayed whole."""
    ends = pairwise(accumulate(map(len, words), initial=start))
    return [(word, *own) for word, own in zip(words, ends, strict=True)] if len(words) > 1 else []


def _plain(text: str, start: int, end: int, cuts: Sequence[int]) -> Iterator[Piece]:
    inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
    for first, last in pairwise((start, *inside, end)):
        for word, i, j in split_words(text[first:last]):
            yield word, first + i, first + j
