"""Cutting a text down to the passages that the default detector needs, without tokenizing it.

Most of a web page lies far from any term. The text is split into units at spaces and plain
punctuation, and each distinct unit is asked once which of the lexicon's words it could be read as.
The answers err toward too many, since the real detector then reads what is kept.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate, chain, combinations, pairwise
from typing import Any, NamedTuple

import numpy

from ..lexicon import Lexicon
from ..lexicon.folding import fold_words
from ..lexicon.known_words import level
from ..lexicon.lexicon import summarize
from ..lexicon.markup import decode_entities
from ..lexicon.reader import GAP, LETTER
from ..models import context_windows, group_picker

_OTHER, _PUNCTUATION, _SPACE = range(3)
# Of each character up to the last kind of space. No disguise or entity uses this punctuation.
_KINDS = numpy.array([_SPACE * chr(code).isspace() for code in range(0x3002)], "uint8")
_KINDS[list(map(ord, '-–—…,.:?/()[]{}<>=%"“”'))] = _PUNCTUATION
# A unit's code: whether it has no word, may be among spaced letters, or may be the first or second
# word of a pair. Above those bits is the reach that it needs by itself.
_BLANK, _LONE, _FIRST, _SECOND, _REACH = (1 << bit for bit in range(5))
_HAS_LONE_EDGE = re.compile(rf"^(?:{LETTER}|{GAP})(?![^\W_])|(?<![^\W_])(?<!\w['’]){LETTER}\W*$|_$")
_LONE_LATIN = re.compile(r"^[A-Za-z](?![A-Za-z])|(?<![A-Za-z’])[A-Za-z]$")
_RUNS = re.compile(r"[^\W\d_]+|\d+")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_]){1,20}")
_SIMPLE = re.compile(r"['‘]?[A-Za-z]+(?:['’](?:s|re|ve|ll|d))?['’;!]?|[^\w+@]*[0-9]*[^\w+@]*")
_INNER_SIGN = re.compile(r"(?<=\w)\W+(?=\w)")
# These may start a link in the middle of a unit.
_LINKS = ("http", "https", "ftp", "www", "mailto")
_LONGEST_UNIT, _MOST_SIGNS, _MOST_REMEMBERED = 200, 5, 400_000
# Looking through a shorter text costs about as much as tokenizing it.
SHORTEST = 1200
_JOINT = "\n\n"


class Excerpt(NamedTuple):
    text: str
    starts: list[int]
    """Of its passages."""
    origins: list[int]
    """Where each starts in the whole text."""

    def shift(self, offset: int) -> int:
        """What to add to an offset here, to get the one in the whole text."""
        index = bisect_right(self.starts, offset) - 1
        return self.origins[index] - self.starts[index]


class Skimmer(dict[str, int]):
    """Maps each unit to its code. A reach counts stretches between spaces, of a token or more."""

    def __init__(self, lexicon: Lexicon, tokenizer: Any, voted: Collection[str]) -> None:
        """`voted` are the terms with several groups."""
        self._reader, self._rules = lexicon.reader(True), tokenizer.rules
        self._tokenizer, self._taught = tokenizer, set[str]()
        self._options: dict[str, set[str]] = {}
        self._alone: dict[str, int] = {}
        # A longer term is looked for by its rarest two adjacent words.
        self._pairs: dict[str, dict[str, int]] = defaultdict(dict)
        for key, senses in lexicon.index.items():
            words = list(filter(None, key))
            reach = context_windows.REACH if any(s.other_meanings for s in senses) else 1
            if any(sense.entry.term.lower() in voted for sense in senses):
                reach = group_picker.REACH if summarize(senses).term in voted else reach
            if len(words) == 1:
                self._alone[words[0]] = reach
            else:
                first, second = min(pairwise(words), key=lambda pair: sum(map(level, pair)))
                known = self._pairs[first].get(second, 0)
                self._pairs[first][second] = max(known, reach + 2 * len(key))
        self._seconds = set().union(*self._pairs.values())
        self._spelling: dict[str, bool] = {}

    def excerpts(self, texts: Iterable[str]) -> list[Excerpt]:
        found = list(map(self._excerpt, texts))
        # spaCy's tokenizer caches no word that comes after a special case, such as a line break.
        if len(self._taught) < _MOST_REMEMBERED / 4:
            cut = (excerpt.text for excerpt in found if len(excerpt.starts) > 1)
            new = set(" ".join(cut).split()) - self._taught
            self._taught |= new
            cores = ((word, word.rstrip(",.")) for word in new if len(word) < 30)
            plain = (
                w
                for w, c in cores
                if c.isalpha() and self._rules.keys().isdisjoint((w, c, f"{c}."))
            )
            self._tokenizer(" ".join(plain))
        return found

    def _excerpt(self, text: str) -> Excerpt:
        if len(text) < SHORTEST:
            return Excerpt(text, [0], [0])
        if len(self) + len(self._spelling) > _MOST_REMEMBERED:
            self.clear()
            self._options.clear()
            self._spelling.clear()
        characters = numpy.frombuffer(text.encode("utf-32-le", "surrogatepass"), "uint32")
        kinds = _KINDS.take(characters, mode="clip")
        spaced = numpy.where(kinds, numpy.uint32(ord(" ")), characters)
        units = spaced.tobytes().decode("utf-32-le", "surrogatepass").split()
        codes = numpy.fromiter(map(self.__getitem__, units), "int32", len(units))
        starts = _run_starts(kinds == _OTHER)
        seeds = list(self._seeds(text, units, codes, starts))
        if not seeds:
            return Excerpt("", [], [])
        stretches = _run_starts(kinds != _SPACE)
        first, last, reach = numpy.array(seeds).T
        first, last = stretches.searchsorted([starts[first], starts[last]], "right") - 1
        edges = numpy.concatenate([[0], stretches[1:], [len(text)]])
        wanted = edges.take([first - reach, last + 1 + reach], mode="clip").T.tolist()
        passages: list[list[int]] = []
        for start, end in sorted(wanted):
            if passages and start <= passages[-1][1]:
                passages[-1][1] = max(passages[-1][1], end)
            else:
                passages.append([start, end])
        sizes = (end - start + len(_JOINT) for start, end in passages)
        return Excerpt(
            _JOINT.join(text[start:end] for start, end in passages),
            list(accumulate(sizes, initial=0))[:-1],
            [start for start, _ in passages],
        )

    def _seeds(
        self, text: str, units: list[str], codes: Any, starts: Any
    ) -> Iterator[tuple[int, int, int]]:
        """The first and last unit of whatever may be part of a match, and its reach."""
        for at in (codes >= _REACH).nonzero()[0].tolist():
            yield at, at, codes.item(at) // _REACH
        worded = (codes & _BLANK == 0).nonzero()[0]
        before, after = worded[:-1], worded[1:]
        paired = (codes[before] & _FIRST != 0) & (codes[after] & _SECOND != 0)
        for at, then in zip(before[paired].tolist(), after[paired].tolist(), strict=True):
            if reach := self._pair_reach(self._options[units[at]], self._options[units[then]]):
                yield at, then, reach
        is_lone = codes & _LONE != 0
        if (is_lone[1:] & is_lone[:-1]).any():
            runs = numpy.diff(is_lone, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
            for at, end in runs[runs[:, 1] - runs[:, 0] > 1].tolist():
                if self._spells(text[starts[at] : starts[end - 1] + len(units[end - 1])]):
                    yield at, end - 1, group_picker.REACH

    def _spells(self, letters: str) -> bool:
        """Whether single letters, as in "g a y" or "U.S.", may make one of the lexicon's words."""
        if sum(map(str.isalpha, letters)) < 2:
            return False
        if len(letters) > _LONGEST_UNIT:
            return True
        if letters not in self._spelling:
            joined = (w for w, i, j in self._reader.read(letters) if not letters[i:j].isalnum())
            # The tokenizer may cut initials at any full stop.
            runs = (found[0].lower().replace(".", "") for found in _INITIALS.finditer(letters))
            cut = (run[i:j] for run in runs for i, j in combinations(range(len(run) + 1), 2))
            words = chain(joined, (word for word in cut if len(word) > 1))
            self._spelling[letters] = any(map(self._reader.words.__contains__, words))
        return self._spelling[letters]

    def __missing__(self, unit: str) -> int:
        lower = unit.lower()
        is_plain = unit.isascii() and (unit.isalpha() or unit.isdigit())
        # Most are ordinary words.
        is_inert = is_plain and lower not in self._reader.words and unit not in self._rules
        if is_inert and len(unit) > 1 and level(lower):
            code = 0
        elif (lower.endswith(_LINKS) and lower not in _LINKS) or _is_tangled(unit):
            code = group_picker.REACH * _REACH
        else:
            code = self._code(unit, self._read(unit, is_plain))
        self[unit] = code
        return code

    def _code(self, unit: str, words: set[str]) -> int:
        is_word = unit.isalnum()
        is_lone = _HAS_LONE_EDGE.search(unit) or (not unit.isascii() and _LONE_LATIN.search(unit))
        code = _LONE * bool(is_lone)
        if not words:
            return code | _BLANK * (not is_word and not _RUNS.search(unit))
        self._options[unit] = words
        reach = max(self._alone.get(word, 0) for word in words)
        code |= (
            max(reach, self._pair_reach(words, words) * (not is_word or len(words) > 1)) * _REACH
        )
        code |= _FIRST * (not self._pairs.keys().isdisjoint(words))
        return code | _SECOND * (not self._seconds.isdisjoint(words))

    def _read(self, unit: str, is_plain: bool) -> set[str]:
        """The lexicon's words that a unit may hold, however the tokenizer or a link cuts it."""
        words = {unit.lower()}
        if not is_plain:
            parts = [run for run in _RUNS.findall(unit) if run != unit]
            if not _SIMPLE.fullmatch(unit):
                words.update(word for word, _, _ in self._reader.read(unit))
                if signs := [sign.span() for sign in _INNER_SIGN.finditer(unit)]:
                    parts += unit[: signs[-1][1]], unit[signs[0][0] :]
            words.update(w for part in parts if self[part] for w in self._options.get(part, ()))
        elif unit.isalpha():
            words.update(word for word, _, _ in self._reader.read_word(unit))
        for token in self._rules.get(unit, ()):
            words.update(word for piece in token.values() for word in fold_words(piece))
        return {word for word in words if word in self._reader.words}

    def _pair_reach(self, firsts: set[str], seconds: set[str]) -> int:
        following = filter(None, map(self._pairs.get, firsts))
        return max((known.get(word, 0) for known in following for word in seconds), default=0)


def _is_tangled(unit: str) -> bool:
    """Whether to leave a unit to the detector unasked."""
    if len(unit) > _LONGEST_UNIT or len(_INNER_SIGN.findall(unit)) > _MOST_SIGNS:
        return True
    return "&" in unit and decode_entities(unit)[0] != unit


def _run_starts(is_inside: numpy.ndarray) -> numpy.ndarray:
    is_start = is_inside.copy()
    is_start[1:] &= ~is_inside[:-1]
    return is_start.nonzero()[0]
