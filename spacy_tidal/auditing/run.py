"""An audit from start to finish (TIDE 4)."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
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
from ..lexicon import LexiconSource
from ..portraying.run import Text, survey_texts
from ..portraying.survey import Survey
from ..report.results import check_page, write_report
from ..report.terminal import takes_standard_output
from ..tables import check_output, write_rows
from ..tables.writer import output_format
from .analysis import analyse
from .classifiers import as_classifier, require_probabilities
from .collecting import Columns, StoredTexts, collect
from .data import DEFAULT_THRESHOLD, Settings
from .gates import Gate, Limits
from .result import Audit, slice_rows
from .users_code import files_opened, prints_to_stderr

logger = logging.getLogger("spacy_tidal")

Identities = Mapping[str, Column] | Iterable[str] | None


@task
def audit(
    texts: Texts,
    *,
    labels: Column = None,
    scores: Column = None,
    predict: Any = None,
    identities: Identities = None,
    attacks: Column = None,
    positive: object = None,
    label_name: str | None = None,
    label_threshold: float = 0.5,
    model_class: str | None = None,
    function_to_apply: str | None = None,
    threshold: float | None = None,
    min_size: int = 30,
    sample: int = 500,
    seed: int = 0,
    portrayal: bool = False,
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
    identities: your own 0/1 columns to slice by in place of the mentions: names, or values by name.
    threshold: the score from which a text is flagged. For probabilities it is 0.5 unless given.
    fail_under, fail_over: gates such as {"bpsn_auc": 0.8}, which decide the result's `passed`.

    docs/audit.md has the rest.
    """
    gates = Gate.parse_all("under", fail_under) + Gate.parse_all("over", fail_over)
    if positive is not None and labels is None:
        raise InputError("--positive names a class of the labels. Add --label-column.")
    if predict is None and (model_class is not None or function_to_apply is not None):
        raise InputError("--model-class and --function-to-apply describe a model. Add --model.")
    if portrayal:
        require_extra("transformers", "--portrayal")
    outputs = page, json_file, matrix = as_path(output), as_path(json), as_path(slices)
    check_page(page)
    output_format(matrix)
    workers = Workers(jobs, scheduler)
    pipeline = Pipeline(
        nlp, lexicon=lexicon, language=language, able=portrayal, portrayal=portrayal
    )
    if portrayal:
        pipeline.require_english("--portrayal")
    named = [str(predict)] if isinstance(predict, str | PathLike) else []
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=outputs, also_read=named)
    columns = _columns(corpus, labels, scores, attacks, identities, has_model=predict is not None)
    read_label = LabelReader(positive, label_threshold, corpus.classes.get(columns.label or ""))
    settings = Settings(
        threshold=DEFAULT_THRESHOLD if threshold is None else float(threshold),
        label_threshold=float(label_threshold),
        positive=read_label.positive,
        label_name=label_name,
        min_size=int(min_size),
        sample=int(sample),
        seed=int(seed),
    )

    with ExitStack() as stack:
        if takes_standard_output(*outputs):
            stack.enter_context(prints_to_stderr())
        model, read = None, set()
        if predict is not None:
            read = stack.enter_context(files_opened())
            model = as_classifier(predict, model_class, function_to_apply)
            model = replace(model, has_threshold=threshold is not None)
            check_output(*outputs, inputs=[*read, *(str(m.__file__) for m in users_modules())])
        stored = StoredTexts(stack.enter_context(TemporaryFile()))
        data = collect(corpus, columns, read_label, pipeline, workers, model, stored)
        if threshold is None and data.scores is not None:
            require_probabilities(data.scores, "The scores")
        report, parts = analyse(data, settings, pipeline, model)
        if portrayal:
            rows = map(Text, data.numbers, data.texts)
            report["portrayal"] = survey_texts(rows, Survey(min_size=min_size), pipeline, workers)
    check_output(*outputs, inputs=read)  # a model may open its files only when it is called

    report |= {**corpus.facts, "gates": [gate.check(report) for gate in gates]}
    result = Audit(report, parts)
    with ExitStack() as stack:
        write_report(stack, result, page, json_file)
        if matrix:
            write = stack.enter_context(write_rows(matrix, columns=["row"], default="csv"))
            for number, cells in zip(data.numbers, slice_rows(result), strict=True):
                write({"row": number, **cells})
    return result


def _columns(
    corpus: Corpus,
    labels: Column,
    scores: Column,
    attacks: Column,
    identities: Any,
    *,
    has_model: bool,
) -> Columns:
    for kind, given in (("label", labels), ("score", scores)):
        if given is None and kind in corpus.columns:
            logger.info(f'The column "{kind}" is not used. To use it, pass --{kind}-column {kind}.')
    if attacks is None and has_model:
        attacks = corpus.table.find("identity_attack")
    if hasattr(identities, "iloc") and not hasattr(identities, "columns"):  # one Series
        identities = {identities.name: identities}
    flag = "--identity-column"
    if hasattr(identities, "items"):
        own = {
            str(name): corpus.column(values, f"identities[{name!r}]", flag, str(name))
            for name, values in identities.items()
        }
    else:
        names = [identities] if isinstance(identities, str) else identities or ()
        own = {name: name for name in (corpus.table.column(str(n), flag=flag) for n in names)}
    label = corpus.column(labels, "labels", "--label-column")
    return Columns(
        label=label,
        score=corpus.column(scores, "scores", "--score-column"),
        attack=label if attacks is labels else corpus.column(attacks, "attacks", "--attack-column"),
        identities=own,
    )
