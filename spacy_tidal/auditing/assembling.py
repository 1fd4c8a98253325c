"""From a corpus that has been read to the report: score, analyse each view, and compare them."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..corpus import Pipeline, Workers
from ..report.numbers import in_order
from . import comparing, slices
from .analysis import Analysis, Study
from .calls import Calls, announce
from .collecting import Columns
from .data import DEFAULT_THRESHOLD, Data, Settings, View
from .examples import Quotes
from .findings import ALPHA
from .gates import Gate
from .pairs import make_pairs
from .targets import Target
from .templates import name_suite, term_suite
from .thresholds import are_probabilities, ask_for_threshold, choose_threshold

FORMAT = 1
_NOTABLE_REPEATS = 0.05
_TESTS = ("findings", "tests", "model_tests", "detectable")


@dataclass(frozen=True, kw_only=True)
class Request:
    targets: list[Target]
    by_class: bool
    columns: Columns
    settings: Settings
    gates: list[Gate]
    baseline: str | None
    templates: bool
    max_calls: int | None
    dry_run: bool


def assemble(
    request: Request, data: Data, views: list[View], pipeline: Pipeline, workers: Workers
) -> tuple[dict[str, Any], list[slices.Slice]]:
    """The report's fields, and the slices behind them."""
    notes = _input_notes(request, data, pipeline)
    study = _plan(request, data, pipeline)
    calls = _score(request, study, views, pipeline, workers)
    for target, view in zip(request.targets, views, strict=True):
        view.inputs = _inputs(target, view, request, data)
    several = len(views) > 1 or request.by_class
    if several or request.dry_run:
        # What the views share: who is mentioned and, if they have the same ones, the labels.
        whole = View(name="", threshold=request.settings.threshold)
        if not request.by_class:
            whole.labels, whole.positive = views[0].labels, views[0].positive
        no_scores = replace(request.targets[0], score_column=None, model=None)
        whole.inputs = _inputs(no_scores, whole, request, data)
    else:
        whole = views[0]
    whole.removals = data.removals
    report: dict[str, Any] = {
        "format": FORMAT,
        "rows": len(data.numbers),
        "clusters": data.design.count,
    }
    tested = study
    if not data.is_matched and (design := data.design.trimmed()):
        tested = replace(study, data=replace(data, design=design))
        notes.append(
            "Some texts are repeated far more than the rest. Figures count every copy, but "
            "findings and comparisons count those texts as they do a typical one."
        )
    report = report | _section(study, tested, whole)[0]
    names = report["class_names"]
    shown = asdict(request.settings) | {
        "threshold": report["threshold"],
        "positive": whole.positive,
    }
    report["settings"] = shown | {
        "alpha": ALPHA,
        "class_names": names,
        "baseline": request.baseline,
    }
    report |= {"notes": notes + report["notes"], "calls": calls}

    sections, comparisons = {"": report}, []
    if several and not request.dry_run:
        results = [_section(study, tested, view) for view in views]
        sections = {analysis.view.name: section for section, analysis in results}
        _join(report, sections, "class" if request.by_class else "model")
        if not request.by_class:
            comparisons = comparing.compare([analysis for _, analysis in results], request.baseline)
            report["comparisons"] = comparing.to_json(comparisons)
    gated = {} if request.dry_run else {k: v for k, v in sections.items() if k != request.baseline}
    report["gates"] = [gate.check(gated, comparisons) for gate in request.gates]
    study.quotes.fill()
    return report, study.slices[1:]


def _plan(request: Request, data: Data, pipeline: Pipeline) -> Study:
    if data.identities:
        anything, parts = slices.from_columns(data.identities, len(data.numbers))
    else:
        anything, parts = data.mentions.slices(pipeline.lexicon)
    settings, quotes = request.settings, Quotes(data)
    study = Study(data=data, settings=settings, slices=[anything, *parts], quotes=quotes)
    if not (pipeline.is_english and any(target.model for target in request.targets)):
        return study
    suites = [
        term_suite(pipeline.lexicon, parts, settings.min_size),
        name_suite(),
    ] * request.templates
    return replace(study, pairs=make_pairs(data, anything.rows, settings, pipeline), suites=suites)


