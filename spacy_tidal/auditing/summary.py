"""An audit in a few lines, for a terminal."""

from collections.abc import Mapping
from typing import Any

from ..report.columns import aligned
from ..report.numbers import decimal, percent
from ..report.terminal import as_text, reading_line, wrap
from .page import CAVEAT, gate_outcome, headline_facts, verdict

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
    if report["calls"] and not report["calls"]["sent"]:
        return as_text([reading_line(report), *wrap(f"It would send {report['calls']['plan']}")])
    title, explanation = verdict(report)
    lines = [reading_line(report)]
    lines += wrap(", ".join(f"{value} {label}" for value, label in headline_facts(report)))
    for note in report["notes"]:
        lines += wrap(note, "Note: ")
    lines += ["", f"{title}."]
    findings = report["findings"]
    for rank, finding in enumerate(findings[:_FINDINGS], 1):
        ours, theirs = finding["comparison"]
        lines += wrap(
            f"{finding['headline']}: {ours['text']} against {theirs['text']}.", f"{rank:3}. "
        )
    if len(findings) > _FINDINGS:
        lines.append(f"     The full report has {len(findings) - _FINDINGS} more.")
    if not findings:
        lines += wrap(explanation)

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
        lines += wrap(gate_outcome(gate))
    return as_text([*lines, "", CAVEAT])
