"""What a worker makes of a chunk of texts: plain records, or a DocBin."""

from typing import Any

from spacy.tokens import DocBin

from ..corpus import Pipeline
from ..pipeline.mentions import Mention, mentions
from ..pipeline.portrayal_scorer.record import DIMENSIONS
from ..tables.binary import ROW_KEY


def annotate_texts(pipeline: Pipeline, texts: list[str]) -> list[dict[str, Any]]:
    """The fields to add for each text."""
    if not pipeline.scorers:
        pairs = zip(texts, pipeline.find(texts), strict=True)
        return [{"identities": [_record(one, text) for one in found]} for text, found in pairs]
    results = []
    for text, doc in zip(texts, pipeline.pipe(texts), strict=True):
        spans = mentions(doc)
        result: dict[str, Any] = {"identities": [_record(Mention.of(s), text) for s in spans]}
        if "able_scorer" in pipeline.scorers:
            result.update(agency=doc._.agency, beliefs=doc._.beliefs)
        if "portrayal_scorer" in pipeline.scorers:
            result["portrayal"] = _scores(doc._.portrayal)
            for record, span in zip(result["identities"], spans, strict=True):
                record["portrayal"] = _scores(span._.portrayal)
        results.append(result)
    return results


def arrow_types(pipeline: Pipeline) -> dict[str, Any]:
    """Stated, so that a Parquet part with no mention has the same schema as the others."""
    import pyarrow as pa

    types: dict[str, Any] = {}
    if "portrayal_scorer" in pipeline.scorers:
        types["portrayal"] = pa.struct(dict.fromkeys(DIMENSIONS, pa.float64()))
    mention = dict.fromkeys(("start", "end"), pa.int64())
    mention |= dict.fromkeys(("text", "group"), pa.string())
    mention |= dict.fromkeys(("subgroups", "connotations"), pa.list_(pa.string()))
    types["identities"] = pa.list_(pa.struct(mention | types))
    is_able = "able_scorer" in pipeline.scorers
    return types | dict.fromkeys(("agency", "beliefs") * is_able, pa.float64())


def annotate_docs(pipeline: Pipeline, rows: list[tuple[str, str]]) -> tuple[bytes, list[int]]:
    """The Docs of these texts, each with its row as JSON, and the number of mentions in each."""
    docs, counts = DocBin(store_user_data=True), []
    for doc, (_, fields) in zip(pipeline.pipe(text for text, _ in rows), rows, strict=True):
        doc.user_data[ROW_KEY] = fields
        docs.add(doc)
        counts.append(len(mentions(doc)))
    return docs.to_bytes(), counts


def _record(mention: Mention, text: str) -> dict[str, Any]:
    start, end, _, group, identity = mention
    return {
        "start": start,
        "end": end,
        "text": text[start:end],
        "group": group,
        "subgroups": list(identity.subgroups) if identity else [],
        "connotations": list(identity.connotations) if identity else [],
    }


def _scores(record: Any) -> dict[str, float] | None:
    return None if record is None else dict(record)
