"""CSV and TSV, with whichever delimiter they were saved."""

import csv
import io
import logging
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

logger = logging.getLogger("spacy_tidal")

_TOO_LONG = f"it passes the limit of {MAX_RECORD:,} characters; look for an unclosed quote"
_BAD_QUOTE = 'a quote is not closed, or a quote inside a cell is not doubled ("")'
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
    cells = iter(_Cells(lines, delimiter))
    yield from grid.records(cells, source.name, options.header_row, pad=pad)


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


class _Cells:
    """Each row's cells. After a broken row it picks up at the next line."""

    def __init__(self, lines: Lines, delimiter: str) -> None:
        self._lines = lines
        self._delimiter = delimiter
        self._taken: list[str] = []  # the lines of the row being read
        self._width = 0
        self._in_header = True
        self._spaced = False  # a space follows each delimiter, as in a typed file
        self._unquoted = False  # the file has shown that its quotes are only quotes
        self._restart()

    def __iter__(self) -> Iterator[Record]:
        lines, taken = self._lines, self._taken
        while True:
            first = lines.number + 1
            taken.clear()
            try:
                cells = next(self._reader, None)
            except csv.Error as error:
                yield self._recover(first, _TOO_LONG if "limit" in str(error) else _BAD_QUOTE)
                continue
            if cells is None:
                return
            if len(taken) > 1 and all(map(self._is_bare_row, taken)):
                if self._unquoted or len(cells) != self._width:
                    yield self._recover(first, _BAD_QUOTE)
                    continue
                logger.warning(
                    f"{lines.name}: a quote joins lines {first} to {lines.number} into one row. "
                    "If they are separate rows, save the file again as CSV."
                )
            if self._in_header:
                self._learn(cells)
            if lines.problems and (problem := lines.problem(first)):
                yield Record(first, "".join(taken), problem)
            else:
                yield Record(first, cells)

    def _restart(self) -> None:
        self._reader = csv.reader(
            self._feed(), delimiter=self._delimiter, strict=True, skipinitialspace=self._spaced
        )

    def _feed(self) -> Iterator[str]:
        size = 0
        for line in self._lines:
            size = size + len(line) if self._taken else len(line)
            self._taken.append(line)
            if size > MAX_RECORD:
                raise csv.Error("limit")
            yield line

    def _learn(self, cells: list[str]) -> None:
        self._width = max(self._width, len(cells))
        self._in_header = self._lines.number < grid.MAX_TITLE_ROWS
        if len(cells) > 1 and any(map(is_usual_name, cells)):
            self._width, self._in_header = len(cells), False
            self._spaced = all(cell.startswith(" ") for cell in cells[1:])
            self._restart()

    def _is_bare_row(self, line: str) -> bool:
        """Whether a line is a whole row of a tab-separated file, many of which use no quoting."""
        return self._delimiter == "\t" and 0 < line.count("\t") == self._width - 1

    def _recover(self, first: int, problem: str) -> Record:
        """The row on the first line taken. An open quote has swallowed the others."""
        line = self._taken[0]
        self._lines.put_back(self._taken[1:])
        self._restart()
        undecoded = self._lines.problem(first)
        if undecoded or not self._is_bare_row(line):
            return Record(first, line, undecoded or problem)
        self._unquoted = True
        return Record(first, line.rstrip("\r\n").split("\t"))
