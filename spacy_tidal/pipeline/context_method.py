"""The default way to disambiguate: a small trained model, which needs no parser."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc

from ..models.context_model import ContextModel
from ..models.context_windows import cut_windows
from .verdicts import Doubt


class ContextMethod:
    @cached_property
    def model(self) -> ContextModel:
        return ContextModel.packaged()

    def probabilities(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[float]:
        matches = [(index, span.start, span.end) for index, span, _ in doubts]
        rows = [self.model.term_row(term) for _, _, term in doubts]
        return self.model.predict(cut_windows(docs, matches, self.model.keys), rows).tolist()

    def check(self, doc: Doc) -> None:
        """Tokens are all that this method needs."""

    def judge(self, docs: Sequence[Doc], doubts: Sequence[Doubt]) -> list[str | None]:
        return [
            None if p >= 0.5 else f"context: probability {int(p * 100) / 100:.2f}"
            for p in self.probabilities(docs, doubts)
        ]

    def dump(self) -> dict[str, Any]:
        return self.model.arrays

    def restore(self, state: dict[str, Any]) -> None:
        self.model = ContextModel(state)