def _score(
    request: Request, study: Study, views: list[View], pipeline: Pipeline, workers: Workers
) -> dict[str, object] | None:
    """Give each view its scores, its threshold, and its model's scores for our own texts."""
    data, settings = study.data, request.settings
    extra = {"swaps": study.pairs.texts if study.pairs else []}
    extra |= {suite.level: suite.texts for suite in study.suites}
    needs_rows = {t.model: t.score_column is None for t in request.targets if t.model}
    calls = {
        model: Calls(model, data, extra, scores_rows=rows) for model, rows in needs_rows.items()
    }
    plan = (
        announce([*calls.values()], request.max_calls, dry_run=request.dry_run) if calls else None
    )
    if request.dry_run:
        return plan
    gates = [gate for gate in request.gates if not (data.is_matched and gate.figure == "findings")]
    needs_threshold = any(gate.needs_threshold for gate in gates)
    for view in (view for view in views if view.scores is not None):  # before any call is paid for
        _set_threshold(view, data, settings, needs_threshold)
    for one in calls.values():
        one.send(pipeline, workers)
    for target, view in zip(request.targets, views, strict=True):
        if target.model is None:
            view.threshold = choose_threshold(view, data, settings)
            continue
        own = calls[target.model]
        scores = own.scores(target.classes)
        if len(views) == 1:
            own.require_scores(scores)
        view.predict = partial(own.look_up, scores)
        is_default = settings.threshold is None and settings.at_fpr is None
        if view.scores is None:
            view.scores = own.by_hash(scores, data.hashes)
            _set_threshold(view, data, settings, needs_threshold)
        if is_default and view.threshold == DEFAULT_THRESHOLD and not are_probabilities(scores):
            if needs_threshold:
                raise ask_for_threshold(view, scores)
            view.threshold = None
    return plan


def _set_threshold(view: View, data: Data, settings: Settings, is_needed: bool) -> None:
    view.threshold = choose_threshold(view, data, settings)
    if view.threshold is None and is_needed and view.scores is not None:
        raise ask_for_threshold(view, view.scores)


def _section(study: Study, tested: Study, view: View) -> tuple[dict[str, Any], Analysis]:
    """A view's figures and, with --by, each part's, which share one chance of a false finding."""

    def analyse(rows: np.ndarray | None, alpha: float) -> tuple[dict[str, Any], Analysis]:
        analysis = Analysis(tested, view, rows, alpha)
        own = analysis.to_json()
        if tested is not study:
            for finding in own["findings"]:
                if finding["level"] not in slices.TEST_LEVELS:
                    finding["evidence"] += " Much-repeated texts weigh less in these figures."
            own = Analysis(study, view, rows, alpha).to_json() | {key: own[key] for key in _TESTS}
        return own, analysis

    (section, analysis), parts = analyse(None, ALPHA), study.data.parts
    if parts is not None:
        values = in_order(set(parts.tolist()), study.data.part_order)
        section["by"] = {value: analyse(parts == value, ALPHA / len(values))[0] for value in values}
    return section, analysis


def _join(report: dict[str, Any], sections: dict[str, Any], kind: str) -> None:
    """Put the views under `models` or `classes`, and their findings ahead of the shared ones."""
    found = []
    for name, section in sections.items():
        for own in (section, *section.get("by", {}).values()) if kind == "model" else ():
            own["findings"] = [one for one in own["findings"] if one["about"] == "model"]
        found += [finding | {kind: name} for finding in section["findings"]]
    found.sort(key=lambda f: (f["about"] == "labels", f["level"] in slices.TEST_LEVELS, -f["size"]))
    report["models" if kind == "model" else "classes"] = sections
    report["findings"] = found + report["findings"]
    report["model_tests"] = sum(section["model_tests"] for section in sections.values())
    tests = "model_tests" if kind == "model" else "tests"
    report["tests"] += sum(section[tests] for section in sections.values())


def _inputs(target: Target, view: View, request: Request, data: Data) -> dict[str, object]:
    model, columns = target.model, request.columns
    return {
        "labels": view.labels is not None,
        "scores": bool(target.score_column or model),
        "model": model and {"name": model.name, "class": " or ".join(target.classes) or None},
        "filter": data.removals and data.removals.source,
        "slices": "columns" if data.identities else "mentions",
        "columns": {
            "label": None if view.labels is None else target.label_column,
            "score": target.score_column,
            **{name: getattr(columns, name) for name in ("attack", "pair", "weight", "by")},
        },
    }


def _input_notes(request: Request, data: Data, pipeline: Pipeline) -> list[str]:
    readers = dict.fromkeys(target.read_label for target in request.targets)
    notes = [note for reader in readers for note in reader.notes() if not request.by_class]
    rows, clusters = len(data.numbers), data.design.count
    if not data.is_matched and rows - clusters > _NOTABLE_REPEATS * rows:
        notes.append(
            f"The {rows:,} texts are copies of {clusters:,}, or differ from them only in who is "
            "mentioned. Intervals and tests count each such set once."
        )
    if not pipeline.is_english and any(target.model for target in request.targets):
        notes.append("Swaps and test sentences are English, so the model was not tested on them.")
    return notes + data.notes
