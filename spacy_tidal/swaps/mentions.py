"""A Doc's mentions, with the lexicon's senses of each."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..lang.en.words import Words
from ..lexicon import Entry, Form, Identity, Match, Sense
from ..lexicon.folding import slug
from ..pipeline.mentions import mentions, read_record, rejected_key, term_range
from .wording import Vocabulary

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

UNPLACED = "a mention of a subgroup that the lexicon lacks"  # the `source` of its stand-in entry


def read_words(doc: "Doc", vocabulary: Vocabulary, spans_key: str) -> Words:
    text = doc.text
    found = (m for span in mentions(doc, spans_key) for m in _matches(text, span, vocabulary))
    rejected = {term_range(span)[0] for span in mentions(doc, rejected_key(spans_key))}
    tags = {token.idx: token.tag_ for token in doc} if doc.has_annotation("TAG") else {}
    return Words(text, found, rejected, tags)


def _matches(text: str, span: "Span", vocabulary: Vocabulary) -> Iterator[Match]:
    start, end = term_range(span)
    term = text[start:end]
    # No phrase fits into "#MuslimBan", so a term inside a longer word stays as it is.
    beside = text[max(start - 1, 0) : start] + text[end : end + 1]
    if not any(map(str.isalnum, term)) or any(map(str.isalnum, beside)):
        return
    identity = read_record(span.label_, span.kb_id_ or slug(term)) if span.label_ else None
    named = identity.subgroups if identity else ()
    found = vocabulary.lexicon.find(term, guess=True)
    for match in found:
        # Where a term names unrelated groups, the record says which one the context picked.
        picked = tuple(sense for sense in match.senses if sense.entry.subgroups[0] in named)
        yield Match(start + match.start, start + match.end, picked or match.senses)
    if identity and not found:
        yield Match(start, end, (_unlisted(term, identity, vocabulary),))


def _unlisted(term: str, identity: Identity, vocabulary: Vocabulary) -> Sense:
    """A spelling that the lexicon lacks, described by the mention's own record."""
    axis = next(filter(None, map(vocabulary.axes.get, identity.subgroups)), "")
    entry = Entry(
        term=identity.term if identity.term in vocabulary.lexicon else term,
        group=identity.groups[0],
        axis=axis,
        source="" if axis else UNPLACED,
        subgroups=identity.subgroups,
        connotations=identity.connotations or ("NEUTRAL",),
    )
    return Sense(entry, Form(term, "variant"))
