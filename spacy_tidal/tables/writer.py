"""The one writer: rows to a file in the format that its name gives."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .atomic import atomic_output, is_stream
from .binary import ROW_KEY
from .exports import EXPORTS, Fields, Spool
from .json_text import json_line
from .rows import Row
from .sources import COMPRESSED, display_name, format_of
from .urls import is_remote

Write = Callable[[Fields], object]


def output_format(path: Path | None, default: str = "jsonl") -> str:
    """The format that an output's name asks for."""
    if path is None or is_stream(path) or not path.suffix:
        return default
    format = format_of(path)
    if format is None or (format == "xlsx" and path.suffix.lower() != ".xlsx"):
        raise InputError(
            f"Cannot tell which format to write to {display_name(path)}. End its name in .xlsx, or "
            "in .jsonl, .json, .csv, .tsv or .parquet and then .gz if you like."
        )
    return format


@contextmanager
def open_output(path: Path | None, *, inputs: Iterable[str | Path] = ()) -> Iterator[Any]:
    """As `atomic_output`, and compressed if the name ends in .gz, .bz2, .xz or .zst."""
    with ExitStack() as stack:
        file = stack.enter_context(atomic_output(path, inputs=inputs))
        if path and (suffix := COMPRESSED.search(path.name.lower())):
            from xopen import xopen

            kind: Any = suffix[1]
            file = stack.enter_context(xopen(file, "wb", compresslevel=4, threads=0, format=kind))
            getattr(file, "raw", file).write(b"")  # or an empty zstd file would lack its frame
        yield file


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
    Parquet keeps each of `types`, a table's Arrow types, that still holds its column exactly.
    """
    format = output_format(path, default)
    if format in ("text", "docbin") and text_column is None:
        raise InputError(
            f"{path and display_name(path)} could not hold these results. "
            "Write .jsonl, .csv or .parquet."
        )
    with ExitStack() as stack:
        file = stack.enter_context(open_output(path, inputs=inputs))
        if format == "jsonl":
            yield lambda row: file.write(json_line(row))
        elif format == "json":
            yield stack.enter_context(_json_array(file))
        elif format == "text":
            column = str(text_column)
            yield lambda row: file.write(f"{' '.join(_text(row, column).splitlines())}\n".encode())
        elif format == "docbin":
            yield stack.enter_context(_docbin(file, str(text_column)))
        else:
            folder = (
                None if not path or is_remote(path) or is_stream(path) else path.resolve().parent
            )
            spool = Spool(stack.enter_context(tempfile.TemporaryFile(dir=folder)), types or {})
            yield spool.add
            spool.columns = spool.columns or dict.fromkeys(columns)
            EXPORTS[format](spool, file)


def _text(row: Fields, column: str) -> str:
    return Row(dict(row), 0).text(column)


@contextmanager
def _docbin(file: IO[bytes], column: str) -> Iterator[Write]:
    import spacy
    from spacy.tokens import DocBin

    tokenizer, docs = spacy.blank("en").tokenizer, DocBin(store_user_data=True)

    def write(row: Fields) -> None:
        doc = tokenizer(_text(row, column))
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
