"""`person_disambiguator`: sets aside the uses of ambiguous terms that are not about identity."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...errors import InputError
from ...models.group_picker import packaged_votes
from ..base.batched import BatchedPipe
from ..base.member import Member
from ..base.stored import Stored
from ..mentions import (
    DEFAULT_KEY,
    lexicon_of,
    mentions,
    read_record,
    rejected_key,
    require_mentions,
    with_reason,
)
from ..one_group import narrow
from ..span_storage import aligned_spans, group_of, is_made_by, set_spans
from ..stated_age import STATED_AGE, is_stated_age
from .context_method import ContextMethod
from .parse_method import ParseMethod
from .verdicts import Doubt, Method


@Language.factory(
    "person_disambiguator",
    default_config={"method": "context", "spans_key": DEFAULT_KEY},
    requires=["doc.spans"],
    assigns=["doc.spans"],
)
def make_person_disambiguator(
    nlp: Language, name: str, method: str, spans_key: str
) -> "PersonDisambiguator":
    return PersonDisambiguator(name=name, method=method, spans_key=spans_key).added_to(nlp)


class PersonDisambiguator(Member, Stored, BatchedPipe):
    """Moves such matches from `doc.spans[spans_key]` to `doc.spans[spans_key + "_rejected"]`.

    Where a term names unrelated groups, it leaves a mention the one that its context names.
    """

    def __init__(
        self,
        *,
        name: str = "person_disambiguator",
        method: str = "context",
        spans_key: str = DEFAULT_KEY,
    ) -> None:
        if method not in ("context", "lexicon", "similarity"):
            raise InputError(
                f'{name}: method must be "context", "lexicon" or "similarity", not {method!r}.'
            )
        self.name = name
        self.method = method
        self.spans_key = spans_key
        self._method: Method = ContextMethod() if method == "context" else ParseMethod(method)
        self._votes = packaged_votes()
        self._has_packaged_votes = True

    def _english_part(self) -> tuple[str, str]:
        return "weights and word lists", "Leave it out: tidal_matcher works without it."

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self._check_docs(docs)
        matched = [doc for doc in docs if is_made_by(doc, self.spans_key, "matcher")]
        self._set_aside(docs)
        for doc in matched if self._method.is_default and self._has_packaged_votes else ():
            group = group_of(doc, self.spans_key)
            group.origin = "detector", len(doc), len(group)

    def _set_aside(self, docs: Sequence[Doc]) -> None:
        key = rejected_key(self.spans_key)
        doubted: list[tuple[Doc, list[Span]]] = []
        doubts: list[Doubt] = []
        shared: list[tuple[int, Span]] = []
        for doc in docs:
            require_mentions(doc, self.spans_key, self.name)
            self._method.check(doc)
            if group_of(doc, key) is None:
                set_spans(doc, key, [])
            is_fresh = is_made_by(doc, self.spans_key, "matcher")
            spans = aligned_spans(group_of(doc, self.spans_key), is_fresh=is_fresh)
            before = len(doubts) + len(shared)
            for span in spans:
                identity = read_record(span.label_, span.kb_id_)
                if identity.ambiguous:
                    doubts.append((len(doubted), span, identity.term))
                if identity.term in self._votes:
                    shared.append((len(doubted), span))
            if len(doubts) + len(shared) > before:
                doubted.append((doc, spans))
        refused: dict[int, list[Span]] = {}
        reasons = self._method.judge([doc for doc, _ in doubted], doubts) if doubts else []
        for (index, span, term), reason in zip(doubts, reasons, strict=True):
            if reason is None and is_stated_age(span, term):
                reason = STATED_AGE
            if reason is not None:
                span.kb_id_ = with_reason(span.label_, span.kb_id_, reason)
                refused.setdefault(index, []).append(span)
        for index, span in shared:
            if not read_record(span.label_, span.kb_id_).reason:
                narrow(span, self._votes, lexicon_of(span.doc, self.spans_key))
                is_refused = bool(read_record(span.label_, span.kb_id_).reason)
                refused.setdefault(index, []).extend([span] * is_refused)
        for index, aside in refused.items():
            (doc, spans), gone = doubted[index], set(map(id, aside))
            set_spans(doc, self.spans_key, [span for span in spans if id(span) not in gone])
            set_spans(doc, key, sorted(mentions(doc, key) + aside, key=lambda span: span.start))

    def _dump(self) -> dict[str, Any]:
        return {"method": self.method, "data": self._method.dump(), "votes": self._votes}

    def _restore(self, state: dict[str, Any]) -> None:
        # A pipeline that was saved without votes has a lexicon with one group for each term.
        self._votes = state.get("votes", {})
        self._has_packaged_votes = self._votes == packaged_votes()
        if state["method"] == self.method:  # or else it was overridden on loading
            self._method.restore(state["data"])
