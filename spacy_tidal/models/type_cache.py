"""Remembering a number for each token type, so that a batch of tokens costs a few array steps."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc

_SLOTS = 1 << 20


class TypeCache:
    """A table of fixed size: a type that loses its slot to another is simply worked out again."""

    def __init__(self, describe: Callable[[str], int]) -> None:
        self._describe = describe
        self._slots = numpy.zeros((_SLOTS, 2), dtype="uint64")

    def __reduce__(self) -> tuple[type["TypeCache"], tuple[Callable[[str], int]]]:
        return TypeCache, (self._describe,)

    def __call__(self, keys: numpy.ndarray, docs: Sequence[Doc]) -> numpy.ndarray:
        """`describe` of the string of each id. The ids come from these Docs."""
        return self.look_up(keys, lambda at: [string_of(key, docs) for key in keys[at].tolist()])

    def look_up(self, keys: Any, strings: Callable[[Any], Iterable[str]]) -> numpy.ndarray:
        """The same for any 64-bit hashes. `strings` gives those at some places among the keys."""
        stored = self._slots.take(keys.view("int64") & (_SLOTS - 1), axis=0)
        values = stored[:, 1].astype("int64")
        missing = (stored[:, 0] != keys).nonzero()[0]
        if len(missing):
            new, firsts, places = numpy.unique(
                keys[missing], return_index=True, return_inverse=True
            )
            learnt = numpy.fromiter(map(self._describe, strings(missing[firsts])), "uint64")
            values[missing] = learnt[places]
            self._slots[new.view("int64") & (_SLOTS - 1)] = numpy.column_stack([new, learnt])
        return values


def string_of(key: int, docs: Sequence[Doc]) -> str:
    # Docs that were read from files may each bring their own vocabulary.
    for doc in docs:
        strings: Any = doc.vocab.strings
        if key in strings:
            return strings[key]
    raise KeyError(key)
