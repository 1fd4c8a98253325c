"""The result of a task that gives rows: kept in memory, or streamed to a file."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..report.results import Result, make_frame
from ..tables import write_rows
from ..tables.json_text import to_json
from ..tables.writer import Write
from .corpus import Corpus

if TYPE_CHECKING:
    from pandas import DataFrame


class Rows(Result):
    """Iterating gives each row as a dict, unless they went to an `output` and were not kept."""

    def __init__(self, corpus: Corpus, output: Path | None, columns: Iterable[str]) -> None:
        super().__init__({"format": 1, **corpus.facts})
        self._output, self._columns, self._types = output, list(columns), corpus.table.types
        self._rows: list[Any] = []
        # A column that has made way for one of ours is called "input_x".
        self._categories = {
            name: dtype
            for name, dtype in corpus.categories.items()
            if name in self._columns and f"input_{name}" not in self._columns
        }

    @contextmanager
    def _writing(self, **options: Any) -> Iterator[Write]:
        if self._output is None:
            yield self._rows.append
            return
        with write_rows(self._output, columns=self._columns, types=self._types, **options) as write:
            yield write

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if self._output is not None:
            raise InputError(
                f"The rows went to {self._output}, so that they need not fit in memory. Read that "
                "file, or leave out output=."
            )
        return iter(self._rows)

    def to_dict(self) -> dict[str, Any]:
        """The counts of the summary and, if they were kept, the rows as `records`."""
        kept = {} if self._output else {"records": json.loads(to_json(self._rows))}
        return super().to_dict() | kept

    def to_frame(self) -> "DataFrame":
        return make_frame(self, self._columns).astype(self._categories)
