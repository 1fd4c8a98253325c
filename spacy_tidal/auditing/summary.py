"""An audit in a few lines, for a terminal."""

from ..report.columns import aligned
from ..report.numbers import counted, decimal, percent, score
from ..report.terminal import as_text, reading_line, wrap
from . import facts
from .steps import Given, Steps
from .verdict import CAVEAT, verdict
from .views import Section, Views, about
from .wording import gist

_FINDINGS = {"model": 5, "labels": 3}
_ROWS = 8
_COLUMNS = {
    "threshold": ("threshold", score),
    "positive_rate": ("positive", percent),
    "mean_score": ("mean score", decimal),
    "flag_rate": ("flagged", percent),
    "false_positive_rate": ("false alarms", percent),
    "false_negative_rate": ("misses", percent),
    "removed_rate": ("removed", percent),
    "expected_removed_rate": ("others of like length", percent),
    "auc": ("AUC", decimal),
    "subgroup_auc": ("AUC", decimal),
    "bpsn_auc": ("BPSN", decimal),
    "bnsp_auc": ("BNSP", decimal),
    "flip_rate": ("flips", percent),
}


def audit_summary(report: Section, given: Given | None = None) -> str:
    views, lines = Views(report), [reading_line(report)]
    title, points = verdict(views)
    if views.is_dry_run:
        return as_text([*lines, *wrap(points[0][1])])
    lines += wrap(", ".join(f"{value} {label}" for value, label in facts.headline_facts(report)))
    lines += wrap(facts.setup(views))
    for note in views.notes:
        lines += wrap(note, "Note: ")
    lines += ["", *wrap(f"{title}.")]
    for heading, text in points:
        lines += wrap(f"{heading}: {text}", "  - ")
    if views.kind:
        lines += _table(views.kind, {name: _overall(views.all[name]) for name in views.ranked})
    lines += _findings(views, Steps(views, given or Given()))
    if not views.kind:
        parts = report.get("by", {})
        lines += _table(report["inputs"]["columns"]["by"], {v: parts[v]["overall"] for v in parts})
        lines += _table("subgroup", report["subgroups"])
    if report["gates"]:
        lines.append("")
    for gate in report["gates"]:
        lines += wrap(facts.gate_outcome(gate))
    return as_text([*lines, "", CAVEAT])


def _findings(views: Views, steps: Steps) -> list[str]:
    lines: list[str] = []
    for subject, most in _FINDINGS.items():
        if not (found := about(views.findings, subject)):
            continue
        plural = "s" * (subject == views.kind)
        noun = "filter" if subject == "model" and views.report["inputs"]["filter"] else subject
        lines += ["", f"{counted(len(found), 'finding')} about the {noun}{plural}:"]
        for rank, finding in enumerate(found[:most], 1):
            owner = views.name_of(finding)
            text = f"{owner}: " * bool(owner) + f"{finding['headline']}. {gist(finding)}"
            lines += wrap(text, f"{rank:3}. ")
        if len(found) > most:
            lines.append(f"     The full report has {len(found) - most} more.")
    if views.findings:
        advice, command = steps.of(views.findings[0])
        # The command stays on one line, to be copied.
        lines += ["", *wrap(f"Next step, for the first finding: {advice}"), f"  {command}"]
        lines += wrap(steps.premise)
    return lines


def _overall(view: Section) -> Section:
    return {**view["overall"], "threshold": view["threshold"] if view["inputs"]["scores"] else None}


def _table(heading: str, parts: Section) -> list[str]:
    shown = list(parts.items())[:_ROWS]
    figures = [name for name in _COLUMNS if any(part.get(name) is not None for _, part in shown)]
    figures = [name for name in figures if name != "mean_score" or "flag_rate" not in figures]
    rows = [[heading, "texts", *(_COLUMNS[name][0] for name in figures)]]
    for name, part in shown:
        cells = ("-" if part.get(f) is None else _COLUMNS[f][1](part[f]) for f in figures)
        rows.append([name + " (small)" * part["small"], f"{part['n']:,}", *cells])
    more = [f"and {len(parts) - _ROWS:,} more"] * (len(parts) > _ROWS)
    return ["", *aligned(rows), *more] if shown else []
