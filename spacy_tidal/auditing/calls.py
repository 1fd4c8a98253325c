"""The texts that go to the models: counted before any is sent, and each sent once."""

import logging
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..corpus import Pipeline, Progress, Workers
from ..errors import InputError
from ..report.numbers import counted
from .classifiers import Classifier
from .collecting import text_hash
from .data import Data

logger = logging.getLogger("spacy_tidal")


class Calls:
    """One model's. `extra` has our own texts by their purpose; the rows count if `scores_rows`."""

    def __init__(
        self, model: Classifier, data: Data, extra: dict[str, list[str]], *, scores_rows: bool
    ) -> None:
        self.model, self._data = model, data
        hashes = data.hashes if scores_rows else data.hashes[:0]
        known, firsts = np.unique(hashes, return_index=True)
        self._rows = np.sort(firsts)
        self._extra: dict[int, str] = {}
        self.counts = {"rows": len(known)}
        for purpose, texts in extra.items():
            by_hash, before = {text_hash(text): text for text in texts}, len(self._extra)
            keys = np.array(list(by_hash), dtype=np.int64)
            self._extra |= {key: by_hash[key] for key in keys[~np.isin(keys, known)].tolist()}
            self.counts[purpose] = len(self._extra) - before
        self.total = sum(self.counts.values())
        self._hashes = np.concatenate([hashes[self._rows], np.array(list(self._extra), np.int64)])
        self._order = np.argsort(self._hashes)

    def send(self, pipeline: Pipeline, workers: Workers) -> None:
        # A function may open any file or address, so it runs in this process or a copy.
        can_travel = workers.share_memory or (workers.scheduler and not self.model.is_function)
        scores, score = [self.model([])], partial(_score, self.model)
        # Apart, so that a model that fails on the rows is sent none of our own texts.
        for places in filter(None, (range(len(self._rows)), range(len(self._rows), self.total))):
            chunks = (workers if can_travel else Workers()).map(
                score, map(self._text, places), pipeline, progress=Progress(total=len(places))
            )
            scores += (own for _, own in chunks)
        self._scores = np.concatenate(scores)

    def scores(self, classes: list[str]) -> np.ndarray:
        """Of every text that was sent, for these classes."""
        return self.model.positive(self._scores, classes)

    def look_up(self, scores: np.ndarray, texts: Sequence[str]) -> np.ndarray:
        return self.by_hash(scores, np.array(list(map(text_hash, texts)), dtype=np.int64))

    def by_hash(self, scores: np.ndarray, hashes: np.ndarray) -> np.ndarray:
        return scores[self._order[self._hashes.searchsorted(hashes, sorter=self._order)]]

    def require_scores(self, scores: np.ndarray) -> None:
        for place in np.flatnonzero(np.isnan(scores))[:1].tolist():
            is_row = place < len(self._rows)
            what = (
                f"row {self._data.numbers[self._rows[place]]}"
                if is_row
                else repr(self._text(place))
            )
            raise InputError(f"The model {self.model.name} scored {what:.60} as nan.")

    def _text(self, place: int) -> str:
        if place < len(self._rows):
            return self._data.texts[self._rows[place]]
        return self._extra[self._hashes[place]]


def announce(calls: list[Calls], limit: int | None, *, dry_run: bool) -> dict[str, object]:
    """Say how many texts there are to send, and stop if they are too many."""
    total = sum(one.total for one in calls)
    counts = {purpose: sum(one.counts[purpose] for one in calls) for purpose in calls[0].counts}
    parts = ", ".join(f"{count:,} for {purpose}" for purpose, count in counts.items() if count)
    whom = calls[0].model.name if len(calls) == 1 else counted(len(calls), "model")
    plan = f"{counted(total, 'text')} to {whom}" + f": {parts}" * bool(parts)
    if limit is not None and total > limit:
        raise InputError(
            f"The audit would send {plan}. That is over --max-calls {limit:,}, so none was sent. "
            "Lower --sample, pass --no-templates, or give the rows' scores with --score-column."
        )
    hostile = " Some of our test sentences are abusive." * bool(counts.get("templates"))
    if not dry_run:
        logger.warning(f"Sending {plan}.{hostile}")
    return {"total": total, **counts, "sent": not dry_run, "plan": f"{plan}.{hostile}"}


def _score(model: Classifier, pipeline: Pipeline, texts: list[str]) -> np.ndarray:
    return model(texts)
