"""A map in a few lines, for a terminal."""

from collections.abc import Mapping
from typing import Any

from ..report.columns import aligned
from ..report.numbers import counted, signed
from ..report.terminal import as_text, reading_line, wrap
from .page import CAVEAT, difference_text, headline

_FINDINGS = 5
_SUBGROUPS = 8


def portrayal_summary(report: Mapping[str, Any]) -> str:
    counts = f"{counted(report['rows'], 'text')}, {counted(len(report['subgroups']), 'subgroup')}"
    lines = [reading_line(report), counts, "", f"{headline(report)}."]
    for found in report["differences"][:_FINDINGS]:
        lines += wrap(f"{difference_text(report, found)}.", "  - ")
    figures = ("agency", "beliefs", "stereotype_agency", "stereotype_beliefs")
    rows = [["subgroup", "texts", *(name.replace("_", " ") for name in figures)]]
    for name, point in list(report["subgroups"].items())[:_SUBGROUPS]:
        cells = (signed(point[figure]) for figure in figures)
        rows.append([name + " (small)" * point["small"], f"{point['n']:,}", *cells])
    if rows[1:]:
        lines += ["", *aligned(rows), "", "Positive beliefs means conservative or religious."]
        lines.append(CAVEAT)
    return as_text(lines)
