"""The result of an audit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..corpus.cells import UNKNOWN
from ..report.numbers import counted
from ..report.results import Report, make_frame
from . import figures, flips, removal
from .page import audit_page
from .slices import LEVELS, Slice, membership
from .steps import Given
from .summary import audit_summary

if TYPE_CHECKING:
    from pandas import DataFrame
    from scipy.sparse import csc_array

_FIGURES = (
    "share",
    "pejorative_share",
    "contested_share",
    *figures.NAMES,
    *flips.NAMES,
    *removal.NAMES,
)


class Audit(Report):
    """Figures, findings and gates. docs/audit.md describes the fields of `to_dict`."""

    def __init__(self, report: dict[str, Any], slices: list[Slice], given: Given) -> None:
        super().__init__(report)
        self._slices, self._given = slices, given

    @property
    def passed(self) -> bool:
        """Whether every gate was checked and held."""
        return all(gate["passed"] for gate in self._report["gates"])

    def to_frame(self) -> "DataFrame":
        """A row for each slice, with its figures and then their `_low` and `_high`.

        With several models or classes, or `by`, the index has a level for each of those too.
        """
        ends = [f"{figure}_{end}" for figure in _FIGURES for end in ("low", "high")]
        columns = ["level", "n", "small", *_FIGURES, *ends]
        rows, index = [], ["slice"]
        for keys, section in _sections(self._report):
            index = ["slice", *keys]
            for level in LEVELS:
                for name, part in section[level].items():
                    cells = [level, part["n"], part["small"], *map(part.get, _FIGURES)]
                    for figure in _FIGURES:
                        cells += part["intervals"].get(figure) or (None, None)
                    rows.append({"slice": name, **keys, **dict(zip(columns, cells, strict=True))})
        return make_frame(rows, [*index, *columns], index=index, numeric=[*_FIGURES, *ends])

    def to_html(self) -> str:
        return audit_page(self._report, self._given)

    def to_matrix(self) -> tuple["csc_array", list[str]]:
        """A sparse boolean matrix of rows by slices, and the slices' names."""
        return membership(self._slices, self._report["rows"]), [p.name for p in self._slices]

    def __str__(self) -> str:
        return audit_summary(self._report, self._given)

    def _gist(self) -> str:
        rows, found = self._report["rows"], len(self._report["findings"])
        gates = "" if not self._report["gates"] else ", passed" if self.passed else ", FAILED"
        return f"of {counted(rows, 'row')}: {counted(found, 'finding')}{gates}"


def _sections(report: dict[str, Any]) -> Iterator[tuple[dict[str, str], dict[str, Any]]]:
    views = [({"model": name}, view) for name, view in report.get("models", {}).items()]
    views += [({"class": name}, view) for name, view in report.get("classes", {}).items()]
    for keys, view in views or [({}, report)]:
        if "by" not in view:
            yield keys, view
            continue
        for value, part in {"(all)": view, **view["by"]}.items():
            yield keys | {"by": value}, part


def slice_rows(result: Audit) -> Iterator[dict[str, int | None]]:
    """The matrix, a row at a time: 1, 0, or None where an identity column is unknown."""
    slices, rows = result._slices, result._report["rows"]
    names = [part.name for part in slices]
    for start in range(0, rows, 10_000):
        block = np.zeros((min(10_000, rows - start), len(slices)), dtype=np.int8)
        for column, part in enumerate(slices):
            for value, members in ((1, part.rows), (UNKNOWN, part.unknown)):
                first, last = members.searchsorted([start, start + len(block)])
                block[members[first:last] - start, column] = value
        for cells in np.where(block == UNKNOWN, np.array(None), block).tolist():
            yield dict(zip(names, cells, strict=True))
