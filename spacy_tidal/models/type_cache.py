"""Remembering a number for each token type, so that a batch of tokens costs a few array steps."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy
from spacy.tokens import Doc

_SLOTS = 1 << 20


class TypeCache:
    """A table of fixed size: a type that loses its slot to another is simply worked out again."""

    def __init__(self, describe: Callable[[str], int]) -> None:
        self._describe = describe
        self._slots = numpy.zeros((_SLOTS, 2), dtype="uint64")

    def __call__(self, keys: numpy.ndarray, docs: Sequence[Doc]) -> numpy.ndarray:
        """`describe` of the string of each id. The ids come from these Docs."""
        stored = self._slots.take(keys.view("int64") & (_SLOTS - 1), axis=0)
        values = stored[:, 1].astype("int64")
        missing = (stored[:, 0] != keys).nonzero()[0]
        if len(missing):
            wanted = keys[missing].tolist()
            learnt = {key: self._describe(string_of(key, docs)) for key in set(wanted)}
            values[missing] = [learnt[key] for key in wanted]
            rows = numpy.array(list(learnt.items()), dtype="uint64")
            self._slots[rows[:, 0].view("int64") & (_SLOTS - 1)] = rows
        return values


def string_of(key: int, docs: Sequence[Doc]) -> str:
    # Docs that were read from files may each bring their own vocabulary.
    for doc in docs:
        with suppress(KeyError):
            return doc.vocab.strings[key]
    raise KeyError(key)
