"""A result, as a Markdown table to read and as JSON to compute with."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

FORMAT = 1


class Result(NamedTuple):
    """A cell is text, a number, None for undefined, or a list of numbers."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def to_markdown(self) -> str:
        lines = [self.columns, ["---"] * len(self.columns), *self.rows]
        table = "\n".join(f"| {' | '.join(map(_show, line))} |" for line in lines)
        return f"{self.title}\n\n{table}\n"

    def to_dict(self) -> dict[str, Any]:
        rows = [dict(zip(self.columns, map(_plain, row), strict=True)) for row in self.rows]
        return {"title": self.title, "rows": rows}


def _plain(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return [_plain(part) for part in cell]
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _show(cell: Any) -> str:
    cell = _plain(cell)
    if isinstance(cell, list):
        return " / ".join(map(_show, cell))
    if isinstance(cell, float):
        return f"{cell:z.3f}"
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)
