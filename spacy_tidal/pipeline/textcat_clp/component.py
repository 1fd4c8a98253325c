"""textcat_clp: a text classifier trained with counterfactual logit pairing (TIDE 4.2)."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.pipeline import TextCategorizer
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from ...errors import InputError
from ...models.clp_loss import Array, cross_entropy, pairing_loss, probabilities
from .saved_lexicon import SavesPairingLexicon

Pairing = Callable[[Sequence[str]], list[list[str]]]

DEFAULT_CONFIG = {
    "model": {"@architectures": "spacy_tidal.NgramClassifier.v1"},
    "counterfactuals": {"@misc": "spacy_tidal.Counterfactuals.v1"},
    "strategy": "both",
    "clp_weight": 1.0,
    "threshold": 0.5,
}
_CACHED_TOKENS = 20_000_000  # of counterfactuals kept between epochs, at 16 bytes each
_TINY = 1e-6


@Language.factory(
    "textcat_clp",
    assigns=["doc.cats"],
    default_config=DEFAULT_CONFIG,
    default_score_weights={"cats_macro_auc": 1.0, "cats_macro_f": 0.0},
)
def make_textcat_clp(
    nlp: Language,
    name: str,
    model: Model,
    counterfactuals: Callable[[str], Pairing],
    strategy: str,
    clp_weight: float,
    threshold: float,
) -> "PairedTextCategorizer":
    pairing = counterfactuals(strategy)
    is_ours = getattr(counterfactuals, "__module__", "").startswith("spacy_tidal.")
    return PairedTextCategorizer(
        nlp,
        model,
        name,
        pairing=pairing,
        clp_weight=clp_weight,
        threshold=threshold,
        english_pairs=is_ours and strategy != "keyword_ablation",
    ).added_to(nlp)


class PairedTextCategorizer(SavesPairingLexicon, TextCategorizer):
    """Adds to the cross-entropy the distance between a text's logits and its counterfactuals'."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        pairing: Pairing,
        clp_weight: float,
        threshold: float,
        english_pairs: bool = False,
    ) -> None:
        if not 0 <= clp_weight < float("inf"):
            raise InputError(f"clp_weight is {clp_weight}; it must be 0 or more.")
        if any("listener" in node.name for node in model.walk()):
            raise InputError(
                f"{name} cannot use a listener, which would not see the counterfactuals. Put the "
                "encoder in its model, as spacy_tidal.TransformerClassifier.v1 does."
            )
        super().__init__(nlp.vocab, model, name, threshold=threshold, scorer=None)
        self.cfg.update(format=1, exclusive=False, gives_logits=True)
        self.pairing, self.clp_weight = pairing, clp_weight
        self._english_pairs = english_pairs
        self._tokenizer = nlp.tokenizer
        self._cache: dict[str, list[Array]] = {}
        self._cached_tokens = 0

    @property
    def support_missing_values(self) -> bool:
        return not self.cfg["exclusive"]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Iterable[str] | None = None,
        positive_label: str | None = None,
    ) -> None:
        """Labels are exclusive classes if there are several and each text's add up to 1."""
        validate_get_examples(get_examples, "textcat_clp.initialize")
        found: dict[str, None] = {}
        exclusive = True
        for example in get_examples():
            self._validate_categories([example])
            cats = example.reference.cats
            found.update(dict.fromkeys(cats))
            exclusive = exclusive and (not cats or abs(sum(cats.values()) - 1) < 1e-3)
        for label in found if labels is None else labels:
            self.add_label(label)
        if not self.labels:
            raise InputError(f'{self.name} found no labels. Set doc.cats, as in {{"toxic": 1.0}}.')
        if positive_label is not None and positive_label not in self.labels:
            raise InputError(f"positive_label {positive_label!r} is not among {self.labels}.")
        self.cfg.update(exclusive=exclusive and len(self.labels) > 1, positive_label=positive_label)
        sample = list(islice(get_examples(), 10))
        docs = [example.reference for example in sample]
        self.model.initialize(X=docs, Y=self._examples_to_truth(sample)[0])
        if "multi_label" in self.model.attrs:  # one of spaCy's own, which end in probabilities
            outputs = self.model.predict(docs)
            self.cfg["gives_logits"] = not bool(((outputs > 0) & (outputs <= 1)).any())
            if not self.cfg["gives_logits"]:
                self.cfg["exclusive"] = not self.model.attrs["multi_label"]
        if nlp is not None:
            self._tokenizer = nlp.tokenizer

    def predict(self, docs: Iterable[Doc]) -> Array:
        docs = list(docs)
        if not docs:
            return self.model.ops.alloc2f(0, len(self.labels))
        logits, _ = self._logits(docs, is_train=False)
        return probabilities(logits, exclusive=self.cfg["exclusive"])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "textcat_clp.update")
        if not any(len(example.predicted) for example in examples):
            return losses
        self._check_language(self.vocab.lang)
        pairs = self._counterfactuals(examples) if self.clp_weight else []
        set_dropout_rate(self.model, drop)
        # One pass for the texts and their counterfactuals, since layers keep one pass's state.
        docs = [example.predicted for example in examples] + [doc for _, doc in pairs]
        logits, backprop = self._logits(docs, is_train=True)
        own, paired = logits[: len(examples)], logits[len(examples) :]
        loss, gradient = self.get_loss(examples, own)
        if pairs:
            owners = self.model.ops.asarray1i([owner for owner, _ in pairs])
            gap, d_own, d_paired = pairing_loss(
                own, paired, owners, exclusive=self.cfg["exclusive"]
            )
            loss += self.clp_weight * gap
            parts = [gradient + self.clp_weight * d_own, self.clp_weight * d_paired]
            gradient = self.model.ops.xp.concatenate(parts)
        backprop(gradient)
        if sgd is not None:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Array) -> tuple[float, Array]:
        """The cross-entropy of the logits `scores`, without the pairing."""
        examples = list(examples)
        self._validate_categories(examples)
        truths, known = self._examples_to_truth(examples)
        mask = self.model.ops.xp.asarray(known)
        return cross_entropy(scores, truths, mask, exclusive=self.cfg["exclusive"])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        exclusive = self.cfg["exclusive"]
        return Scorer.score_cats(
            examples,
            "cats",
            labels=self.labels,
            multi_label=not exclusive,
            positive_label=self.cfg["positive_label"],
            threshold=None if exclusive else self.cfg["threshold"],
        )

    def _english_part(self) -> tuple[str, str] | None:
        advice = 'Use the strategy "keyword_ablation", or a counterfactuals function of your own.'
        return ("counterfactuals", advice) if self._english_pairs and self.clp_weight else None

    def _validate_categories(self, examples: Iterable[Example]) -> None:
        for example in examples:
            if not all(0 <= value <= 1 for value in example.reference.cats.values()):
                raise InputError(f"doc.cats must be from 0 to 1, not {example.reference.cats}.")

    def _logits(self, docs: list[Doc], *, is_train: bool) -> tuple[Array, Callable]:
        raw, backprop = self.model(docs, is_train)
        ops = self.model.ops
        outputs: Array = ops.asarray2f(raw)
        if self.cfg["gives_logits"]:
            return outputs, lambda gradient: backprop(ops.asarray2f(gradient))
        p = outputs.clip(_TINY, 1 - _TINY)
        rest = 1.0 if self.cfg["exclusive"] else 1 - p
        return ops.xp.log(p / rest), lambda gradient: backprop(ops.asarray2f(gradient / (p * rest)))

    def _counterfactuals(self, examples: list[Example]) -> list[tuple[int, Doc]]:
        """Each counterfactual with its text's place in the batch."""
        # A swap could change the label of an identity attack (TIDE C.2).
        texts = {
            i: example.predicted.text
            for i, example in enumerate(examples)
            if (example.reference.user_data.get("identity_attack") or 0) < 0.5
        }
        if not self._cache:
            self._use_saved_lexicon()
        new = [text for text in dict.fromkeys(texts.values()) if text not in self._cache]
        made = {
            text: [self._tokenizer(other).to_array([ORTH, SPACY]) for other in others if other]
            for text, others in zip(new, self.pairing(new), strict=True)
        }
        if self._cached_tokens < _CACHED_TOKENS:
            self._cache.update(made)
            self._cached_tokens += sum(len(row) for rows in made.values() for row in rows)
            self._cached_tokens += sum(map(len, made)) // 16
        return [
            (i, self._restore(tokens))
            for i, text in texts.items()
            for tokens in (made[text] if text in made else self._cache[text])
        ]

    def _restore(self, tokens: Array) -> Doc:
        words, spaces = tokens.T
        return Doc(self.vocab, words=words.tolist(), spaces=spaces.astype(bool).tolist())
