"""`identity_ner`: a trained recogniser of identity mentions (TIDE 2.2.1, B.1).

It weighs the lexicon's matches and every other content word, so it can find terms that the
lexicon lacks. It reads bare tokens and leaves `doc.ents` alone.
"""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from spacy.attrs import IS_ALPHA, IS_STOP, LENGTH
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, set_dropout_rate, to_numpy

from ...lexicon import GROUPS, Identity, LexiconSource, fold
from ...lexicon.schema import ROLE_GROUPS
from ...models.able_loss import cross_entropy
from ...models.group_picker import packaged_votes
from ...models.parameters import save_parameters
from ...models.recognizer import CLASSES, load_recognizer, with_every_class
from ...models.threads import one_thread
from ..base.pretrained import PACKAGED, PretrainedPipe
from ..mentions import DEFAULT_KEY, mentions, read_record, rejected_key, with_reason, write_record
from ..one_group import narrow
from ..span_storage import set_spans
from ..stated_age import STATED_AGE, is_stated_age
from ..tidal_matcher.scanner import Found, Term
from ..tidal_matcher.uses_lexicon import UsesLexicon

DEFAULT_MODEL = {
    "@architectures": "spacy_tidal.SpanRecognizer.v1",
    "hidden_width": 64,
    "tok2vec": {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {"@architectures": "spacy_tidal.WordTableEmbed.v1", "width": 96, "rows": 8000},
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": 96,
            "depth": 3,
            "window_size": 1,
            "maxout_pieces": 2,
        },
    },
}

# A start token, an end token, and the lexicon's term if there is one
Candidate = tuple[int, int, Term | None]


@Language.factory(
    "identity_ner",
    default_config={
        "model": DEFAULT_MODEL,
        "weights": PACKAGED,
        "lexicon": None,
        "new_term_threshold": 0.9,
        "spans_key": DEFAULT_KEY,
    },
    assigns=["doc.spans"],
    default_score_weights={"identity_f": 1.0, "identity_p": 0.0, "identity_r": 0.0},
)
def make_identity_ner(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    lexicon: str | list[str] | None,
    new_term_threshold: float,
    spans_key: str,
) -> "IdentityNer":
    return IdentityNer(
        nlp.vocab,
        model,
        name,
        weights=weights,
        lexicon=lexicon,
        new_term_threshold=new_term_threshold,
        spans_key=spans_key,
    ).added_to(nlp)


