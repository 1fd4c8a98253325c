"""The registered architectures of the transformer components."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import Linear, Model, zero_init
from thinc.types import Floats2d

from .encoder import make_encoder

# A text's embedding, and the outputs of the linear heads on it.
HeadedModel = Model[list[str], tuple[Floats2d, Floats2d]]


@registry.architectures("spacy_tidal.AbleTransformer.v1")
def able_transformer(
    name: str,
    transformer_config: dict[str, Any] = {},  # noqa: B006 (a config cannot default to a factory)
    frozen_layers: int | None = None,
    mixed_precision: bool = False,
) -> HeadedModel:
    """An encoder under two linear heads of three classes, for agency and beliefs (ABLE 3.2)."""
    encoder = make_encoder(
        name,
        transformer_config=transformer_config,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    return with_heads(encoder, outputs=6)


def with_heads(encoder: Model[list[str], Floats2d], *, outputs: int | None) -> HeadedModel:
    heads = Linear(nO=outputs, init_W=zero_init)
    refs: dict[str, Model | None] = {"encoder": encoder, "heads": heads}
    return Model("with_heads", _forward, init=_init, layers=[encoder, heads], refs=refs)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    encoder, heads = model.layers
    encoder.initialize()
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
