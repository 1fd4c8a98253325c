"""What `agreement` returns."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...report.numbers import counted
from ...report.results import Result, make_frame
from ...tables.columns import listing
from .coefficients import RANGES, Figures
from .summary import agreement_summary

if TYPE_CHECKING:
    from pandas import DataFrame

_COUNTS = ("items", "judgements_needed")
_FIGURES = [field.name for field in fields(Figures)]


class Agreement(Result):
    """The figures of a study.

    With one question and one condition they are attributes: `percent`, `alpha`, `ac1`, their
    intervals, and `items`. Otherwise take them from `result[question]`, or from
    `result[question, condition]`.
    """

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self._cells = {
            (question, condition): cell
            for question, cells in report["questions"].items()
            for condition, cell in cells.items()
        }
        if len(self._cells) == 1:
            report |= self[()].to_dict()

    def __getitem__(self, key: str | tuple[str, ...]) -> Figures:
        key = (key,) if isinstance(key, str) else key
        found = [cell for own, cell in self._cells.items() if own[: len(key)] == key]
        if len(found) != 1:
            known = listing([f"[{question!r}, {each!r}]" for question, each in self._cells])
            raise InputError(f"Pick one question and condition of the result: {known}.")
        return Figures(**{name: found[0][name] for name in _FIGURES})

    def __getattr__(self, name: str) -> Any:
        if name not in _FIGURES:
            raise AttributeError(f"'Agreement' object has no attribute {name!r}")
        return getattr(self[()], name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_FIGURES * (len(self._cells) == 1)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Agreement) and self._report == other._report

    def _gist(self) -> str:
        if len(self._cells) > 1:
            questions, conditions = self._report["questions"], self._report["conditions"]
            return f"on {listing(list(questions), 5)}, in {counted(len(conditions), 'condition')}"
        shown = (f"{k} {v:.3f}" for k in RANGES if (v := getattr(self, k)) is not None)
        return f"on {counted(self.items, 'item')}: {', '.join(shown) or 'undefined'}"

    def __str__(self) -> str:
        return agreement_summary(self._report)

    def to_frame(self) -> "DataFrame":
        """A row for each question and condition."""
        rows = []
        for (question, condition), cell in self._cells.items():
            row = {"question": question, "condition": condition, "items": cell["items"]}
            for name in RANGES:
                row |= _with_ends(name, cell, name)
                if len(self._report["conditions"]) > 1:
                    row |= _with_ends(f"{name}_change", cell["change"] or {}, name)
            row["f1"] = (cell["f1"] or {}).get("value")
            row["judgements_needed"] = cell["judgements_needed"]["total"]
            row["iqm_seconds"] = self._report["conditions"][condition]["iqm_seconds"]
            rows.append(row)
        index = ["question", "condition"]
        return make_frame(rows, index=index, numeric=row.keys() - {*index, *_COUNTS})


def _with_ends(column: str, figures: dict[str, Any], name: str) -> dict[str, float | None]:
    low, high = figures.get(f"{name}_interval") or (None, None)
    return {column: figures.get(name), f"{column}_low": low, f"{column}_high": high}
