"""Parquet, XLSX and spaCy's DocBin."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ..errors import InputError
from . import grid
from .columns import listing, matching, unique_names
from .options import ReadOptions
from .rows import Record
from .sources import Source

ROW_KEY = "spacy_tidal.row.v1"  # in a Doc's user_data: its row's fields, as JSON


@contextmanager
def _reading(source: Source, kind: str) -> Iterator[None]:
    """These libraries meet a damaged file with errors of any type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{source.name} is damaged or is not {kind} ({type(error).__name__}: "
            f"{str(error)[:200]}). Save it again, or name its format with --format."
        ) from None


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Record | list[str]]:
    """The column names, then the records, with the file's own types."""
    import pyarrow.parquet

    with source.seekable() as file, _reading(source, "Parquet"):
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = unique_names(parquet.schema_arrow.names)
        yield names
        for batch in parquet.iter_batches(batch_size=1000, use_threads=False):
            for values in zip(*map(_python_values, batch.columns), strict=True):
                yield Record(None, dict(zip(names, values, strict=True)))


def _python_values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except ValueError:  # nanoseconds, which Python's own times cannot hold
        return column.cast("string").to_pylist()


def read_xlsx(source: Source, options: ReadOptions) -> Iterator[Record | list[str]]:
    """The column names, then the records of one sheet. A formula gives its saved result."""
    import openpyxl

    with source.seekable() as file, _reading(source, "an XLSX workbook"):
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            sheet = _choose_sheet(book, source.name, options.sheet)
            rows = (
                Record(line, tuple(map(_cell_value, cells)))
                for line, cells in enumerate(sheet.iter_rows(), 1)
            )
            yield from grid.records(rows, source.name, options.header_row, pad=True)


def _choose_sheet(book: Any, name: str, wanted: str | None) -> Any:
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs record the wrong ones, which would lose rows
    titles = [sheet.title for sheet in book.worksheets]
    if wanted is not None:
        if found := matching(wanted, titles):
            return book[found[0]]
        raise InputError(f'{name} has no sheet "{wanted}"; it has {listing(titles)}.')
    filled = [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        and any(cell is not None for row in sheet.iter_rows(values_only=True) for cell in row)
    ]
    if len(filled) > 1:
        raise InputError(f"{name} has several sheets: {listing(filled)}. Choose with --sheet.")
    return book[(filled or titles)[0]]


def _cell_value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        return unescape(value)
    # An id such as 00123 is often stored as 123, with a format that shows the zeros.
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else value


def read_docbin(source: Source, options: ReadOptions) -> Iterator[Record]:
    """Each Doc's text and categories, or the row that it was made from."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with _reading(source, "a spaCy DocBin"):
        for doc in DocBin().from_bytes(source.stream.read()).get_docs(Vocab()):
            if ROW_KEY in doc.user_data:
                yield Record(None, json.loads(doc.user_data[ROW_KEY]))
                continue
            cats = {f"cats_{k}" if k == "text" else k: v for k, v in doc.cats.items()}
            yield Record(None, {"text": doc.text, **cats})
