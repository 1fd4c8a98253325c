"""The weights file of a model that is all thinc: each parameter in 16 bits."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy
from thinc.api import Model, to_numpy

from ..errors import InputError

FORMAT = 2


def save_parameters(model: Model, path: Path) -> None:
    arrays: dict[str, Any] = {
        key: to_numpy(node.get_param(name)).astype("float16") for key, node, name in _slots(model)
    }
    with path.open("wb") as file:
        numpy.savez_compressed(file, format=FORMAT, **arrays)


def load_parameters(
    model: Model, path: Path, upgrade: Callable[[Model, Any], Any] = lambda node, array: array
) -> None:
    """`upgrade` gives a layer's saved array in today's shape."""
    with numpy.load(path) as file:
        arrays = dict(file)
    if arrays.pop("format") > FORMAT:
        raise InputError(f"{path} was written by a later spacy_tidal. Upgrade it.")
    slots = list(_slots(model.initialize()))
    shapes = {key: node.get_param(name).shape for key, node, name in slots}
    arrays |= {key: upgrade(node, arrays[key]) for key, node, _ in slots if key in arrays}
    if shapes != {key: array.shape for key, array in arrays.items()}:
        raise InputError(
            f"The weights in {path.name} do not fit this component's model. "
            "To train your own, set weights to null."
        )
    for key, node, name in slots:
        node.set_param(name, node.ops.asarray_f(arrays[key].astype("float32")))


def _slots(model: Model) -> Iterator[tuple[str, Model, str]]:
    if any(node.shims for node in model.walk()):
        raise InputError("A weights file cannot hold a transformer. Use nlp.to_disk.")
    layers = (node for node in model.walk() if node.param_names)
    return (
        (f"{i}/{name}", node, name) for i, node in enumerate(layers) for name in node.param_names
    )
