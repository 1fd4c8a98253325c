"""Rows of cells, from CSV or a sheet, to records: find the header, and pass over empty rows."""

import logging
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .columns import is_usual_name, unique_names
from .rows import Record
from .values import quote

logger = logging.getLogger("spacy_tidal")

_SAMPLE_ROWS = 50
MAX_TITLE_ROWS = 15
_TOTALS = ("total", "totals", "grand total")


def _is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def _extent(cells: Sequence[Any]) -> int:
    """The position of the last filled cell."""
    return next((n for n in range(len(cells), 0, -1) if _is_filled(cells[n - 1])), 0)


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
    wide = [i for i, row in enumerate(top) if _extent(row) >= width and filled[i] >= several]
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
) -> Generator[Record | list[str], None, None]:
    """The column names, then a record for each row. `pad` accepts rows that end early."""
    # A lone "" is an empty text in a table of one column. Any other row of nothing is no row.
    grid = (
        row
        for row in grid
        if row.problem or any(map(_is_filled, row.content)) or row.content == [""]
    )
    sample = list(islice(grid, _SAMPLE_ROWS + (header_row or 0)))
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
    yield columns

    cells: Sequence[Any] = ()
    for row in chain(body, grid):
        cells = row.content
        if row.problem:
            yield row
        elif len(cells) == width and not margin:
            yield Record(row.line, dict(zip(names, cells, strict=False)))
        elif cells == [""]:
            continue
        elif _extent(cells) > len(names) or (len(cells) < width and not pad):
            problem = (
                f"it has {len(cells)} cell(s) and the header has {width}; "
                "look for a missing quote, or set --delimiter or --header-row"
            )
            yield Record(row.line, cells, problem)
        else:
            fields = dict.fromkeys(columns, "")
            cells_by_name = zip(names, cells, strict=False)
            fields.update((k, v) for k, v in cells_by_name if k in fields or _is_filled(v))
            yield Record(row.line, fields)
    if "" in cells and any(str(cell).strip().lower() in _TOTALS for cell in cells):
        logger.warning(f"{name}: the last row looks like a total. It is read as any other row.")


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
