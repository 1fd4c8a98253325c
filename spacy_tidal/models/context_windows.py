"""The neighbours of each match as arrays, cut from a whole batch of Docs at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.attrs import IS_SPACE, IS_TITLE, IS_UPPER, LIKE_NUM, LOWER, SPACY
from spacy.tokens import Doc

from .word_table import find_rows

# Tokens seen on each side of a match
REACH = 12
# A token's shape is a sum of these, or OUTSIDE past the ends of its text.
TITLE, UPPER, SPACE_AFTER, NUMBER, OUTSIDE = 1, 2, 4, 8, 16
_ATTRIBUTES = [LOWER, IS_SPACE, IS_TITLE, IS_UPPER, SPACY, LIKE_NUM]
_BITS = numpy.array([TITLE, UPPER, SPACE_AFTER, NUMBER], dtype="uint64")
_STEPS = numpy.arange(-REACH, REACH + 1)


class Windows(NamedTuple):
    """One row for each match, with its first token in the middle column."""

    words: numpy.ndarray
    shapes: numpy.ndarray


def cut_windows(
    docs: Sequence[Doc], matches: Sequence[tuple[int, int, int]], keys: numpy.ndarray
) -> Windows:
    """`matches` holds the index of the Doc, and the start and end tokens. White space is skipped."""
    tokens = numpy.concatenate([doc.to_array(_ATTRIBUTES) for doc in docs])
    is_space = tokens[:, 1].astype(bool)
    tokens[:-1, 4] |= is_space[1:]
    # Where each token lands once white space is left out
    place = numpy.zeros(len(tokens) + 1, dtype="intp")
    numpy.cumsum(~is_space, out=place[1:])
    edges = numpy.cumsum([0, *map(len, docs)])
    which, start, end = numpy.array(matches).T[:, :, None]
    first = edges[which]
    wanted = _STEPS + numpy.where(_STEPS <= 0, place[first + start], place[first + end] - 1)
    inside = (wanted >= place[first]) & (wanted < place[edges[which + 1]])
    seen = tokens.take(numpy.flatnonzero(~is_space)[wanted * inside], axis=0)
    shapes = (seen[..., 2:] @ _BITS).astype("intp")
    return Windows(find_rows(keys, seen[..., 0]) * inside, numpy.where(inside, shapes, OUTSIDE))
