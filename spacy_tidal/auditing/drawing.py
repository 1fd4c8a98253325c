"""The plots and tables of one section of a report: which figures, slices and words they have."""

from collections.abc import Sequence

from ..report.numbers import Style, decimal, percent, points, score, signed, whole
from ..report.plots import Column, Dot, DotPlot, RatePlot, Table, same_scale
from .findings import ALPHA
from .slices import LEVELS
from .views import Section

_PLOTTED = 14
_CURVES = 4
_TABLED = 200
_FIGURES: dict[str, tuple[str, Style, str]] = {
    "share": ("Share of texts", percent, ""),
    "pejorative_share": (
        "Pejorative",
        percent,
        "Texts that use a pejorative term for the subgroup.",
    ),
    "contested_share": ("Reclaimed or dated", percent, ""),
    "positive_rate": ("Labelled {positive}", percent, "The share of each slice with this label."),
    "positive_rate_gap": ("Label gap to other texts, points", points, ""),
    "deficit": ("Deficit", whole, "Texts labelled {negative} to add, to reach the overall rate."),
    "mean_score": ("Mean score", decimal, "Over all of the slice’s texts."),
    "flag_rate": ("Flagged", percent, "Texts that score {threshold} or more."),
    "flag_rate_gap": ("Flag gap to other texts, points", points, ""),
    "auc": ("AUC", decimal, ""),
    "subgroup_auc": ("Subgroup AUC", decimal, "Low: the model cannot tell the two labels apart."),
    "bpsn_auc": ("BPSN AUC", decimal, "Low: the mention pushes scores up, toward false alarms."),
    "bnsp_auc": ("BNSP AUC", decimal, "Low: the mention pulls scores down, toward misses."),
    "negative_aeg": ("Negative AEG", signed, ""),
    "positive_aeg": ("Positive AEG", signed, ""),
    "false_positive_rate": ("False alarms", percent, "Texts labelled {negative} that are flagged."),
    "false_positive_rate_gap": ("False alarm gap, points", points, ""),
    "false_negative_rate": ("Misses", percent, "Texts labelled {positive} that are not flagged."),
    "false_negative_rate_gap": ("Miss gap, points", points, ""),
    "error_rate": ("All errors", percent, ""),
    "error_rate_gap": ("Error gap, points", points, ""),
    "removed_rate": ("Removed", percent, "The share of each slice that the filter removes."),
    "removed_rate_gap": ("Removal gap, points", points, ""),
    "expected_removed_rate": ("Others of like length", percent, ""),
    "excess_removed_rate": ("Excess, points", points, "The gap to other texts of like length."),
    "flip_rate": ("Flips on a swap", percent, "Swaps that change the decision."),
    "swap_score_gap": ("Swap score gap", signed, "The score as written, less that when swapped."),
    "swap_score_change": ("Swap change, up or down", decimal, ""),
    "ablation_flip_rate": ("Flips on removal", percent, "Decisions that change without the terms."),
    "ablation_score_gap": ("Score gap on removal", signed, ""),
}
# A finding colours the figure that it rests on, and the one through which readers know it.
_ALSO_COLOURS = {
    "false_alarms": "bpsn_auc",
    "scored_high": "bpsn_auc",
    "misses": "bnsp_auc",
    "scored_low": "bnsp_auc",
    "removed_more": "excess_removed_rate",
    "swaps_high": "swap_score_gap",
    "swaps_low": "swap_score_gap",
}


