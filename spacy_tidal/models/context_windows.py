"""The neighbours of each match as arrays, cut from a whole batch of Docs at once."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy
from spacy.attrs import ORTH, SPACY
from spacy.strings import get_string_id
from spacy.tokens import Doc

from .type_cache import TypeCache

# Tokens seen on each side of a match
REACH = 12
# A token's shape is a sum of these, or OUTSIDE past the ends of its text.
TITLE, UPPER, SPACE_AFTER, NUMBER, OUTSIDE = 1, 2, 4, 8, 16
_SHAPE_BITS = 5
_STEPS = numpy.arange(-REACH, REACH + 1)
_PLAIN = str.maketrans("’‘“”‐‑", "''\"\"--")


class Windows(NamedTuple):
    """One row for each match, with its first token in the middle column."""

    words: numpy.ndarray
    shapes: numpy.ndarray


class WindowCutter:
    def __init__(self, keys: numpy.ndarray) -> None:
        """`keys` are the ids of a word table's rows."""
        self._rows = dict(zip(keys.tolist(), range(len(keys)), strict=True))
        self._codes = TypeCache(self._code)

    def __call__(self, docs: Sequence[Doc], matches: Sequence[tuple[int, int, int]]) -> Windows:
        """A match is the index of its Doc, its start and its end. White space is skipped."""
        tokens = numpy.concatenate([doc.to_array([ORTH, SPACY]) for doc in docs])
        codes = self._codes(numpy.ascontiguousarray(tokens[:, 0]), docs)
        is_space = codes == OUTSIDE
        has_space = tokens[:, 1] > 0
        has_space[:-1] |= is_space[1:]
        kept = (~is_space).nonzero()[0]
        codes = (codes | has_space * SPACE_AFTER)[kept]
        edges = numpy.array(list(accumulate(map(len, docs), initial=0)))
        # Neither white space at a text's end, nor any that starts the next, says anything.
        codes[kept.searchsorted(edges[1:]) - 1] &= ~SPACE_AFTER
        which, start, end = numpy.array(matches).T[:, :, None]
        offset = edges[which]
        # Where these tokens are, once white space is left out
        low, start, end, high = kept.searchsorted(
            [offset, offset + start, offset + end, edges[which + 1]]
        )
        wanted = _STEPS + numpy.where(_STEPS <= 0, start, end - 1)
        seen = numpy.where(
            (wanted >= low) & (wanted < high), codes.take(wanted, mode="clip"), OUTSIDE
        )
        return Windows(seen >> _SHAPE_BITS, seen & ((1 << _SHAPE_BITS) - 1))

    def _code(self, text: str) -> int:
        """A token's row, above the bits of its shape."""
        if text.isspace():
            return OUTSIDE
        word = text.lower() if text.isascii() else text.lower().translate(_PLAIN)
        row = self._rows.get(get_string_id(word), 0)
        if not row and word.endswith("."):  # the tokenizer leaves some words their full stop
            row = self._rows.get(get_string_id(word[:-1]), 0)
        shape = TITLE * text.istitle() + UPPER * text.isupper() + NUMBER * text[0].isdigit()
        return row << _SHAPE_BITS | shape
