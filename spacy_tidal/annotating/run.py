"""`annotate`: each row of a corpus with its identity mentions."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ..corpus import (
    Corpus,
    Output,
    Pipeline,
    PipelineSource,
    Progress,
    Reading,
    Texts,
    Workers,
    as_path,
)
from ..errors import task
from ..lexicon import LexiconSource
from ..resources import versions
from ..tables import Row, Table
from ..tables.atomic import is_stream
from ..tables.sources import format_of
from ..tables.urls import is_name, is_remote, to_path
from ..tables.writer import json_line, open_output, output_format
from .folder import write_parts
from .journal import Journal
from .result import Annotated

_COUNTS = ("rows", "mentions", "rows_with_mentions")


@task
def annotate(
    texts: Texts,
    *,
    able: bool = False,
    portrayal: bool = False,
    fast: bool = False,
    output: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Annotated:
    """Each row with its own fields and `identities`, the identity mentions in its text.

    texts: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    able: add `agency` and `beliefs`, the stereotype that a text evokes, as learnt from US data.
        Neither is a fact about a person, nor a reading of the wording.
    portrayal: add what the wording says of each mention.
    fast: score with the small models, which need no torch.
    output: stream the rows to this file, in place of keeping them. A stopped run then resumes.
        In a folder, named with a final slash, the workers write a part for each input file.
    """
    path, workers = as_path(output), Workers(jobs, scheduler)
    is_docbin = path is not None and format_of(path) == "docbin"
    pipeline = Pipeline(
        nlp,
        lexicon=lexicon,
        language=language,
        able=able,
        portrayal=portrayal,
        fast=fast,
        only_finds=not (able or portrayal or is_docbin),
    )
    named = list(texts) if isinstance(texts, list | tuple) else [texts]
    if path and (str(output).endswith(("/", os.sep)) or (path.is_dir() and _are_several(named))):
        corpus = Corpus(texts, pipeline, text_column, reading)
        result, each = _result(corpus, pipeline, path), partial(_annotate_part, corpus.text)
        counts = write_parts(each, named, corpus, pipeline, workers, path, _fingerprint(pipeline))
    else:
        write = _write_docs if output_format(path) == "docbin" else _write_rows
        corpus = Corpus(texts, pipeline, text_column, reading, outputs=[path])
        result = _result(corpus, pipeline, path)
        counts = _count(write(corpus, pipeline, workers, result))
    result._report.update({name: counts[name] for name in _COUNTS}, able=able, portrayal=portrayal)
    return result


def _are_several(named: list[Any]) -> bool:
    return len(named) != 1 or (is_name(named[0]) and not to_path(named[0]).is_file())


def _result(corpus: Corpus, pipeline: Pipeline, path: Path | None) -> Annotated:
    added = ["identities", *["agency", "beliefs"] * ("able_scorer" in pipeline.scorers)]
    added += ["portrayal"] * ("portrayal_scorer" in pipeline.scorers)
    columns = Row(dict.fromkeys(corpus.columns), 0).extended(dict.fromkeys(added))
    return Annotated(corpus, path, columns)


def _count(found: Iterable[int]) -> Counter[str]:
    rows = mentions = with_mentions = 0
    for count in found:
        rows, mentions, with_mentions = rows + 1, mentions + count, with_mentions + (count > 0)
    return Counter(dict(zip(_COUNTS, (rows, mentions, with_mentions), strict=True)))


def _annotate_part(column: str, pipeline: Pipeline, table: Table, path: Path) -> Counter[str]:
    corpus = Corpus(table, pipeline, column)
    result = _result(corpus, pipeline, path)
    return _count(_write_rows(corpus, pipeline, Workers(), result, is_part=True))


def _write_rows(
    corpus: Corpus,
    pipeline: Pipeline,
    workers: Workers,
    result: Annotated,
    *,
    is_part: bool = False,
) -> Iterator[int]:
    """Gives each row's number of mentions."""
    from .records import annotate_texts, arrow_types

    path, places = result._output, []
    if output_format(path) == "parquet":
        result._types = result._types | arrow_types(pipeline)
    resumes = not (is_part or is_stream(path) or is_remote(path))
    with ExitStack() as stack:
        # The journal must outlive the output's last step, yet only be touched under its lock.
        journal_scope = stack.enter_context(ExitStack())
        write = stack.enter_context(result._writing())
        journal = None
        if path and resumes and (settings := _fingerprint(pipeline)):
            journal = journal_scope.enter_context(Journal(path, settings))
        rows = stack.enter_context(closing(corpus.parse(lambda row, text: (text, row))))
        done = workers.each(
            annotate_texts,
            rows,
            pipeline,
            send=itemgetter(0),
            progress=Progress(is_shown=False) if is_part else corpus.progress(),
            journal=journal,
        )
        for (_, row), fields in stack.enter_context(closing(done)):
            write(row.extended(fields))
            if corpus.index is not None:
                places.append(row.number - 1)
            yield len(fields["identities"])
    result._index = None if corpus.index is None else corpus.index[places]
    result._index_places = corpus.index_places


def _write_docs(
    corpus: Corpus, pipeline: Pipeline, workers: Workers, result: Annotated
) -> Iterator[int]:
    """A DocBin cannot be streamed, so it is held in memory."""
    from spacy.tokens import DocBin

    from .records import annotate_docs

    docs = DocBin(store_user_data=True)
    rows = corpus.parse(lambda row, text: (text, json_line(row.fields).decode()))
    chunks = workers.map(annotate_docs, rows, pipeline, progress=corpus.progress())
    with open_output(result._output) as file, closing(rows), closing(chunks):
        for _, (data, counts) in chunks:
            docs.merge(DocBin(store_user_data=True).from_bytes(data))
            yield from counts
        file.write(docs.to_bytes())


def _fingerprint(pipeline: Pipeline) -> list[Any] | None:
    """Changes whenever the results might. An object in memory has none, and does not resume."""
    names = [pipeline.source or "", *pipeline.lexicons]
    if not all(isinstance(name, str | PathLike) for name in names):
        return None
    files = [file for root in pipeline.files for file in (root, *sorted(root.rglob("*")))]
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    shown = [Path(str(name)).name for name in names]
    version = pipeline.source and pipeline.nlp.meta["version"]
    scorers = [name + "_fast" * pipeline.fast for name in pipeline.scorers]
    return [versions(), shown, version, stamps, pipeline.stated_language, scorers]
