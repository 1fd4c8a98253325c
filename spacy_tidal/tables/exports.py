"""The output formats that need to know every column before they write the first row."""

import codecs
import csv
import datetime
import logging
import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import IO, Any

from ..errors import InputError
from .values import quote, without_surrogates
from .writer import Fields, Spool, to_json

logger = logging.getLogger("spacy_tidal")

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?%?")
# XML cannot hold these characters, so XLSX writes _x000B_; a literal "_x000B_" is escaped too.
_XLSX_ESCAPED = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_XLSX_ROWS, _XLSX_CELL = 1_048_576, 32_767


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return without_surrogates(value)
    text = without_surrogates(to_json(value))
    return "" if text == "null" else text.strip('"')


def _csv_cell(value: Any) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = _as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _write_delimited(rows: Spool, file: IO[bytes], delimiter: str) -> None:
    if not rows.columns:
        return
    writer = csv.writer(codecs.getwriter("utf-8")(file), delimiter=delimiter)
    writer.writerow(map(_csv_cell, rows.columns))
    writer.writerows([_csv_cell(row.get(name)) for name in rows.columns] for row in rows)


def _write_xlsx(rows: Spool, file: IO[bytes]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if rows.rows >= _XLSX_ROWS:
        raise InputError(f"A sheet cannot hold {rows.rows:,} rows. Write .csv or .parquet instead.")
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

    # The first thousand rows may all be empty, so every row has a say in a column's type. A type
    # that widens late is tried on the earlier rows again: a float cannot hold every integer.
    types: dict[str, Any] = dict.fromkeys(rows.columns, pa.null())
    unsettled = list(types)
    while unsettled:
        names, unsettled = unsettled, []
        for index, batch in enumerate(rows.batches()):
            for name in names:
                kind = types[name]
                if kind is not None:
                    types[name] = _widen(kind, [row.get(name) for row in batch])
                if index and types[name] != kind and name not in unsettled:
                    unsettled.append(name)
    for name in (name for name, kind in types.items() if kind is None):
        logger.warning(f"Parquet has no one type for column {quote(name)}; it is written as text.")

    altered: set[str] = set()

    def column(batch: list[Fields], name: str) -> Any:
        values = [row.get(name) for row in batch]
        if types[name] is None:
            return pa.array([v if v is None else _as_text(v) for v in values], pa.string())
        return _arrow_array(values, types[name], on_loss=lambda: altered.add(name))

    schema = pa.schema(
        (without_surrogates(k), pa.string() if v is None else v) for k, v in types.items()
    )
    with pq.ParquetWriter(file, schema) as writer:
        for batch in rows.batches():
            writer.write_batch(pa.record_batch([column(batch, k) for k in types], schema=schema))
    for name in sorted(altered):
        logger.warning(f"Parquet cannot hold the lone surrogates in {quote(name)}; wrote U+FFFD.")


def _widen(kind: Any, values: list[Any]) -> Any:
    """An Arrow type that holds both `kind` and `values`, or None if there is none."""
    import pyarrow as pa

    try:
        own = _arrow_array(values).type
        schemas = [pa.schema([("x", each)]) for each in (kind, own)]
        wider = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
        if wider != own:
            _arrow_array(values, wider)
    except (pa.ArrowException, OverflowError):
        return None
    return None if "struct<>" in str(wider) else wider


def _arrow_array(
    values: list[Any], kind: Any = None, on_loss: Callable[[], None] = lambda: None
) -> Any:
    import pyarrow as pa

    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        on_loss()
        return pa.array(_encodable(values), kind)


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {_encodable(key): _encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encodable(item) for item in value]
    return without_surrogates(value) if isinstance(value, str) else value


EXPORTS: dict[str, Callable[[Spool, IO[bytes]], None]] = {
    "csv": partial(_write_delimited, delimiter=","),
    "tsv": partial(_write_delimited, delimiter="\t"),
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
}
