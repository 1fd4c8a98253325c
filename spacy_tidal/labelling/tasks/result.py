"""The result of `prelabel`."""

from typing import TYPE_CHECKING

from ...corpus import Rows
from ...report.numbers import counted
from ...report.results import make_frame
from ...report.terminal import as_text, reading_line

if TYPE_CHECKING:
    from pandas import DataFrame

_CAUTION = (
    "Context can sway raters: in the TIDE paper, connotations may have biased toxicity labels, and "
    "groups identity-attack labels. Label a part with --assist none too, and compare."
)


class Prelabelled(Rows):
    """Iterating gives each task as its tool imports it."""

    config: str | None = None
    """Label Studio's labelling config, as XML."""

    def to_frame(self) -> "DataFrame":
        """A row for each task, with its text and the row that it came from."""
        return make_frame((task.get("data", task) for task in self), ["source_row", "text"])

    def __str__(self) -> str:
        report = self._report
        shares = ", ".join(f"{group} {count:,}" for group, count in report["groups"].items())
        lines = [reading_line(report), f"Made {self._gist().removeprefix('with ')}: {shares}."]
        if report["left_out"]:
            lines.append(f"Left out {counted(report['left_out'], 'blank or repeated text')}.")
        if self.config and self._output:
            lines.append(
                f"Its labelling config: {report['config'] or 'name a file with --config'}."
            )
        return as_text(lines + [_CAUTION] * (report["condition"] != "none"))

    def _gist(self) -> str:
        tasks, rows = counted(self._report["tasks"], "task"), counted(self._report["rows"], "row")
        return f"with {tasks} from {rows}"
