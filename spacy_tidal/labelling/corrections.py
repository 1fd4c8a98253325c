"""Raters' corrected mentions as training data for `identity_ner`."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, DocBin, Span
from spacy.util import filter_spans

from ..corpus import Pipeline
from ..errors import InputError
from ..pipeline.mentions import DEFAULT_KEY, set_spans
from ..report.numbers import counted
from ..tables import atomic_output
from ..tables.values import printable, without_surrogates
from .judgements.judgement import MENTIONS, REJECTED, Judgement, Mark
from .tasks.sampling import rank

logger = logging.getLogger("spacy_tidal")

DEV_SHARE = 0.2
_Range = tuple[int, int, str]  # of tokens, with a label


class Corrected(NamedTuple):
    docs: list[Doc]
    disputed: int  # texts left out

    def split(self) -> tuple[list[Doc], list[Doc]]:
        """Training and development docs, chosen by their text and not by their order."""
        if len(self.docs) < 2:
            raise InputError("A split into training and development data needs two texts or more.")
        # Not the order of any sample, which would put its first tasks in the development set.
        docs = sorted(self.docs, key=lambda doc: rank(f"split {doc.text}"))
        held_out = max(1, round(DEV_SHARE * len(docs)))
        return docs[held_out:], docs[:held_out]


def corrected_docs(judgements: Iterable[Judgement]) -> Corrected:
    """A Doc for each text, with the mentions that most of its raters marked.

    Training takes every other token as no mention. So a text is left out if half of its raters
    marked a word but no majority agrees on the span and its group. Where raters only said yes or
    no to some spans, the other tokens are unknown. A review overrules the raters.
    """
    marked: dict[str, list[Judgement]] = defaultdict(list)
    for judgement in judgements:
        if (judgement.marks is not None or judgement.verdicts) and judgement.item.strip():
            marked[judgement.item].append(judgement)
    if not marked:
        raise InputError(
            "There are no marked spans to train on. Use the JSON export of the identities job."
        )
    nlp = Pipeline()
    docs = (_gold(nlp.make_doc(without_surrogates(text)), own) for text, own in marked.items())
    kept = [doc for doc in docs if doc is not None]
    if not kept:
        raise InputError("The raters are split on every text. Add a rater to break the ties.")
    return Corrected(kept, len(marked) - len(kept))


def write_docbins(judgements: Iterable[Judgement], train: Path, dev: Path | None) -> None:
    corpus = corrected_docs(judgements)
    parts = zip((train, dev), corpus.split(), strict=True) if dev else [(train, corpus.docs)]
    for path, docs in parts:
        with atomic_output(path) as file:
            file.write(to_bytes(docs))
        logger.info(f"Wrote {counted(len(docs), 'text')} to {printable(str(path))}.")
    if corpus.disputed:
        logger.warning(
            f"Left out {counted(corpus.disputed, 'text')} on which the raters are split."
        )


def to_bytes(docs: Iterable[Doc]) -> bytes:
    return DocBin(attrs=["ORTH"], docs=docs).to_bytes()


def _gold(doc: Doc, judgements: list[Judgement]) -> Doc | None:
    def ranges(marks: Iterable[Mark]) -> set[_Range]:
        spans = (doc.char_span(*mark, alignment_mode="expand") for mark in marks)
        return {(span.start, span.end, span.label_) for span in spans if span}

    def tokens(own: set[_Range]) -> set[int]:
        return {i for start, end, _ in own for i in range(start, end)}

    judgements = [j for j in judgements if j.is_review] or judgements
    readers = sum(j.marks is not None for j in judgements)  # those who judged every word
    if 0 < readers <= 2 * sum(j.answers.get((MENTIONS, None)) == REJECTED for j in judgements):
        return None
    votes: Counter[_Range] = Counter()
    asked: Counter[_Range] = Counter()
    touched: Counter[int] = Counter()
    seen: Counter[int] = Counter()
    for j in judgements:
        verdicts = j.verdicts if j.marks is None else dict.fromkeys(j.marks, True)
        votes.update(ranges(mark for mark in verdicts if verdicts[mark]))
        touched.update(tokens(ranges(mark for mark in verdicts if verdicts[mark] is not False)))
        if j.marks is None:
            asked.update(own := ranges(verdicts))
            seen.update(tokens(own))
    agreed = sorted(span for span, count in votes.items() if 2 * count > readers + asked[span])
    gold = filter_spans([Span(doc, *span) for span in agreed])
    covered = {token.i for span in gold for token in span}
    unknown = [
        i for i in range(len(doc)) if i not in covered and 2 * touched[i] >= readers + seen[i]
    ]
    if unknown and (readers or len(unknown) == len(doc)):
        return None
    set_spans(doc, DEFAULT_KEY, gold)
    if unknown:
        set_spans(doc, f"{DEFAULT_KEY}_unknown", [doc[i : i + 1] for i in unknown])
    return doc
