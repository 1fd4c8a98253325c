"""The result of `annotate`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..corpus import Rows
from ..report.numbers import counted
from ..report.terminal import as_text, reading_line

if TYPE_CHECKING:
    from pandas import DataFrame, Index

_SCORES = ("agency", "beliefs")


class Annotated(Rows):
    """Each row of the input, with its mentions and scores."""

    _index: "Index | None" = None
    _index_places: Sequence[int] = ()

    def to_frame(self) -> "DataFrame":
        """With the input's index, if it had one, and a column for each score."""
        frame = super().to_frame().astype(dict.fromkeys(_SCORES * self._report["able"], float))
        if self._report["portrayal"]:
            records = frame.pop("portrayal")
            for name in (*_SCORES, "warmth"):
                frame[f"portrayal_{name}"] = records.str.get(name).astype(float)
        frame = frame.drop(columns=[self._columns[place] for place in self._index_places])
        return frame if self._index is None else frame.set_axis(self._index)

    def __str__(self) -> str:
        return as_text([reading_line(self._report), f"Found {self._gist().removeprefix('with ')}."])

    def _gist(self) -> str:
        report = self._report
        mentions, rows = counted(report["mentions"], "mention"), counted(report["rows"], "row")
        return f"with {mentions} in {report['rows_with_mentions']:,} of {rows}"
