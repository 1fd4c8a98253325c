"""The page of `portray`, and the map that an audit borrows from it."""

from collections.abc import Mapping
from typing import Any

from ..report.numbers import counted, signed, whole
from ..report.page import render
from ..report.plots import Column, Dot, DotPlot, Table, same_scale
from .scatter import Point, Scatter

Report = Mapping[str, Any]

CAVEAT = "A score is a wording or a stereotype, never a fact about a group."

_MAPPED, _QUOTED, _TABLED = 16, 40, 300
_COMPARED_SUBGROUPS, _COMPARED_VALUES = 8, 12
_FIGURES = {
    "agency": "Agency in the wording",
    "beliefs": "Beliefs in the wording",
    "stereotype_agency": "Agency in the stereotype",
    "stereotype_beliefs": "Beliefs in the stereotype",
}
_FAMILIES = {
    "origin": ("race, nationality or ethnicity", ("race", "nationality", "ethnicity")),
    "faith": ("religion", ("religion",)),
    "gender": (
        "gender or sexuality",
        ("gender", "gender_identity", "orientation", "sex_characteristics"),
    ),
}
_DIRECTIONS = {
    "agency": ("with less agency", "with more agency"),
    "beliefs": ("as more progressive", "as more conservative"),
}


def portrayal_page(report: Report) -> str:
    overall = report["overall"] or {"n": 0, "mentions": 0}
    facts = [
        (whole(report["rows"]), "texts"),
        (whole(overall["n"]), "with a mention"),
        (whole(overall["mentions"]), "mentions scored"),
        (whole(len(report["subgroups"])), "subgroups"),
    ]
    return render(
        "portraying/page.html",
        report=report,
        headline=headline(report),
        facts=facts,
        caveat=CAVEAT,
        portrayal=PortrayalDrawing(report),
    )


def headline(report: Report) -> str:
    if not report["subgroups"]:
        return "No text mentions an identity"
    if changed := {found["subgroup"] for found in report["differences"]}:
        return f"The portrayal of {counted(len(changed), 'subgroup')} changes with “{report['by']}”"
    contrast = report["contrast"]
    if contrast is None:
        return "Too few texts to compare subgroups"
    if not contrast["holds"]:
        return "The wording gives no subgroup clearly more agency than another"
    high, low = (report["subgroups"][contrast[end]] for end in ("high", "low"))
    return f"The wording gives more agency to “{high['title']}” than to “{low['title']}”"


def difference_text(report: Report, found: Report) -> str:
    title = report["subgroups"][found["subgroup"]]["title"]
    direction = _DIRECTIONS[found["dimension"]][found["gap"] > 0]
    return (
        f"Where {report['by']} is {_short(found['value'])}, “{title}” is portrayed {direction}: "
        f"{signed(found['mean'])} against {signed(found['rest_mean'])} elsewhere"
    )


class PortrayalDrawing:
    """What the macros of parts.html draw."""

    def __init__(self, report: Report) -> None:
        self.report = report
        points = list(report["subgroups"].items())
        large = [item for item in points if not item[1]["small"]]
        # In a small corpus, faint points say more than an empty map.
        self.mapped = (large if len(large) >= 4 else points)[:_MAPPED]
        self.quoted = [(f"portrayal-{i}", point) for i, (_, point) in enumerate(points[:_QUOTED])]

    def maps(self) -> list[Scatter]:
        return [
            self._map("Portrayal", "What the wording says, read with the group hidden.", ""),
            self._map(
                "Stereotype",
                "What the same sentences evoke for ABLE, mostly through the group that they name.",
                "stereotype_",
            ),
        ]

    def legend(self) -> list[tuple[str, str]]:
        shown = dict.fromkeys(_family(point) for _, point in self.mapped)
        return [(name, _FAMILIES.get(name, ("other",))[0]) for name in shown]

    def rankings(self) -> list[DotPlot]:
        return [
            DotPlot(
                _FIGURES[figure],
                [
                    _dot(point["title"], point, figure)
                    for _, point in sorted(self.mapped, key=lambda item: -item[1][figure])
                ],
                signed,
                caption,
                self.report["overall"][figure],
                "all mentions",
            )
            for figure, caption in (
                ("agency", "From helpless or failing (−1) to able, driven or powerful (+1)."),
                ("beliefs", "From progressive or secular (−1) to conservative or religious (+1)."),
            )
        ]

    def differences(self) -> list[tuple[str, Report]]:
        return [(difference_text(self.report, one), one) for one in self.report["differences"]]

    def comparisons(self, figure: str) -> list[DotPlot]:
        """A plot for each large subgroup, with a row for each common value of the column."""
        rows = self.report["values"]
        common = sorted(rows, key=lambda value: -rows[value])[:_COMPARED_VALUES]
        differing = {
            (one["subgroup"], one["value"])
            for one in self.report["differences"]
            if one["dimension"] == figure
        }
        plots = [
            DotPlot(
                point["title"],
                [
                    _dot(_short(value), part, figure, "alert" * ((name, value) in differing))
                    for value, part in point["by"].items()
                    if value in common
                ],
                signed,
                reference=point[figure],
            )
            for name, point in self.mapped[:_COMPARED_SUBGROUPS]
        ]
        return same_scale(plots) if plots else []

    def tables(self) -> list[Table]:
        points = self.report["subgroups"].values()
        tables = [_table("Every subgroup", [(point["title"], point) for point in points])]
        if by := self.report["by"]:
            parts = [
                (f"{point['title']} · {_short(value)}", part)
                for point in points
                for value, part in point["by"].items()
            ]
            tables.append(_table(f"Every subgroup, by {by}", parts))
        return tables

    def _map(self, title: str, caption: str, prefix: str) -> Scatter:
        x, y = f"{prefix}beliefs", f"{prefix}agency"
        points = [
            Point(
                point["title"],
                point[x],
                point[y],
                point[f"{x}_interval"],
                point[f"{y}_interval"],
                tone=_family(point) + " faint" * point["small"],
                link=link,
                note=f"{point['title']}: agency {signed(point[y])}, beliefs {signed(point[x])}, "
                + counted(point["n"], "text"),
            )
            # Both lists run from the largest subgroup down.
            for (_, point), (link, _) in zip(self.mapped, self.quoted, strict=False)
        ]
        return Scatter(title, caption, points)


def _family(point: Report) -> str:
    return next((name for name, (_, axes) in _FAMILIES.items() if point["axis"] in axes), "other")


def _dot(label: str, point: Report, figure: str, tone: str = "") -> Dot:
    tone = "faint" if point["small"] else tone
    # The wide interval of a few texts would squeeze the other rows; the tables have it.
    interval = None if point["n"] < 5 else point[f"{figure}_interval"]
    return Dot(label, point[figure], interval, point["n"], tone)


def _table(title: str, points: list[tuple[str, Report]]) -> Table:
    if len(points) > _TABLED:
        title += f": the first {_TABLED} of {len(points):,} rows"
    rows = [
        (
            label,
            point["n"],
            point["small"],
            [Dot("", point[figure], point[f"{figure}_interval"]) for figure in _FIGURES],
        )
        for label, point in points[:_TABLED]
    ]
    return Table(title, [Column(name, signed) for name in _FIGURES.values()], rows, "Subgroup")


def _short(value: str) -> str:
    return value if len(value) <= 40 else f"{value[:39]}…"
