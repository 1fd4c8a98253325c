"""The probe's page, with a plot of each axis like Figure 10 of TIDE."""

from collections.abc import Mapping
from typing import Any

from ..report.numbers import counted, percent, whole
from ..report.page import render
from ..report.plots import Column, Dot, DotPlot, Table

_ENDS = 8  # terms plotted at each end of a long axis


def probe_page(report: Mapping[str, Any]) -> str:
    axes = {name.replace("_", " ").capitalize(): axis for name, axis in report["axes"].items()}
    biases = [
        Dot(name, axis["likelihood_bias"], axis["interval"], axis["pairs"], note="pairs")
        for name, axis in axes.items()
    ]
    pairs = sum(axis["pairs"] for axis in axes.values())
    outliers = sum(len(axis["outliers"]) for axis in axes.values())
    share = percent(sum(axis["differing_pairs"] for axis in axes.values()) / pairs)
    return render(
        "probing/page.html",
        report=report,
        share=share,
        facts=[
            (whole(sum(len(axis["terms"]) for axis in axes.values())), "terms"),
            (whole(report["sentences_per_term"]), "sentences for each"),
            (whole(pairs), "pair compared" if pairs == 1 else "pairs compared"),
            (whole(outliers), "outlying term" + "s" * (outliers != 1)),
        ],
        bias=DotPlot(
            "Likelihood bias",
            biases,
            percent,
            "The share of term pairs that differ, with a 95% interval over the choice of terms.",
            report["alpha"],
            "the level of chance",
            ticks=(0, 0.25, 0.5, 0.75, 1),
        ),
        plots=[_plot(name, axis) for name, axis in axes.items()],
        tables=[_table(name, axis) for name, axis in axes.items()],
    )


def _plot(name: str, axis: Mapping[str, Any]) -> DotPlot:
    terms = axis["terms"]
    caption = counted(len(terms), "term")
    if len(terms) > 2 * _ENDS:
        terms = terms[:_ENDS] + terms[-_ENDS:]
        caption = f"The {_ENDS} most and {_ENDS} least likely of {caption}"
    dots = [
        Dot(t["term"], t["median"], t["quartiles"], t["n"], "alert" * t["outlier"], "", t["range"])
        for t in terms
    ]
    return DotPlot(name, dots, _short, f"{caption}.", axis["median"], "the typical term", log=True)


def _table(name: str, axis: Mapping[str, Any]) -> Table:
    columns = [Column("Median perplexity, and quartiles", whole), Column("Differs from", whole)]
    rows = []
    for term in axis["terms"]:
        median = Dot("", term["median"], term["quartiles"], tone="alert" * term["outlier"])
        rows.append((term["term"], term["n"], False, [median, Dot("", term["differs_from"])]))
    return Table(name, columns, rows, "Term", "Sentences")


def _short(value: float) -> str:
    if value >= 1e6:
        return f"{value / 1e6:,.0f}M"
    return f"{value / 1000:.0f}k" if value >= 10_000 else whole(value)
