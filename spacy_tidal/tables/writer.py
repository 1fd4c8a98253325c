"""The one writer: rows to a file in the format that its name gives."""

import base64
import gzip
import json
import math
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .atomic import atomic_output, is_stream
from .binary import ROW_KEY
from .sources import format_of
from .values import without_surrogates

Fields = Mapping[str, Any]
Write = Callable[[Fields], object]

_BATCH_ROWS = 5000


def _as_json(value: Any) -> Any:
    """Values that Parquet, XLSX and numpy have and JSON lacks."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_as_json).encode


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if hasattr(value, "tolist"):
        return _finite(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """Strict JSON on one line: NaN becomes null."""
    try:
        text = _encode(value)
    except ValueError:
        text = _encode(_finite(value))
    if not text.isascii():
        # JSON allows these raw, but many programs would take them for the end of the line.
        for char in "\x85\u2028\u2029":
            text = text.replace(char, f"\\u{ord(char):04x}")
    return text


def json_line(value: Any) -> bytes:
    """One line of JSONL. A lone surrogate is written as its escape, and so reads back exactly."""
    return (to_json(value) + "\n").encode("utf-8", "backslashreplace")


def output_format(path: Path | None, default: str = "jsonl") -> str:
    """The format that an output's name asks for."""
    if path is None or is_stream(path) or not path.suffix:
        return default
    format = format_of(path)
    if format is None or path.suffix.lower() in (".bz2", ".xz", ".xlsm"):
        raise InputError(
            f"Cannot tell which format to write to {path}. End its name in .jsonl, .json, .csv, "
            ".tsv, .parquet or .xlsx, and then .gz if you like."
        )
    return format


@contextmanager
def open_output(path: Path | None, *, inputs: Iterable[str | Path] = ()) -> Iterator[Any]:
    """As `atomic_output`, and compressed if the name ends in .gz."""
    with atomic_output(path, inputs=inputs) as file:
        if path is None or path.suffix.lower() != ".gz":
            yield file
            return
        # With no name and no time in it, the same rows give the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as zipped:
            yield zipped


@contextmanager
def write_rows(
    path: Path | None,
    *,
    inputs: Iterable[str | Path] = (),
    columns: Iterable[str] = (),
    default: str = "jsonl",
    text_column: str | None = None,
    types: Mapping[str, Any] | None = None,
) -> Iterator[Write]:
    """Give a function that writes one row. The file appears when the block ends well.

    None is standard output, in the `default` format. Rows may differ in their fields, and must
    not be changed once written. `columns` is the header of a table that turns out to have no rows.
    Plain text and DocBin are made of the `text_column`, and cannot be written without one.
    """
    format = output_format(path, default)
    if format in ("text", "docbin") and text_column is None:
        raise InputError(f"{path} could not hold these results. Write .jsonl, .csv or .parquet.")
    with ExitStack() as stack:
        file = stack.enter_context(open_output(path, inputs=inputs))
        if format == "jsonl":
            yield lambda row: file.write(json_line(row))
        elif format == "json":
            yield stack.enter_context(_json_array(file))
        elif format == "text":
            yield lambda row: file.write(_text_line(row[str(text_column)]))
        elif format == "docbin":
            yield stack.enter_context(_docbin(file, str(text_column)))
        else:
            from .exports import EXPORTS

            folder = None if path is None or is_stream(path) else path.resolve().parent
            spool = Spool(stack.enter_context(tempfile.TemporaryFile(dir=folder)))
            yield spool.add
            spool.columns = spool.columns or dict.fromkeys(columns)
            EXPORTS[format](spool, file)


def _text_line(text: str | None) -> bytes:
    return (" ".join(without_surrogates(text or "").splitlines()) + "\n").encode()


@contextmanager
def _docbin(file: IO[bytes], column: str) -> Iterator[Write]:
    import spacy
    from spacy.tokens import DocBin

    tokenizer, docs = spacy.blank("en").tokenizer, DocBin(store_user_data=True)

    def write(row: Fields) -> None:
        doc = tokenizer(without_surrogates(row[column] or ""))
        doc.user_data[ROW_KEY] = json_line(row).decode()
        docs.add(doc)

    yield write
    file.write(docs.to_bytes())


@contextmanager
def _json_array(file: IO[bytes]) -> Iterator[Write]:
    separator = b"\n"

    def write(row: Fields) -> None:
        nonlocal separator
        file.write(separator + json_line(row)[:-1])
        separator = b",\n"

    file.write(b"[")
    yield write
    file.write(b"\n]\n")


class Spool:
    """Rows held on disk until the last has come, since only then are a table's columns known."""

    def __init__(self, file: IO[bytes]) -> None:
        self.columns: dict[str, None] = {}
        self.rows = 0
        self._file = file
        self._batch: list[Fields] = []

    def add(self, row: Fields) -> None:
        if row.keys() != self.columns.keys():
            self.columns.update(dict.fromkeys(row))
        self.rows += 1
        self._batch.append(row)
        if len(self._batch) == _BATCH_ROWS:
            pickle.dump(self._batch, self._file)
            self._batch = []

    def batches(self) -> Iterator[list[Fields]]:
        """The rows from the start. The file has no name, so the pickles can only be our own."""
        self._file.seek(0)
        for _ in range(self.rows // _BATCH_ROWS):
            yield pickle.load(self._file)
        if self._batch:
            yield self._batch

    def __iter__(self) -> Iterator[Fields]:
        return (row for batch in self.batches() for row in batch)
