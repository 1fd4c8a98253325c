"""`able_scorer`: the stereotype that a text evokes, on agency and beliefs (ABLE 3).

The labels come mostly from the group that a sentence names, as seen in US data. A score is
neither a fact about anyone nor a reading of the wording; `portrayal_scorer` reads the wording.
"""

from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ...errors import InputError
from ...models.able_loss import cross_entropy, sample_triplets, triplet_loss
from ...models.architectures import ABLE_OUTPUTS
from ...models.encoder import SCORING_ENCODER, shim_of
from ...models.trained_part import load_trained_part, save_trained_part
from ..base.pretrained import PACKAGED, PretrainedPipe
from .gate import gated_classes
from .labels import CLASSES, DIMENSIONS, accuracy_by_target, class_of, is_named, tag_of

DEFAULT_CONFIG = {
    "model": {"@architectures": "spacy_tidal.AbleTransformer.v1", "name": SCORING_ENCODER},
    "weights": PACKAGED,
    "margin": 1.0,
    "triplet_weight": 1.0,
    "head_rate": 1.0,
    "store_embedding": False,
}


@Language.factory(
    "able_scorer",
    default_config=DEFAULT_CONFIG,
    assigns=["doc._.able", "doc._.agency", "doc._.beliefs"],
    default_score_weights={"agency_acc": 0.5, "beliefs_acc": 0.5},
)
def make_able_scorer(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    margin: float,
    triplet_weight: float,
    head_rate: float,
    store_embedding: bool,
) -> "AbleScorer":
    return AbleScorer(
        nlp.vocab,
        model,
        name,
        weights=weights,
        margin=margin,
        triplet_weight=triplet_weight,
        head_rate=head_rate,
        store_embedding=store_embedding,
    ).added_to(nlp)


class AbleScorer(PretrainedPipe):
    """Sets `doc._.able`, from which `doc._.agency` and `doc._.beliefs` follow."""

    PACKAGED_FILE = "able.npz"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "able_scorer",
        *,
        weights: str | None = PACKAGED,
        margin: float = 1.0,
        triplet_weight: float = 1.0,
        head_rate: float = 1.0,
        store_embedding: bool = False,
    ) -> None:
        if min(margin, triplet_weight, head_rate) < 0:
            raise InputError(f"{name}: margin, triplet_weight and head_rate cannot be negative.")
        super().__init__(vocab, model, name, weights)
        self.margin = margin
        self.triplet_weight = triplet_weight
        self.head_rate = head_rate
        self.store_embedding = store_embedding

    def predict(self, docs: Iterable[Doc]) -> list[dict[str, Any] | None]:
        docs = list(docs)
        self._check_docs(docs)
        self._require_trained()
        texts = [doc.text for doc in docs]
        results: list[dict[str, Any] | None] = [None] * len(texts)
        if filled := [i for i, text in enumerate(texts) if not is_blank(text)]:
            embeddings, logits = self.model.predict([texts[i] for i in filled])
            heads = gated_classes(self.model.ops, logits, [docs[i] for i in filled]).tolist()
            for row, index in enumerate(filled):
                result: dict[str, Any] = {
                    dimension: dict(zip(CLASSES, probabilities, strict=True))
                    for dimension, probabilities in zip(DIMENSIONS, heads[row], strict=True)
                }
                if self.store_embedding:
                    result["embedding"] = embeddings[row].tolist()
                results[index] = result
        return results

    def set_annotations(self, docs: Iterable[Doc], results: list[dict[str, Any] | None]) -> None:
        for doc, result in zip(docs, results, strict=True):
            doc._.able = result

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """L_A + L_B + λ·L_triplet and any gate's, with gradients for embeddings and logits."""
        ops, (embeddings, logits) = self.model.ops, scores
        gold = [example.reference for example in examples]
        truths = [[class_of(doc, name) for doc in gold] for name in DIMENSIONS]
        truths.append([is_named(doc) for doc in gold])
        heads = [logits[:, start : start + 3] for start in range(0, logits.shape[1], 3)]
        losses, d_heads = zip(*map(cross_entropy, repeat(ops), heads, truths), strict=True)
        triplets = sample_triplets([tag_of(doc, "group") for doc in gold])
        triplet, d_embeddings = triplet_loss(ops, embeddings, triplets, self.margin)
        gradient = self.triplet_weight * d_embeddings, ops.xp.hstack(d_heads)
        return sum(losses) + self.triplet_weight * triplet, gradient

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the heads `head_rate` times as far, since thinc has one rate for a whole model.

        New heads that learn at the encoder's pace leave it to bend the encoder to fit them.
        """
        heads = self.model.get_ref("heads")
        before = {name: heads.get_param(name).copy() for name in heads.param_names}
        super().finish_update(sgd)
        for name, old in before.items():
            heads.set_param(name, old + self.head_rate * (heads.get_param(name) - old))

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        batch = list(examples)
        return {f"{name}_acc": accuracy_by_target(batch, name) for name in DIMENSIONS}

    def save_weights(self, path: str | Path) -> None:
        """Write what training changed, as a file for the `weights` setting."""
        self._require_trained()
        save_trained_part(self.model, Path(path))

    def export_encoder(self, path: str | Path) -> None:
        """Write the trained encoder and its tokenizer, without the heads, to a new folder.

        Hugging Face's `from_pretrained` loads it, with no need of spaCy. ABLE's embedding of a
        text is the mean of `last_hidden_state` over its pieces.
        """
        folder = Path(path)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} already exists. Name a new or an empty folder.")
        self._require_trained()
        shim = shim_of(self.model.get_ref("encoder"))
        shim.transformer.save_pretrained(folder)
        shim.tokenizer.save_pretrained(folder)

    def _teaches(self, example: Example) -> bool:
        labelled = any(name in example.reference.cats for name in (*DIMENSIONS, "named"))
        return labelled and not is_blank(example.predicted.text)

    def _learn(self, examples: list[Example], drop: float) -> float:
        # `drop` cannot reach the encoder, whose dropout is set in `transformer_config`.
        scores, backprop = self.model.begin_update([eg.predicted.text for eg in examples])
        loss, gradient = self.get_loss(examples, scores)
        backprop(gradient)
        return loss

    def _load_weights(self, path: Path) -> None:
        load_trained_part(self.model, path, outputs=(ABLE_OUTPUTS, ABLE_OUTPUTS + 2))


def is_blank(text: str) -> bool:
    return not any(character.isprintable() and character != " " for character in text)


def _expected_score(doc: Doc, dimension: str) -> float | None:
    able = doc._.able
    return None if able is None else able[dimension]["+1"] - able[dimension]["-1"]


def _agency(doc: Doc) -> float | None:
    return _expected_score(doc, "agency")


def _beliefs(doc: Doc) -> float | None:
    return _expected_score(doc, "beliefs")


for _name, _how in (
    ("able", {"default": None}),
    ("agency", {"getter": _agency}),
    ("beliefs", {"getter": _beliefs}),
):
    if not Doc.has_extension(_name):
        Doc.set_extension(_name, **_how)
