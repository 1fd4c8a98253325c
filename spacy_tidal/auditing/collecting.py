"""Reading a table for an audit. Only mentions and scores come back from the workers."""

import os
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np
from spacy.language import Language

from ..corpus.chunks import Workers, map_chunks
from ..corpus.pipelines import PipelineSpec
from ..corpus.progress import Progress
from ..errors import InputError
from ..tables import BadRow, Row, Table
from ..tables.values import quote
from . import inputs
from .classifiers import Classifier, as_classifier
from .slices import MentionTable


@dataclass(frozen=True, kw_only=True)
class Columns:
    text: str
    label: str | None = None
    score: str | None = None
    attack: str | None = None
    identities: Sequence[str] = ()


class ModelSpec(NamedTuple):
    """The model by name, which is how it travels to the workers."""

    name: str
    model_class: str | None = None

    def load(self) -> Classifier:
        return _load_model(self.name, self.model_class)


class _Parsed(NamedTuple):
    text: str
    row: Row
    skipped: int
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


@contextmanager
def read_for_audit(
    table: Table,
    columns: Columns,
    settings: inputs.Settings,
    pipeline: PipelineSpec,
    workers: Workers,
    model: ModelSpec | None = None,
) -> Iterator[inputs.Data]:
    """The table as compact columns. `model` scores the texts if no column does."""
    read_label = inputs.LabelReader(settings, "--positive")
    read_attack = read_label if columns.attack == columns.label else inputs.read_membership
    labels, scores, attacks, numbers = array("b"), array("d"), array("b"), array("q")
    identities = {name: array("b") for name in columns.identities}
    wanted: list[tuple[str | None, Callable[..., Any], array[Any]]] = [
        (columns.label, read_label, labels),
        (columns.score, inputs.read_score, scores),
        (columns.attack, read_attack, attacks),
        *((name, inputs.read_membership, store) for name, store in identities.items()),
    ]
    used = [(name, read, store) for name, read, store in wanted if name is not None]

    def parse(row: Row) -> _Parsed:
        cells = [_cell(row, name, read) for name, read, _ in used]
        return _Parsed(row.text(columns.text), row, table.skipped, cells)

    scorer = None if columns.score else model
    work = partial(_read_chunk, not identities, scorer)
    progress = Progress(table.share_read)
    with TemporaryFile() as file:
        texts, mentions = StoredTexts(file), MentionTable()
        for chunk, (found, predicted) in map_chunks(
            work, table.parse(parse), pipeline, workers, send=lambda p: p.text, progress=progress
        ):
            for parsed in chunk:
                texts.append(parsed.text)
                numbers.append(len(texts) + parsed.skipped)
                for (_, _, store), cell in zip(used, parsed.cells, strict=True):
                    store.append(cell)
            for row_mentions in found:
                mentions.add(row_mentions)
            for index in np.flatnonzero(~np.isfinite(predicted))[:1]:
                where = chunk[index].row.where
                raise InputError(f"{where}: the model scored it as {predicted[index]}.")
            scores.extend(predicted)
        skipped = [f"{table.skipped:,} broken row(s) were left out."] if table.skipped else []
        yield inputs.Data(
            texts=texts,
            mentions=mentions,
            labels=np.asarray(labels) == 1 if columns.label else None,
            scores=np.asarray(scores) if columns.score or scorer else None,
            identities={name: np.asarray(store) for name, store in identities.items()},
            attacks=np.asarray(attacks) == 1 if columns.attack else None,
            numbers=numbers,
            source=Path(table.name).name,
            notes=[*read_label.notes(), *skipped],
        )


def _cell(row: Row, column: str, read: Callable[..., Any]) -> Any:
    try:
        return read(row.fields.get(column), row.decimal)
    except InputError as error:
        raise BadRow(f"in column {quote(column)}, {error}") from None


def _read_chunk(
    detect: bool, model: ModelSpec | None, nlp: Language, texts: list[str]
) -> tuple[list[Any], list[float]]:
    scores = model.load().unchecked(texts).tolist() if model else []
    return inputs.detect(nlp, texts) if detect else [], scores


_load_model = lru_cache(maxsize=1)(as_classifier)
