"""The result of an audit."""

import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..report.terminal import audit_summary
from .inputs import UNKNOWN
from .page import audit_page
from .slices import Slice, membership

if TYPE_CHECKING:
    from scipy.sparse import csc_array


class Audit:
    """Figures and findings. Printing it gives a short summary."""

    def __init__(self, report: dict[str, Any], slices: list[Slice]) -> None:
        self._report = report
        self._slices = slices

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values fit for JSON. docs/audit.md describes the fields."""
        return copy.deepcopy(self._report)

    def to_html(self) -> str:
        """The report, as one page that needs no other file and no network."""
        return audit_page(self._report)

    def to_matrix(self) -> tuple["csc_array", list[str]]:
        """A sparse boolean matrix of rows by slices, and the slices' names."""
        return membership(self._slices, self._report["rows"]), [p.name for p in self._slices]

    def __str__(self) -> str:
        return audit_summary(self._report)

    def __repr__(self) -> str:
        return f"<Audit of {self._report['rows']:,} rows: {len(self._report['findings'])} found>"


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
