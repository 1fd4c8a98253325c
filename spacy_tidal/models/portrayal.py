"""The portrayal model: ABLE's encoder over masked sentences, with a regression head."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.util import registry
from thinc.api import Model, Ops
from thinc.types import Floats2d

from .architectures import with_heads
from .encoder import make_encoder, shim_of

# The model's input marks the mention to score, and every other, with these private characters.
TARGET = "\ue000"
OTHER = "\ue001"
# Another group is then read as any other party is, such as "the bosses".
_OTHER_WORD = "someone"
# Weights with only agency and beliefs still load. They average over every piece of a sentence.
FIRST_OUTPUTS = 2


@registry.architectures("spacy_tidal.PortrayalTransformer.v1")
def portrayal_transformer(
    name: str | None,
    transformer_config: dict[str, Any] = {},  # noqa: B006 (a config cannot default to a factory)
    frozen_layers: int | None = None,
    mixed_precision: bool = False,
) -> Model[list[str], Floats2d]:
    """Agency, beliefs and warmth in [-1, 1], read at the target's marks if a text has any.

    With no `name`, the encoder is the one that the weights were trained over.
    """
    encoder = make_encoder(
        name,
        transformer_config=transformer_config,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    return bounded(with_heads(encoder, outputs=FIRST_OUTPUTS + 1), spell_marks)


def bounded(headed: Model, prepare: Callable[..., list[str]] | None = None) -> Model:
    """The heads' outputs through tanh. `prepare` gives the texts as the encoder takes them."""
    refs: dict[str, Model | None] = {name: headed.get_ref(name) for name in headed.ref_names}
    return Model("portrayal", partial(_forward, prepare), init=_init, layers=[headed], refs=refs)


def is_first(model: Model) -> bool:
    return model.get_ref("heads").get_dim("nO") == FIRST_OUTPUTS


def squared_error(ops: Ops, scores: Any, truths: list[list[float | None]]) -> tuple[float, Any]:
    """The mean loss over a batch, and its gradient. A truth of None takes no part."""
    known = ops.asarray([[truth is not None for truth in row] for row in truths], dtype="f")
    errors = (scores - ops.asarray2f([[truth or 0 for truth in row] for row in truths])) * known
    return float((errors**2).sum() / len(truths)), 2 * errors / len(truths)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize()


def spell_marks(model: Model, texts: list[str]) -> list[str]:
    encoder = model.get_ref("encoder")
    tokenizer = shim_of(encoder).tokenizer
    mask = tokenizer.mask_token or tokenizer.unk_token
    encoder.attrs["read_at"] = None if is_first(model) else tokenizer.convert_tokens_to_ids(mask)
    # A mask token that the text itself spells out must not pass for the target.
    return [
        text.replace(mask, OTHER).replace(OTHER, _OTHER_WORD).replace(TARGET, mask)
        for text in texts
    ]


def _forward(
    prepare: Callable | None, model: Model, texts: list[str], is_train: bool
) -> tuple[Floats2d, Callable]:
    texts = prepare(model, texts) if prepare else texts
    (embeddings, outputs), backprop_heads = model.layers[0](texts, is_train)
    scores = model.ops.xp.tanh(outputs)

    def backprop(d_scores: Floats2d) -> list[str]:
        return backprop_heads((model.ops.xp.zeros_like(embeddings), d_scores * (1 - scores**2)))

    return scores, backprop
