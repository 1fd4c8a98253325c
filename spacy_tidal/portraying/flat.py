"""A report's figures as rows, for files and frames. A score that was not read is empty."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

Report = Mapping[str, Any]
Rows = Iterator[dict[str, Any]]

_ENDS = ("", "_low", "_high")
_FIGURES = ("agency", "beliefs", "stereotype_agency", "stereotype_beliefs", "warmth", "rate")
NUMERIC = tuple(figure + end for figure in _FIGURES for end in _ENDS)
_POINT = ("n", "mentions", "small", *NUMERIC, "units")


def _points(report: Report) -> Rows:
    for name, subgroup in report["subgroups"].items():
        for value, point in ((None, subgroup), *subgroup["by"].items()):
            yield {"subgroup": name, "by": value, **_cells(point)}


def _trends(report: Report) -> Rows:
    periods = {one["period"]: one for one in report["time"]["periods"]} if report["time"] else {}
    for name, subgroup in report["subgroups"].items():
        for series in subgroup["series"]:
            for point in series["periods"]:
                where = {"subgroup": name, "by": series["value"], **periods[point["period"]]}
                yield where | {"texts": point["texts"], "words": point["words"], **_cells(point)}


def _words(report: Report) -> Rows:
    for name, subgroup in report["subgroups"].items():
        for kind, words in subgroup["typical"].items():
            for word in words:
                cells = {key: value for key, value in word.items() if key != "examples"}
                yield {
                    "subgroup": name,
                    "kind": kind,
                    **cells,
                    "example": word["examples"][0]["text"],
                }


def _cells(point: Report) -> dict[str, Any]:
    cells = dict(point)
    for figure in _FIGURES:
        cells[f"{figure}_low"], cells[f"{figure}_high"] = (
            point.get(f"{figure}_interval") or [None] * 2
        )
    return {column: cells.get(column) for column in _POINT}


TABLES: dict[str, tuple[tuple[str, ...], Callable[[Report], Rows]]] = {
    "points": (("subgroup", "by", *_POINT), _points),
    "trends": (("subgroup", "by", "period", "start", "end", "texts", "words", *_POINT), _trends),
    "words": (("subgroup", "kind", "word", "z", "uses", "rest_uses", "example"), _words),
}
"""Each table's columns and rows. `by` is empty in a row for all texts."""
