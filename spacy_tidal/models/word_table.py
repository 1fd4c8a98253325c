"""Fixed vectors of common words, which let the small detectors generalise to unseen neighbours."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy
from spacy.strings import get_string_id

from ..resources import DATA

PACKAGED_TABLE = DATA / "weights" / "words.npz"
FORMAT = 1
# Values are stored as whole multiples of this.
STEP = 1 / 32


class WordTable:
    """Row 0 is for unknown words. The others are sorted by spaCy's id of the lower-cased word."""

    def __init__(self, keys: numpy.ndarray, steps: numpy.ndarray) -> None:
        self.keys = keys
        self.steps = steps

    @classmethod
    def from_floats(cls, words: Sequence[str], vectors: numpy.ndarray) -> Self:
        keys = numpy.array([0, *map(get_string_id, words)], dtype="uint64")
        steps = numpy.round(numpy.pad(vectors, ((1, 0), (0, 0))) / STEP).clip(-127, 127)
        order = keys.argsort()
        return cls(keys[order], steps[order].astype("int8"))

    @staticmethod
    @cache
    def packaged() -> "WordTable":
        with numpy.load(PACKAGED_TABLE) as file:
            return WordTable(file["keys"], file["steps"])

    def save(self, path: Path) -> None:
        numpy.savez_compressed(path, format=FORMAT, keys=self.keys, steps=self.steps)

    def vectors(self, rows: Any = slice(None)) -> numpy.ndarray:
        return self.steps[rows] * numpy.float32(STEP)


def find_rows(keys: numpy.ndarray, wanted: numpy.ndarray) -> numpy.ndarray:
    """The place of each wanted id among the sorted keys, or 0."""
    rows = numpy.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return rows * (keys[rows] == wanted)
