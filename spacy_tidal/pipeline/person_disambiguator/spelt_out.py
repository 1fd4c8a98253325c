"""Showing the context model "bl*ck" as "black", and "#BlackFriday" as its two words."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ...lexicon.folding import fold, fold_words
from ...models.context_windows import REACH
from ..mentions import hashtag_sign, lexicon_of, term_range
from .verdicts import Doubt

# Each mention in a token reads all of it, so one that is longer than any hashtag stays as it is.
_LONGEST = 280


def spelt_out(docs: Sequence[Doc], doubts: Sequence[Doubt]) -> tuple[list[Doc], list[Doubt]]:
    """The same doubts, each disguised one in a short Doc of its own that has plain words."""
    docs, doubts = list(docs), list(doubts)
    for place, (index, span, term) in enumerate(doubts):
        first = docs[index][span.start].lower_
        if first == term or (len(first) > 1 and first in lexicon_of(span.doc).reader(True).words):
            continue
        if (plain := _plain(span)) is not None:
            doubts[place] = len(docs), plain, term
            docs.append(plain.doc)
    return docs, doubts


def _plain(span: Span) -> Span | None:
    doc, sign = span.doc, hashtag_sign(span)
    if span.end_char - span.start_char > _LONGEST:
        return None
    text = sign + span.text
    pieces = lexicon_of(doc).reader(True).read(text)
    if tuple(word for word, _, _ in pieces) == fold_words(text):
        return None
    pieces = pieces[len(sign) :]
    first, last = (end - span.start_char + len(sign) for end in term_range(span))
    before, after = (
        doc[max(span.start - REACH, 0) : span.start - len(sign)],
        doc[span.end :][:REACH],
    )
    # A hashtag's capitals only part its words, and would make each look like a name.
    cased = text.lower() if sign and len(text.lower()) == len(text) else text
    words = [_as_written(word, cased[start:end]) for word, start, end in pieces]
    spaces = [True] * (len(words) - 1) + [bool(span[-1].whitespace_)]
    plain = Doc(
        doc.vocab,
        words=[*(t.text for t in before), *words, *(t.text for t in after)],
        spaces=[
            *(bool(t.whitespace_) for t in before),
            *spaces,
            *(bool(t.whitespace_) for t in after),
        ],
    )
    own = [
        i for i, (_, start, end) in enumerate(pieces, len(before)) if start < last and end > first
    ]
    return plain[own[0] : own[-1] + 1] if own else None


def _as_written(word: str, written: str) -> str:
    if fold(written) == word or not word:
        return written
    return word.upper() if written.isupper() else word.title() if written[0].isupper() else word
