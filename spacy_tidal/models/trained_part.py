"""A small file of what training changed: the heads, and the encoder's weights minus its base's.

The differences are small and evenly spread, so 8 bits each lose almost nothing. The model itself
runs in full precision.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy
from thinc.api import Model, to_numpy

from ..errors import InputError
from .encoder import make_encoder, shim_of
from .paths import portable

FORMAT = 1


def save_trained_part(model: Model, path: Path) -> None:
    encoder, heads = model.get_ref("encoder"), model.get_ref("heads")
    name = shim_of(encoder).name
    base = make_encoder(name, transformer_config={}, frozen_layers=None, mixed_precision=False)
    before = _weights(base.initialize())
    arrays: dict[str, Any] = {"format": FORMAT, "encoder": portable(name)}
    arrays |= {f"heads/{key}": to_numpy(heads.get_param(key)) for key in heads.param_names}
    for key, weight in _weights(encoder).items():
        change = (weight - before[key]).cpu().numpy()
        # The pooler is unused, and random in checkpoints that come without one.
        if change.any() and not key.startswith("pooler."):
            step = numpy.abs(change).max(axis=-1, keepdims=True) / 127 + 1e-12
            arrays[f"change/{key}"] = numpy.round(change / step).astype("int8")
            arrays[f"step/{key}"] = step
            arrays[f"base/{key}"] = float(before[key].double().abs().sum())
    with path.open("wb") as file:
        numpy.savez_compressed(file, **arrays)


def load_trained_part(model: Model, path: Path, *, outputs: Collection[int]) -> None:
    """Initialize the model from its base encoder, and add what training changed.

    `outputs` are the sizes of head that the component can read.
    """
    with numpy.load(path) as file:
        arrays = dict(file)
    if arrays["format"] > FORMAT:
        raise InputError(f"{path} was written by a later spacy_tidal. Upgrade it.")
    encoder, heads = model.get_ref("encoder"), model.get_ref("heads")
    if not heads.has_dim("nO") and len(arrays["heads/W"]) in outputs:
        heads.set_dim("nO", len(arrays["heads/W"]))
    shim_of(encoder).name = shim_of(encoder).name or str(arrays["encoder"])
    model.initialize()
    weights = _weights(encoder)
    keys = [key.removeprefix("change/") for key in arrays if key.startswith("change/")]
    if arrays["heads/W"].shape != heads.get_param("W").shape or not all(
        key in weights and numpy.isclose(float(weights[key].double().abs().sum()), base, rtol=1e-6)
        for key, base in ((key, arrays[f"base/{key}"]) for key in keys)
    ):
        raise InputError(
            f"The weights in {path.name} were trained over {arrays['encoder']}, and do not fit "
            f"this component's {shim_of(encoder).name}. To train your own, set weights to null."
        )
    for key in keys:
        weights[key] += weights[key].new_tensor(arrays[f"change/{key}"] * arrays[f"step/{key}"])
    for key in heads.param_names:
        heads.set_param(key, heads.ops.asarray_f(arrays[f"heads/{key}"]))


def _weights(encoder: Model) -> dict[str, Any]:
    return {key: value.data for key, value in shim_of(encoder).transformer.named_parameters()}
