"""The scores of each mention: what its sentence says, and the stereotype that it evokes."""

from typing import Any

from spacy.tokens import Doc

from ..corpus import Pipeline
from ..pipeline.mentions import identity_of
from ..pipeline.portrayal_scorer.blinding import sentence_ranges
from ..pipeline.portrayal_scorer.component import Reading
from .records import Scored, rounded


def read_texts(pipeline: Pipeline, texts: list[str]) -> list[tuple[int, list[Scored]]]:
    """Each text's number of words, and its mentions."""
    return list(zip((len(t.split()) for t in texts), _mentions(pipeline, texts), strict=True))


def _mentions(pipeline: Pipeline, texts: list[str]) -> list[list[Scored]]:
    """Sentences without one never reach either scorer."""
    docs = list(pipeline.pipe(texts, scoring=False))
    readings = pipeline.component("portrayal_scorer").predict(docs, whole=False)
    found = list(map(_scored, docs, readings))
    if "able_scorer" not in pipeline.scorers:
        return found
    sentences = list(dict.fromkeys(one.sentence for text in found for one in text))
    read = pipeline.component("able_scorer").pipe(
        map(pipeline.make_doc, sentences), batch_size=1000
    )
    stereotypes: dict[str, dict[str, Any]] = {
        sentence: {
            "stereotype_agency": rounded(doc._.agency),
            "stereotype_beliefs": rounded(doc._.beliefs),
        }
        for sentence, doc in zip(sentences, read, strict=True)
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
            **{name: rounded(score) for name, score in scores.items() if score is not None},
        )
        for (span, scores), (start, end) in zip(reading.mentions, ranges, strict=True)
        if (identity := identity_of(span))
    ]
