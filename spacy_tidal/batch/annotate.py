"""The work behind `spacy-tidal annotate`."""

from contextlib import ExitStack
from functools import lru_cache, partial
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..tables import Row, Table, write_rows
from ..tables.atomic import is_stream
from .chunks import Workers, map_chunks
from .journal import Journal
from .pipelines import PipelineSpec
from .progress import Progress

if TYPE_CHECKING:
    from spacy.language import Language

    from ..lexicon import Lexicon


def annotate_table(
    table: Table, column: str, output: Path | None, spec: PipelineSpec, workers: Workers
) -> None:
    """Write each row with its annotations, resuming an earlier run to the same file."""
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
        progress = Progress(table.share_read)
        chunks = map_chunks(
            annotate, rows, spec, workers, send=itemgetter(1), progress=progress, journal=journal
        )
        stack.callback(rows.close)
        stack.callback(chunks.close)
        for chunk, results in chunks:
            for (row, _), result in zip(chunk, results, strict=True):
                write(row.extended(result))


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
        for span in mentions(doc):
            identity = identity_of(span)
            start, end = span.start_char, span.end_char
            if identity and not text[start:end].isalpha():
                first, last = _term_within(lexicon, text[start:end], identity.term)
                start, end = start + first, start + last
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
def _term_within(lexicon: "Lexicon", text: str, term: str) -> tuple[int, int]:
    """A span covers whole tokens, so it may hold characters glued to its term, as in "gaY."."""
    for start, end, _ in lexicon.find(text):
        identity = lexicon.identity(text[start:end])
        if identity and identity.term == term:
            return start, end
    return 0, len(text)


def _scores(record: Any) -> dict[str, float] | None:
    return None if record is None else {"agency": record.agency, "beliefs": record.beliefs}
