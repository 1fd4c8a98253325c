"""Which characters of a Doc to mask, and which mentions to score."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from ..base.member import is_english
from ..detected import detected
from ..mentions import DEFAULT_KEY, mentions, rejected_key, require_mentions, term_range
from ..span_storage import is_made_by
from .blinding import BlindText

# The mentions, and the matches that were set aside
Matches = list[list[Span]]

# The disambiguator may keep "Black" and drop "white" in one and the same place, so what it drops
# is masked too. Not so in these groups, whose other senses are wording: "paralysed", "poor work".
_MEANINGFUL = ("DISABILITY", "AGE", "MIGRATION", "CLASS", "BODY")
# Weights without warmth read the terms of these groups as wording.
_LATER = ("MIGRATION", "CLASS", "BODY")


class BlindDoc:
    """A Doc as the model reads it.

    The default detector's mentions are always masked too, because the pipeline's own may look
    for some groups only. Where no detector ran, they are the ones to score.
    """

    def __init__(
        self, doc: Doc, key: str, matches: Matches | None = None, *, first: bool = False
    ) -> None:
        found, rejected = matches or _default_matches([doc], key)[0]
        doubtful = [span for span in rejected if span.label_ not in _MEANINGFUL]
        self._own = [
            span for span in (mentions(doc, key) if key in doc.spans else found) if len(span)
        ]
        hidden = [*self._own, *found, *doubtful]
        self._blind = self._wider = BlindText(doc.text, set(map(term_range, hidden)), first=first)
        if first and any(span.label_ in _LATER for span in hidden):
            known = {term_range(span) for span in hidden if span.label_ not in _LATER}
            self._blind = BlindText(doc.text, known, first=True)

    def targets(self) -> list[tuple[Span, str]]:
        """Each mention, with the masked words in which it is the target."""
        return [
            (
                span,
                (self._wider if span.label_ in _LATER else self._blind).around(term_range(span)[0]),
            )
            for span in self._own
        ]

    def sentences(self) -> list[str]:
        return self._blind.sentences()


def blind_docs(docs: Sequence[Doc], key: str, *, first: bool = False) -> list[BlindDoc]:
    pairs = zip(docs, _default_matches(docs, key), strict=True)
    return [BlindDoc(doc, key, matches, first=first) for doc, matches in pairs]


def _default_matches(docs: Sequence[Doc], key: str) -> list[Matches]:
    """The pipeline's own matches if they are the default detector's, or else that one's."""
    found: list[Matches] = [[[], []] for _ in docs]
    waiting = []
    for index, doc in enumerate(docs):
        if not is_english(doc.lang_):
            require_mentions(doc, key, "portrayal_scorer")
        elif own := next((k for k in (key, DEFAULT_KEY) if is_made_by(doc, k, "detector")), None):
            found[index] = _matches(doc, own)
        else:
            waiting.append(index)
    if waiting:
        for index, bare in zip(waiting, detected(docs[index] for index in waiting), strict=True):
            found[index] = [
                [
                    Span(docs[index], s.start, s.end, s.label, kb_id=s.kb_id, span_id=s.id)
                    for s in spans
                ]
                for spans in _matches(bare, DEFAULT_KEY)
            ]
    return found


def _matches(doc: Doc, key: str) -> Matches:
    return [mentions(doc, key), mentions(doc, rejected_key(key))]
