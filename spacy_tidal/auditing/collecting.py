"""Reading a corpus for an audit. Only mentions come back from the workers."""

import hashlib
import math
import os
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import filterfalse
from typing import IO, Any

import numpy as np

from ..corpus import Corpus, Pipeline, Workers
from ..corpus.cells import read_cell, read_flag, read_score
from ..corpus.spread import Spread
from ..errors import InputError
from ..pipeline.mentions import Mention
from ..report.numbers import counted
from ..resources import DATA, read_words
from ..stats.design import Design
from ..tables import Row, is_missing, parse_number
from ..tables.values import quote
from .data import Data, View
from .filters import Blocklist, Filter
from .slices import MentionTable, Placed
from .targets import Target

MAX_PARTS = 50
_DATE = re.compile(r"\d{4}-\d\d-\d\d\b")
_LONGEST_TEMPLATE = 3000  # characters


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Those that all targets share."""

    attack: str | None
    pair: str | None
    weight: str | None
    by: str | None
    identities: Mapping[str, str]
    filter: Filter | None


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


class _Cells:
    """The wanted columns as compact arrays. One that is asked for twice is read once."""

    def __init__(self) -> None:
        self._arrays: dict[tuple[str, Callable[..., Any]], array[Any]] = {}

    def want(self, column: str | None, read: Callable[..., Any], code: str) -> "array[Any] | None":
        return None if column is None else self._arrays.setdefault((column, read), array(code))

    @property
    def columns(self) -> list[str]:
        return [column for column, _ in self._arrays]

    def add(self, row: Row) -> None:
        cells = [read_cell(row, column, read) for column, read in self._arrays]
        for store, cell in zip(self._arrays.values(), cells, strict=True):
            store.append(cell)


class _Codes:
    """Reads a cell as a number for its value."""

    def __init__(self, classes: Sequence[str] = ()) -> None:
        self.values: dict[str, int] = defaultdict(lambda: len(self.values))
        self._classes = dict(enumerate(classes))

    def __call__(self, value: Any, decimal: str | None = None) -> int:
        if is_missing(value):
            return -1
        whole = int(value) if isinstance(value, float) and value.is_integer() else value
        return self.values[self._classes.get(whole, "") if self._classes else str(whole).strip()]


def collect(
    corpus: Corpus,
    columns: Columns,
    targets: list[Target],
    pipeline: Pipeline,
    workers: Workers,
    texts: StoredTexts,
    *,
    needs_texts: bool,
) -> tuple[Data, list[View]]:
    """Unless it `needs_texts`, workers that read the files keep them, and `texts` stays empty."""
    cells, read_part = _Cells(), _Codes(corpus.classes.get(columns.by or "", ()))
    # Among several models, one that failed on a row must not cost the others that row.
    read = read_score if len(targets) == 1 else _read_optional_score
    labels = [cells.want(target.label_column, target.read_label, "b") for target in targets]
    scores = [cells.want(target.score_column, read, "d") for target in targets]
    read_attack = next(
        (t.read_label for t in targets if t.label_column == columns.attack), read_flag
    )
    attacks = cells.want(columns.attack, read_attack, "b")
    weights = cells.want(columns.weight, _read_weight, "d")
    cases, parts = cells.want(columns.pair, _Codes(), "q"), cells.want(columns.by, read_part, "q")
    identities = {name: cells.want(own, read_flag, "b") for name, own in columns.identities.items()}

    wanted = [*cells.columns, *(columns.filter.columns if columns.filter else ())]
    spread = Spread(corpus, pipeline, workers, None if needs_texts else wanted)

    def parse(row: Row, text: str) -> tuple[int, list[str]]:
        reasons = columns.filter.read(row) if columns.filter else []
        cells.add(row)
        if not spread.leaves_texts:
            texts.append(text)
        return corpus.number, reasons

    table, numbers, hashes, frames = MentionTable(), array("q"), array("q"), array("q")
    read_chunk = partial(_read_chunk, columns.filter.blocklist if columns.filter else None)
    for (number, reasons), (found, length, own, frame, entries) in spread.each(parse, read_chunk):
        numbers.append(number)
        hashes.append(own)
        frames.append(frame)
        table.add(found)
        if columns.filter:
            columns.filter.add(length, reasons or entries)

    def fetch(rows: Collection[int]) -> Iterator[tuple[int, str]]:
        if not spread.leaves_texts:
            return ((row, texts[row]) for row in rows)
        found = spread.texts([numbers[row] for row in rows])
        return ((row, found[numbers[row]]) for row in rows)

    skipped = corpus.table.skipped
    data = Data(
        texts=texts,
        fetch=fetch,
        hashes=np.asarray(hashes),
        mentions=table,
        design=Design(
            _scaled(weights, len(numbers)), _clusters(frames if cases is None else cases)
        ),
        numbers=numbers,
        identities={name: np.asarray(store) for name, store in identities.items()},
        attacks=None if attacks is None else np.asarray(attacks) == 1,
        parts=None if parts is None else _part_names(list(read_part.values), columns.by)[parts],
        part_order=corpus.order(columns.by),
        is_matched=cases is not None,
        removals=columns.filter.finish() if columns.filter else None,
        notes=[f"Left out {counted(skipped, 'broken row')}."] * (skipped > 0)
        + (columns.filter.notes() if columns.filter else []),
    )
    views = [
        View(
            name=target.name,
            labels=None if own_labels is None else np.asarray(own_labels) == 1,
            scores=None if own_scores is None else np.asarray(own_scores),
            positive=target.read_label.positive,
        )
        for target, own_labels, own_scores in zip(targets, labels, scores, strict=True)
    ]
    return data, views


def text_hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _read_chunk(
    blocklist: Blocklist | None, pipeline: Pipeline, texts: list[str]
) -> list[tuple[list[Placed], int, int, int, list[str]]]:
    return [
        (
            [(one.start, one.end, one.identity) for one in found if one.identity],
            len(text),
            text_hash(text),
            _frame(text, found),
            blocklist(text) if blocklist else [],
        )
        for text, found in zip(texts, pipeline.find(texts), strict=True)
    ]


def _frame(text: str, found: list[Mention]) -> int:
    """The same for copies of a text, and for one template filled with other identities."""
    if not text.strip():
        return -1
    edges = [0, *(edge for mention in found for edge in mention.tokens), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if len(rest) > _LONGEST_TEMPLATE:  # splitting a page into words costs as much as finding terms
        return text_hash(rest)
    words = filterfalse(_fillers().__contains__, re.findall(r"\w+", rest.lower()))
    return text_hash(" ".join(words) or text)


@cache
def _fillers() -> frozenset[str]:
    return frozenset(read_words(DATA / "templates" / "fillers.txt"))


def _clusters(keys: "array[int]") -> np.ndarray:
    """A number for each key, from 0. A row whose key is -1 stands alone."""
    clusters = np.unique(keys, return_inverse=True)[1]
    alone = np.asarray(keys) == -1
    clusters[alone] = len(keys) + np.arange(alone.sum())
    return np.unique(clusters, return_inverse=True)[1]


def _scaled(weights: "array[float] | None", rows: int) -> np.ndarray:
    if weights is None:
        return np.ones(rows)
    if rows and not any(weights):
        raise InputError("Every weight is 0. Check --weight-column.")
    return np.asarray(weights) / max(weights, default=1)


def _part_names(values: list[str], column: str | None) -> np.ndarray:
    """The name of each value of --by, and last that of an empty cell. Many dates become months."""
    if len(values) > MAX_PARTS and all(map(_DATE.match, values)):
        values = [value[:7] for value in values]
    if len(set(values)) > MAX_PARTS:
        raise InputError(
            f"The column {quote(column)} has {len(set(values)):,} different values or months, and "
            f"--by takes {MAX_PARTS}. Group them first."
        )
    return np.array([*values, "(empty)"], dtype=object)


def _read_optional_score(value: Any, decimal: str | None = None) -> float:
    score = parse_number(value, decimal)
    return math.nan if score is None else score


def _read_weight(value: Any, decimal: str | None = None) -> float:
    weight = parse_number(value, decimal)
    if weight is None or weight < 0:
        raise InputError(f"the weight is {quote(value)}, and must be a number from 0 up")
    return weight