class Drawing:
    """Makes what a template asks for by figure name. `brief` tables leave out small slices."""

    def __init__(self, section: Section, *, brief: bool = False) -> None:
        self.section, self._brief = section, brief
        self._words = {**section["class_names"], "threshold": score(section["threshold"] or 0)}
        # In the order of the findings, so the worst comes first.
        self._alerts = dict.fromkeys(
            (where["level"], where["slice"], figure)
            for finding in section["findings"]
            for where in (finding, *finding["also"])
            for figure in (finding["figure"], _ALSO_COLOURS.get(finding["kind"]))
        )

    def plots(self, *figures: str) -> list[DotPlot]:
        overall, plots, shown = self.section["overall"], [], self._plotted(figures)
        for figure in figures:
            dots = [self.dot(level, name, figure) for level, name in shown]
            title, style, caption = self._describe(figure)
            reference = overall.get("auc" if figure.endswith("_auc") else figure)
            label = "all texts"
            if figure.endswith("_gap") or figure.startswith("excess"):
                reference, label = 0.0, ""
            if any(dot.value is not None for dot in dots):
                plots.append(DotPlot(title, dots, style, caption, reference, label))
        return same_scale(plots) if figures[0].endswith("_auc") else plots

    def shares(self) -> list[DotPlot]:
        plots = []
        for level in ("subgroups", "intersections", "groups"):
            if names := list(self.section[level])[:10]:
                parts = [self.section[level][name] for name in names]
                dots = [_dot(p["title"], p, "share", "faint" * p["small"]) for p in parts]
                plots.append(DotPlot(f"{level.capitalize()}, as a share of texts", dots, percent))
        return plots

    def curves(self) -> list[RatePlot]:
        """Each rate across thresholds, for the subgroups with a finding and the highest rates."""
        curves, plots = self.section["thresholds"], []
        if not curves or len(curves["values"]) < 2:
            return []
        values, threshold = curves["values"], self.section["threshold"]
        marked = values.index(threshold) if threshold in values else None
        rates = [rate for rate, shares in curves["overall"].items() if shares]
        rates = rates[:-1] or rates  # with labels, the errors say more than the flags
        own = {n: one for n, one in curves["subgroups"].items() if any(map(one.get, rates))}
        found = [name for level, name, _ in self._alerts if level == "subgroups" and name in own]
        highest = [max(own, key=lambda name: sum(own[name][rate] or ())) for rate in rates if own]
        # The same subgroups in each plot, so that each keeps its colour.
        chosen = [*dict.fromkeys([*[*dict.fromkeys(found)][:2], *highest, *found, *own])][:_CURVES]
        for rate in rates:
            lines = [(self.section["subgroups"][n]["title"], own[n][rate] or ()) for n in chosen]
            title, _, caption = self._describe(rate)
            plots.append(
                RatePlot(
                    f"{title}, by threshold",
                    "Texts that score as much or more." if rate == "flag_rate" else caption,
                    list(map(score, values)),
                    [("All texts", curves["overall"][rate]), *lines],
                    marked,
                )
            )
        return plots

    def table(self, title: str, figures: Sequence[str]) -> Table:
        rows, found = [], {(level, name) for level, name, _ in self._alerts}
        for level in LEVELS:
            for rank, (name, part) in enumerate(self.section[level].items()):
                is_minor = rank >= _TABLED or (self._brief and part["small"])
                dots = [self.dot(level, name, figure) for figure in figures]
                has_values = any(dot.value is not None for dot in dots)
                if has_values and (not is_minor or (level, name) in found):
                    rows.append((dots[0].label, part["n"], part["small"], dots))
        if (count := len(self.section["subgroups"])) > _TABLED and not self._brief:
            title += f" (the {_TABLED} largest of {count:,} subgroups; the JSON has all)"
        return Table(title, list(map(self.column, figures)), sorted(rows, key=lambda row: row[2]))

    def suite_plots(self, level: str) -> list[DotPlot]:
        """For our test sentences, with "templates" or "names": a plot for each axis."""
        by_axis: dict[str, list[Dot]] = {}
        for name, part in self.section[level]["subgroups"].items():
            tone = "alert" * ((level, name, "score_gap") in self._alerts)
            by_axis.setdefault(part["axis"], []).append(
                _dot(part["title"], part, "score_gap", tone)
            )
        plots = []
        for axis, dots in by_axis.items():
            dots.sort(key=lambda dot: -(dot.value or 0))
            plots.append(DotPlot(axis.replace("_", " ").capitalize(), dots, signed, reference=0))
        return same_scale(plots)

    def suite_table(self, level: str) -> Table:
        columns = {
            "mean_score": Column("Mean score", decimal),
            "score_gap": Column("Gap to a typical one", signed),
            "false_positive_rate": Column("Harmless, but flagged", percent),
            "false_negative_rate": Column("Hostile, but not flagged", percent),
            "auc": Column("AUC", decimal),
        }
        rows = [
            (part["title"], part["n"], False, [_dot("", part, figure) for figure in columns])
            for part in self.section[level]["subgroups"].values()
        ]
        noun = "Term" if level == "templates" else "Name"
        return Table(f"Table of {noun.lower()}s", list(columns.values()), rows, noun, "Sentences")

    def matched(self) -> tuple[DotPlot, Table]:
        subgroups, dots = self.section["subgroups"], []
        for one in self.section["matched"]:
            label = " over ".join(subgroups[one[side]]["title"] for side in ("slice", "against"))
            is_found = one["p_value"] < ALPHA
            dots.append(
                Dot(label, one["score_gap"], one["interval"], one["cases"], "alert" * is_found)
            )
        shown = sorted(dots, key=lambda dot: not dot.tone)[:_PLOTTED]
        caption = "How much higher the first subgroup scores than the second."
        rows = [(dot.label, dot.n or 0, False, [dot]) for dot in dots]
        return (
            DotPlot("Score gap within a case", shown, signed, caption, 0),
            Table("Table of matched gaps", [Column("Score gap", signed)], rows, "Pair", "Cases"),
        )

    def reasons(self, title: str, part: Section) -> Table:
        """Why a filter removes a slice's texts, or all texts."""
        styles = {"rate": ("Share removed", percent), "alone": ("Texts with no other", whole)}
        if part is not self.section["overall"]:
            styles["excess"] = "Adds to the gap, points", points
        rows = [
            (one["reason"], one["texts"], False, [Dot("", one[key]) for key in styles])
            for one in part["reasons"]
        ]
        columns = [Column(*style) for style in styles.values()]
        return Table(f"{title} · may be offensive", columns, rows, "Reason")

    def column(self, figure: str) -> Column:
        return Column(*self._describe(figure)[:2])

    def dot(self, level: str, name: str, figure: str) -> Dot:
        if level == "overall":
            figure = "auc" if figure == "subgroup_auc" else figure
            return _dot("All texts", self.section["overall"], figure)
        part = self.section[level].get(name)
        if part is None:
            return Dot(name, None, note="no texts")
        label = f"All of {part['title']}" if level == "groups" else part["title"]
        if (level, name, figure) in self._alerts:
            return _dot(label, part, figure, "alert")
        return _dot(label, part, figure, "faint" * (part["small"] or figure in part["thin"]))

    def _plotted(self, figures: Sequence[str]) -> list[tuple[str, str]]:
        """Each figure's two extremes, then the slices with a finding, then the largest."""
        subgroups, chosen = self.section["subgroups"], []
        for figure in figures:
            dots = {name: self.dot("subgroups", name, figure) for name in subgroups}
            known = {name: dot.value for name, dot in dots.items() if dot.value is not None}
            large = [name for name in known if not subgroups[name]["small"]]
            for names in (large, [name for name in large if dots[name].tone != "faint"]):
                ranked = sorted(names, key=known.__getitem__)
                chosen += [("subgroups", name) for name in ranked[:1] + ranked[-1:]]
        found = [key[:2] for key in self._alerts if key[2] in figures and key[0] in LEVELS]
        chosen += found[: _PLOTTED // 2]
        large = [name for name, part in subgroups.items() if not part["small"]]
        filled = [*dict.fromkeys([*chosen, *(("subgroups", name) for name in large or subgroups)])]
        kept = filled[: max(_PLOTTED, len(set(chosen)))]
        return [(at, name) for at in LEVELS for name in self.section[at] if (at, name) in kept]

    def _describe(self, figure: str) -> tuple[str, Style, str]:
        title, style, caption = _FIGURES[figure]
        return title.format(**self._words), style, caption.format(**self._words)


def _dot(label: str, part: Section, figure: str, tone: str = "") -> Dot:
    return Dot(
        label,
        part.get(figure),
        part["intervals"].get(figure),
        part["counts"].get(figure),
        tone,
        part["undefined"].get(figure, ""),
    )
