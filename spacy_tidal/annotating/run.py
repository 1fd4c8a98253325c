"""`annotate`: each row of a corpus with its identity mentions."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ..corpus import Corpus, Output, Pipeline, PipelineSource, Reading, Texts, Workers, as_path
from ..errors import task
from ..lexicon import LexiconSource
from ..resources import versions
from ..tables import Row
from ..tables.atomic import is_stream
from ..tables.writer import json_line, open_output, output_format
from .journal import Journal
from .result import Annotated


@task
def annotate(
    texts: Texts,
    *,
    able: bool = False,
    portrayal: bool = False,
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
    output: stream the rows to this file, in place of keeping them. A stopped run then resumes.
    """
    path, workers = as_path(output), Workers(jobs, scheduler)
    write = _write_docs if output_format(path) == "docbin" else _write_rows
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language, able=able, portrayal=portrayal)
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=[path])
    added = ["identities", *["agency", "beliefs"] * able, *["portrayal"] * portrayal]
    result = Annotated(
        corpus, path, Row(dict.fromkeys(corpus.columns), 0).extended(dict.fromkeys(added))
    )
    rows = mentions = with_mentions = 0
    for count in write(corpus, pipeline, workers, result):
        rows, mentions, with_mentions = rows + 1, mentions + count, with_mentions + (count > 0)
    result._report.update(
        rows=rows,
        mentions=mentions,
        rows_with_mentions=with_mentions,
        able=able,
        portrayal=portrayal,
    )
    return result


def _write_rows(
    corpus: Corpus, pipeline: Pipeline, workers: Workers, result: Annotated
) -> Iterator[int]:
    """Gives each row's number of mentions."""
    from .records import annotate_texts

    path, places = result._output, []
    with ExitStack() as stack:
        # The journal must outlive the output's last step, yet only be touched under its lock.
        journal_scope = stack.enter_context(ExitStack())
        write = stack.enter_context(result._writing())
        journal = None
        if path and not is_stream(path) and (settings := _fingerprint(pipeline)):
            journal = journal_scope.enter_context(Journal(path, settings))
        rows = stack.enter_context(closing(corpus.parse(lambda row, text: (text, row))))
        done = workers.each(
            annotate_texts,
            rows,
            pipeline,
            send=itemgetter(0),
            progress=corpus.progress(),
            journal=journal,
        )
        for (_, row), fields in stack.enter_context(closing(done)):
            write(row.extended(fields))
            if corpus.index is not None:
                places.append(row.number - 1)
            yield len(fields["identities"])
    result._index = None if corpus.index is None else corpus.index[places]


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
    version = pipeline.nlp.meta["version"]
    return [versions(), shown, version, stamps, pipeline.stated_language, pipeline.scorers]
