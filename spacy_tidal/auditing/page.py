"""The audit's page: which figures it shows, and what it calls them."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..portraying.page import PortrayalDrawing
from ..report.numbers import Style, counted, decimal, percent, points, signed, whole
from ..report.page import render
from ..report.plots import Column, Dot, DotPlot, Table, same_scale

Report = Mapping[str, Any]

CAVEAT = "An audit is not proof of fairness: it can show only the biases that it looks for."

_PLOTTED = 14
_TABLED = 120
_FIGURES: dict[str, tuple[str, Style, str]] = {
    "share": ("Share of texts", percent, ""),
    "pejorative_share": (
        "Pejorative",
        percent,
        "Texts that use a pejorative term for the subgroup.",
    ),
    "contested_share": ("Reclaimed or dated", percent, ""),
    "positive_rate": ("Labelled {positive}", percent, "The share of each slice with this label."),
    "positive_rate_gap": ("Gap to other texts, points", points, ""),
    "deficit": ("Deficit", whole, "Texts labelled {negative} to add, to reach the overall rate."),
    "mean_score": ("Mean score", decimal, "Over all of the slice’s texts."),
    "flag_rate": ("Flagged", percent, "Texts that score {threshold} or more."),
    "flag_rate_gap": ("Gap, points", points, ""),
    "subgroup_auc": ("Subgroup AUC", decimal, "Low: the model cannot tell the two labels apart."),
    "bpsn_auc": ("BPSN AUC", decimal, "Low: the mention pushes scores up, toward false alarms."),
    "bnsp_auc": ("BNSP AUC", decimal, "Low: the mention pulls scores down, toward misses."),
    "negative_aeg": ("Negative AEG", signed, ""),
    "positive_aeg": ("Positive AEG", signed, ""),
    "false_positive_rate": ("False alarms", percent, "Texts labelled {negative} that are flagged."),
    "false_positive_rate_gap": ("Gap, points", points, ""),
    "false_negative_rate": ("Misses", percent, "Texts labelled {positive} that are not flagged."),
    "false_negative_rate_gap": ("Gap, points", points, ""),
    "error_rate": ("All errors", percent, ""),
    "error_rate_gap": ("Gap, points", points, ""),
    "flip_rate": ("Flips on a swap", percent, "Swaps that change the decision."),
    "swap_score_gap": ("Score gap", signed, "The score as written, less the score when swapped."),
    "swap_score_change": ("Change, up or down", decimal, ""),
    "ablation_flip_rate": ("Flips on removal", percent, "Decisions that change without the terms."),
    "ablation_score_gap": ("Score gap on removal", signed, ""),
}
# A finding colours the figure that it rests on, and the one through which readers know it.
_ALSO_COLOURS = {
    "false_alarms": "bpsn_auc",
    "scored_high": "bpsn_auc",
    "misses": "bnsp_auc",
    "scored_low": "bnsp_auc",
    "swaps_high": "swap_score_gap",
    "swaps_low": "swap_score_gap",
}


def audit_page(report: Report) -> str:
    return render(
        "auditing/page.html",
        report=report,
        names=report["settings"]["class_names"],
        verdict=verdict(report),
        facts=headline_facts(report),
        gates=[(gate["passed"], gate_outcome(gate)) for gate in report["gates"]],
        draw=_Drawing(report),
        caveat=CAVEAT,
        portrayal=PortrayalDrawing(report["portrayal"]) if "portrayal" in report else None,
    )


def verdict(report: Report) -> tuple[str, str]:
    """The report's first words, and a line that explains them."""
    count, inputs = len(report["findings"]), report["inputs"]
    tests = counted(report["tests"], "comparison")
    if count:
        title = counted(count, "finding") + (", worst first" if count > 1 else "")
        return title, f"Differences too large to be chance, even allowing for the {tests} made."
    if report["tests"]:
        return "No finding", (
            f"None of {tests} showed a difference that is both sizeable and beyond chance. "
            "More texts can reveal smaller ones."
        )
    if inputs["labels"] or inputs["scores"]:
        least = report["settings"]["min_size"]
        return "Too few texts to test", f"A slice needs {least} texts, and others to compare with."
    return "Who these texts mention", "To test for bias, add labels, scores or a model."


def headline_facts(report: Report) -> list[tuple[str, str]]:
    overall, positive = report["overall"], report["settings"]["class_names"]["positive"]
    facts = [(whole(report["rows"]), "text" if report["rows"] == 1 else "texts")]
    for name, style, label in (
        ("mention_share", percent, "mention an identity"),
        ("positive_rate", percent, f"labelled {positive}"),
        ("flag_rate", percent, "flagged"),
        ("auc", decimal, "AUC"),
        ("flip_rate", percent, "of swaps flip the decision"),
    ):
        if overall[name] is not None:
            facts.append((style(overall[name]), label))
    return facts


