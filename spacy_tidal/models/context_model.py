"""A small network that tells whether an ambiguous term is a mention, from the words around it.

It runs on numpy alone. scripts/detectors/train_context.py trains it, and checks that the two agree.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy

from ..resources import DATA
from .context_windows import OUTSIDE, REACH, WindowCutter, Windows
from .threads import one_thread

PACKAGED_WEIGHTS = DATA / "weights" / "context.npz"
# Tokens on each side that are read in order. The rest of the window counts as a bag of words.
NEAR = 4
# A term with the neighbours at these offsets is looked up too, which learns set phrases by heart.
PHRASES = ((0, 0), (1, 1), (-1, -1), (2, 2), (-2, -2), (1, 2), (-1, -2), (-1, 1))
BUCKETS = 1 << 18
_COLUMNS = numpy.array(PHRASES).T + REACH


def phrase_buckets(words: numpy.ndarray, terms: numpy.ndarray) -> numpy.ndarray:
    code = terms[:, None] * len(PHRASES) + numpy.arange(len(PHRASES))
    for columns in _COLUMNS:
        code = (code * 1_000_003 + words[:, columns]) % 2_147_483_647
    return code % BUCKETS


class ContextModel:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self.arrays = dict(arrays)
        self.cut_windows = WindowCutter(arrays["keys"])
        self._terms = {name: row for row, name in enumerate(str(arrays["term_names"]).split("\n"))}

    def __reduce__(self) -> tuple[Any, ...]:
        return ContextModel, (self.arrays,)

    @staticmethod
    @cache
    def packaged() -> "ContextModel":
        with numpy.load(PACKAGED_WEIGHTS) as file:
            return ContextModel({k: v.item() if v.ndim == 0 else v for k, v in file.items()})

    def term_row(self, term: str) -> int:
        """Row 0 stands for any term that training did not have, such as a user's own."""
        return self._terms.get(term, 0)

    @one_thread()
    def predict(self, windows: Windows, term_rows: Sequence[int]) -> numpy.ndarray:
        """The probability that each match is a mention."""
        arrays, terms = self.arrays, numpy.array(term_rows)
        words = arrays["word_steps"].take(windows.words, axis=0) * arrays["word_step"]
        inside = (windows.shapes != OUTSIDE).astype("float32")
        bag = (inside[:, None] @ words)[:, 0] / numpy.float32(words.shape[1])
        columns = slice(REACH - NEAR, REACH + NEAR + 1)
        near = words[:, columns] + arrays["shapes"].take(windows.shapes[:, columns], axis=0)
        hidden = numpy.hstack([near.reshape(len(terms), -1), bag, arrays["terms"][terms]])
        for layer in ("first", "second"):
            hidden = numpy.maximum(hidden @ arrays[f"{layer}_W"] + arrays[f"{layer}_b"], 0)
        phrases = arrays["phrases"][phrase_buckets(windows.words, terms)].sum(axis=1)
        logits = hidden @ arrays["output_W"] + arrays["output_b"] + phrases
        return 0.5 + 0.5 * numpy.tanh(logits / 2)
