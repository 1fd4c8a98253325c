"""Reading and writing the mentions on a Doc, and the `identities` and `identity` extensions."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import InputError
from ..lexicon import Lexicon
from ..lexicon.folding import split_words
from ..lexicon.identity import Identity, decode, encode
from ..lexicon.lexicon import summarize
from .base.member import is_english
from .span_storage import aligned_spans, group_of
from .span_storage import set_spans as set_spans

DEFAULT_KEY = "identities"

# The lexicons of this process's detectors, by the tag that their span groups carry
_LEXICONS: dict[str, Lexicon] = {}


def rejected_key(spans_key: str) -> str:
    return f"{spans_key}_rejected"


def mentions(doc: Doc, key: str = DEFAULT_KEY) -> list[Span]:
    """The spans under `key`, on the right tokens even if tokens were merged or split since."""
    group = group_of(doc, key)
    return aligned_spans(group) if group else []


def identity_of(span: Span) -> Identity | None:
    """The record of a mention, or None for any other span."""
    # Entity linkers use kb_id too, and unlike us they also set it on the tokens.
    if not (span.kb_id and span.label) or span[0].ent_kb_id == span.kb_id:
        return None
    return read_record(span.label_, span.kb_id_)


class Mention(NamedTuple):
    """A mention with no Doc behind it."""

    start: int
    end: int
    tokens: tuple[int, int]
    """The characters of its tokens, which may hold more than the term."""
    group: str
    identity: Identity | None

    @classmethod
    def of(cls, span: Span, shift: int = 0) -> "Mention":
        (start, end), tokens = term_range(span), (span.start_char + shift, span.end_char + shift)
        return cls(start + shift, end + shift, tokens, span.label_, identity_of(span))


def write_record(identity: Identity) -> str:
    """A mention's `kb_id`. displaCy puts that into its page as it is, so it is an HTML comment."""
    return f"<!--{encode(identity)}-->"


@lru_cache(maxsize=1 << 15)
def read_record(group: str, kb_id: str) -> Identity:
    return decode(group, kb_id.removeprefix("<!--").removesuffix("-->"))


@lru_cache(maxsize=1 << 15)
def with_reason(group: str, kb_id: str, reason: str) -> str:
    return write_record(replace(read_record(group, kb_id), reason=reason))


def lexicon_of(doc: Doc, key: str = DEFAULT_KEY) -> Lexicon:
    """The lexicon that found a Doc's mentions, or the packaged one if no pipeline here has it."""
    group = group_of(doc, key)
    found = None if group is None else _LEXICONS.get(group.attrs.get("lexicon"))
    return Lexicon.default() if found is None else found


class Registration:
    """Makes a lexicon known to `lexicon_of`, also where it is unpickled."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # For the span groups that the lexicon finds
        self.attrs: dict[str, str] = {}
        if lexicon.entries != Lexicon.default().entries:
            tag = hashlib.blake2b(repr(lexicon.entries).encode(), digest_size=5).hexdigest()
            _LEXICONS.setdefault(tag, lexicon)
            self.attrs["lexicon"] = tag

    def __reduce__(self) -> tuple[type["Registration"], tuple[Lexicon]]:
        return Registration, (self._lexicon,)


def term_range(span: Span) -> tuple[int, int]:
    """The characters of a mention's term. Its tokens may hold more: "gaY.", or a merged phrase."""
    text, offset = span.text, span.start_char
    doc = span.doc
    if text.isascii() and text.isalpha() and text in lexicon_of(doc):
        return offset, span.end_char
    identity = identity_of(span)
    if identity or len(span) == 1:
        sign = hashtag_sign(span)
        term, guess = identity and identity.term, bool(identity) and is_english(doc.lang_)
        for lexicon in [*(lexicon_of(doc, key) for key in doc.spans), Lexicon.default()]:
            if places := _places(lexicon, sign + text, term, guess):
                start, end = places[span.id if span.id < len(places) else 0]
                return offset + start - len(sign), offset + end - len(sign)
    words = [(start, end) for word, start, end in split_words(text) if word] or [(0, len(text))]
    return offset + words[0][0], offset + words[-1][1]


def hashtag_sign(span: Span) -> str:
    """The "#" just before a span, if any. It is a token of its own."""
    return "#" * (span.start > 0 and span.doc[span.start - 1].text_with_ws in ("#", "＃"))


@lru_cache(maxsize=4096)
def _places(lexicon: Lexicon, text: str, term: str | None, guess: bool) -> list[tuple[int, int]]:
    """Where a term stands in a text. With no term named, where the text's only one does."""
    found = lexicon.find(text, guess=guess)
    wanted = (summarize(match.senses).term == term if term else len(found) == 1 for match in found)
    return [(start, end) for (start, end, _), keep in zip(found, wanted, strict=True) if keep]


def require_mentions(doc: Doc, key: str, component: str) -> None:
    if group_of(doc, key) is None:
        raise InputError(
            f'{component} found no doc.spans["{key}"]. Add tidal_matcher or identity_ner before '
            "it, with the same spans_key."
        )


# Registered with the factories, so that a DocBin reads back in any process that has a pipeline.
if not Doc.has_extension("identities"):
    Doc.set_extension("identities", getter=mentions)
if not Span.has_extension("identity"):
    Span.set_extension("identity", getter=identity_of)
