"""The default way to disambiguate: a small trained model, which needs no parser."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy
from spacy.tokens import Doc

from ...models.context_model import ContextModel
from ...models.context_windows import Windows
from .spelt_out import spelt_out
from .verdicts import Doubt

# Bounds the memory that a very long text takes.
_AT_ONCE = 512


class ContextMethod:
    @cached_property
    def model(self) -> ContextModel:
        return ContextModel.packaged()

    @cached_property
    def is_default(self) -> bool:
        own, packaged = self.model.arrays, ContextModel.packaged().arrays
        return own is packaged or all(
            numpy.array_equal(own.get(k, ()), packaged[k]) for k in packaged
        )

    def probabilities(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> Iterator[float]:
        model = self.model
        words, shapes = model.cut_windows(docs, [(i, s.start, s.end) for i, s, _ in doubts])
        rows = [model.term_row(term) for _, _, term in doubts]
        for start in range(0, len(rows), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            yield from model.predict(Windows(words[part], shapes[part]), rows[part]).tolist()

    def check(self, doc: Doc) -> None:
        """Tokens are all that this method needs."""

    def judge(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[str | None]:
        return [
            None if p >= 0.5 else f"context: probability {int(p * 100) / 100:.2f}"
            for p in self.probabilities(*spelt_out(docs, doubts))
        ]

    def dump(self) -> dict[str, Any]:
        return self.model.arrays

    def restore(self, state: dict[str, Any]) -> None:
        self.model = ContextModel(state)
        vars(self).pop("is_default", None)
