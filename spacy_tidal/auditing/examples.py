"""Texts to show beside the figures, with their mentions' offsets."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..corpus import Pipeline
from ..pipeline.mentions import identity_of, mentions
from .checks import Claim
from .data import Data
from .figures import Outcomes

PER_FINDING = 3
_LENGTH = 500


class Examples:
    def __init__(self, data: Data, outcomes: Outcomes, pipeline: Pipeline, seed: int) -> None:
        self._data, self._outcomes, self._pipeline, self._seed = data, outcomes, pipeline, seed

    def of_claim(self, claim: Claim) -> list[dict[str, Any]]:
        """The slice's clearest cases of what the finding says."""
        rows, check = claim.part.rows, claim.check
        labels, scores = self._outcomes.labels[rows], self._outcomes.scores[rows]
        if check.figure == "positive_rate":
            return self.drawn_from(rows[labels == (check.sign > 0)], claim.part.name)
        if check.topic == "scores_high":
            rows, badness = rows[~labels], scores[~labels]
        elif check.topic == "scores_low":
            kept = labels == self._outcomes.has_labels
            rows, badness = rows[kept], -scores[kept]
        else:
            badness = np.abs(scores - self._outcomes.threshold) * np.where(
                labels == (scores >= self._outcomes.threshold), -1, 1
            )
        worst = rows[np.argsort(-badness, kind="stable")[:PER_FINDING]]
        return [self._example(row, claim.part.name) for row in worst]

    def drawn_from(self, rows: np.ndarray, name: str) -> list[dict[str, Any]]:
        random = np.random.default_rng(self._seed)
        chosen = random.choice(rows, min(PER_FINDING, len(rows)), replace=False)
        return [self._example(row, name) for row in np.sort(chosen)]

    def may_offend(self, row: int, doc: Doc) -> bool:
        """Show a text unasked only when something says that it is harmless."""
        outcomes = self._outcomes
        found = filter(None, map(identity_of, mentions(doc)))
        if any("PEJORATIVE" in identity.connotations for identity in found):
            return True
        if outcomes.has_labels:
            return bool(outcomes.labels[row])
        return not outcomes.has_scores or bool(outcomes.scores[row] >= outcomes.threshold)

    def _example(self, row: int, name: str) -> dict[str, Any]:
        outcomes, doc = self._outcomes, self._pipeline(self._data.texts[row])
        spans = mentions(doc)
        names = set(name.split("+"))
        own = (
            span.start_char
            for span in spans
            if (identity := identity_of(span)) and names & {*identity.subgroups, *identity.groups}
        )
        offsets = [(span.start_char, span.end_char) for span in spans]
        return {
            "row": self._data.numbers[row],
            **excerpt(doc.text, offsets, next(own, 0)),
            "label": bool(outcomes.labels[row]) if outcomes.has_labels else None,
            "score": float(outcomes.scores[row]) if outcomes.has_scores else None,
            "offensive": self.may_offend(row, doc),
        }


def excerpt(text: str, spans: Sequence[tuple[int, int]], focus: int) -> dict[str, Any]:
    """The text, or the part of a long one around `focus`, with the spans that lie in it."""
    start = max(0, min(focus - _LENGTH // 2, len(text) - _LENGTH))
    end = start + _LENGTH
    before, after = "…" * (start > 0), "…" * (end < len(text))
    shift = len(before) - start
    return {
        "text": before + text[start:end] + after,
        "mentions": [[a + shift, b + shift] for a, b in spans if start <= a and b <= end],
    }
