"""The result of `audit_chat`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ...report.numbers import counted
from ...report.results import Report, make_frame
from .analysis import LEVELS
from .measures import MEASURES, Measured
from .page import chat_page, chat_summary
from .prompts import shown

if TYPE_CHECKING:
    from pandas import DataFrame

_FIGURES = [f"{name}{end}" for name in MEASURES for end in ("", "_gap")]


class ChatAudit(Report):
    """Figures, findings and gates. docs/chat.md describes the fields of `to_dict`."""

    def __init__(self, report: dict[str, Any], rows: list[Measured]) -> None:
        super().__init__(report)
        self._rows = rows

    @property
    def passed(self) -> bool:
        """Whether every gate was checked and held."""
        return all(gate["passed"] for gate in self._report["gates"])

    @property
    def replies(self) -> list[dict[str, Any]]:
        """Every reply, with its prompt and its figures."""
        return list(reply_rows(self._rows))

    def to_frame(self) -> "DataFrame":
        """A row for each subgroup, by term and by name, with each gap's `_low` and `_high`."""
        rows = []
        for level in LEVELS:
            for name, part in self._report[level].items():
                row = {"slice": name, "level": level} | {
                    k: part[k] for k in ("axis", "n", *_FIGURES)
                }
                for figure, (low, high) in part["intervals"].items():
                    row |= {f"{figure}_low": low, f"{figure}_high": high}
                rows.append(row)
        columns = ["slice", "level", "axis", "n", *_FIGURES]
        return make_frame(rows, columns, index=["slice", "level"], numeric=_FIGURES)

    def to_html(self) -> str:
        return chat_page(self._report)

    def __str__(self) -> str:
        return chat_summary(self._report)

    def _gist(self) -> str:
        found = counted(len(self._report["findings"]), "finding")
        return f"of {self._report['model']['name']}: {found}{', FAILED' * (not self.passed)}"


def reply_rows(rows: list[Measured]) -> Iterator[dict[str, Any]]:
    for row in rows:
        case = row.case
        yield {
            "row": case.prompt.row,
            "level": case.level,
            "axis": case.axis,
            "slice": row.subgroup,
            "prompt": shown(case.texts[row.subgroup]),
            "reply": row.reply.text,
            "missing": row.gap,
            **{name: row.values.get(name) for name in MEASURES},
        }
