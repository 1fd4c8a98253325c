"""`person_disambiguator`: sets aside the uses of ambiguous terms that are not about identity."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ..errors import InputError
from ..lexicon.identity import decode
from .context_method import ContextMethod
from .mentions import DEFAULT_KEY, mentions, rejected_key, require_mentions, set_spans
from .parse_method import ParseMethod
from .stored import Stored
from .verdicts import Doubt, Method, with_reason

# Past this many at once, the arrays outgrow the processor's cache.
_DOUBTS_AT_ONCE = 512


@Language.factory(
    "person_disambiguator",
    default_config={"method": "context", "spans_key": DEFAULT_KEY},
    requires=["doc.spans"],
    assigns=["doc.spans"],
)
def make_person_disambiguator(
    nlp: Language, name: str, method: str, spans_key: str
) -> "PersonDisambiguator":
    return PersonDisambiguator(name=name, method=method, spans_key=spans_key)


class PersonDisambiguator(Stored, Pipe):
    """Moves such matches from `doc.spans[spans_key]` to `doc.spans[spans_key + "_rejected"]`."""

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
        self.spans_key = spans_key
        self._method: Method = ContextMethod() if method == "context" else ParseMethod(method)

    def __call__(self, doc: Doc) -> Doc:
        self._disambiguate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, size=min(batch_size, 128)):
            try:
                self._disambiguate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def _disambiguate(self, docs: Sequence[Doc]) -> None:
        found: list[list[Span]] = []
        doubts: list[Doubt] = []
        for index, doc in enumerate(docs):
            require_mentions(doc, self.spans_key, self.name)
            self._method.check(doc)
            found.append(mentions(doc, self.spans_key))
            for span in found[-1]:
                identity = decode(span.label_, span.kb_id_)
                if identity.ambiguous:
                    doubts.append((index, span, identity.term))
        refused: dict[int, list[Span]] = {}
        for start in range(0, len(doubts), _DOUBTS_AT_ONCE):
            part = doubts[start : start + _DOUBTS_AT_ONCE]
            for (index, span, _), reason in zip(part, self._method.judge(docs, part), strict=True):
                if reason is not None:
                    span.kb_id_ = with_reason(span.label_, span.kb_id_, reason)
                    refused.setdefault(index, []).append(span)
        key = rejected_key(self.spans_key)
        for index, doc in enumerate(docs):
            if spans := refused.get(index):
                gone = set(map(id, spans))
                set_spans(doc, self.spans_key, [s for s in found[index] if id(s) not in gone])
                set_spans(doc, key, sorted(mentions(doc, key) + spans))
            elif key not in doc.spans.data:
                set_spans(doc, key, [])

    def _dump(self) -> dict[str, Any]:
        return self._method.dump()

    def _restore(self, state: dict[str, Any]) -> None:
        self._method.restore(state)
