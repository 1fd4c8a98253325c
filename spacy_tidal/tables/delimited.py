"""CSV and TSV, with whichever delimiter they were saved."""

import csv
import io
import logging
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..errors import InputError
from . import grid
from .columns import is_usual_name
from .limits import MAX_RECORD
from .options import ReadOptions
from .rows import Header, Record
from .sources import Source

logger = logging.getLogger("spacy_tidal")

_TOO_LONG = f"it passes the limit of {MAX_RECORD:,} characters; look for an unclosed quote"
_BAD_QUOTE = 'a quote is not closed, or a quote inside a cell is not doubled ("")'
_DECLARATION = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)  # Excel's first line
_ONE_COLUMN = "\x1f"  # a delimiter that no text holds, so that commas stay in their sentence


def read_delimited(
    source: Source, options: ReadOptions, default: str = ",", *, pad: bool = False
) -> Iterator[Record | Header]:
    """The header, then the records."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    declared = _DECLARATION.match(source.start)
    delimiter = options.delimiter or (declared[1] if declared else sniff(source.start, default))
    cells = _Cells(source, delimiter).read(skip=int(bool(declared)), pad=pad)
    yield from grid.records(cells, source.name, options.header_row, pad=pad)


def sniff(start: str, default: str = ",") -> str:
    """The delimiter that gives a header, and rows of its width.

    csv.Sniffer counts characters, so that commas in prose and in decimals mislead it.
    """
    samples = {delimiter: _sample(start, delimiter) for delimiter in (default, *",\t;|")}
    fits = {delimiter: _fit(rows) for delimiter, rows in samples.items()}
    best = max(fits, key=fits.__getitem__)
    named, share, _ = fits[best]
    rows = samples[best]
    if named or not rows or len(rows[0]) > 1:
        return best
    # The first line is a title or the one column's name. In prose, a space follows a comma.
    is_prose = any(cell.startswith(" ") for cell in rows[grid.find_header(rows)][1:])
    return _ONE_COLUMN if share < 0.75 or is_prose or is_usual_name(rows[0][0]) else best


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

    def __init__(self, source: Source, delimiter: str) -> None:
        self._source, self._lines, self._delimiter = source, source.lines(), delimiter
        self._taken: list[str] = []  # the lines of the row being read
        self._returned: deque[str] = deque()  # lines that an open quote took, to be read again
        self._width = 0

    def read(self, skip: int, pad: bool) -> Iterator[Record]:
        source, taken = self._source, self._taken
        line, reread = 1 + len(list(islice(self._lines, skip))), 0
        in_header, spaced, unquoted = True, False, False
        reader = self._reader(spaced)
        while True:
            line += len(taken)
            taken.clear()
            try:
                if (cells := next(reader, None)) is None:
                    return
                problem = self._swallowing(cells, line, unquoted) if len(taken) > 1 else None
            except csv.Error as error:
                cells, problem = [], _TOO_LONG if "limit" in str(error) else _BAD_QUOTE
            if problem:
                if (reread := reread + len(taken)) > 20 * (line + len(taken) + 1000):
                    raise InputError(f"{source.name}, line {line}: too many unclosed quotes.")
                self._returned.extendleft(reversed(taken[1:]))
                del taken[1:]
                reader = self._reader(spaced)
                if self._is_bare_row(taken[0]):  # so this file's quotes are only quotes
                    cells, problem, unquoted = taken[0].rstrip("\r\n").split("\t"), None, True
            elif in_header:
                self._width, in_header = max(self._width, len(cells)), line < grid.MAX_TITLE_ROWS
                if len(cells) > 1 and any(map(is_usual_name, cells)):
                    self._width, in_header = len(cells), False
                    spaced = all(cell.startswith(" ") for cell in cells[1:])  # as in a typed file
                    reader = self._reader(spaced)
            written = "".join(taken)
            is_cut = len(cells) < self._width and written[-1] not in "\r\n" and written.strip()
            if is_cut and not (problem or pad):
                problem = "it lacks cells and a line ending; the file may be cut short"
            problem = source.problem(written) or problem
            yield Record(line, written if problem else cells, problem)

    def _reader(self, spaced: bool) -> Iterator[list[str]]:
        def feed() -> Iterator[str]:
            size = 0
            while line := self._returned.popleft() if self._returned else next(self._lines, ""):
                size = size + len(line) if self._taken else len(line)
                self._taken.append(line)
                if size > MAX_RECORD:
                    raise csv.Error("limit")
                yield line

        return csv.reader(feed(), delimiter=self._delimiter, strict=True, skipinitialspace=spaced)

    def _is_bare_row(self, line: str) -> bool:
        """Whether a line is a whole row of a tab-separated file, many of which use no quoting."""
        return self._delimiter == "\t" and 0 < line.count("\t") == self._width - 1

    def _swallowing(self, cells: list[str], line: int, unquoted: bool) -> str | None:
        """The problem, if a cell of several lines surely holds rows. If it may, there is a note."""
        rows = [text.strip().split(self._delimiter) for text in self._taken if text.strip()]
        if not all(len(row) >= self._width > 1 for row in rows):
            return None
        edge = -1 if self._taken[0].startswith('"') else 0  # a cell that is outside the quotes
        ends = [row[edge] for row in rows]
        is_bare = all(map(self._is_bare_row, self._taken))
        is_tight = all(row[edge or 1][:1].strip() for row in rows)
        if not (is_bare or (is_tight and all(re.fullmatch(r"[\w.:/+-]+", end) for end in ends))):
            return None
        last = line + len(self._taken) - 1
        found = f"a quoted cell has swallowed what look like rows, to line {last}"
        numbers = [int(end) for end in ends if end.isdecimal() and len(end) < 20]
        if edge == 0 and numbers and numbers == list(range(numbers[0], numbers[0] + len(rows))):
            return f"{found}; close the quote"
        if is_bare and (unquoted or len(cells) != self._width):
            return _BAD_QUOTE
        logger.warning(f"{self._source.name}, line {line}: {found}. If so, close the quote.")
        return None
