"""The result of `counterfactuals` on a corpus."""

from ..corpus import Rows
from ..report.numbers import counted
from ..report.terminal import as_text, reading_line

ADDED = ("source_row", "counterfactual", "edits")
LEFT_OUT = {
    "slur": "with a slur (--keep-slurs)",
    "attack": "labelled as identity attacks (--keep-attacks)",
    "nothing_to_swap": "with nothing to swap",
}


class Rewritten(Rows):
    """A row for each counterfactual, with the fields of the row that it was made from."""

    def __str__(self) -> str:
        counts = self._report["left_out"]
        left_out = ", ".join(f"{counts[why]:,} {LEFT_OUT[why]}" for why in counts if counts[why])
        wrote = f"Wrote {self._gist().removeprefix('with ')}."
        return as_text(
            [reading_line(self._report), wrote + f" Left out: {left_out}." * bool(left_out)]
        )

    def _gist(self) -> str:
        report = self._report
        made, rows = counted(report["counterfactuals"], "counterfactual"), report["rows"]
        return f"with {made} of {report['rows_rewritten']:,} of {counted(rows, 'text')}"
