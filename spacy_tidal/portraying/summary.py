"""A map in a few lines, for a terminal."""

from collections.abc import Mapping
from typing import Any

from ..report.columns import aligned
from ..report.numbers import counted, signed
from ..report.terminal import as_text, reading_line, wrap
from .claims import CAVEAT, difference_text, headline, nothing_found, trend_text, trends_by_plot

_FINDINGS = 5
_SUBGROUPS = 8


def portrayal_summary(report: Mapping[str, Any]) -> str:
    counts = f"{counted(report['rows'], 'text')}, {counted(len(report['subgroups']), 'subgroup')}"
    if report["unit"]:
        counts += f"; intervals and tests count {counted(report['units'], 'value')} of "
        counts += f"“{report['unit']}”"
    lines = [reading_line(report), counts, "", f"{headline(report)}."]
    for trends in list(trends_by_plot(report).values())[:_FINDINGS]:
        for place, found in enumerate(trends[:3]):
            lines += wrap(f"{trend_text(report, found)}.", "    - " if place else "  - ")
    for found in report["differences"][:_FINDINGS]:
        lines += wrap(f"{difference_text(report, found)}.", "  - ")
    if report["by"] and not (report["differences"] or report["time"]):
        lines += wrap(nothing_found(report, "gap"))
    if time := report["time"]:
        lines += wrap(nothing_found(report, "trend")) * (not report["trends"])
        if time["undated"]:
            lines.append(f"Trends leave out {counted(time['undated'], 'text')} with no date.")
    rows = [["subgroup", "texts", *(name.replace("_", " ") for name in report["scores"])]]
    for name, point in list(report["subgroups"].items())[:_SUBGROUPS]:
        cells = (signed(point[score]) for score in report["scores"])
        rows.append([name + " (small)" * point["small"], f"{point['n']:,}", *cells])
    if rows[1:]:
        lines += ["", *aligned(rows), "", "Positive beliefs means conservative or religious."]
        lines.append(CAVEAT)
        lines += ["The fast scorers gave these figures."] * report.get("fast", False)
    return as_text(lines)
