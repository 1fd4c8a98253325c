"""The work behind `spacy-tidal annotate`."""

from contextlib import ExitStack, closing
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus.chunks import CHUNK_ROWS, Workers, map_chunks
from ..corpus.pipelines import PipelineSpec
from ..corpus.progress import Progress
from ..tables import Row, Table, write_rows
from ..tables.atomic import is_stream
from ..tables.binary import ROW_KEY
from ..tables.writer import json_line, open_output, output_format
from .journal import Journal

if TYPE_CHECKING:
    from spacy.language import Language

    from ..lexicon import Lexicon


def annotate_table(
    table: Table, column: str, output: Path | None, spec: PipelineSpec, workers: Workers
) -> None:
    """Write each row with its annotations, resuming an earlier run to the same file."""
    if output_format(output) == "docbin":
        _annotate_docs(table, column, output, spec, workers)
        return
    annotate = partial(annotate_texts, able=spec.able, portrayal=spec.portrayal)
    added = ["identities", *["agency", "beliefs"] * spec.able, *["portrayal"] * spec.portrayal]
    columns = Row(dict.fromkeys(table.columns), 0).extended(dict.fromkeys(added))
    with ExitStack() as stack:
        # The journal must outlive the output's last step, yet only be touched under its lock.
        journal_scope = stack.enter_context(ExitStack())
        write = stack.enter_context(write_rows(output, inputs=table.paths, columns=columns))
        journal = None
        if output and not is_stream(output):
            journal = journal_scope.enter_context(Journal(output, spec.fingerprint()))
        rows = table.parse(lambda row: (row, row.text(column)))
        chunks = map_chunks(
            annotate,
            rows,
            spec,
            workers,
            send=itemgetter(1),
            size=_chunk_size(spec),
            progress=Progress(table.share_read),
            journal=journal,
        )
        stack.callback(rows.close)
        stack.callback(chunks.close)
        for chunk, results in chunks:
            for (row, _), result in zip(chunk, results, strict=True):
                write(row.extended(result))


def _chunk_size(spec: PipelineSpec) -> int:
    """A transformer is slow, and progress is shown and saved only between chunks."""
    return CHUNK_ROWS // 4 if spec.able or spec.portrayal else CHUNK_ROWS


def _annotate_docs(
    table: Table, column: str, output: Path | None, spec: PipelineSpec, workers: Workers
) -> None:
    """Write the Docs themselves. A DocBin cannot be streamed, so it is held in memory."""
    from spacy.tokens import DocBin

    docs = DocBin(store_user_data=True)
    rows = table.parse(lambda row: (row.text(column), json_line(row.fields).decode()))
    progress = Progress(table.share_read)
    chunks = map_chunks(_to_docbin, rows, spec, workers, size=_chunk_size(spec), progress=progress)
    with open_output(output, inputs=table.paths) as file, closing(rows), closing(chunks):
        for _, data in chunks:
            docs.merge(DocBin(store_user_data=True).from_bytes(data))
        file.write(docs.to_bytes())


def _to_docbin(nlp: "Language", rows: list[tuple[str, str]]) -> bytes:
    from spacy.tokens import DocBin

    docs = DocBin(store_user_data=True)
    for doc, fields in nlp.pipe(rows, as_tuples=True):
        doc.user_data[ROW_KEY] = fields
        docs.add(doc)
    return docs.to_bytes()


def annotate_texts(
    nlp: "Language", texts: list[str], *, able: bool = False, portrayal: bool = False
) -> list[dict[str, Any]]:
    """The fields to add for each text."""
    from ..pipeline.defaults import lexicon_of
    from ..pipeline.mentions import identity_of, mentions

    lexicon = lexicon_of(nlp)
    results = []
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        found = []
        end = 0
        for span in mentions(doc):
            identity = identity_of(span)
            previous, start, end = end, span.start_char, span.end_char
            if identity and not text[start:end].isalpha():
                within = _term_within(lexicon, text[start:end], identity.term)
                places = ((start + i, start + j) for i, j in within if start + i >= previous)
                start, end = next(places, (start, end))
            mention = {
                "start": start,
                "end": end,
                "text": text[start:end],
                "group": span.label_,
                "subgroups": identity.subgroups if identity else (),
                "connotations": identity.connotations if identity else (),
            }
            if portrayal:
                mention["portrayal"] = _scores(span._.portrayal)
            found.append(mention)
        result: dict[str, Any] = {"identities": found}
        if able:
            result.update(agency=doc._.agency, beliefs=doc._.beliefs)
        if portrayal:
            result["portrayal"] = _scores(doc._.portrayal)
        results.append(result)
    return results


@lru_cache(maxsize=4096)
def _term_within(lexicon: "Lexicon", text: str, term: str) -> list[tuple[int, int]]:
    """A span covers whole tokens, so it may hold characters glued to its term, as in "gaY."."""
    return [
        (i, j)
        for i, j, _ in lexicon.find(text)
        if getattr(lexicon.identity(text[i:j]), "term", None) == term
    ]


def _scores(record: Any) -> dict[str, float] | None:
    return None if record is None else {"agency": record.agency, "beliefs": record.beliefs}
