"""The output formats that need to know every column before they write the first row."""

import codecs
import csv
import datetime
import logging
import math
import pickle
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import IO, Any

from ..errors import InputError
from .binary import SHEET_ROWS, ExactTime, python_values
from .json_text import to_json
from .values import quote, without_surrogates

logger = logging.getLogger("spacy_tidal")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?%?")
# XML cannot hold these characters, so XLSX writes _x000B_; a literal "_x000B_" is escaped too.
_XLSX_ESCAPED = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_XLSX_COLUMNS, _XLSX_CELL = 16_384, 32_767
_BATCH_ROWS, _STRUCT_FIELDS = 5000, 1000

Fields = Mapping[str, Any]


class Spool:
    """Rows held on disk until the last has come, since only then are a table's columns known."""

    def __init__(self, file: IO[bytes], types: Mapping[str, Any]) -> None:
        self.columns: dict[str, None] = {}
        self.types = types
        self.rows = self._cells = 0
        self._file = file
        self._batch: list[Fields] = []

    def add(self, row: Fields) -> None:
        if row.keys() != self.columns.keys():
            self.columns.update(dict.fromkeys(row))
        self.rows += 1
        self._cells += len(row)
        if self.rows * len(self.columns) > 100 * self._cells + 10_000_000:
            raise InputError("The rows have too few fields in common for a table. Write .jsonl.")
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


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return without_surrogates(value)
    text = without_surrogates(to_json(value))
    return "" if text == "null" else text.strip('"')


def _write_delimited(rows: Spool, file: IO[bytes], delimiter: str) -> None:
    guarded = 0

    def cell(value: Any) -> str:
        """A spreadsheet runs a cell that starts like a formula, unless an apostrophe is first."""
        nonlocal guarded
        if _FORMULA.match(text := _as_text(value)) and not _NUMBER.fullmatch(text):
            guarded += 1
            return f"'{text}"
        return text

    writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter=delimiter)
    writer.writerows([map(cell, rows.columns)] if rows.columns else [])
    writer.writerows([cell(row.get(name)) for name in rows.columns] for row in rows)
    if guarded:
        logger.warning(
            f"{guarded:,} cell(s) start like a formula, and got a ' in front so that a spreadsheet "
            "cannot run them. For the exact text, write .jsonl or .parquet."
        )


def _write_xlsx(rows: Spool, file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if rows.rows >= SHEET_ROWS or len(rows.columns) > _XLSX_COLUMNS:
        size = f"{rows.rows:,} rows of {len(rows.columns):,} columns"
        raise InputError(f"A sheet cannot hold {size}. Write .csv or .parquet instead.")
    for number, row in enumerate(rows, 1):
        for name, value in row.items():
            if isinstance(stored := _xlsx_value(value), str) and len(stored) > _XLSX_CELL:
                raise InputError(
                    f"Row {number}: {quote(name)} is longer than the {_XLSX_CELL:,} characters "
                    "that an XLSX cell holds. Write .jsonl, .csv or .parquet instead."
                )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("rows")

    def cell(value: Any) -> Any:
        made = WriteOnlyCell(sheet, _xlsx_value(value))
        if made.data_type in "fe":  # openpyxl took the text for a formula or an error code
            made.data_type = "s"
        if made.data_type == "s" and _FORMULA.match(made.value):
            made.quotePrefix = True  # so that it stays text when edited
        return made

    sheet.append([cell(name) for name in rows.columns])
    for row in rows:
        sheet.append([cell(row.get(name)) for name in rows.columns])
    book.save(file)


def _xlsx_value(value: Any) -> Any:
    # Excel keeps 15 digits, and knows no time zones.
    if isinstance(value, int | Decimal) and len(str(value)) <= 15:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None:
        return value
    return _XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", _as_text(value)) or None


def _write_parquet(rows: Spool, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def fitting(types: dict[str, Any], fit: Callable[[Any, list[Any]], Any]) -> dict[str, Any]:
        """Each type after every batch has had its say, without those that one could not fit."""
        for batch in rows.batches() if types else ():
            fitted: dict[str, Any] = {}
            for name, kind in types.items():
                with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
                    fitted[name] = fit(kind, [row.get(name) for row in batch])
            types = fitted
        return types

    stated = {k: rows.types.get(k, rows.types.get(k.removeprefix("input_"))) for k in rows.columns}
    types = fitting({name: kind for name, kind in stated.items() if kind is not None}, _kept)
    found = fitting({name: pa.null() for name in rows.columns if name not in types}, _widened)
    # A type that widened late is tried on the earlier rows: a float cannot hold every integer.
    types |= fitting(found, _widened) if rows.rows > _BATCH_ROWS else found
    types = {name: kind for name, kind in types.items() if "struct<>" not in str(kind)}
    for name in (name for name in rows.columns if name not in types):
        logger.warning(f"Parquet has no one type for column {quote(name)}; it is written as text.")

    def column(batch: list[Fields], name: str) -> Any:
        values = [row.get(name) for row in batch]
        if name not in types:
            return pa.array([v if v is None else _as_text(v) for v in values], pa.string())
        return _arrow_array(values, types[name], on_loss=lambda: altered.add(name))

    altered: set[str] = set()
    schema = pa.schema((without_surrogates(k), column([], k).type) for k in rows.columns)
    with pq.ParquetWriter(file, schema) as writer:
        for batch in rows.batches():
            arrays = [column(batch, name) for name in rows.columns]
            writer.write_batch(pa.record_batch(arrays, schema=schema))
    for name in sorted(altered):
        logger.warning(f"Parquet cannot hold the lone surrogates in {quote(name)}; wrote U+FFFD.")


def _kept(kind: Any, values: list[Any]) -> Any:
    """`kind`, provided that it gives the values back. Arrow would round, or drop a field."""
    array = _arrow_array(values, kind)
    if to_json(python_values(array)) != to_json(values):
        raise ValueError
    return kind


def _widened(kind: Any, values: list[Any]) -> Any:
    """An Arrow type that holds both `kind` and `values`."""
    import pyarrow as pa

    if len({key for value in values if isinstance(value, dict) for key in value}) > _STRUCT_FIELDS:
        raise ValueError  # such as counts by word: every row would get a cell for every key
    own = _arrow_array(values).type
    schemas = [pa.schema([("x", each)]) for each in (kind, own)]
    wider = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    return own if wider == own else _arrow_array(values, wider).type


def _arrow_array(values: list[Any], kind: Any = None, on_loss: Callable[[], Any] = bool) -> Any:
    import pyarrow as pa

    if isinstance(kind, pa.DictionaryArray):  # ordered categories
        codes = {value: code for code, value in enumerate(kind.dictionary.to_pylist())}
        indices = pa.array(map(codes.get, values), kind.type.index_type)
        return pa.DictionaryArray.from_arrays(indices, kind.dictionary, ordered=True)
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        on_loss()
    except TypeError:
        if kind is None:
            raise
    return pa.array(_for_arrow(values), kind)


def _for_arrow(value: Any) -> Any:
    if isinstance(value, dict):
        return {_for_arrow(key): _for_arrow(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_arrow(item) for item in value]
    if isinstance(value, ExactTime):
        return value.ticks
    return without_surrogates(value) if isinstance(value, str) else value


EXPORTS: dict[str, Callable[[Spool, IO[bytes]], None]] = {
    "csv": partial(_write_delimited, delimiter=","),
    "tsv": partial(_write_delimited, delimiter="\t"),
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
}
