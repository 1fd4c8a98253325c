"""Rows of cells, from CSV or a sheet, to records: find the header, and pass over empty rows."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .columns import is_prose, is_text_name, is_usual_name, unique_names
from .rows import Header, Record
from .values import quote

logger = logging.getLogger("spacy_tidal")

_SAMPLE_ROWS = 50
MAX_TITLE_ROWS = 15
_TOTALS = ("total", "totals", "grand total")


def _is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def _is_row(row: Record) -> bool:
    """A lone "" is an empty text in a table of one column. Any other row of nothing is no row."""
    return bool(row.problem) or any(map(_is_filled, row.content)) or row.content == [""]


def _extent(cells: Sequence[Any]) -> int:
    """The position of the last filled cell."""
    return next((n for n in range(len(cells), 0, -1) if _is_filled(cells[n - 1])), 0)


def _shape(cell: Any) -> str:
    """A cell with 0 for each number in it."""
    return re.sub(r"-?\d+([.,]\d+)?", "0", str(cell)[:200]).strip()


def find_header(rows: Sequence[Sequence[Any]]) -> int:
    """The index of the header among a table's first rows, none of them empty.

    Titles and notes above a header are narrower than the table.
    """
    extents = Counter(map(_extent, rows))
    width = max(extents, key=lambda extent: (extents[extent], extent))
    top = rows[:MAX_TITLE_ROWS]
    filled = [sum(map(_is_filled, row)) for row in top]
    usual = [any(map(is_usual_name, row)) for row in top]
    several = min(2, max(filled))
    # pandas leaves its index unnamed, so that a header may have only one name.
    full = [
        n >= several or width == 2 or is_usual for n, is_usual in zip(filled, usual, strict=True)
    ]
    wide = [i for i, row in enumerate(top) if _extent(row) >= width and full[i]]
    if not wide:
        return 0
    first = wide[0]
    if usual[first]:
        return first
    # A header that is too narrow means broken rows, and a title may be as wide as a narrow table.
    above = [i for i in range(first) if usual[i] and filled[i] >= several]
    below = [i for i in wide[1:4] if 2 * sum(map(is_usual_name, top[i])) > filled[i]]
    return (above or below or wide)[0]


def records(
    grid: Iterator[Record], name: str, header_row: int | None, *, pad: bool = False
) -> Iterator[Record | Header]:
    """The header, then a record for each row. `pad` accepts any row that ends early."""
    sample = list(islice(filter(_is_row, grid), _SAMPLE_ROWS + (header_row or 0)))
    if not any(row.problem or _extent(row.content) for row in sample):
        return
    if header_row == 0:
        header = [""] * max((len(row.content) for row in sample if not row.problem), default=1)
        body, width = sample, len(header)
    else:
        index = _header_index(sample, name, header_row)
        header, body = sample[index].content, sample[index + 1 :]
        width = _extent(header)
    names = unique_names(header)
    # Columns with neither a name nor a value are a spreadsheet's margins.
    whole = [row.content for row in body if not row.problem]
    used = {i for row in (header, *whole) for i, cell in enumerate(row) if _is_filled(cell)}
    margin = 0 if header_row == 0 else min(used, default=0)
    columns = names[margin:width]
    yield Header(columns, is_doubtful=header_row is None and _is_like_rows(header, whole))

    may_end_early, is_quiet = _short_row_test(names[:width], whole), pad
    cells: Sequence[Any] = ()
    for row in chain(body, grid):
        # Most rows show in their first cell that they are filled.
        if not (row.content and str(row.content[0]).strip()) and not _is_row(row):
            continue
        cells = row.content
        if row.problem:
            yield row
        elif len(cells) == width and not margin:
            yield Record(row.line, dict(zip(names, cells, strict=False)))
        elif cells == [""]:
            continue
        elif _extent(cells) > len(names) or not (
            pad or len(cells) >= width or may_end_early(cells)
        ):
            problem = (
                f"it has {len(cells)} cell(s) and the header has {width}; "
                "look for a missing quote, or set --delimiter or --header-row"
            )
            yield Record(row.line, cells, problem)
        else:
            if len(cells) < width and not is_quiet:
                is_quiet = True
                logger.warning(f"{name}, line {row.line}: missing last cells are read as empty.")
            fields = dict.fromkeys(columns, "")
            cells_by_name = zip(names, cells, strict=False)
            fields.update((k, v) for k, v in cells_by_name if k in fields or _is_filled(v))
            yield Record(row.line, fields)
    if "" in cells and any(str(cell).strip().lower() in _TOTALS for cell in cells):
        logger.warning(f"{name}: the last row looks like a total. It is read as any other row.")


def _is_like_rows(header: Sequence[Any], rows: list[Sequence[Any]]) -> bool:
    """Whether a header with no usual name holds what its columns hold: numbers, labels or prose."""
    names = [str(cell) for cell in header if _is_filled(cell)]
    if any(map(is_usual_name, names)) or names == list(map(str, range(len(names)))):  # pandas'
        return False
    for i, cell in enumerate(header):
        below = [row[i] for row in rows if i < len(row) and row != header]
        if _is_filled(cell) and _shape(cell) in map(_shape, below):
            return True
        is_sentence = is_prose(cell) or str(cell).endswith((".", "!"))
        if is_sentence and (len(names) == 1 or not rows or any(map(is_prose, below))):
            return True
    return False


def _short_row_test(names: list[str], rows: list[Sequence[Any]]) -> Callable[..., bool]:
    """Some programs leave out a row's last empty cells. Such a row reaches the text, and has its
    numbers where the others do, unlike the halves of a row that a line break has split."""
    named = (i for i, name in enumerate(names) if is_text_name(name))
    prose = (i for row in rows for i, cell in enumerate(row) if is_prose(cell))
    text = next(chain(named, prose), len(names))
    whole = [row for row in rows if len(row) >= len(names)]

    @cache
    def kinds(i: int) -> set[bool]:
        return {_shape(row[i]) == "0" for row in whole if row[i]} or {True, False}

    return lambda cells: (
        len(cells) > max(text, len(names) // 2 - 10, not whole)
        and all(not cell or (_shape(cell) == "0") in kinds(i) for i, cell in enumerate(cells))
    )


def _header_index(sample: list[Record], name: str, header_row: int | None) -> int:
    if header_row is not None:
        index = next((i for i, row in enumerate(sample) if row.line == header_row), None)
        if index is None or not (sample[index].problem or _extent(sample[index].content)):
            raise InputError(f"{name} has nothing on line {header_row}. Check --header-row.")
    elif sample[0].problem:
        index = 0
    else:
        whole = [i for i, row in enumerate(sample) if not row.problem and _extent(row.content)]
        index = whole[find_header([sample[i].content for i in whole])] if whole else 0
        if titles := [i for i in whole if i < index]:
            title = next(filter(_is_filled, sample[titles[0]].content))
            logger.warning(
                f"{name}: took line {sample[index].line} as the header, and {quote(title)} "
                "above it as a title. If that is wrong, set --header-row."
            )
    if sample[index].problem:
        raise InputError(f"{name}, line {sample[index].line}: {sample[index].problem}.")
    return index
