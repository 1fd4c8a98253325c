"""CSV and TSV, with whichever delimiter they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from . import grid
from .columns import is_usual_name
from .limits import MAX_RECORD
from .lines import Lines, preview
from .options import ReadOptions
from .rows import Record
from .sources import Source

_DECLARATION = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)  # Excel's first line
_ONE_COLUMN = "\x1f"  # a delimiter that no text holds, so that commas stay in their sentence


def read_delimited(
    source: Source, options: ReadOptions, default: str = ",", *, pad: bool = False
) -> Iterator[Record | list[str]]:
    """The column names, then the records."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    start = preview(source, options.encoding)
    lines = Lines(source, options.encoding)
    if declared := _DECLARATION.match(start):
        next(lines)
    delimiter = options.delimiter or (declared[1] if declared else sniff(start, default))
    yield from grid.records(_cells(lines, delimiter), source.name, options.header_row, pad=pad)


def sniff(start: str, default: str = ",") -> str:
    """The delimiter that gives a header, and rows of its width.

    csv.Sniffer counts characters, so that commas in prose and in decimals mislead it.
    """
    samples = {delimiter: _sample(start, delimiter) for delimiter in (default, *",\t;|")}
    fits = {delimiter: _fit(rows) for delimiter, rows in samples.items()}
    best = max(fits, key=fits.__getitem__)
    named, share, _ = fits[best]
    first = samples[best][0] if samples[best] else []
    if not named and len(first) == 1 and (share < 0.75 or is_usual_name(first[0])):
        return _ONE_COLUMN
    return best


def has_header(start: str) -> bool:
    """Whether text of no stated format begins like a table."""
    delimiter = sniff(start)
    rows = _sample(start, delimiter)
    if delimiter == _ONE_COLUMN or not rows:
        return bool(rows) and is_usual_name(rows[0][0])
    named, share, _ = _fit(rows)
    names = all(re.fullmatch(r"[\w.-]*", cell) for cell in rows[0])
    return (named and share > 0.5) or (names and share > 0.9 and len(rows) > 1)


def _sample(start: str, delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in islice(csv.reader(io.StringIO(start, newline=""), delimiter=delimiter), 100):
            if any(cell.strip() for cell in row):
                rows.append(row)
    return rows


def _fit(rows: list[list[str]]) -> tuple[bool, float, int]:
    """Whether the header has a usual name, the share of rows that match it, and its width."""
    if not rows:
        return False, 0, 0
    index = grid.find_header(rows)
    width = len(rows[index])
    if width == 1:
        return False, 0, 1
    widths = Counter(map(len, rows[index:]))
    # Each row above the header counts a little against it, and a header needs rows below it.
    share = widths[width] / (widths.total() + index * (0.1 if widths[width] > 1 else 1))
    return any(map(is_usual_name, rows[index])), share, width


def _cells(lines: Lines, delimiter: str) -> Iterator[Record]:
    taken: list[str] = []  # the lines of the row being read

    def feed() -> Iterator[str]:
        size = 0
        for line in lines:
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > MAX_RECORD:
                raise csv.Error("limit")
            yield line

    reader = None
    padded = None  # whether each delimiter is followed by a space, as when a file is typed
    width = 0
    while True:
        reader = reader or csv.reader(
            feed(), delimiter=delimiter, strict=True, skipinitialspace=bool(padded)
        )
        first = lines.number + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells, reader = None, None
            problem = (
                f"it passes the limit of {MAX_RECORD:,} characters; look for an unclosed quote"
                if "limit" in str(error)
                else 'a quote is not closed, or a quote inside a cell is not doubled ("")'
            )
        # Many tab-separated files use no quoting, so that a quote there is only a quote.
        if delimiter == "\t" and (cells is None or len(taken) > 1) and width > 1:
            unquoted = taken[:1] if cells is None else taken
            if all(line.count("\t") == width - 1 for line in unquoted):
                lines.put_back(taken[1:])
                cells, reader = taken[0].rstrip("\r\n").split("\t"), None
        if cells is None:
            # Only the first line is known to be broken: an open quote swallows the good ones.
            lines.put_back(taken[1:])
            yield Record(first, taken[0], lines.problem(first) or problem)
            continue
        if len(cells) > 1 and padded is None and any(map(is_usual_name, cells)):
            padded = all(cell.startswith(" ") for cell in cells[1:])
            reader, width = None, len(cells)
        elif padded is None:
            width = max(width, len(cells))
            padded = False if first > 20 else None
        if lines.problems and (undecoded := lines.problem(first)):
            yield Record(first, "".join(taken), undecoded)
        else:
            yield Record(first, cells)
