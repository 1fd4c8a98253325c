"""Which characters of a Doc to mask, and which mentions to score."""

import re
from collections.abc import Callable
from functools import cache

from spacy.tokens import Doc, Span

from ...lexicon import Lexicon
from ...lexicon.lexicon import summarize
from ..defaults import make_pipeline
from ..mentions import DEFAULT_KEY, identity_of, mentions, rejected_key
from .blinding import BlindText, Range

_CORE = re.compile(r"\w(?:.*[\w+])?", re.DOTALL)
# The disambiguator may keep "Black" and drop "white" in one and the same place, so what it drops
# is masked too. Not so in these groups, whose other senses are wording: "paralysed", "old ways".
_MEANINGFUL = ("DISABILITY", "AGE")


class BlindDoc:
    """A Doc as the model reads it.

    The default detector's mentions are always masked too, because the pipeline's own may look
    for some groups only. Where no detector ran, they are the ones to score.
    """

    def __init__(self, doc: Doc, key: str) -> None:
        found, rejected = _default_matches(doc)
        doubtful = [span for span in rejected if span.label_ not in _MEANINGFUL]
        spans = mentions(doc, key) if key in doc.spans else found
        self._own = [(span, _term_range(span)) for span in spans if len(span)]
        hidden = {term for _, term in self._own}.union(map(_term_range, found + doubtful))
        self._blind = BlindText(doc.text, hidden)

    def targets(self) -> list[tuple[Span, str]]:
        """Each mention, with the masked sentence in which it is the target."""
        return [(span, self._blind.around(start)) for span, (start, _) in self._own]

    def sentences(self) -> list[str]:
        return self._blind.sentences()


def _default_matches(doc: Doc) -> list[list[Span]]:
    """The mentions, and the matches that were set aside."""
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    bare = Doc(doc.vocab, words=words, spaces=spaces)
    for component in _default_detector():
        bare = component(bare)
    return [
        [Span(doc, s.start, s.end, label=s.label, kb_id=s.kb_id) for s in mentions(bare, key)]
        for key in (DEFAULT_KEY, rejected_key(DEFAULT_KEY))
    ]


@cache
def _default_detector() -> list[Callable[[Doc], Doc]]:
    return [component for _, component in make_pipeline().pipeline]


def _term_range(span: Span) -> Range:
    """The term alone: its tokens may hold glued punctuation, or a whole merged phrase."""
    text, offset = span.text, span.start_char
    if not text.isalpha():
        identity = identity_of(span)
        for match in Lexicon.default().find(text) if identity else ():
            if identity and summarize(match.senses).term == identity.term:
                return offset + match.start, offset + match.end
        if core := _CORE.search(text):
            return offset + core.start(), offset + core.end()
    return offset, span.end_char
