"""The architectures of `identity_ner`, and its weights file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import srsly
from spacy.attrs import IS_ASCII, IS_LOWER, IS_PUNCT, IS_TITLE, IS_UPPER, LOWER, SHAPE, SUFFIX
from spacy.lang.lex_attrs import word_shape
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import (
    HashEmbed,
    Linear,
    Maxout,
    Model,
    chain,
    concatenate,
    to_numpy,
    with_array,
    zero_init,
)
from thinc.types import Floats2d, Ints2d

from ..lexicon import GROUPS
from ..lexicon.folding import fold_words
from . import hub
from .parameters import load_parameters
from .threads import without_blis
from .word_table import WordTable, find_rows

# A span is no mention, or one of a packaged group, of the "roles" lexicon, or of a user's group.
CLASSES = ("NONE", *GROUPS, "ROLE", "OTHER")
_FIRST_CLASSES = 7  # in format 1, which had five groups
# The Docs, and each candidate's first and last token, counted through all the Docs
Candidates = tuple[list[Doc], Ints2d]


@registry.architectures("spacy_tidal.SpanRecognizer.v1")
def span_recognizer(
    tok2vec: Model[list[Doc], list[Floats2d]], hidden_width: int
) -> Model[Candidates, Floats2d]:
    """Classifies a span by the vectors of its first and last tokens."""
    hidden = Maxout(hidden_width, nP=2, normalize=True)
    classifier: Model = chain(hidden, Linear(len(CLASSES), hidden_width, init_W=zero_init))
    return without_blis(
        Model("span_recognizer", _classify, init=_init, layers=[tok2vec, classifier])
    )


@registry.architectures("spacy_tidal.WordTableEmbed.v1")
def word_table_embed(width: int, rows: int) -> Model[list[Doc], list[Floats2d]]:
    """A token's row of the word table, with learnt vectors for its spelling, suffix and shape."""
    learnt: list[Model] = [
        HashEmbed(width // 2, size, column=column, seed=column, dropout=0.0)
        for column, size in enumerate((rows, rows // 4, rows // 16))
    ]
    fixed: Model = Model("word_table", _look_up, init=_init_table, dims={"nO": None})
    mix = Maxout(width, nP=2, normalize=True, dropout=0.0)
    features: Model = Model("features", _features)
    return chain(features, with_array(chain(concatenate(fixed, *learnt), mix)))


def load_recognizer(model: Model, path: Path) -> None:
    output = model.layers[1].layers[-1]
    load_parameters(model, path, lambda node, array: _widen(array) if node is output else array)


def with_every_class(saved: bytes) -> bytes:
    """A saved model, with the classes of any groups that were added since."""
    message = srsly.msgpack_loads(saved)
    for node, params in zip(message["nodes"], message["params"], strict=True):
        if node["name"].endswith("linear") and node["dims"].get("nO") == _FIRST_CLASSES:
            node["dims"]["nO"] = len(CLASSES)
            params |= {name: _widen(array) for name, array in params.items()}
    return srsly.msgpack_dumps(message)


def _widen(array: Any) -> Any:
    """Output weights or biases of format 1, with the later classes, which never win."""
    if len(array) != _FIRST_CLASSES:
        return array
    places = [_FIRST_CLASSES - 1] * (len(CLASSES) - _FIRST_CLASSES)
    return numpy.insert(array, places, -30 if array.ndim == 1 else 0, axis=0)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    tok2vec, classifier = model.layers
    docs = [Doc(Vocab(), words=["sample", "words"])]
    for node in tok2vec.walk():
        if getattr(node, "transformer", True) is None:  # spacy-transformers', not yet loaded
            hub.load_tokenizer(node.attrs["name"], **getattr(node, "_init_tokenizer_config", {}))
            for part in node.initialize().walk():
                for shim in part.shims:
                    hub.make_sound(shim)
    width = tok2vec.initialize(X=docs).predict(docs)[0].shape[1]
    classifier.initialize(X=model.ops.alloc2f(2, 2 * width))


def _classify(model: Model, candidates: Candidates, is_train: bool) -> tuple[Floats2d, Callable]:
    (tok2vec, classifier), (docs, ends), ops = model.layers, candidates, model.ops
    vectors, backprop_tokens = tok2vec(docs, is_train)
    tokens: Any = ops.flatten(vectors)
    logits, backprop_spans = classifier(tokens[ends].reshape(len(ends), -1), is_train)

    def backprop(d_logits: Floats2d) -> Candidates:
        d_tokens = ops.alloc2f(*tokens.shape)
        d_ends = ops.as_contig(backprop_spans(d_logits).reshape(-1, tokens.shape[1]))
        ops.scatter_add(d_tokens, ops.as_contig(ends.ravel()), d_ends)
        backprop_tokens(ops.unflatten(d_tokens, ops.asarray1i([len(doc) for doc in docs])))
        return candidates

    return logits, backprop


def _features(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    return [model.ops.asarray(_token_ids(doc)) for doc in docs], lambda _: []


def _token_ids(doc: Doc) -> Any:
    # Only what the tokenizer gives, so that no other component can change a prediction.
    ids = doc.to_array([LOWER, SUFFIX, SHAPE, IS_ASCII, IS_LOWER, IS_TITLE, IS_UPPER, IS_PUNCT])
    is_usual = (ids[:, 3] > 0) & ids[:, 4:].any(axis=1)
    for i in (~is_usual).nonzero()[0].tolist():
        # A word with an accent, an unusual hyphen or mixed case reads as its plain spelling.
        if doc[i].text[0].isalpha():
            word = "".join(fold_words(doc[i].text))
            plain = word.title() if doc[i].text[0].isupper() else word
            ids[i, :3] = [get_string_id(text) for text in (word, word[-3:], word_shape(plain))]
    return ids[:, :3]


def _init_table(model: Model, X: Any = None, Y: Any = None) -> None:
    # As attributes, the table is saved with the pipeline and left alone by the optimizer.
    table = WordTable.packaged()
    model.attrs.update(keys=table.keys, steps=table.steps)
    model.set_dim("nO", table.steps.shape[1])


def _look_up(model: Model, ids: Any, is_train: bool) -> tuple[Floats2d, Callable]:
    table = WordTable(model.attrs["keys"], model.attrs["steps"])
    vectors: Any = table.vectors(find_rows(table.keys, to_numpy(ids[:, 0])))
    return model.ops.asarray2f(vectors), lambda _: model.ops.xp.zeros_like(ids)
