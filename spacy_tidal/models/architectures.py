"""The registered architectures of the transformer components."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Linear, Model, Ops, zero_init
from thinc.types import Floats2d

from .encoder import make_encoder

# A text's embedding, and the outputs of the linear heads on it.
HeadedModel = Model[list[str], tuple[Floats2d, Floats2d]]
ABLE_OUTPUTS = 6
# The log-odds that a training text names someone, which say nothing of a real one
_GATE_PRIOR = 2.0


@registry.architectures("spacy_tidal.AbleTransformer.v1")
def able_transformer(
    name: str,
    transformer_config: dict[str, Any] = {},  # noqa: B006 (a config cannot default to a factory)
    frozen_layers: int | None = None,
    mixed_precision: bool = False,
    gate: bool = False,
) -> HeadedModel:
    """An encoder under two linear heads of three classes, for agency and beliefs (ABLE 3.2).

    `gate` adds a head that tells whether a text names anyone. Weights bring their own heads.
    """
    encoder = make_encoder(
        name,
        transformer_config=transformer_config,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    return with_heads(encoder, outputs=ABLE_OUTPUTS + 2 * gate)


def class_probabilities(ops: Ops, logits: Any) -> Any:
    """By text, dimension and class. As far as a gate is shut, the class is 0."""
    classes: Any = ops.softmax(logits[:, :ABLE_OUTPUTS].reshape(-1, 2, 3))
    if logits.shape[1] > ABLE_OUTPUTS:
        opened = openness(ops, logits)
        classes *= opened[:, None]
        classes[:, :, 1] += 1 - opened
    return classes


def openness(ops: Ops, logits: Any) -> Any:
    """How surely each text names someone, by the gate. It is twice as steep as it was trained."""
    return 0.5 + 0.5 * ops.xp.tanh(logits[:, -1:] - logits[:, -2:-1] - _GATE_PRIOR)


def with_heads(encoder: Model[list[str], Floats2d], *, outputs: int) -> HeadedModel:
    """`outputs` holds for a new model, and not for one that is loaded."""
    heads = Linear(init_W=zero_init)
    refs: dict[str, Model | None] = {"encoder": encoder, "heads": heads}
    init = partial(_init, outputs)
    return Model("with_heads", _forward, init=init, layers=[encoder, heads], refs=refs)


def _init(outputs: int, model: Model, X: Any = None, Y: Any = None) -> None:
    encoder, heads = model.layers
    encoder.initialize()
    if not heads.has_dim("nO"):
        heads.set_dim("nO", outputs)
    heads.set_dim("nI", encoder.get_dim("nO"))
    heads.initialize()


def _forward(
    model: Model, texts: list[str], is_train: bool
) -> tuple[tuple[Floats2d, Floats2d], Callable]:
    encoder, heads = model.layers
    embeddings, backprop_encoder = encoder(texts, is_train)
    outputs, backprop_heads = heads(embeddings, is_train)

    def backprop(gradients: tuple[Floats2d, Floats2d]) -> list[str]:
        d_embeddings, d_outputs = gradients
        return backprop_encoder(d_embeddings + backprop_heads(d_outputs))

    return (embeddings, outputs), backprop
