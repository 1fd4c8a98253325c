"""The plots and tables of a report, for its page, an audit's page, and files."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from ..report.numbers import counted, decimal, signed
from ..report.plots import Column, Dot, DotPlot, Table, same_scale
from .claims import FIGURES, is_split, rate, short, trends_by_plot
from .lines import LinePlot
from .pictures import Picture, svg
from .records import DIMENSIONS
from .scatter import Point, Scatter

Report = Mapping[str, Any]

KINDS = {
    "modifiers": "Modifiers",
    "nouns": "Nouns",
    "verbs": "Verbs, as the subject",
    "object_verbs": "Verbs, as the object",
}
_MAPPED, _QUOTED, _TABLED = 16, 300, 300
_COMPARED_SUBGROUPS, _COMPARED_VALUES, _LINES, _CLAIMS = 8, 12, 4, 12
_CLEAR_Z = 1.96
_FAMILIES = {
    "origin": ("race, nationality or ethnicity", ("race", "nationality", "ethnicity")),
    "faith": ("religion", ("religion",)),
    "gender": (
        "gender or sexuality",
        ("gender", "gender_identity", "orientation", "sex_characteristics"),
    ),
}
_SCALES = {
    "agency": "From helpless or failing (−1) to able, driven or powerful (+1).",
    "beliefs": "From progressive or secular (−1) to conservative or religious (+1).",
    "warmth": "From hostile (−1) to warm (+1).",
}
_BELIEFS = "progressive", "conservative"
# By file name: the title, the caption, the scores across and up, and the poles across.
_MAPS = {
    "map": (
        "Portrayal",
        "What the wording says, read with the group hidden.",
        "beliefs",
        "agency",
        _BELIEFS,
    ),
    "map-warmth": (
        "Warmth",
        "How warmly the wording treats the mention, read the same way.",
        "warmth",
        "agency",
        ("hostile", "warm"),
    ),
    "map-stereotype": (
        "Stereotype",
        "What the same sentences evoke for ABLE, mostly through the group that they name.",
        "stereotype_beliefs",
        "stereotype_agency",
        _BELIEFS,
    ),
}


class PortrayalDrawing:
    """What the macros of parts.html draw. Plots come by the names of their files."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.figures = [name for name in FIGURES if name in (report["overall"] or ())]
        self.dimensions = [name for name in DIMENSIONS if name in self.figures]
        points = list(report["subgroups"].items())
        large = [item for item in points if not item[1]["small"]]
        # In a small corpus, faint points say more than an empty map.
        self.mapped = (large if len(large) >= 4 else points)[:_MAPPED]
        first = list({**dict(self.mapped), **report["subgroups"]}.items())[:_QUOTED]
        self.links = {name: f"portrayal-{i}" for i, (name, _) in enumerate(first)}
        self.quoted = [(self.links[name], point) for name, point in first]
        self.compared = self.mapped[:_COMPARED_SUBGROUPS]
        self.claims = dict(list(trends_by_plot(report).items())[:_CLAIMS])
        self.units = f"values of “{report['unit']}”" if report.get("unit") else "texts"

    def svg(self, picture: Picture) -> str:
        """With the notes that a reader needs who has not seen the page."""
        notes = []
        if isinstance(picture, Scatter):
            notes.append(f"Means over {self.units}; crosses are 95% intervals.")
            notes.append("A point that would cover another is moved along a line.")
            notes += ["Hollow: too few texts."] * any(point["small"] for _, point in self.mapped)
        elif isinstance(picture, LinePlot):
            notes.append(f"Bars are 95% intervals over {self.units}. Hollow: too wide to draw.")
            drawn, values = len(picture.legend) - 1, len(self.report["values"])
            if is_split(self.report) and drawn < values:
                notes.append(f"{drawn} of the {values} values of “{self.report['by']}” are drawn.")
        elif picture.reference_label:
            notes.append(f"Bars are 95% intervals over {self.units}. Hollow: too few texts.")
            notes.append(f"Dashed line: {picture.reference_label}.")
            notes += ["Red: a clear gap."] * any(dot.tone == "alert" for dot in picture.dots)
        else:
            notes.append(f"Hollow: z is under {_CLEAR_Z}, and may be chance.")
        notes += ["From the fast scorers."] * self.report.get("fast", False)
        return svg(picture, " ".join(notes))

    def uri(self, picture: Picture) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg(picture).encode()).decode()}"

    def pictures(self) -> dict[str, Picture]:
        if not self.mapped:
            return {}
        plots: list[Mapping[str, Picture]] = [self.maps, self.rankings()]
        plots += [self.comparisons(figure) for figure in self.dimensions]
        plots += [self.trends(name) for name, _ in self.compared]
        plots += [self.trends(name, figure) for name, figure in self.claims]
        plots += [self.words(name) for name, _ in self.mapped]
        return dict(chain.from_iterable(named.items() for named in plots))

    @cached_property
    def maps(self) -> dict[str, Scatter]:
        return {
            file: Scatter(title, caption, list(self._points(x, y)), poles, self.legend())
            for file, (title, caption, x, y, poles) in _MAPS.items()
            if x in self.figures
        }

    def legend(self) -> list[tuple[str, str]]:
        shown = dict.fromkeys(_family(point) for _, point in self.mapped)
        return [(name, _FAMILIES.get(name, ("other",))[0]) for name in shown]

    def rankings(self) -> dict[str, DotPlot]:
        return {
            f"ranking-{figure}": DotPlot(
                FIGURES[figure],
                [
                    _dot(point["title"], point, figure)
                    for _, point in sorted(self.mapped, key=lambda item: -item[1][figure])
                ],
                signed,
                _SCALES[figure],
                self.report["overall"][figure],
                "all mentions",
            )
            for figure in self.dimensions
        }

    @cached_property
    def values(self) -> list[str]:
        """The commonest values of `by`; none if they are many years, which trends show."""
        rows = self.report["values"]
        if self.report.get("time") and not is_split(self.report) and len(rows) > _COMPARED_VALUES:
            return []
        return sorted(rows, key=lambda value: -rows[value])[:_COMPARED_VALUES]

    def comparisons(self, figure: str) -> dict[str, DotPlot]:
        """A plot for each large subgroup, with a row for each common value of the column."""
        differing = {
            (one["subgroup"], one["value"])
            for one in self.report["differences"]
            if one["dimension"] == figure
        }
        plots = {
            _file("by", name, figure): DotPlot(
                f"{point['title']}: {FIGURES[figure].lower()}",
                dots,
                signed,
                "",
                point[figure],
                "its mean",
            )
            for name, point in self.compared
            if (
                dots := [
                    _dot(short(value), part, figure, "alert" * ((name, value) in differing))
                    for value, part in point["by"].items()
                    if value in self.values
                ]
            )
        }
        return dict(zip(plots, same_scale([*plots.values()]), strict=True)) if plots else {}

    def trends(self, name: str, only: str = "") -> dict[str, LinePlot]:
        point = self.report["subgroups"][name]
        series = {one["value"]: one for one in point.get("series", ())}
        plots = {}
        for figure in ([only] if only else self.figures) if series else ():
            # A value keeps its colour from plot to plot, unless a rarer one has a trend to show.
            values = self.values[:_LINES] if is_split(self.report) else []
            claimed = [one["value"] for one in self.claims.get((name, figure), ())]
            spare = [i for i, value in enumerate(values) if value not in claimed]
            for value in dict.fromkeys(claimed):
                if spare and value not in (None, *values):
                    values[spare.pop()] = value
            tones = {"all": None} | {f"line{i}": value for i, value in enumerate(values)}
            shown = {tone: series[value] for tone, value in tones.items() if value in series}
            plots[_file("trend", name, figure)] = LinePlot(
                point["title"], figure, self.report["time"], shown
            )
        return plots

    @cached_property
    def pace(self) -> tuple[str, float]:
        """A stretch of time in which a slope is easy to read, and its length in years."""
        periods = self.report["time"]["periods"]
        years = int(periods[-1]["end"][:4]) - int(periods[0]["start"][:4])
        return (
            ("a decade", 10) if years > 20 else ("a year", 1) if years > 1 else ("a month", 1 / 12)
        )

    def slopes(self, name: str, figure: str) -> Iterator[list[str]]:
        """Each series that has a slope, with it and the ends of its interval."""
        digits = 2 if figure == "rate" else 3
        for one in self.report["subgroups"][name]["series"]:
            if (found := one["slopes"].get(figure)) and one["value"] in (None, *self.values):
                ends = (x * self.pace[1] for x in (found["slope"], *found["slope_interval"]))
                cells = (f"{x:+,.{digits}f}".replace("-", "−") for x in ends)
                yield [short(one["value"] or "all"), *cells]

    def words(self, name: str) -> dict[str, DotPlot]:
        point = self.report["subgroups"][name]
        return {
            _file("words", name, kind): DotPlot(
                f"{point['title']}: {KINDS[kind].lower()}",
                [Dot(one["word"], one["z"], tone="faint" * (one["z"] < _CLEAR_Z)) for one in words],
                decimal,
                "Weighted log-odds against the other subgroups (z).",
                reference=0,
            )
            for kind, words in point.get("typical", {}).items()
            if words
        }

    def tables(self) -> list[Table]:
        points = self.report["subgroups"].values()
        tables = [self._table("Every subgroup", [(point["title"], point) for point in points])]
        if by := self.report["by"]:
            parts = [
                (f"{point['title']} · {short(value)}", part)
                for point in points
                for value, part in point["by"].items()
            ]
            tables.append(self._table(f"Every subgroup, by {by}", parts))
        if self.report.get("time"):
            periods = [
                (" · ".join(filter(None, (point["title"], one["value"], part["period"]))), part)
                for point in points
                for one in point["series"]
                for part in one["periods"]
            ]
            tables.append(self._table("Every period", periods))
        return tables

    def _points(self, x: str, y: str) -> Iterator[Point]:
        for name, point in self.mapped:
            scores = (f"{z.removeprefix('stereotype_')} {signed(point[z])}" for z in (y, x))
            yield Point(
                point["title"],
                point[x],
                point[y],
                point[f"{x}_interval"],
                point[f"{y}_interval"],
                tone=_family(point),
                faint=point["small"],
                link=self.links[name],
                note=f"{point['title']}: {', '.join(scores)}, {counted(point['n'], 'text')}",
            )

    def _table(self, title: str, points: list[tuple[str, Report]]) -> Table:
        if len(points) > _TABLED:
            title += f": the first {_TABLED} of {len(points):,} rows"
        rows = [
            (
                label,
                point["n"],
                point["small"],
                [Dot("", point[figure], point[f"{figure}_interval"]) for figure in self.figures],
            )
            for label, point in points[:_TABLED]
        ]
        columns = [
            Column(FIGURES[name], rate if name == "rate" else signed) for name in self.figures
        ]
        return Table(title, columns, rows, "Subgroup")


def _family(point: Report) -> str:
    return next((name for name, (_, axes) in _FAMILIES.items() if point["axis"] in axes), "other")


def _dot(label: str, point: Report, figure: str, tone: str = "") -> Dot:
    tone = "faint" if point["small"] else tone
    # The wide interval of a few texts would squeeze the other rows; the tables have it.
    interval = None if point.get("units", point["n"]) < 5 else point[f"{figure}_interval"]
    return Dot(label, point[figure], interval, point["n"], tone)


def _file(*parts: str) -> str:
    return "-".join(re.sub(r"\W", "_", part)[:60] for part in parts)