class IdentityNer(UsesLexicon, PretrainedPipe):
    """Adds mentions to `doc.spans[spans_key]`. What an earlier component decided stands.

    It learns from the same key. Spans under `spans_key + "_unknown"` teach nothing.
    """

    PACKAGED_FILE = "identity_ner.npz"
    FORMAT = 2

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "identity_ner",
        *,
        weights: str | None = PACKAGED,
        lexicon: LexiconSource = None,
        new_term_threshold: float = 0.9,
        spans_key: str = DEFAULT_KEY,
    ) -> None:
        UsesLexicon.__init__(self, lexicon)
        PretrainedPipe.__init__(self, vocab, model, name, weights)
        self.new_term_threshold = new_term_threshold
        self.spans_key = spans_key
        self._votes = packaged_votes()

    def predict(self, docs: Iterable[Doc]) -> list[list[Span]]:
        """The spans of each Doc; a rejected one has a reason."""
        batch = list(docs)
        self._check_docs(batch)
        self._require_trained()
        candidates = self._candidates(batch)
        if not any(candidates):
            return [[] for _ in batch]
        has_transformer = any(node.shims for node in self.model.walk())
        with nullcontext() if has_transformer else one_thread():
            logits = self.model.predict(self._model_input(batch, candidates))
        probabilities = to_numpy(self.model.ops.softmax(logits))
        groups = probabilities[:, 1 : len(GROUPS) + 1].argmax(axis=1).tolist()
        roles = probabilities[:, CLASSES.index("ROLE")].tolist()
        verdicts = zip((1 - probabilities[:, 0]).tolist(), roles, groups, strict=True)
        return [
            [
                self._span(doc, candidate, probability, GROUPS[group])
                for candidate, (probability, role, group) in zip(own, verdicts, strict=False)
                # "Teacher" is a mention only for a lexicon that has it.
                if candidate[2] or probability - role > self.new_term_threshold
            ]
            for doc, own in zip(batch, candidates, strict=True)
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Span]]) -> None:
        keys = self.spans_key, rejected_key(self.spans_key)
        for doc, spans in zip(docs, predictions, strict=True):
            kept, rejected = (mentions(doc, key) for key in keys)
            taken = _tokens(kept + rejected)
            for span in spans:
                if taken.isdisjoint(range(span.start, span.end)):
                    (rejected if read_record(span.label_, span.kb_id_).reason else kept).append(
                        span
                    )
            if self.spans_key not in doc.spans:
                set_spans(doc, self.spans_key, [], self._registration.attrs)
            for key, group in zip(keys, (kept, rejected), strict=True):
                set_spans(doc, key, sorted(group, key=lambda span: span.start))

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        score = PRFScore()
        for example in examples:
            unknown = _offsets(example.reference, f"{self.spans_key}_unknown")
            found, gold = (_offsets(doc, self.spans_key) for doc in (example.x, example.y))
            score.score_set(found - unknown, gold)
        return {f"identity_{name}": value for name, value in score.to_dict().items()}

    def save_weights(self, path: str | Path) -> None:
        """Write the parameters as a file for the `weights` setting."""
        self._require_trained()
        save_parameters(self.model, Path(path))

    def _english_part(self) -> tuple[str, str] | None:
        return PretrainedPipe._english_part(self) or UsesLexicon._english_part(self)

    def _candidates(self, docs: list[Doc]) -> list[list[Candidate]]:
        found = zip(docs, self._scanner(docs), strict=True)
        return [[*matches, *_other_words(doc, matches)] for doc, matches in found]

    def _model_input(self, docs: list[Doc], candidates: list[list[Candidate]]) -> Any:
        used, ends, offset = [], [], 0
        for doc, own in zip(docs, candidates, strict=True):
            if own:
                used.append(doc)
                ends += [(offset + start, offset + end - 1) for start, end, _ in own]
                offset += len(doc)
        return used, self.model.ops.asarray2i(ends)

    def _span(self, doc: Doc, candidate: Candidate, probability: float, group: str) -> Span:
        start, end, term = candidate
        if term is None:
            word = fold(doc[start].text)
            return Span(
                doc, start, end, group, kb_id=write_record(Identity(word, (group,), (word,), ()))
            )
        span = Span(doc, start, end, term.label, kb_id=term.kb_id)
        identity = read_record(term.label, term.kb_id)
        if probability < 0.5 and identity.ambiguous:
            reason = f"identity_ner: probability {int(probability * 100) / 100:.2f}"
            span.kb_id_ = with_reason(term.label, term.kb_id, reason)
        elif is_stated_age(span, identity.term):
            span.kb_id_ = with_reason(term.label, term.kb_id, STATED_AGE)
        else:
            narrow(span, self._votes, self.lexicon)
        return span

    def _teaches(self, example: Example) -> bool:
        return self.spans_key in example.reference.spans and len(example.predicted) > 0

    def _learn(self, examples: list[Example], drop: float) -> float:
        docs = [example.predicted for example in examples]
        candidates = self._candidates(docs)
        pairs = zip(examples, candidates, strict=True)
        classes = [truth for example, own in pairs for truth in self._classes(example, own)]
        if not classes:
            return 0.0
        set_dropout_rate(self.model, drop)
        logits, backprop = self.model.begin_update(self._model_input(docs, candidates))
        loss, gradient = cross_entropy(self.model.ops, logits, classes)
        backprop(gradient)
        return loss

    def _classes(self, example: Example, candidates: list[Candidate]) -> list[int | None]:
        """The gold class of each candidate, by the character that it starts at."""
        gold: dict[int, int | None] = {}
        for span in example.reference.spans.get(f"{self.spans_key}_unknown", ()):
            gold |= dict.fromkeys(range(span.start_char, span.end_char))
        for span in example.reference.spans[self.spans_key]:
            other = "ROLE" if span.label_ in ROLE_GROUPS else "OTHER"
            truth = CLASSES.index(span.label_ if span.label_ in GROUPS else other)
            gold |= dict.fromkeys(range(span.start_char, span.end_char), truth)
        return [gold.get(example.predicted[start].idx, 0) for start, _, _ in candidates]

    def _load_weights(self, path: Path) -> None:
        load_recognizer(self.model, path)

    def _dump(self) -> dict[str, Any]:
        return super()._dump() | self._dump_lexicon() | {"votes": self._votes}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state | {"model": state["model"] and with_every_class(state["model"])})
        self._votes = state.get("votes", {})
        self._restore_lexicon(state)


def _other_words(doc: Doc, matches: list[Found]) -> list[Candidate]:
    is_alpha, is_stop, length = doc.to_array([IS_ALPHA, IS_STOP, LENGTH]).reshape(-1, 3).T
    is_free = (is_alpha > is_stop) & (length > 3)
    for start, end, _ in matches:
        is_free[start:end] = False
    return [(i, i + 1, None) for i in is_free.nonzero()[0].tolist()]


def _tokens(spans: list[Span]) -> set[int]:
    return {i for span in spans for i in range(span.start, span.end)}


def _offsets(doc: Doc, key: str) -> set[tuple[int, int]]:
    return {(span.start_char, span.end_char) for span in doc.spans.get(key, ())}
