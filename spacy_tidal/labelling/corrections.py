"""Raters' corrected mentions as training data for `identity_ner`."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..tables.values import without_surrogates
from .judgements import Judgement, Mark
from .sampling import rank

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

DEV_SHARE = 0.2


class Corpus(NamedTuple):
    docs: list["Doc"]
    disputed: int  # texts left out

    def split(self) -> tuple[list["Doc"], list["Doc"]]:
        """Training and development docs, chosen by their text and not by their order."""
        if len(self.docs) < 2:
            raise InputError("A split into training and development data needs two texts or more.")
        # Not the order of any sample, which would put its first tasks in the development set.
        docs = sorted(self.docs, key=lambda doc: rank(f"split {doc.text}"))
        held_out = max(1, round(DEV_SHARE * len(docs)))
        return docs[held_out:], docs[:held_out]


def corrected_docs(judgements: Iterable[Judgement], nlp: "Language") -> Corpus:
    """A Doc for each text, with the mentions that most of its raters marked.

    Training takes every other token as no mention. So a text is left out if half of its raters
    marked a word but no majority agrees on the span and its group.
    """
    marked: dict[str, list[frozenset[Mark]]] = defaultdict(list)
    for judgement in judgements:
        if judgement.marks is not None and judgement.item.strip():
            marked[judgement.item].append(judgement.marks)
    if not marked:
        raise InputError(
            "There are no marked spans to train on. Use the JSON export of the identities job."
        )
    docs = (_gold(nlp.make_doc(without_surrogates(text)), marks) for text, marks in marked.items())
    kept = [doc for doc in docs if doc is not None]
    if not kept:
        raise InputError("The raters are split on every text. Add a rater to break the ties.")
    return Corpus(kept, len(marked) - len(kept))


def to_bytes(docs: Iterable["Doc"]) -> bytes:
    from spacy.tokens import DocBin

    return DocBin(attrs=["ORTH"], docs=docs).to_bytes()


def _gold(doc: "Doc", by_rater: list[frozenset[Mark]]) -> "Doc | None":
    from spacy.tokens import Span
    from spacy.util import filter_spans

    from ..pipeline.mentions import DEFAULT_KEY, set_spans

    votes: Counter[tuple[int, int, str]] = Counter()
    touched: Counter[int] = Counter()
    for marks in by_rater:
        spans = (doc.char_span(*mark, alignment_mode="expand") for mark in marks)
        ranges = {(span.start, span.end, span.label_) for span in spans if span}
        votes.update(ranges)
        touched.update({i for start, end, _ in ranges for i in range(start, end)})
    agreed = sorted(span for span, count in votes.items() if 2 * count > len(by_rater))
    gold = filter_spans([Span(doc, *span) for span in agreed])
    covered = {token.i for span in gold for token in span}
    if any(2 * count >= len(by_rater) and i not in covered for i, count in touched.items()):
        return None
    set_spans(doc, DEFAULT_KEY, gold)
    return doc
