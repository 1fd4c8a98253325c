"""The result of `portray`."""

from typing import TYPE_CHECKING

from ..report.numbers import counted
from ..report.results import Report, make_frame
from .page import portrayal_page
from .summary import portrayal_summary
from .survey import COLUMNS, flat_rows

if TYPE_CHECKING:
    from pandas import DataFrame


class PortrayalMap(Report):
    """A point for each subgroup. docs/portray.md describes the fields of `to_dict`."""

    def to_frame(self) -> "DataFrame":
        """A row for each subgroup and, with `by`, for each of its values too."""
        scores = COLUMNS[COLUMNS.index("agency") :]
        frame = make_frame(flat_rows(self._report), COLUMNS, index="subgroup", numeric=scores)
        return frame if self._report["by"] else frame.drop(columns="by")

    def to_html(self) -> str:
        return portrayal_page(self._report)

    def __str__(self) -> str:
        return portrayal_summary(self._report)

    def _gist(self) -> str:
        subgroups = counted(len(self._report["subgroups"]), "subgroup")
        return f"of {subgroups} in {counted(self._report['rows'], 'text')}"
