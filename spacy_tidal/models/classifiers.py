"""Text classifiers that give logits, for textcat_clp."""

from collections.abc import Callable
from typing import Any

import numpy
from spacy.attrs import LOWER
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model, SparseLinear_v2, chain, to_numpy, zero_init
from thinc.types import Floats2d

from ..errors import InputError

Classifier = Model[list[Doc], Floats2d]

_MIXER = numpy.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


@registry.architectures("spacy_tidal.NgramClassifier.v1")
def ngram_classifier(ngram_size: int = 1, length: int = 262144) -> Classifier:
    """A linear model on the lower-cased n-grams that a text has, hashed into `length` weights."""
    if ngram_size < 1 or length < 2 or length & (length - 1):
        raise InputError("ngram_size must be 1 or more, and length a power of two.")
    attrs = {"ngram_size": ngram_size, "dropout_rate": 0.0}
    features: Model = Model("ngrams", _ngrams, attrs=attrs)
    model: Model = chain(features, SparseLinear_v2(length=length))
    # thinc's own `with_cpu` would keep dropout on when predicting.
    layer: Model = Model("on_cpu", _on_cpu, init=_init_on_cpu, layers=[model], dims={"nO": None})
    model.to_cpu()
    return layer


@registry.architectures("spacy_tidal.TransformerClassifier.v1")
def transformer_classifier(
    name: str,
    transformer_config: dict[str, Any] = {},  # noqa: B006 (a config cannot default to a factory)
    frozen_layers: int | None = None,
    mixed_precision: bool = False,
) -> Classifier:
    """A linear layer on a transformer's mean state.

    The transformer is the classifier's own. A listener would not see the counterfactuals.
    """
    from .encoder import make_encoder

    encoder = make_encoder(
        name,
        transformer_config=transformer_config,
        frozen_layers=frozen_layers,
        mixed_precision=mixed_precision,
    )
    return chain(Model("texts", _texts), encoder, Linear(init_W=zero_init))


def _init_on_cpu(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X, None if Y is None else to_numpy(Y))


def _on_cpu(model: Model, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable]:
    logits, backprop = model.layers[0](docs, is_train)
    return model.ops.asarray2f(logits), lambda gradient: backprop(to_numpy(gradient))


def _texts(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[str], Callable]:
    return [doc.text for doc in docs], lambda _: []


def _ngrams(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    rows = [_keys(doc, model.attrs["ngram_size"]) for doc in docs]
    keys = numpy.concatenate(rows)
    lengths = numpy.array([len(row) for row in rows], dtype="int32")
    values = numpy.repeat(numpy.maximum(lengths, 1) ** -0.5, lengths).astype("float32")
    if is_train and (rate := model.attrs["dropout_rate"]):
        # The whole batch loses the same n-grams, so a pair differs only where its texts do.
        salt = numpy.uint64(numpy.random.randint(2**31))
        draws = ((keys ^ salt) * _MIXER) >> numpy.uint64(48)
        values *= (draws >= rate * 2**16) / numpy.float32(1 - rate)
    return (keys, values, lengths), lambda _: []


def _keys(doc: Doc, size: int) -> numpy.ndarray:
    words = doc.to_array(LOWER)
    grams = [words]
    for n in range(1, size):
        grams.append(grams[-1][:-1] * _MIXER + words[n:])
    return numpy.unique(numpy.concatenate(grams))