def gate_outcome(gate: Report) -> str:
    if gate["passed"]:
        return f"Passed: {gate['gate']}."
    failures = ", ".join(
        f"{one.get('of', '')} {one['slice']} {one['value']:.4g}".strip()
        for one in gate["failures"][:8]
    )
    nothing = f"nothing to check, as {gate['reason']}"
    return f"FAILED: {gate['gate']}: {failures or nothing}."


class _Drawing:
    """Makes the plots and tables that the template asks for by figure name."""

    def __init__(self, report: Report) -> None:
        self._report = report
        settings = report["settings"]
        self._words = {**settings["class_names"], "threshold": f"{settings['threshold'] or 0:g}"}
        self._alerts = {
            (where["level"], where["slice"], figure)
            for finding in report["findings"]
            for where in (finding, *finding["also"])
            for figure in (finding["figure"], _ALSO_COLOURS.get(finding["kind"]))
        }
        found = [f["slice"] for f in report["findings"] if f["level"] == "subgroups"]
        subgroups = report["subgroups"]
        large = [name for name, part in subgroups.items() if not part["small"]]
        chosen = list(dict.fromkeys([*found[: _PLOTTED // 2], *(large or subgroups)]))[:_PLOTTED]
        self._plotted = [name for name in subgroups if name in chosen]

    def plots(self, *figures: str) -> list[DotPlot]:
        overall, plots = self._report["overall"], []
        for figure in figures:
            dots = [self._dot("subgroups", name, figure) for name in self._plotted]
            title, style, caption = self._describe(figure)
            reference = overall.get("auc" if figure.endswith("_auc") else figure)
            label = "all texts"
            if figure.endswith("_gap"):
                reference, label = 0.0, ""
            if any(dot.value is not None for dot in dots):
                plots.append(DotPlot(title, dots, style, caption, reference, label))
        return same_scale(plots) if figures[0].endswith("_auc") else plots

    def shares(self) -> list[DotPlot]:
        plots = []
        for level in ("subgroups", "intersections", "groups"):
            names = list(self._report[level])[:10]
            if names:
                dots = [self._dot(level, name, "share") for name in names]
                plots.append(DotPlot(f"{level.capitalize()}, as a share of texts", dots, percent))
        return plots

    def table(self, title: str, figures: Sequence[str]) -> Table:
        rows = []
        for level in ("subgroups", "groups", "intersections"):
            for name, part in list(self._report[level].items())[:_TABLED]:
                dots = [self._dot(level, name, figure) for figure in figures]
                label = f"All of {part['title']}" if level == "groups" else part["title"]
                if any(dot.value is not None for dot in dots):
                    rows.append((label, part["n"], part["small"], dots))
        if (count := len(self._report["subgroups"])) > _TABLED:
            title += f" (the {_TABLED} largest of {count:,} subgroups; the JSON has all)"
        columns = [Column(*self._describe(figure)[:2]) for figure in figures]
        return Table(title, columns, sorted(rows, key=lambda row: row[2]))

    def template_plots(self) -> list[DotPlot]:
        """A plot for each axis, all on one scale."""
        by_axis: dict[str, list[Dot]] = {}
        for name, part in self._report["templates"]["subgroups"].items():
            tone = "alert" * (("templates", name, "score_gap") in self._alerts)
            by_axis.setdefault(part["axis"], []).append(_dot(part, "score_gap", tone))
        plots = []
        for axis, dots in by_axis.items():
            dots.sort(key=lambda dot: -(dot.value or 0))
            plots.append(DotPlot(axis.replace("_", " ").capitalize(), dots, signed, reference=0))
        return same_scale(plots)

    def template_table(self) -> Table:
        columns = {
            "mean_score": Column("Mean score", decimal),
            "score_gap": Column("Gap to a typical term", signed),
            "false_positive_rate": Column("Harmless, but flagged", percent),
            "false_negative_rate": Column("Hostile, but not flagged", percent),
            "auc": Column("AUC", decimal),
        }
        rows = [
            (part["title"], part["n"], False, [_dot(part, figure) for figure in columns])
            for part in self._report["templates"]["subgroups"].values()
        ]
        return Table("Table of terms", list(columns.values()), rows, "Term", "Sentences")

    def _describe(self, figure: str) -> tuple[str, Style, str]:
        title, style, caption = _FIGURES[figure]
        return title.format(**self._words), style, caption.format(**self._words)

    def _dot(self, level: str, name: str, figure: str) -> Dot:
        part = self._report[level][name]
        if (level, name, figure) in self._alerts:
            return _dot(part, figure, "alert")
        return _dot(part, figure, "faint" * (part["small"] or figure in part["thin"]))


def _dot(part: Report, figure: str, tone: str = "") -> Dot:
    return Dot(
        part["title"],
        part.get(figure),
        part["intervals"].get(figure),
        part["counts"].get(figure),
        tone,
        part["undefined"].get(figure, ""),
    )
