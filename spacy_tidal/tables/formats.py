"""Which format a source is in, and the reader for each."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..errors import InputError
from .binary import read_docbin, read_parquet, read_xlsx
from .delimited import has_header, read_delimited
from .json_files import read_json
from .limits import MAX_RECORD
from .options import ReadOptions
from .rows import Header, Record
from .sources import Source, format_of

_MAX_TRAILING_LINES = 10_000


def _read_text(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each line, up to the last with text. Blank ones stay, so that output lines up."""
    held: list[Record] = []
    for number, line in enumerate(source.lines(), 1):
        held.append(Record(number, {"text": line.rstrip("\r\n")}, source.problem(line)))
        if not line.isspace() or len(held) > _MAX_TRAILING_LINES:
            yield from held
            held = []


def _read_document(source: Source, options: ReadOptions) -> Iterator[Record]:
    """One row for the whole file. The table fills in its name."""
    if len(text := source.text.read(MAX_RECORD + 1)) > MAX_RECORD:
        raise InputError(f"{source.name} passes the limit of {MAX_RECORD:,} characters.")
    yield Record(None, {"text": text}, source.problem(text))


READERS: dict[str, Callable[[Source, ReadOptions], Iterator[Record | Header]]] = {
    "csv": read_delimited,
    "tsv": partial(read_delimited, default="\t"),
    "json": partial(read_json, by_line=False),
    "jsonl": partial(read_json, by_line=True),
    "parquet": read_parquet,
    "xlsx": read_xlsx,
    "text": _read_text,
    "document": _read_document,
    "docbin": read_docbin,
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as XLSX or CSV",
    b"%PDF-": "a PDF; export its text first",
}


def detect_format(path: Path, source: Source, options: ReadOptions) -> str:
    """The format that the user, the first bytes, the name or the first lines give, in turn."""
    if options.format:
        return options.format
    named = format_of(path)
    if source.head.startswith(b"PAR1") and b"\0" in source.head:
        return "parquet"
    if source.head.startswith(b"PK\x03\x04"):
        if named != "xlsx" and b"xl/" not in source.head:
            raise InputError(f"{source.name} is a ZIP archive but not a workbook. Unpack it first.")
        return "xlsx"
    for magic, what in _UNREADABLE.items():
        if source.head.startswith(magic):
            raise InputError(f"{source.name} is {what}.")
    if named in ("parquet", "xlsx", "docbin"):
        return named
    if source.head.startswith(b"\x78\x9c"):
        return "docbin"
    start = source.start
    if len(re.findall(r"[\0-\x08\x0e-\x1a]", start[:4000])) > max(8, len(start[:4000]) / 20):
        raise InputError(
            f"{source.name} holds binary data, or UTF-16 with no byte-order mark. If it is text, "
            "pass --encoding (such as utf-16-le or cp1252) or --format."
        )
    if named == "text":
        # Excel saves "Unicode Text" and "Tab delimited" tables as .txt.
        is_table = options.delimiter or options.header_row or ("\t" in start and has_header(start))
        return "tsv" if is_table else "text"
    if named:
        return named
    if re.match(r'\s*\[\s*[{"\]]|\s*\{\s*["}]', start):
        return "json"
    return "csv" if options.delimiter or options.header_row or has_header(start) else "text"
