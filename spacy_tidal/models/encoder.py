"""One vector for a text of any length: the mean of a transformer's states over all its pieces."""

from collections.abc import Callable
from math import ceil
from typing import Any

from thinc.api import Model
from thinc.types import Floats2d

from ..errors import require_extra
from . import hub

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SCORING_ENCODER = "intfloat/e5-small-v2"


def make_encoder(
    name: str | None,
    *,
    transformer_config: dict[str, Any],
    frozen_layers: int | None,
    mixed_precision: bool,
    window: int = 512,
) -> Model[list[str], Floats2d]:
    """The encoder, empty until it is initialized or loaded."""
    require_extra("transformers", "Without --fast or a *_fast component, scoring")
    from .hf_encoder import EncoderShim

    return Model(
        "text_encoder",
        _forward,
        init=_init,
        dims={"nO": None},
        shims=[EncoderShim(name, mixed_precision=mixed_precision)],
        attrs={
            "transformer_config": transformer_config,
            "frozen_layers": frozen_layers,
            "window": window,
        },
    )


def shim_of(encoder: Model) -> Any:
    """The holder of the encoder's `tokenizer` and `transformer`."""
    return encoder.shims[0]


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    shim = shim_of(model)
    if shim.transformer is None:
        shim.name = shim.name or SCORING_ENCODER
        shim.load(model.attrs["transformer_config"])
    model.set_dim("nO", shim.transformer.config.hidden_size)


def _forward(model: Model, texts: list[str], is_train: bool) -> tuple[Floats2d, Callable]:
    from .hf_encoder import sum_states

    ops = model.ops
    shim = shim_of(model)
    window = min(model.attrs["window"], hub.max_length(shim.transformer, shim.tokenizer))
    rows, counts = _windows(shim.tokenizer, texts, window)
    lengths = [len(row) for row in rows]
    # A row that has this piece is read there alone.
    mark = model.attrs.get("read_at")
    pooled = [
        [piece == mark for piece in row] if mark in row else [True] * len(row) for row in rows
    ]
    if is_train:
        # One pass, because the gradient scaler would unscale an earlier pass's gradients again.
        shim.freeze(model.attrs["frozen_layers"])
        sums, backprop_sums = sum_states(model, rows, pooled, True)
    else:
        sums = ops.alloc2f(len(rows), model.get_dim("nO"))
        for batch in hub.batches(lengths, 1024 if ops.device_type == "cpu" else 16384):
            some, read = [rows[i] for i in batch], [pooled[i] for i in batch]
            sums[ops.asarray1i(batch)] = sum_states(model, some, read, False)[0]
    windows = ops.asarray1i(counts)
    pieces = ops.reduce_sum(ops.asarray2f([[sum(row)] for row in pooled]), windows)

    def backprop(d_vectors: Floats2d) -> list[str]:
        backprop_sums(ops.backprop_reduce_sum(d_vectors / pieces, windows))
        return []

    return ops.reduce_sum(sums, windows) / pieces, backprop


def _windows(tokenizer: Any, texts: list[str], window: int) -> tuple[list[list[int]], list[int]]:
    """Rows of pieces that fit the encoder, of even length within a text, and each text's count."""
    frame = tokenizer("")["input_ids"]
    opening, closing = frame[:-1], frame[-1:]
    room = window - len(frame)
    rows, counts = [], []
    for ids in tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]:
        count = ceil(len(ids) / room) or 1
        edges = [len(ids) * i // count for i in range(count + 1)]
        rows += [opening + ids[edges[i] : edges[i + 1]] + closing for i in range(count)]
        counts.append(count)
    return rows, counts
