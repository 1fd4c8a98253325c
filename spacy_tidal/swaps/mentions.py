"""A Doc's mentions, with the lexicon's record of each."""

from typing import TYPE_CHECKING

from ..lang.en.words import Words
from ..lexicon import Entry, Form, Lexicon, Match, Sense
from ..lexicon.folding import slug
from ..lexicon.identity import decode
from ..pipeline.mentions import mentions, rejected_key
from .wording import Vocabulary

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

UNPLACED = "a mention of a subgroup that the lexicon lacks"  # the `source` of its stand-in entry


def read_words(doc: "Doc", vocabulary: Vocabulary, spans_key: str) -> Words:
    spans = sorted(mentions(doc, spans_key), key=lambda span: (span.start_char, -span.end_char))
    found = (
        Match(span.start_char + match.start, span.start_char + match.end, match.senses)
        for span in spans
        for match in vocabulary.lexicon.find(span.text) or _unlisted(span, vocabulary)
    )
    rejected = {span.start_char for span in mentions(doc, rejected_key(spans_key))}
    tags = {token.idx: token.tag_ for token in doc} if doc.has_annotation("TAG") else {}
    return Words(doc.text, found, rejected, tags)


def _unlisted(span: "Span", vocabulary: Vocabulary) -> list[Match]:
    """A mention that a recogniser or another lexicon found, described by its own record."""
    if not span.label_ or not any(character.isalnum() for character in span.text):
        return []
    identity = decode(span.label_, span.kb_id_ or slug(span.text))
    axis = next(filter(None, map(vocabulary.axes.get, identity.subgroups)), "")
    entry = Entry(
        term=span.text,
        group=identity.groups[0],
        axis=axis,
        source="" if axis else UNPLACED,
        subgroups=identity.subgroups,
        connotations=identity.connotations or ("NEUTRAL",),
    )
    return [Match(0, len(span.text), (Sense(entry, Form(span.text, "variant")),))]
