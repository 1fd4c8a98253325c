"""`tidal_matcher`: finds every term of the lexicon (TIDE 2.2.1). It favours recall."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...errors import InputError
from ...lexicon import LexiconSource
from ..base.batched import BatchedPipe
from ..base.member import widen_cache
from ..base.stored import Stored
from ..mentions import DEFAULT_KEY, rejected_key
from ..span_storage import drop_spans, set_spans
from .uses_lexicon import UsesLexicon


@Language.factory(
    "tidal_matcher",
    default_config={"lexicon": None, "groups": None, "match": "forms", "spans_key": DEFAULT_KEY},
    assigns=["doc.spans"],
)
def make_tidal_matcher(
    nlp: Language,
    name: str,
    lexicon: str | list[str] | None,
    groups: list[str] | None,
    match: str,
    spans_key: str,
) -> "TidalMatcher":
    matcher = TidalMatcher(
        name=name, lexicon=lexicon, groups=groups, match=match, spans_key=spans_key
    )
    widen_cache(nlp)
    return matcher.added_to(nlp)


class TidalMatcher(UsesLexicon, Stored, BatchedPipe):
    """Puts every lexicon term of a Doc in `doc.spans[spans_key]`, longest match first."""

    def __init__(
        self,
        *,
        name: str = "tidal_matcher",
        lexicon: LexiconSource = None,
        groups: list[str] | None = None,
        match: str = "forms",
        spans_key: str = DEFAULT_KEY,
    ) -> None:
        if match not in ("forms", "lemma"):
            raise InputError(f'tidal_matcher: match must be "forms" or "lemma", not {match!r}.')
        super().__init__(lexicon, groups, by_lemma=match == "lemma")
        self.name = name
        self.spans_key = spans_key

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self._check_docs(docs)
        rejected, attrs = rejected_key(self.spans_key), self._registration.attrs
        is_default = not (attrs or self._by_lemma)
        for doc, found in zip(docs, self._scanner(docs), strict=True):
            spans = [Span(doc, i, j, term.label, None, None, term.kb_id) for i, j, term in found]
            group = set_spans(doc, self.spans_key, spans, attrs)
            if is_default:
                group.origin = "matcher", len(doc), len(spans)
            # What an earlier run set aside is among the matches again.
            drop_spans(doc, rejected)

    def _dump(self) -> dict[str, Any]:
        return self._dump_lexicon()

    def _restore(self, state: dict[str, Any]) -> None:
        self._restore_lexicon(state)
