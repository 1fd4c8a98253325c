"""Reading a corpus for an audit. Only mentions and scores come back from the workers."""

import os
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import IO, Any, NamedTuple

import numpy as np

from ..corpus import Corpus, Pipeline, Workers
from ..corpus.cells import LabelReader, read_cell, read_flag, read_score
from ..errors import InputError
from ..lexicon import Identity
from ..pipeline.mentions import identity_of, mentions
from ..report.numbers import counted
from ..tables import Row
from .classifiers import Classifier
from .data import Data
from .slices import MentionTable


@dataclass(frozen=True, kw_only=True)
class Columns:
    label: str | None
    score: str | None
    attack: str | None
    identities: Mapping[str, str | None]
    """The column of each of the user's own slices."""


class _Parsed(NamedTuple):
    text: str
    row: Row
    number: int
    cells: list[Any]


class StoredTexts(Sequence[str]):
    """Texts on disk, since the audit shows and swaps only a few, but cannot yet tell which."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._ends = array("q", [0])

    def append(self, text: str) -> None:
        self._ends.append(self._ends[-1] + self._file.write(text.encode()))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: Any) -> Any:
        start, end = self._ends[index], self._ends[index + 1]
        self._file.seek(start)
        text = self._file.read(end - start).decode()
        self._file.seek(0, os.SEEK_END)
        return text


def collect(
    corpus: Corpus,
    columns: Columns,
    read_label: LabelReader,
    pipeline: Pipeline,
    workers: Workers,
    model: Classifier | None,
    texts: StoredTexts,
) -> Data:
    """The corpus as compact columns. `model` scores the texts if no column does."""
    labels, scores, attacks, numbers = array("b"), array("d"), array("b"), array("q")
    identities = {name: array("b") for name in columns.identities}
    wanted: list[tuple[str | None, Callable[..., Any], array[Any]]] = [
        (columns.label, read_label, labels),
        (columns.score, read_score, scores),
        (columns.attack, read_label if columns.attack == columns.label else read_flag, attacks),
        *((column, read_flag, identities[name]) for name, column in columns.identities.items()),
    ]
    used = [(column, read, store) for column, read, store in wanted if column is not None]

    def parse(row: Row, text: str) -> _Parsed:
        return _Parsed(text, row, corpus.number, [read_cell(row, c, read) for c, read, _ in used])

    scorer = None if columns.score else model
    # A function may open any file or address, so only this process or a copy is sure to have it.
    is_sent = scorer and (workers.share_memory or (workers.scheduler and scorer.travels))
    work = partial(_read_chunk, not identities, scorer if is_sent else None)
    table = MentionTable()
    for chunk, (found, predicted) in workers.map(
        work, corpus.parse(parse), pipeline, send=attrgetter("text"), progress=corpus.progress()
    ):
        if scorer and not is_sent:
            predicted = scorer.unchecked([parsed.text for parsed in chunk]).tolist()
        for parsed in chunk:
            texts.append(parsed.text)
            numbers.append(parsed.number)
            for (_, _, store), cell in zip(used, parsed.cells, strict=True):
                store.append(cell)
        for row_mentions in found:
            table.add(row_mentions)
        for index in np.flatnonzero(~np.isfinite(predicted))[:1]:
            raise InputError(
                f"{chunk[index].row.where}: the model scored it as {predicted[index]}."
            )
        scores.extend(predicted)
    skipped = corpus.table.skipped
    return Data(
        texts=texts,
        mentions=table,
        labels=np.asarray(labels) == 1 if columns.label else None,
        scores=np.asarray(scores) if columns.score or scorer else None,
        identities={name: np.asarray(store) for name, store in identities.items()},
        attacks=np.asarray(attacks) == 1 if columns.attack else None,
        numbers=numbers,
        notes=read_label.notes() + [f"Left out {counted(skipped, 'broken row')}."] * (skipped > 0),
    )


def _read_chunk(
    detect: bool, model: Classifier | None, pipeline: Pipeline, texts: list[str]
) -> tuple[list[tuple[Identity, ...]], list[float]]:
    docs = pipeline.pipe(texts if detect else (), scoring=False)
    found = [tuple(filter(None, map(identity_of, mentions(doc)))) for doc in docs]
    return found, model.unchecked(texts).tolist() if model else []
