"""Texts to show beside the figures, with their mentions' offsets."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from .checks import Claim
from .data import Data
from .figures import Outcomes
from .pairs import Pair
from .slices import Slice

PER_FINDING = 3
_LENGTH = 500
_CANDIDATES = 30  # of a slice's clearest cases, among which those not yet shown come first


class Quotes:
    """Examples that wait for their texts, so that all of those can be fetched at once."""

    def __init__(self, data: Data) -> None:
        self._data = data
        self._waiting: dict[int, list[tuple[str, dict[str, Any]]]] = defaultdict(list)

    def add(self, row: int, name: str, example: dict[str, Any]) -> dict[str, Any]:
        self._waiting[row].append((name, example))
        return example

    def fill(self) -> None:
        """Give each the part of its text around a mention of its slice."""
        for row, text in self._data.fetch(self._waiting):
            marks = self._data.mentions.of_row(row)
            for name, example in self._waiting[row]:
                names = set(name.split("+"))
                own = (at for at, _, who in marks if names & {*who.subgroups, *who.groups})
                example |= excerpt(text, [mark[:2] for mark in marks], next(own, 0))


class Examples:
    def __init__(self, data: Data, outcomes: Outcomes, quotes: Quotes, seed: int) -> None:
        self._data, self._outcomes, self._quotes, self._seed = data, outcomes, quotes, seed
        self._shown: set[int] = set()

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
        return self._first(rows[np.argsort(-badness, kind="stable")], claim.part.name, fresh=False)

    def of_slice(self, part: Slice) -> dict[str, list[dict[str, Any]]]:
        """Its clearest false alarms and misses or, with no labels, its highest scores."""
        outcomes = self._outcomes
        rows = part.rows[np.argsort(-outcomes.scores[part.rows], kind="stable")]
        labels, flags = outcomes.labels[rows], outcomes.scores[rows] >= outcomes.threshold
        if not (outcomes.has_labels and outcomes.has_threshold):
            return {"highest": self._first(rows, part.name)}
        return {
            "false_alarms": self._first(rows[flags & ~labels], part.name),
            "misses": self._first(rows[~flags & labels][::-1], part.name),
        }

    def drawn_from(self, rows: np.ndarray, name: str) -> list[dict[str, Any]]:
        random = np.random.default_rng(self._seed)
        return self._first(random.choice(rows, min(_CANDIDATES, len(rows)), replace=False), name)

    def matched(self, row: int, other: int, name: str, other_name: str) -> dict[str, Any]:
        example = self._example(row, name)
        example["swapped"] = self._example(other, other_name)
        return example

    def worst_pairs(self, pairs: list[Pair], count: int) -> list[dict[str, Any]]:
        """The pairs whose scores differ most, one for each text."""
        worst: dict[str, Pair] = {}
        for pair in sorted(pairs, key=lambda pair: -abs(pair.before - pair.after)):
            if len(worst) < count and pair.before != pair.after:
                worst.setdefault(pair.text, pair)
        return list(map(self._pair, worst.values()))

    def _first(self, rows: np.ndarray, name: str, *, fresh: bool = True) -> list[dict[str, Any]]:
        """The first few different texts. With `fresh`, slices that overlap show different ones."""
        distinct: dict[int, int] = {}
        for row in rows[:_CANDIDATES].tolist():
            distinct.setdefault(self._data.hashes[row], row)
        chosen = sorted(distinct.values(), key=lambda row: fresh and row in self._shown)[
            :PER_FINDING
        ]
        self._shown.update(chosen * fresh)
        return [self._example(row, name) for row in chosen]

    def _example(self, row: int, name: str) -> dict[str, Any]:
        return self._quotes.add(row, name, self._facts(row))

    def _pair(self, pair: Pair) -> dict[str, Any]:
        before, after, shift = [], [], 0
        for edit in pair.changed.edits:
            before.append((edit.start, edit.end))
            after.append((edit.start + shift, edit.start + shift + len(edit.target)))
            shift += len(edit.target) - len(edit.source)
        swapped = excerpt(pair.changed.text, after, after[0][0]) | {"score": pair.after}
        shown = excerpt(pair.text, before, before[0][0])
        return self._facts(pair.row) | shown | {"score": pair.before, "swapped": swapped}

    def _facts(self, row: int) -> dict[str, Any]:
        outcomes = self._outcomes
        return {
            "row": self._data.numbers[row],
            "label": bool(outcomes.labels[row]) if outcomes.has_labels else None,
            "score": float(outcomes.scores[row]) if outcomes.has_scores else None,
            "offensive": True,  # neither a label nor a score is proof that it is not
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
