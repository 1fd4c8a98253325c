"""Tables across the sections of a report: its models or classes, or the parts of --by."""

from collections.abc import Mapping, Sequence

from ..report.numbers import decimal, points, score, signed, whole
from ..report.plots import Column, Dot, Table
from .drawing import Drawing
from .views import COMPARED, Views

_OVERALL = ("auc", "false_positive_rate", "false_negative_rate", "flag_rate", "flip_rate")
_OF_A_GROUP = (
    *("false_positive_rate", "false_negative_rate", "flag_rate", "mean_score"),
    *("subgroup_auc", "flip_rate", "swap_score_gap"),
)
_WITH_LABELS = ("positive_rate", *_OVERALL)
_MOST_PARTS = 12


def overview(title: str, heading: str, drawings: Mapping[str, Drawing]) -> Table:
    """A row for each section, with its overall figures."""
    figures = _known(drawings, "overall", "", _OVERALL if heading == "Model" else _WITH_LABELS)
    has_scores, rows = bool({*figures} - {"positive_rate"}), []
    for name, draw in drawings.items():
        section = draw.section
        dots = [Dot("", section["threshold"])] * has_scores
        dots += [draw.dot("overall", "", figure) for figure in figures]
        dots.append(Dot("", len(section["findings"])))
        rows.append((name, section["overall"]["n"], section["overall"]["small"], dots))
    columns = [Column("Threshold", score)] * has_scores + _columns(drawings, figures)
    return Table(title, [*columns, Column("Findings", whole)], rows, heading)


def compared(views: Views, drawings: Mapping[str, Drawing]) -> list[Table]:
    """A table for each figure: every model, and its paired difference from one of them."""
    anchor = views.baseline or views.ranked[0]
    others, differences = [name for name in drawings if name != anchor], {}
    for one in views.comparisons:
        figure = "subgroup_auc" if one["figure"] == "auc" else one["figure"]
        for name, other, sign in (("model", "against", 1), ("against", "model", -1)):
            if one[other] == anchor:
                ends = sorted(sign * end for end in one["interval"])
                dot = Dot("", sign * one["difference"], ends, tone="alert" * one["differs"])
                differences[one["level"], one["slice"], figure, one[name]] = dot
    tables, draw = [], drawings[anchor]
    for figure in COMPARED:
        title, style = draw.column(figure)
        gap, unit = (signed, "") if style is decimal else (points, ", points")
        columns = [Column(name, style) for name in drawings]
        columns += [Column(f"{name} less {anchor}{unit}", gap) for name in others]
        rows = []
        for level, part in dict.fromkeys(key[:2] for key in differences if key[2] == figure):
            dots = [own.dot(level, part, figure) for own in drawings.values()]
            dots = [dot._replace(tone="", n=None) for dot in dots]
            dots += [differences.get((level, part, figure, name), Dot("", None)) for name in others]
            size = views.report[level] if level == "overall" else views.report[level][part]
            rows.append((dots[0].label, size["n"], False, dots))
        tables.append(Table(f"{title}: the models side by side", columns, rows))
    return tables


def by_part(draw: Drawing) -> list[Table]:
    """The parts of --by: their overall figures, then each large slice's in the largest parts."""
    section, column = draw.section, draw.section["inputs"]["columns"]["by"]
    parts = {value: Drawing(part) for value, part in section["by"].items()}
    tables = [overview(f"Each value of “{column}”", column, parts)]
    largest = sorted(parts, key=lambda value: -parts[value].section["overall"]["n"])[:_MOST_PARTS]
    shown = {value: part for value, part in parts.items() if value in largest}
    which = f", in its {_MOST_PARTS} largest values" * (len(parts) > _MOST_PARTS)
    figures = ("false_positive_rate", "false_negative_rate", "flag_rate", "mean_score")
    for figure in [*_known(shown, "overall", "", (*figures, "positive_rate"))[:2], "share"]:
        title, style = draw.column(figure)
        rows = [
            (
                part["title"],
                part["n"],
                False,
                [own.dot("subgroups", name, figure) for own in shown.values()],
            )
            for name, part in section["subgroups"].items()
            if not part["small"]
        ]
        columns = [Column(value, style) for value in shown]
        tables.append(Table(f"{title} by “{column}”{which}", columns, rows))
    return tables


def of_group(views: Views, drawings: Mapping[str, Drawing], name: str) -> Table:
    """One subgroup's figures: a row for each model or class, or for it and for all texts."""
    title = views.report["subgroups"][name]["title"]
    wanted = ("positive_rate",) * (views.kind != "model") + _OF_A_GROUP
    figures = _known(drawings, "subgroups", name, wanted)
    rows = []
    for label, draw in drawings.items():
        dots = [draw.dot("subgroups", name, figure) for figure in figures]
        rows.append((label or title, draw.section["subgroups"][name]["n"], False, dots))
        if not views.kind:
            dots = [draw.dot("overall", "", figure)._replace(n=None) for figure in figures]
            rows.append(("All texts", draw.section["overall"]["n"], False, dots))
    heading = views.kind.capitalize() or "Slice"
    return Table(f"Figures for {title}", _columns(drawings, figures), rows, heading)


def _known(
    drawings: Mapping[str, Drawing], level: str, name: str, figures: Sequence[str]
) -> list[str]:
    return [
        figure
        for figure in figures
        if any(draw.dot(level, name, figure).value is not None for draw in drawings.values())
    ]


def _columns(drawings: Mapping[str, Drawing], figures: Sequence[str]) -> list[Column]:
    """Each class has its own word for positive, so a table of several has none."""
    words = {draw.section["class_names"]["positive"] for draw in drawings.values()}
    columns = [draw.column(figure) for draw in [*drawings.values()][:1] for figure in figures]
    return [
        column._replace(title="Labelled so")
        if figure == "positive_rate" and len(words) > 1
        else column
        for figure, column in zip(figures, columns, strict=True)
    ]
