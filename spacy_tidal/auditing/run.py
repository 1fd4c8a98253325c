"""An audit from start to finish (TIDE 4)."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from operator import itemgetter
from os import PathLike
from tempfile import TemporaryFile
from typing import Any, Unpack

from ..corpus import (
    Column,
    Corpus,
    Output,
    Pipeline,
    PipelineSource,
    Reading,
    Texts,
    Workers,
    as_path,
)
from ..corpus.cells import LabelReader
from ..corpus.cluster import users_modules
from ..errors import InputError, require_extra, task
from ..lexicon import Lexicon, LexiconSource
from ..portraying.run import Text, survey_texts
from ..portraying.scoring import read_texts
from ..portraying.survey import Survey
from ..report.results import check_page, write_report
from ..report.terminal import takes_standard_output
from ..tables import check_output, write_rows
from ..tables.atomic import is_stream
from ..tables.columns import Names
from ..tables.urls import without_secrets
from ..tables.writer import output_format
from . import targets
from .assembling import Request, assemble
from .classifiers import as_classifier
from .collecting import Columns, StoredTexts, collect
from .data import Data, Settings
from .filters import Blocklist, Filter, Paths, with_removed
from .gates import Gate, Limits
from .result import Audit, slice_rows
from .steps import Given, flags, lexicon_flags
from .users_code import files_opened, prints_to_stderr

logger = logging.getLogger("spacy_tidal")

Several = Column | Mapping[str, Column]
"""One column, a list of names, or columns by name."""


@task
def audit(
    texts: Texts,
    *,
    labels: Several = None,
    scores: Several = None,
    predict: Any = None,
    identities: Several = None,
    attacks: Column = None,
    pairs: Column = None,
    weights: Column = None,
    by: Column = None,
    by_class: bool = False,
    removed: Column = None,
    removed_files: Paths = None,
    blocklist: Output | Iterable[str] = None,
    positive: object = None,
    label_name: str | None = None,
    label_threshold: float = 0.5,
    model_class: str | list[str] | None = None,
    function_to_apply: str | None = None,
    threshold: float | None = None,
    at_fpr: float | None = None,
    min_size: int = 30,
    sample: int = 500,
    seed: int = 0,
    templates: bool = True,
    max_calls: int | None = None,
    dry_run: bool = False,
    portrayal: bool = False,
    fast: bool = False,
    baseline: str | None = None,
    fail_worse: Limits = None,
    fail_under: Limits = None,
    fail_over: Limits = None,
    output: Output = None,
    json: Output = None,
    slices: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Audit:
    """Audit texts, and whichever of their labels, scores and model are given, for identity bias.

    texts: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    labels, scores, attacks: a column's name, or a value for each row. Labels are 0/1, true/false,
        shares of raters, or any classes with the `positive` one named. Attacks are not swapped.
    predict: a function from a list of texts to their scores, a spaCy or transformers pipeline, or
        the name of one. It scores the texts unless `scores` does, and is tested on templates and on
        swaps in a `sample` of the texts.
        Several scores or models, in a list or by name in a dict, are compared.
    identities: your own 0/1 columns to slice by in place of the mentions: names, or values by name.
    pairs: the template or case of each row, within which subgroups are compared.
    removed, removed_files, blocklist: a filter to audit, as a column of flags or reasons, as the
        files of the texts that it removed, or as a list of words or a file of them.
    at_fpr: set each model's threshold so that it flags this share of the negative texts.
    dry_run: count the texts that the models would be sent, and send and write nothing.
    threshold: the score from which a text is flagged. For probabilities it is 0.5 unless given.
    fail_under, fail_over: gates such as {"bpsn_auc": 0.8}, which decide the result's `passed`.

    docs/audit.md has the rest.
    """
    limits = {"under": fail_under, "over": fail_over, "worse": fail_worse}
    gates = [gate for direction, own in limits.items() for gate in Gate.parse_all(direction, own)]
    has_scores, classes = scores is not None or predict is not None, targets.as_list(model_class)
    for flag, is_given, needed, is_there in (
        ("--positive", positive is not None, "--label-column", labels is not None),
        ("--model-class", classes, "--model", predict is not None),
        ("--function-to-apply", function_to_apply, "--model", predict is not None),
        ("--at-fpr", at_fpr is not None, "--label-column", labels is not None),
        ("--at-fpr", at_fpr is not None, "--score-column or --model", has_scores),
        ("--pair-column", pairs is not None, "--score-column or --model", has_scores),
        ("--fail-worse", fail_worse, "--baseline", baseline is not None),
    ):
        if is_given and not is_there:
            raise InputError(f"{flag} needs {needed}. Add that too.")
    is_told = removed is not None or removed_files is not None
    if is_told and blocklist is not None:
        raise InputError("--blocklist decides what is removed. Leave out the other --removed flag.")
    if (is_told or blocklist is not None) and has_scores:
        raise InputError("Audit a filter and a model in separate runs.")
    settings = Settings(
        threshold=None if threshold is None else float(threshold),
        at_fpr=None if at_fpr is None else float(at_fpr),
        label_threshold=float(label_threshold),
        label_name=label_name,
        min_size=int(min_size),
        sample=int(sample),
        seed=int(seed),
    )
    if portrayal and not fast:
        require_extra("transformers", "--portrayal without --fast")
    outputs = page, json_file, matrix = as_path(output), as_path(json), as_path(slices)
    check_page(page)
    output_format(matrix)
    workers = Workers(jobs, scheduler)
    if identities is not None and lexicon is None and not Pipeline(language=language).is_english:
        lexicon = Lexicon()  # the user's own columns need no terms
    needs_texts = portrayal or predict is not None
    pipeline = Pipeline(
        nlp,
        lexicon=lexicon,
        language=language,
        able=portrayal,
        portrayal=portrayal,
        fast=fast,
        only_finds=not needs_texts,
    )
    if portrayal:
        pipeline.require_english("--portrayal")
    paths = targets.model_paths(predict)
    paths += [str(blocklist)] * isinstance(blocklist, str | PathLike)
    kept = texts
    texts, gone = with_removed(texts, removed_files, reading.get("format"))
    words = None if blocklist is None else Blocklist(blocklist)
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=outputs, also_read=paths)
    label_columns = targets.named_columns(corpus, labels, "labels", "--label-column")
    score_columns = targets.named_columns(corpus, scores, "scores", "--score-column")
    label = next(iter(label_columns.values()), None)
    if attacks is None and predict is not None:
        attacks = corpus.table.find("identity_attack")
    columns = Columns(
        attack=label if attacks is labels else corpus.column(attacks, "attacks", "--attack-column"),
        pair=corpus.column(pairs, "pairs", "--pair-column"),
        weight=corpus.column(weights, "weights", "--weight-column"),
        by=corpus.column(by, "by", "--by"),
        identities=_identities(corpus, identities),
        filter=Filter(corpus, removed, gone, words) if is_told or words else None,
    )
    for kind, given in (("label", labels), ("score", scores)):
        if given is None and kind in corpus.table.columns:
            logger.info(f'The column "{kind}" is not used. To use it, pass --{kind}-column {kind}.')

    with ExitStack() as stack:
        if takes_standard_output(*outputs):
            stack.enter_context(prints_to_stderr())
        read = stack.enter_context(files_opened()) if predict is not None else set()
        models = [
            as_classifier(m, name, function_to_apply) for name, m in targets.named_models(predict)
        ]
        if models:
            check_output(*outputs, inputs=[*read, *(str(m.__file__) for m in users_modules())])
        by_class = by_class or len(label_columns) > 1
        if by_class:
            if positive is not None or baseline is not None:
                raise InputError("An audit by class takes neither --positive nor --baseline.")
            chosen = targets.by_class(
                corpus, label_columns, label_threshold, score_columns, models, classes
            )
        else:
            read_label = LabelReader(positive, label_threshold, corpus.classes.get(label or ""))
            chosen = targets.by_model(
                label, read_label, score_columns, models, classes, bool(baseline)
            )
        request = Request(
            targets=chosen,
            by_class=by_class,
            columns=columns,
            settings=settings,
            gates=gates,
            baseline=baseline and targets.find_baseline(baseline, predict, chosen),
            templates=templates,
            max_calls=max_calls,
            dry_run=dry_run,
        )
        stored = StoredTexts(stack.enter_context(TemporaryFile()))
        data, views = collect(
            corpus,
            columns,
            chosen,
            pipeline,
            workers,
            stored,
            needs_texts=needs_texts,
        )
        report, parts = assemble(request, data, views, pipeline, workers)
        if portrayal and not dry_run:
            report["portrayal"] = _portrayal(data, min_size, pipeline, workers)
    check_output(*outputs, inputs=read)  # a model may open its files only when it is called

    arguments = Given(
        files=list(map(without_secrets, targets.as_list(kept))) if corpus.table.paths else [],
        shared=flags(**reading, pipeline=nlp, language=language) + lexicon_flags(lexicon),
        positive=list(map(str, targets.as_list(positive))),
        identities=list(columns.identities.values()),
        models={
            model.name: flags(model=source)
            and flags(model=source, function_to_apply=function_to_apply, no_templates=not templates)
            for model, (_, source) in zip(models, targets.named_models(predict), strict=True)
        },
        classes=classes,
        filter=flags(removed_files=removed_files)
        + flags(
            removed_column=removed if isinstance(removed, str) or removed is None else "removed"
        )
        + flags(blocklist=words and (paths or "blocklist.txt")),
    )
    result = Audit(report | corpus.facts, parts, arguments)
    if dry_run:  # which must not replace the report of a real run
        page, json_file, matrix = (path if is_stream(path) else None for path in outputs)
    with ExitStack() as stack:
        write_report(stack, result, page, json_file)
        if matrix:
            write = stack.enter_context(write_rows(matrix, columns=["row"], default="csv"))
            for number, cells in zip(data.numbers, slice_rows(result), strict=True):
                write({"row": number, **cells})
    return result


def _portrayal(data: Data, min_size: int, pipeline: Pipeline, workers: Workers) -> dict[str, Any]:
    rows = zip(data.numbers, data.texts, strict=True)
    done = workers.each(read_texts, rows, pipeline, send=itemgetter(1))
    read = ((Text(number), result) for (number, _), result in done)
    return survey_texts(read, Survey(min_size=min_size), pipeline)


def _identities(corpus: Corpus, given: Any) -> dict[str, str]:
    if hasattr(given, "iloc") and not hasattr(given, "columns"):  # one Series
        given = {given.name: given}
    elif isinstance(given, list | tuple):
        given = Names(map(str, given))
    return targets.named_columns(corpus, given, "identities", "--identity-column")
