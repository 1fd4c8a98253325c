"""Which strings are English words or names, and how common. None of them is a misspelt term."""

import tomllib
import zlib
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..resources import DATA

KNOWN_WORDS = DATA / "spelling" / "known_words.npy"
SPELLING: dict[str, Any] = tomllib.loads((DATA / "spelling" / "spelling.toml").read_text("utf-8"))
# A word's level is 0 if it is unknown and 1 if it is rare. Each level above is 4 times as frequent.
COMMON, TOP = 2, 7


def level(word: str) -> int:
    """How common a folded word is."""
    (table, starts), key = _table(), _key(word)
    place = bisect_left(table, key, starts[key >> 16], starts[(key >> 16) + 1])
    return table[place] & TOP if place < len(table) and table[place] & ~TOP == key else 0


def save_levels(levels: Mapping[str, int]) -> None:
    """Each word is stored as a hash, with its level in the lowest bits."""
    import numpy

    rows = {
        _key(word): _key(word) | levels[word] for word in sorted(levels, key=levels.__getitem__)
    }
    numpy.save(KNOWN_WORDS, numpy.array(sorted(rows.values()), dtype="<u4"))


def _key(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) & ~TOP


@cache
def _table() -> tuple[memoryview, memoryview]:
    """The sorted rows, and where those with each value of the top 16 bits start."""
    import numpy  # not before, so that looking up a term starts quickly

    rows = numpy.load(KNOWN_WORDS).astype("uint32")
    return rows.data, numpy.bincount((rows >> 16) + 1, minlength=(1 << 16) + 1).cumsum().data
