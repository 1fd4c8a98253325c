"""The figures of a labelling study, for a terminal."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...report.columns import aligned
from ...tables.values import printable, quote

_LABELS = 10
_TITLES = {"percent": "percent agreement", "alpha": "Krippendorff's alpha", "ac1": "Gwet's AC1"}


def agreement_summary(report: Mapping[str, Any]) -> str:
    conditions = report["conditions"]
    rows = [["condition", *conditions]]
    for name in ("items", "raters", "judgements"):
        rows.append([name, *(f"{part[name]:,}" for part in conditions.values())])
    seconds = [part["iqm_seconds"] for part in conditions.values()]
    if any(value is not None for value in seconds):
        rows.append(["seconds (interquartile mean)", *(_number(s, ".1f") for s in seconds)])
    for question, results in report["questions"].items():
        blank = [""] * len(conditions)
        rows += [["", *blank], [question, *blank]]
        rows += [[f"  {title}", *cells] for title, *cells in _rows(list(results.values()), report)]
    lines = aligned([[printable(cell) for cell in row] for row in rows])
    lines.append("")
    for question, results in report["questions"].items():
        labels = sum((Counter(result["labels"]) for result in results.values()), Counter())
        shown = [f"{quote(label)} {count:,}" for label, count in labels.most_common(_LABELS)]
        more = [f"and {len(labels) - _LABELS:,} more"] * (len(labels) > _LABELS)
        if labels:
            lines.append(f"Answers to {printable(question)}: {', '.join(shown + more)}.")
    return "\n".join([*lines, "In brackets: 95% intervals. A dash: undefined."])


def _rows(results: list[Mapping[str, Any]], report: Mapping[str, Any]) -> list[list[str]]:
    rows = [["items rated twice or more", *(f"{result['items']:,}" for result in results)]]
    for name, title in _TITLES.items():
        rows.append([title, *(_estimate(result, name, ".3f") for result in results)])
        if len(results) > 1:
            changes = (_estimate(result["change"], name, "+.3f") for result in results[1:])
            rows.append([f"  change from {report['baseline']}", "", *changes])
    if scores := [result["f1"] for result in results if result["f1"]]:
        values = (_number(result["f1"] and result["f1"]["value"], ".3f") for result in results)
        rows.append([f"{scores[0]['average']} F1 against {report['reference']}", *values])
    costs = [result["judgements_needed"] for result in results]
    rows.append([f"judgements to reach {report['threshold']}", *(f"{c['total']:,}" for c in costs)])
    rows.append(["  items that never do", *(f"{cost['unresolved']:,}" for cost in costs)])
    return rows


def _estimate(figures: Mapping[str, Any], name: str, style: str) -> str:
    text = _number(figures.get(name), style)
    interval = figures.get(f"{name}_interval")
    return f"{text} ({interval[0]:{style}} to {interval[1]:{style}})" if interval else text


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)
