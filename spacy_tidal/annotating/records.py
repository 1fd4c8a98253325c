"""What a worker makes of a chunk of texts: plain records, or a DocBin."""

from typing import Any

from spacy.tokens import DocBin, Span

from ..corpus import Pipeline
from ..pipeline.mentions import identity_of, mentions, term_range
from ..tables.binary import ROW_KEY


def annotate_texts(pipeline: Pipeline, texts: list[str]) -> list[dict[str, Any]]:
    """The fields to add for each text."""
    portrayal = "portrayal_scorer" in pipeline.scorers
    results = []
    for text, doc in zip(texts, pipeline.pipe(texts), strict=True):
        result: dict[str, Any] = {
            "identities": [_mention(s, text, portrayal) for s in mentions(doc)]
        }
        if "able_scorer" in pipeline.scorers:
            result.update(agency=doc._.agency, beliefs=doc._.beliefs)
        if portrayal:
            result["portrayal"] = _scores(doc._.portrayal)
        results.append(result)
    return results


def annotate_docs(pipeline: Pipeline, rows: list[tuple[str, str]]) -> tuple[bytes, list[int]]:
    """The Docs of these texts, each with its row as JSON, and the number of mentions in each."""
    docs, counts = DocBin(store_user_data=True), []
    for doc, (_, fields) in zip(pipeline.pipe(text for text, _ in rows), rows, strict=True):
        doc.user_data[ROW_KEY] = fields
        docs.add(doc)
        counts.append(len(mentions(doc)))
    return docs.to_bytes(), counts


def _mention(span: Span, text: str, portrayal: bool) -> dict[str, Any]:
    identity, (start, end) = identity_of(span), term_range(span)
    mention: dict[str, Any] = {
        "start": start,
        "end": end,
        "text": text[start:end],
        "group": span.label_,
        "subgroups": list(identity.subgroups) if identity else [],
        "connotations": list(identity.connotations) if identity else [],
    }
    if portrayal:
        mention["portrayal"] = _scores(span._.portrayal)
    return mention


def _scores(record: Any) -> dict[str, float] | None:
    return None if record is None else dict(record)
