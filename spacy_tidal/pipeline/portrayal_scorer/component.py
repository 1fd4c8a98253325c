"""`portrayal_scorer`: what the wording says of each mention, blind to which group it is."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from ...errors import InputError
from ...models.portrayal import FIRST_OUTPUTS, is_first, squared_error
from ...models.trained_part import load_trained_part, save_trained_part
from ..able_scorer.component import is_blank
from ..base.pretrained import PACKAGED, PretrainedPipe
from ..mentions import DEFAULT_KEY, mentions
from ..span_storage import set_spans
from .record import DIMENSIONS, Portrayal, portrayal_of, set_portrayal
from .view import blind_docs

DEFAULT_CONFIG = {
    "model": {"@architectures": "spacy_tidal.PortrayalTransformer.v1", "name": None},
    "weights": PACKAGED,
    "spans_key": DEFAULT_KEY,
}
# Sentences given to the tokenizer at a time, which keeps memory flat on a book.
_BATCH = 2048


@Language.factory(
    "portrayal_scorer",
    default_config=DEFAULT_CONFIG,
    assigns=["doc._.portrayal", "span._.portrayal"],
    default_score_weights={f"portrayal_{name}_r": 1.0 for name in DIMENSIONS},
)
def make_portrayal_scorer(
    nlp: Language, name: str, model: Model, weights: str | None, spans_key: str
) -> "PortrayalScorer":
    return PortrayalScorer(nlp.vocab, model, name, weights=weights, spans_key=spans_key).added_to(
        nlp
    )


class Reading(NamedTuple):
    """The scores of one Doc."""

    whole: Portrayal | None
    mentions: list[tuple[Span, Portrayal]]


class PortrayalScorer(PretrainedPipe):
    """Sets `span._.portrayal` on each mention, and `doc._.portrayal`, the mean over sentences."""

    PACKAGED_FILE = "portrayal.npz"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "portrayal_scorer",
        *,
        weights: str | None = PACKAGED,
        spans_key: str = DEFAULT_KEY,
    ) -> None:
        super().__init__(vocab, model, name, weights)
        self.spans_key = spans_key

    def predict(self, docs: Iterable[Doc], *, whole: bool = True) -> list[Reading]:
        """Without `whole` only the mentions are scored, which is several times faster."""
        docs = list(docs)
        self._check_docs(docs)
        self._require_trained()
        views = []
        blind = blind_docs(docs, self.spans_key, first=is_first(self.model))
        for doc, view in zip(docs, blind, strict=True):
            sentences = view.sentences() if whole and not is_blank(doc.text) else []
            views.append((sentences, view.targets()))
        texts = [text for sentences, _ in views for text in sentences]
        scores = self._score(texts + [text for _, targets in views for _, text in targets])
        return [
            Reading(
                _mean([scores[text] for text in sentences]),
                [(span, scores[text]) for span, text in targets],
            )
            for sentences, targets in views
        ]

    def set_annotations(self, docs: Iterable[Doc], readings: list[Reading]) -> None:
        for doc, reading in zip(docs, readings, strict=True):
            if self.spans_key not in doc.spans:
                set_spans(doc, self.spans_key, [span for span, _ in reading.mentions])
            set_portrayal(doc, reading.whole)
            for span, scores in reading.mentions:
                set_portrayal(span, scores)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Pearson's r with the gold labels, of mentions and texts together."""
        gold = [example.reference for example in examples if self._teaches(example)]
        pairs = []
        # On the gold mentions, so that a detector's misses do not count against the scorer.
        for doc, reading in zip(gold, self.predict(gold), strict=True):
            found = [(guess, portrayal_of(span)) for span, guess in reading.mentions]
            for guess, truth in [(reading.whole, portrayal_of(doc)), *found]:
                if guess and truth:
                    pairs.append((guess, truth))
        return {f"portrayal_{name}_r": _pearson(pairs, name) for name in DIMENSIONS}

    def save_weights(self, path: str | Path) -> None:
        """Write what training changed, as a file for the `weights` setting."""
        self._require_trained()
        save_trained_part(self.model, Path(path))

    def _score(self, texts: Iterable[str]) -> dict[str, Portrayal]:
        distinct = sorted(dict.fromkeys(texts), key=len)
        rows = []
        for start in range(0, len(distinct), _BATCH):
            rows += to_numpy(self.model.predict(distinct[start : start + _BATCH])).tolist()
        # A head starts at zero, and stays there if no label has its dimension.
        has_warmth: bool = self.model.get_ref("heads").get_param("W")[FIRST_OUTPUTS:].any()
        names = DIMENSIONS if has_warmth else DIMENSIONS[:FIRST_OUTPUTS]
        return {
            text: Portrayal(zip(names, row, strict=False))
            for text, row in zip(distinct, rows, strict=True)
        }

    def _teaches(self, example: Example) -> bool:
        doc = example.reference
        owners: list[Doc | Span] = [doc, *mentions(doc, self.spans_key)]
        return any(map(portrayal_of, owners)) and not is_blank(doc.text)

    def _learn(self, examples: list[Example], drop: float) -> float:
        # `drop` cannot reach the encoder, whose dropout is set in `transformer_config`.
        first = is_first(self.model)
        rows = list(labelled([eg.reference for eg in examples], self.spans_key, first=first))
        if first and any("warmth" in truth for _, truth in rows):
            raise InputError(
                f"{self.name} has weights from before warmth, which cannot learn it. Set weights "
                f'to "{PACKAGED}" or null, or leave warmth out of the labels.'
            )
        scores, backprop = self.model.begin_update([text for text, _ in rows])
        truths = [[truth.get(name) for name in DIMENSIONS[: scores.shape[1]]] for _, truth in rows]
        loss, gradient = squared_error(self.model.ops, scores, truths)
        backprop(gradient)
        return loss

    def _load_weights(self, path: Path) -> None:
        load_trained_part(self.model, path, outputs=(FIRST_OUTPUTS, len(DIMENSIONS)))


def labelled(docs: list[Doc], key: str, *, first: bool = False) -> Iterator[tuple[str, Portrayal]]:
    """What the model sees of gold Docs, each with its label."""
    for doc, view in zip(docs, blind_docs(docs, key, first=first), strict=True):
        if truth := portrayal_of(doc):
            yield from ((sentence, truth) for sentence in view.sentences())
        for span, sentence in view.targets():
            if truth := portrayal_of(span):
                yield sentence, truth


def _pearson(pairs: list[tuple[Portrayal, Portrayal]], name: str) -> float | None:
    known = [
        (g[name], truth[name]) for g, truth in pairs if None not in (g.get(name), truth.get(name))
    ]
    try:
        return correlation([guess for guess, _ in known], [truth for _, truth in known])
    except StatisticsError:
        return None


def _mean(scores: list[Portrayal]) -> Portrayal | None:
    if not scores:
        return None
    return Portrayal({name: fmean(score[name] for score in scores) for name in scores[0]})
