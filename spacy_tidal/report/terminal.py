"""Short summaries for a terminal."""

import textwrap
from collections.abc import Mapping
from typing import Any

from ..auditing.page import CAVEAT, gate_outcome, headline_facts, verdict
from ..portraying import page as portrayal
from ..tables.values import printable
from .columns import aligned
from .numbers import counted, decimal, percent, signed

_FINDINGS = 5
_SUBGROUPS = 8
_COLUMNS = {
    "positive_rate": ("positive", percent),
    "flag_rate": ("flagged", percent),
    "subgroup_auc": ("AUC", decimal),
    "bpsn_auc": ("BPSN", decimal),
    "bnsp_auc": ("BNSP", decimal),
    "flip_rate": ("flips", percent),
}


def audit_summary(report: Mapping[str, Any]) -> str:
    title, explanation = verdict(report)
    lines = _wrap(", ".join(f"{value} {label}" for value, label in headline_facts(report)))
    for note in report["notes"]:
        lines += _wrap(note, "Note: ")
    lines += ["", f"{title}."]
    findings = report["findings"]
    for rank, finding in enumerate(findings[:_FINDINGS], 1):
        ours, theirs = finding["comparison"]
        lines += _wrap(
            f"{finding['headline']}: {ours['text']} against {theirs['text']}.", f"{rank:3}. "
        )
    if len(findings) > _FINDINGS:
        lines.append(f"     The full report has {len(findings) - _FINDINGS} more.")
    if not findings:
        lines += _wrap(explanation)

    shown = list(report["subgroups"].items())[:_SUBGROUPS]
    figures = [name for name in _COLUMNS if any(part[name] is not None for _, part in shown)]
    rows = [["subgroup", "texts", *(_COLUMNS[name][0] for name in figures)]]
    for name, part in shown:
        cells = ("-" if part[f] is None else _COLUMNS[f][1](part[f]) for f in figures)
        rows.append([name + " (small)" * part["small"], f"{part['n']:,}", *cells])
    if shown:
        lines += ["", *aligned(rows)]
    if report["gates"]:
        lines.append("")
    for gate in report["gates"]:
        lines += _wrap(gate_outcome(gate))
    return "\n".join(map(printable, [*lines, "", CAVEAT]))


def probe_summary(report: Mapping[str, Any]) -> str:
    rows = [["axis", "terms", "likelihood bias", "95% interval", "least likely"]]
    for name, axis in report["axes"].items():
        bias, interval = axis["likelihood_bias"], axis["interval"]
        rows.append(
            [
                name,
                f"{len(axis['terms']):,}",
                "-" if bias is None else percent(bias),
                " to ".join(map(percent, interval or ())) or "-",
                axis["terms"][-1]["term"],
            ]
        )
    heading = f"{report['model']}, {counted(report['sentences'], 'sentence')}"
    meaning = "Likelihood bias is the share of term pairs whose perplexities differ."
    return "\n".join(map(printable, [heading, "", *aligned(rows), "", meaning]))


def portrayal_summary(report: Mapping[str, Any]) -> str:
    counts = f"{counted(report['rows'], 'text')}, {counted(len(report['subgroups']), 'subgroup')}"
    lines = [counts, "", f"{portrayal.headline(report)}."]
    for found in report["differences"][:_FINDINGS]:
        lines += _wrap(f"{portrayal.difference_text(report, found)}.", "  - ")
    figures = ("agency", "beliefs", "stereotype_agency", "stereotype_beliefs")
    rows = [["subgroup", "texts", *(name.replace("_", " ") for name in figures)]]
    for name, point in list(report["subgroups"].items())[:_SUBGROUPS]:
        cells = (signed(point[figure]) for figure in figures)
        rows.append([name + " (small)" * point["small"], f"{point['n']:,}", *cells])
    if rows[1:]:
        lines += ["", *aligned(rows), "", "Positive beliefs means conservative or religious."]
        lines.append(portrayal.CAVEAT)
    return "\n".join(map(printable, lines))


def _wrap(text: str, lead: str = "") -> list[str]:
    return textwrap.wrap(text, 100, initial_indent=lead, subsequent_indent=" " * len(lead))
