"""Small networks that learn the transformer scorers' outputs, and run on thinc alone.

Each is a CNN over the word table and learnt vectors. scripts/students trains them.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from math import ceil
from typing import Any

import numpy
from spacy.strings import get_string_id
from spacy.util import registry
from thinc import api as thinc
from thinc.api import Model
from thinc.types import Floats2d

from ..lexicon.folding import fold_word
from . import hub
from .architectures import ABLE_OUTPUTS, HeadedModel, with_heads
from .portrayal import FIRST_OUTPUTS, TARGET, bounded
from .threads import one_thread, without_blis
from .word_table import WordTable, find_rows

SIZE = {"width": 96, "depth": 4, "rows": 12_000}
TAUGHT_WIDTH = 32
_WORD = re.compile(r"[^\W_]+(?:['’]t\b)?|['’][a-z]{1,2}\b|\S", re.IGNORECASE)
_WINDOW, _AT_ONCE = 300, 800  # words; a larger batch outgrows the processor's cache
# A word's distance from the target, in steps that widen
_DISTANCES = numpy.array([-12, -7, -4, -2, -1, 0, 1, 2, 3, 4, 6, 9, 14])


@registry.architectures("spacy_tidal.AbleStudent.v1")
def able_student(width: int, depth: int, rows: int) -> HeadedModel:
    return without_blis(with_heads(_encoder(width, depth, rows), outputs=ABLE_OUTPUTS + 2))


@registry.architectures("spacy_tidal.PortrayalStudent.v1")
def portrayal_student(width: int, depth: int, rows: int) -> Model[list[str], Floats2d]:
    headed = with_heads(_encoder(width, depth, rows), outputs=FIRST_OUTPUTS + 1)
    return without_blis(bounded(headed))


def _encoder(width: int, depth: int, rows: int) -> Model[list[str], Floats2d]:
    sizes = ((width // 3, rows), (width // 6, rows // 4), (width // 6, rows // 8), (16, 128))
    learnt: list[Model] = [
        thinc.HashEmbed(*size, column=column, seed=column, dropout=0.0)
        for column, size in enumerate(sizes)
    ]
    fixed: Model = Model(
        "word_vectors", _look_up, init=_init_vectors, dims={"nO": None}, params={"E": None}
    )
    window: Model = thinc.chain(thinc.expand_window(1), thinc.Relu(width, 3 * width, dropout=0.0))
    words: Model = thinc.chain(
        thinc.concatenate(fixed, *learnt),
        thinc.Relu(width, dropout=0.0),
        thinc.clone(thinc.residual(window), depth),
    )
    attending: list[Model] = [
        thinc.chain(thinc.ParametricAttention(width), thinc.reduce_sum()) for _ in range(2)
    ]
    network: Model = thinc.chain(
        thinc.with_array(words, pad=depth),
        thinc.list2ragged(),
        thinc.concatenate(*attending, thinc.reduce_max()),
        thinc.Relu(2 * width, 3 * width),
    )
    return Model("student", _forward, init=_init, layers=[network], dims={"nO": 2 * width})


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=[model.ops.asarray(_features("sample words"))])


def _forward(model: Model, texts: list[str], is_train: bool) -> tuple[Floats2d, Callable]:
    """As the transformer does, it reads a long text in windows and takes their mean."""
    ops, network = model.ops, model.layers[0]
    cut: Any = [numpy.array_split(ids, ceil(len(ids) / _WINDOW)) for ids in map(_features, texts)]
    windows = [ops.asarray(window) for own in cut for window in own]
    counts = ops.asarray1i(list(map(len, cut)))
    if is_train:
        vectors, backprop_network = network(windows, True)
    else:
        vectors = ops.alloc2f(len(windows), model.get_dim("nO"))
        with one_thread():
            for batch in hub.batches(list(map(len, windows)), _AT_ONCE):
                vectors[ops.asarray1i(batch)] = network.predict([windows[i] for i in batch])

    def backprop(d_means: Floats2d) -> list[str]:
        backprop_network(ops.backprop_reduce_mean(ops.as_contig(d_means), counts))
        return []

    return ops.reduce_mean(vectors, counts), backprop


def _init_vectors(model: Model, X: Any = None, Y: Any = None) -> None:
    """Beside each row of the word table stands what the teacher made of that word alone."""
    table = WordTable.packaged()
    model.attrs.update(keys=table.keys, steps=table.steps)
    model.set_param("E", model.ops.alloc2f(len(table.keys), TAUGHT_WIDTH))
    model.set_dim("nO", table.steps.shape[1] + TAUGHT_WIDTH)


def _look_up(model: Model, ids: Any, is_train: bool) -> tuple[Floats2d, Callable]:
    ops, table = model.ops, WordTable(model.attrs["keys"], model.attrs["steps"])
    rows: Any = find_rows(table.keys, thinc.to_numpy(ids[:, 0]))
    parts: Any = table.vectors(rows), model.get_param("E")[ops.asarray1i(rows)]
    return ops.xp.hstack(list(map(ops.asarray2f, parts))), lambda _: ops.xp.zeros_like(ids)


def _features(text: str) -> Any:
    """For each word: its spelling, its start, its end, and where it lies from the last target."""
    words = _WORD.findall(text) or ["."]
    ids = numpy.array(list(map(_ids, words)), "uint64")
    if TARGET in text:
        marks = numpy.array([i for i, word in enumerate(words) if word == TARGET])
        places = numpy.arange(len(words))
        last = marks[numpy.maximum(marks.searchsorted(places, "right") - 1, 0)]
        ids[:, 3] = 2 + _DISTANCES.searchsorted(places - last, "right")
    return ids


@lru_cache(maxsize=1 << 16)
def _ids(written: str) -> tuple[int, int, int, int]:
    word = written.lower().replace("’", "'")
    word = fold_word(word) or word if word.isalpha() else word
    return get_string_id(word), get_string_id(word[:4]), get_string_id(word[-3:]), 1
