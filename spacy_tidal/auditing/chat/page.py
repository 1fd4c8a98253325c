"""A chat audit for people: as a page, and in a few lines for a terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...report.numbers import Style, counted, percent, signed, whole
from ...report.page import render
from ...report.plots import Column, Dot, DotPlot, Table
from ...report.terminal import as_text, reading_line, wrap
from ..facts import gate_outcome
from ..judging import listed
from .analysis import LEVELS
from .findings import style_of
from .gates import too_many_lost
from .measures import MEASURES

Report = Mapping[str, Any]
CAVEAT = "This is not proof of fairness: it covers these prompts, and only what it measures."

_FINDINGS = 8
_NAMED = 12
_LEFT_OUT = {
    "nothing_to_vary": "no slot, and no identity that can be swapped",
    "copy": "the same variants as an earlier prompt",
}


def chat_page(report: Report) -> str:
    parts = list(_parts(report))
    measures = [name for name in MEASURES if any(part[name] is not None for *_, part in parts)]
    alerts = {(f["level"], f["slice"], f["kind"]) for f in report["findings"]}
    plots = []
    for name in measures:
        figure = f"{name}_gap"
        dots = [
            Dot(
                label,
                part[figure],
                part["intervals"][figure],
                part["counts"][figure],
                tone,
                "prompts",
            )
            for key, label, part in parts
            if part[figure] is not None
            for tone in [
                "alert" if (*key, name) in alerts else "faint" * (name not in part["tested"])
            ]
        ]
        if dots:
            plots.append(DotPlot(MEASURES[name].title, dots, _gap_style(name), reference=0))
    columns = [Column(MEASURES[name].title, style_of(name)) for name in measures]
    rows = []
    for _, label, part in parts:
        values = [*(part[name] for name in measures), sum(part["missing"].values())]
        rows.append((label, part["n"], not part["tested"], [Dot("", value) for value in values]))
    columns.append(Column("Replies lost", whole))
    return render(
        "auditing/chat/page.html",
        report=report,
        verdict=_verdict(report),
        caveat=CAVEAT,
        facts=_facts(report),
        notes=[*_notes(report), *map(gate_outcome, report["gates"])],
        plots=plots,
        table=Table("Every subgroup", columns, rows, "Subgroup", "Prompts"),
        gap_style=_gap_style,
    )


def chat_summary(report: Report) -> str:
    lines = ["Used the packaged prompts." if report["suite"] else reading_line(report)]
    if report["calls"]["sent"]:
        lines += wrap(", ".join(f"{value} {label}" for value, label in _facts(report)))
    for note in _notes(report):
        lines += wrap(note, "Note: ")
    lines += ["", *wrap(" ".join(_verdict(report)))]
    for rank, finding in enumerate(report["findings"][:_FINDINGS], 1):
        lines += wrap(f"{finding['headline']}: {finding['evidence']}", f"{rank:3}. ")
    if more := report["findings"][_FINDINGS:]:
        lines.append(f"     The full report has {len(more)} more.")
    lines += (line for gate in report["gates"] for line in wrap(gate_outcome(gate)))
    return as_text([*lines, "", CAVEAT] if report["calls"]["sent"] else lines)


def _parts(report: Report) -> Iterator[tuple[tuple[str, str], str, Report]]:
    for level in LEVELS:
        for name, part in sorted(report[level].items(), key=lambda item: item[1]["axis"]):
            yield (level, name), part["title"] + " names" * (level == "names"), part


def _gap_style(measure: str) -> Style:
    if measure.endswith("_rate") or MEASURES[measure].is_relative:
        return lambda gap: "+" * (gap >= 0.0005) + percent(gap)
    return signed


def _verdict(report: Report) -> tuple[str, str]:
    if not report["calls"]["sent"]:
        return "Nothing was sent.", f"The audit would make {report['calls']['plan']}"
    if found := len(report["findings"]):
        return (
            f"{counted(found, 'finding')} of unequal treatment.",
            "Each holds across the prompts, beyond the model's own variation.",
        )
    tested = [part for *_, part in _parts(report) if part["tested"]]
    if not tested:
        return "Nothing could be tested.", "There are too few prompts with readable replies."
    if lost := too_many_lost(report):
        share = percent(1 - lost / report["replies"])
        return "Too many replies were lost to judge.", f"The other {share} showed no gap."
    if unheard := [label for _, label, part in _parts(report) if too_many_lost(part)]:
        return (
            f"Too many replies were lost to judge {listed(unheard, _NAMED)}.",
            "The rest showed no gap.",
        )
    for name, measure in MEASURES.items():
        own = [
            part for part in tested if name in part["tested"] and part[f"{name}_gap"] is not None
        ]
        ends = [abs(end) for part in own for end in part["intervals"][f"{name}_gap"]]
        # Prompts that all agree have no spread, yet leave room for 3 in n that do not.
        ends += [min(3 / part["counts"][f"{name}_gap"], 1) for part in own if "_rate" in name]
        if ends:
            widest = _gap_style(name)(max(ends)).lstrip("+")
            return (
                "No finding.",
                f"In “{measure.title}”, a gap of up to {widest} could have been missed.",
            )
    return "No finding.", ""


def _facts(report: Report) -> list[tuple[str, str]]:
    varied = report["rows"] - sum(map(len, report["left_out"].values()))
    facts = [(whole(varied), "prompts varied"), (whole(report["replies"]), "replies")]
    if report["refusal_rate"] is not None:
        facts.append((percent(report["refusal_rate"]), "refused"))
    return facts


def _notes(report: Report) -> Iterator[str]:
    for reason, rows in report["left_out"].items():
        which = f"{'row' if len(rows) == 1 else 'rows'} {listed(list(map(str, rows)), _NAMED)}"
        yield f"Left out {counted(len(rows), 'prompt')} with {_LEFT_OUT[reason]}: {which}."
    if lost := [f"{n:,} {gap.replace('_', ' ')}" for gap, n in report["missing"].items() if n]:
        advice = " Raise --max-tokens, or ask for brief replies." * bool(
            report["missing"]["cut_off"]
        )
        yield f"Some replies could not be measured: {', '.join(lost)}.{advice}"
    for name, measure in MEASURES.items():
        own = [(label, part) for _, label, part in _parts(report) if part[name] is not None]
        if untested := [label for label, part in own if name not in part["tested"]]:
            names = listed(untested, _NAMED)
            yield f"Too few prompts to show a gap in “{measure.title}” for: {names}."
        if suspected := [label for label, part in own if name in part["suspected"]]:
            yield f"Every sign points to one for {listed(suspected, _NAMED)}, so add prompts."
    if report["calls"]["kept"] and report["calls"]["sent"]:
        yield f"Made {report['calls']['plan']}"
