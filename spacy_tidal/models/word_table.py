"""Fixed vectors of common words, which let the small detectors generalise to unseen neighbours."""

from functools import cache
from typing import Any

import numpy

from ..resources import DATA

PACKAGED_TABLE = DATA / "weights" / "words.npz"
# Values are stored as whole multiples of this.
STEP = 1 / 32


class WordTable:
    """Row 0 is for unknown words. The others are sorted by spaCy's id of the lower-cased word."""

    def __init__(self, keys: numpy.ndarray, steps: numpy.ndarray) -> None:
        self.keys = keys
        self.steps = steps

    @staticmethod
    @cache
    def packaged() -> "WordTable":
        with numpy.load(PACKAGED_TABLE) as file:
            return WordTable(file["keys"], file["steps"])

    def vectors(self, rows: Any = slice(None)) -> numpy.ndarray:
        return self.steps[rows] * numpy.float32(STEP)


def find_rows(keys: numpy.ndarray, wanted: numpy.ndarray) -> numpy.ndarray:
    """The place of each wanted id among the sorted keys, or 0."""
    rows = numpy.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return rows * (keys[rows] == wanted)
