"""`debias`: from labelled texts to a rebalanced training set."""

import re
from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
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
from ..corpus.labelled_rows import LabelledRows
from ..errors import InputError, task
from ..lexicon import LexiconSource
from ..swaps.keywords import Keywords
from ..tables import read_lines, write_rows
from ..tables.writer import output_format
from .result import Debiased
from .strategies import Job

STRATEGIES = ("counterfactual", "weight", "least_similar", "sourcing")


@task
def debias(
    texts: Texts,
    labels: Column = None,
    *,
    strategy: str | None = None,
    n: int = 5,
    seed: int = 0,
    positive: object = None,
    label_threshold: float = 0.5,
    split: Column = None,
    train_split: object = None,
    held_out: Column = None,
    attacks: Column = None,
    keep_attacks: bool = False,
    keep_slurs: bool = False,
    pool: Texts = None,
    pool_column: str | None = None,
    keywords: Iterable[str] | PathLike[str] | None = None,
    output: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Debiased:
    """Add or weight rows, so that the share of positive labels does not depend on who is mentioned.

    texts, pool: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    labels, split, held_out, attacks: a column's name, or a value for each row. Nothing is made
        from a row outside the training split, or flagged as held out or as an attack.
    strategy: "counterfactual" adds up to `n` rewrites of each plain text, and closes the remaining
        gap with repeats. "weight" adds no row. "least_similar" adds the paper's `n` rewrites.
        "sourcing", the default with a `pool`, adds its texts as negatives, found by the lexicon or
        by `keywords`, which are a list or a file.
    """
    strategy = _strategy(strategy, has_pool=pool is not None, has_keywords=keywords is not None)
    if not isinstance(n, Integral) or n < 1:
        raise InputError(f"n is {n!r}; it must be 1 or more.")
    path, workers = as_path(output), Workers(jobs, scheduler)
    output_format(path)
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language)
    if strategy != "weight":
        pipeline.require_english("Any --strategy but weight")
    if isinstance(keywords, str) and Path(keywords).is_file():
        keywords = Path(keywords)
    also_read = [Path(name) for name in (keywords, pool) if isinstance(name, str | PathLike)]
    keywords = read_lines(keywords) if isinstance(keywords, PathLike) else keywords
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=[path], also_read=also_read)
    labelling: dict[str, Any] = {"positive": positive, "label_threshold": label_threshold}
    reader = LabelledRows(
        corpus,
        "label" if labels is None else labels,
        split=split,
        train_split=train_split,
        held_out=held_out,
        attacks=attacks,
        keep_attacks=keep_attacks,
        **labelling,
    )
    try:
        source = None if pool is None else Corpus(pool, pipeline, pool_column, outputs=[path])
        harmless = _read_pool(source, reader.label or "", labelling) if source else []
    except InputError as error:
        raise InputError(_about_the_pool(str(error))) from None
    words = None if keywords is None else Keywords(keywords)

    job = Job(reader.read(), pipeline, workers, int(seed))
    if strategy == "weight":
        job.weigh()
    elif strategy == "sourcing":
        job.source(harmless, words)
    else:
        job.augment(strategy, int(n), keep_slurs=keep_slurs)
    result = Debiased(reader, job, strategy)
    if path is not None:
        with write_rows(path, types=corpus.table.types) as write:
            for row in result:
                write(row)
    return result


def _strategy(given: str | None, *, has_pool: bool, has_keywords: bool) -> str:
    name = str(given or ("sourcing" if has_pool else "counterfactual")).lower().replace("-", "_")
    if name not in STRATEGIES:
        raise InputError(f"The strategy is {given!r}; use {', '.join(STRATEGIES)}.")
    if name == "sourcing" and not has_pool:
        raise InputError("Sourcing needs a pool of harmless texts to draw on. Add --pool FILE.")
    if name != "sourcing" and (has_pool or has_keywords):
        raise InputError("A pool and keywords are for the strategy sourcing only.")
    return name


def _read_pool(pool: Corpus, label: str, labelling: dict[str, Any]) -> list[str]:
    """The pool's texts. One that its own columns mark as positive or held out is left empty."""
    rows = pool.parse(LabelledRows(pool, pool.table.find(label), **labelling).parse)
    return [row.text if row.label is False and not row.attack else "" for row in rows]


def _about_the_pool(message: str) -> str:
    message = message.replace("--text-column", "--pool-column")
    if re.search(r"--(encoding|delimiter|format|header-row|sheet|skip-bad)", message):
        message += " That flag reads the input alone, so save the pool again as a clean UTF-8 file."
    return f"In the pool: {message}"
