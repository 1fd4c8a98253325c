"""Which of a lexicon's words each unit of a text could be read as.

A unit is a stretch between spaces and plain punctuation. The answers err toward too many, since the
real detector then reads what is kept. A reach counts words that stand between spaces.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import chain, combinations, pairwise
from typing import Any
from zlib import crc32

from ..lexicon import Lexicon
from ..lexicon.folding import fold_words
from ..lexicon.known_words import level
from ..lexicon.lexicon import summarize
from ..lexicon.markup import decode_entities
from ..lexicon.reader import GAP, LETTER
from ..models import context_windows, group_picker
from ..models.type_cache import TypeCache

# A unit's code has these fields, from the bottom. Words share bits, so `pair_reach` decides.
# 1. A bit for each of its words that may end a pair, and 2. a bit for each that may then follow
FIELD = 24
# 3. Whether it has no word, and whether it may be among spaced letters. 4. Its own reach
BLANK, LONE, REACH = (1 << 2 * FIELD + bit for bit in range(3))
FURTHEST = group_picker.REACH
_HAS_LONE_EDGE = re.compile(rf"^(?:{LETTER}|{GAP})(?![^\W_])|(?<![^\W_])(?<!\w['’]){LETTER}\W*$|_$")
_LONE_LATIN = re.compile(r"^[A-Za-z](?![A-Za-z])|(?<![A-Za-z’])[A-Za-z]$")
_RUNS = re.compile(r"[^\W\d_]+|\d+")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_]){1,20}")
# These hold no disguise, so their runs of letters or digits are their words.
_SIMPLE = re.compile(
    r"""
      ['‘]?[A-Za-z]+(?:['’](?:s|re|ve|ll|d))?['’;!]?
    | [^\w+@]*[0-9]*[^\w+@]*
    | (?:[_;\\]*+[A-Za-z]{2,}+)++[_;\\]*
    """,
    re.VERBOSE,
)
_INNER_SIGN = re.compile(r"(?<=\w)\W+(?=\w)")
# These may start a link in the middle of a unit.
_LINKS = ("http", "https", "ftp", "www", "mailto")
_LONGEST_UNIT, _MOST_SIGNS, _MOST_REMEMBERED = 200, 5, 400_000


class UnitCodes(dict[str, int]):
    def __init__(self, lexicon: Lexicon, rules: Mapping[str, Any]) -> None:
        """`rules` are the tokenizer's special cases."""
        self._reader, self._rules = lexicon.reader(True), rules
        self.table = TypeCache(self.__getitem__)
        voted = group_picker.packaged_votes()
        self._options: dict[str, set[str]] = {}
        self._alone: dict[str, int] = {}
        # A longer term is looked for by its rarest two adjacent words.
        self._pairs: dict[str, dict[str, int]] = defaultdict(dict)
        for key, senses in lexicon.index.items():
            words = list(filter(None, key))
            reach = context_windows.REACH if any(s.other_meanings for s in senses) else 1
            if any(sense.entry.term.lower() in voted for sense in senses):
                reach = FURTHEST if summarize(senses).term in voted else reach
            if len(words) == 1:
                self._alone[words[0]] = reach
            else:
                first, second = min(pairwise(words), key=lambda pair: sum(map(level, pair)))
                known = self._pairs[first].get(second, 0)
                self._pairs[first][second] = max(known, reach + 2 * len(key))
        self._seconds = set().union(*self._pairs.values())
        self._spelling: dict[str, bool] = {}

    def forget_if_full(self) -> None:
        if len(self) + len(self._spelling) > _MOST_REMEMBERED:
            self.clear()
            self._options.clear()
            self._spelling.clear()

    def pair_reach(self, first: str, second: str) -> int:
        """The reach of two adjacent units, or 0 if no term has them."""
        return self._pair_reach(self._words(first), self._words(second))

    def spells(self, letters: str) -> bool:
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
        elif (lower.endswith(_LINKS) and lower.lstrip("'`") not in _LINKS) or _is_tangled(unit):
            code = FURTHEST * REACH
        else:
            code = self._code(unit, self._read(unit, is_plain))
        self[unit] = code
        return code

    def _code(self, unit: str, words: set[str]) -> int:
        is_word, code = unit.isalnum(), LONE * _may_be_spaced(unit)
        if not words:
            return code | BLANK * (not is_word and not _RUNS.search(unit))
        self._options[unit] = words
        reach = max(self._alone.get(word, 0) for word in words)
        if not is_word or len(words) > 1:
            reach = max(reach, self._pair_reach(words, words))
        following = [second for word in words for second in self._pairs.get(word, ())]
        return code | reach * REACH | _bits(following) << FIELD | _bits(words & self._seconds)

    def _read(self, unit: str, is_plain: bool) -> set[str]:
        """The lexicon's words that a unit may hold, however the tokenizer or a link cuts it."""
        words = {unit.lower()}
        if not is_plain:
            parts = [run for run in _RUNS.findall(unit) if run != unit]
            if not _SIMPLE.fullmatch(unit):
                words.update(word for word, _, _ in self._reader.read(unit))
                if signs := [sign.span() for sign in _INNER_SIGN.finditer(unit)]:
                    parts += unit[: signs[-1][1]], unit[signs[0][0] :]
            words.update(*map(self._words, parts))
        elif unit.isalpha():
            words.update(word for word, _, _ in self._reader.read_word(unit))
        for token in self._rules.get(unit, ()):
            words.update(word for piece in token.values() for word in fold_words(piece))
        return self._reader.words.keys() & words

    def _words(self, unit: str) -> Collection[str]:
        return self._options.get(unit, ()) if self[unit] else ()

    def _pair_reach(self, firsts: Collection[str], seconds: Collection[str]) -> int:
        following = filter(None, map(self._pairs.get, firsts))
        return max((known.get(word, 0) for known in following for word in seconds), default=0)


def _may_be_spaced(unit: str) -> bool:
    if not unit.isascii():
        return bool(_HAS_LONE_EDGE.search(unit) or _LONE_LATIN.search(unit))
    return len(unit) == 1 if unit.isalnum() else bool(_HAS_LONE_EDGE.search(unit))


def _is_tangled(unit: str) -> bool:
    """Whether to leave a unit to the detector unasked."""
    if unit.isalnum():
        return len(unit) > _LONGEST_UNIT
    if len(unit) > _LONGEST_UNIT or len(_INNER_SIGN.findall(unit)) > _MOST_SIGNS:
        return True
    return "&" in unit and decode_entities(unit)[0] != unit


def _bits(words: Collection[str]) -> int:
    return sum({1 << crc32(word.encode(errors="replace")) % FIELD for word in words})
