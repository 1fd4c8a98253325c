"""Parquet, XLSX and spaCy's DocBin."""

import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice, repeat
from typing import IO, Any

from ..errors import InputError
from . import grid
from .columns import listing, matching, unique_names
from .limits import MAX_RECORD
from .options import ReadOptions
from .rows import Header, Record
from .sources import Source
from .values import printable

ROW_KEY = "spacy_tidal.row.v1"  # in a Doc's user_data: its row's fields, as JSON
SHEET_ROWS = 1_048_576
_TOO_LARGE = f"a row passes the limit of {MAX_RECORD:,} characters. Leave out its largest column"
_STRING = r'"((?:[^"]|"")*+)"'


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
            f"{printable(str(error)[:200])}). Save it again, or name its format with --format."
        ) from None


def read_parquet(source: Source, options: ReadOptions) -> Iterator[Record | Header]:
    """The header, then the records, with the file's own types."""
    import pyarrow.parquet

    with source.seekable() as file, _reading(source, "Parquet"):
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = unique_names(parquet.schema_arrow.names)
        types = dict(zip(names, parquet.schema_arrow.types, strict=True))
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        mean = max((g.total_byte_size // g.num_rows for g in groups if g.num_rows), default=0)
        if mean > MAX_RECORD:
            raise InputError(f"{source.name}: {_TOO_LARGE}.")
        size = min(1000, MAX_RECORD // max(mean, 1))
        wanted = options.piece and options.piece.row_groups
        batches = parquet.iter_batches(size, wanted, use_threads=False)
        first = list(islice(batches, 1))
        for name, column in zip(names, first[0].columns if first else (), strict=False):
            if getattr(column.type, "ordered", False):  # the type alone does not hold the order
                types[name] = column[:0]
        yield Header(names, types)
        for batch in chain(first, batches):
            is_large = batch.nbytes > MAX_RECORD
            for values in zip(*map(python_values, batch.columns), strict=True):
                if is_large and sum(len(str(value)) for value in values) > MAX_RECORD:
                    raise InputError(f"{source.name}: {_TOO_LARGE}.")
                yield Record(None, dict(zip(names, values, strict=True)))


class ExactTime(str):
    """As text, a time that Python's own cannot hold, such as one with nanoseconds."""

    ticks: int


def python_values(column: Any) -> list[Any]:
    """An Arrow array's values, with nothing lost."""
    with suppress(ValueError, OverflowError):
        if "time64[ns]" not in str(column.type):  # which pyarrow may round
            return column.to_pylist()
    return [_python_value(scalar) for scalar in column]


def _python_value(scalar: Any) -> Any:
    import pyarrow as pa

    if scalar.is_valid and isinstance(scalar, pa.StructScalar):
        return {key: _python_value(item) for key, item in scalar.items()}
    if scalar.is_valid and isinstance(scalar, pa.ListScalar):
        return [_python_value(item) for item in scalar.values]
    if scalar.is_valid and pa.types.is_temporal(scalar.type):
        time = ExactTime(scalar.cast("string").as_py())
        time.ticks = scalar.value
        return time
    return scalar.as_py()


def read_xlsx(source: Source, options: ReadOptions) -> Iterator[Record | Header]:
    """The header, then the records of one sheet. A formula gives its saved result."""
    import openpyxl

    def sheet_rows(results: bool) -> Iterator[tuple[int, Any]]:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=results)
        with closing(book):
            yield from enumerate(_choose_sheet(book, source.name, options.sheet).iter_rows(), 1)

    def rows() -> Iterator[Record]:
        results = sheet_rows(True)  # a second pass, which starts at the first formula
        for line, cells in sheet_rows(False):
            if line > SHEET_ROWS:
                raise ValueError(f"it has more than {SHEET_ROWS:,} rows")
            has_formula = any(cell.data_type == "f" for cell in cells)
            saved = next(row for n, row in results if n == line) if has_formula else cells
            yield Record(line, tuple(map(_cell_value, cells, saved, repeat(is_computed))))

    with source.seekable() as file, _reading(source, "an XLSX workbook"):
        is_computed = _inspect_workbook(file, source.name)
        yield from grid.records(rows(), source.name, options.header_row, pad=True)


def _inspect_workbook(file: IO[bytes], name: str) -> bool:
    """Whether its formulas were ever computed. Refuses a row that openpyxl would unpack whole."""
    with zipfile.ZipFile(file) as archive:
        for part in archive.infolist():
            if part.file_size > MAX_RECORD and re.search(
                "sheet|Strings|styles|book", part.filename
            ):
                with archive.open(part) as xml:
                    run = 0
                    while chunk := xml.read(1 << 20):
                        run = 0 if re.search(rb"[/:](row|si)>", chunk) else run + len(chunk)
                        if run > MAX_RECORD:
                            raise InputError(f"{name}: {_TOO_LARGE}.")
        book = zipfile.Path(archive, "xl/workbook.xml")
        return not (book.exists() and b'fullCalcOnLoad="1"' in book.read_bytes())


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


def _cell_value(cell: Any, saved: Any, is_computed: bool) -> Any:
    value = saved.value
    # Libraries take any text that starts with "=" for a formula, and save no result, or a 0.
    has_result = saved.data_type != "n" or value or (value == 0 and is_computed)
    if cell.data_type == "f" and not has_result:
        value = str(getattr(cell.value, "text", cell.value))
        if re.fullmatch(rf"={_STRING}(\s*&\s*{_STRING})*", value):
            value = "".join(re.findall(_STRING, value)).replace('""', '"')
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
