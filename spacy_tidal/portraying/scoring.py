"""Both scores for each mention: what its sentence says, and the stereotype that it evokes."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..corpus import Pipeline
from ..pipeline.mentions import identity_of
from ..pipeline.portrayal_scorer.blinding import sentence_ranges
from ..pipeline.portrayal_scorer.component import Reading

# Rounded, so that a report is the same whatever the number of threads that made it.
_DIGITS = 4


class Scored(NamedTuple):
    """A mention, as plain values that can travel from a worker. Offsets count in the text."""

    start: int
    end: int
    subgroups: tuple[str, ...]
    sentence: str
    sentence_start: int
    agency: float
    beliefs: float
    stereotype_agency: float = 0.0
    stereotype_beliefs: float = 0.0


def read_mentions(pipeline: Pipeline, texts: list[str]) -> list[list[Scored]]:
    """The mentions of each text. Sentences without one never reach either transformer."""
    portrayal, able = map(pipeline.component, ("portrayal_scorer", "able_scorer"))
    docs = list(pipeline.pipe(texts, scoring=False))
    found = list(map(_scored, docs, portrayal.predict(docs, whole=False)))
    sentences = list(dict.fromkeys(one.sentence for text in found for one in text))
    stereotypes = {
        sentence: {
            "stereotype_agency": round(doc._.agency, _DIGITS),
            "stereotype_beliefs": round(doc._.beliefs, _DIGITS),
        }
        for sentence, doc in zip(
            sentences, able.pipe(map(pipeline.make_doc, sentences), batch_size=1000), strict=True
        )
    }
    return [[one._replace(**stereotypes[one.sentence]) for one in text] for text in found]


def _scored(doc: Doc, reading: Reading) -> list[Scored]:
    text = doc.text
    ranges = sentence_ranges(text, [(s.start_char, s.end_char) for s, _ in reading.mentions])
    return [
        Scored(
            span.start_char,
            span.end_char,
            identity.subgroups,
            text[start:end].rstrip(),
            start,
            round(scores.agency, _DIGITS),
            round(scores.beliefs, _DIGITS),
        )
        for (span, scores), (start, end) in zip(reading.mentions, ranges, strict=True)
        if (identity := identity_of(span))
    ]
