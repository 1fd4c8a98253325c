"""Reading and writing the mentions on a Doc, and the `identities` and `identity` extensions."""

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..lexicon.identity import Identity, decode
from .span_storage import AlignedGroup, aligned_spans

DEFAULT_KEY = "identities"


def rejected_key(spans_key: str) -> str:
    return f"{spans_key}_rejected"


def mentions(doc: Doc, key: str = DEFAULT_KEY) -> list[Span]:
    """The spans under `key`, on the right tokens even if tokens were merged or split since."""
    group = doc.spans.data.get(key)
    return aligned_spans(group) if group else []


def identity_of(span: Span) -> Identity | None:
    """The record of a mention, or None for any other span."""
    # Entity linkers use kb_id too, and unlike us they also set it on the tokens.
    if not (span.kb_id and span.label) or span[0].ent_kb_id == span.kb_id:
        return None
    return decode(span.label_, span.kb_id_)


def set_spans(doc: Doc, key: str, spans: list[Span]) -> None:
    doc.spans.data[key] = AlignedGroup(doc, name=key, spans=spans)


def require_mentions(doc: Doc, key: str, component: str) -> None:
    if key not in doc.spans.data:
        raise InputError(
            f'{component} found no doc.spans["{key}"]. Add tidal_matcher or identity_ner before '
            "it, with the same spans_key."
        )


# Registered with the factories, so that a DocBin reads back in any process that has a pipeline.
if not Doc.has_extension("identities"):
    Doc.set_extension("identities", getter=mentions)
if not Span.has_extension("identity"):
    Span.set_extension("identity", getter=identity_of)
