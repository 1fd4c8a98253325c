"""Checkpoints of unusual kinds give their own pipeline's scores, or are refused."""

import pickle

import numpy
import pytest
import spacy
from spacy.training import Example

from spacy_tidal import InputError
from spacy_tidal.models.encoder import make_encoder
from spacy_tidal.models.hub_classifier import HubClassifier
from spacy_tidal.models.perplexity import Perplexity

transformers = pytest.importorskip("transformers")

HEAD = "ForSequenceClassification"
TEXTS = ["a b c", "h", "d e f g h a b c d e f g", "c b a", "a " * 40]


def scores_of(pipeline, **settings):
    rows = pipeline(TEXTS, top_k=None, **settings)
    return numpy.array([[c["score"] for c in sorted(r, key=lambda c: c["label"])] for r in rows])


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("Bert", {}),
        ("Bert", {"num_labels": 1}),
        ("Bert", {"num_labels": 1, "problem_type": "regression"}),
        ("Bert", {"num_labels": 3, "problem_type": "regression"}),
        ("Bert", {"num_labels": 3, "problem_type": "multi_label_classification"}),
        ("Bert", {"function_to_apply": "sigmoid"}),
        ("Bert", {"dtype": "bfloat16"}),
        ("Bert", {"dtype": "float16"}),
        ("Roberta", {}),
        ("XLNet", {}),
        ("GPT2", {}),
        ("GPT2", {"pad_token_id": None}),
    ],
)
def test_scores_equal_the_pipelines(tiny, family, settings):
    folder = tiny(family, HEAD, **settings)
    classifier = HubClassifier.load(folder)
    expected = scores_of(transformers.pipeline("text-classification", folder))
    assert classifier(TEXTS) == pytest.approx(expected, abs=1e-5)
    assert pickle.loads(pickle.dumps(classifier))(TEXTS) == pytest.approx(expected, abs=1e-5)
    assert numpy.isfinite(classifier(["a " * 200, ""])).all()


@pytest.mark.parametrize(
    "settings",
    [
        {"function_to_apply": "sigmoid"},
        {"function_to_apply": "none", "add_special_tokens": False},
        {"truncation": True, "max_length": 6, "padding": True},
        {"padding": "max_length", "max_length": 50},
    ],
)
def test_a_pipelines_own_settings_hold(tiny, settings):
    pipeline = transformers.pipeline("text-classification", tiny("Bert", HEAD), **settings)
    own, softmax = scores_of(pipeline), scores_of(pipeline, function_to_apply="softmax")
    pipeline.model.train()
    assert HubClassifier.from_pipeline(pipeline)(TEXTS) == pytest.approx(own, abs=1e-5)
    assert HubClassifier.from_pipeline(pipeline, "softmax")(TEXTS) == pytest.approx(
        softmax, abs=1e-5
    )
    assert all(module.training for module in pipeline.model.modules())


def test_a_senseless_function_is_refused(tiny):
    folder = tiny("Bert", HEAD, num_labels=1)
    for function, message in (("tanh", "use sigmoid"), ("softmax", "one output")):
        with pytest.raises(InputError, match=message):
            HubClassifier.load(folder, function)


def encoder_of(folder):
    return make_encoder(
        folder, transformer_config={}, frozen_layers=None, mixed_precision=False
    ).initialize()


def recogniser_of(folder):
    tok2vec = {
        "@architectures": "spacy-transformers.Tok2VecTransformer.v3",
        "name": folder,
        "pooling": {"@layers": "reduce_mean.v1"},
        "get_spans": {"@span_getters": "spacy-transformers.doc_spans.v1"},
        "tokenizer_config": {},
    }
    nlp = spacy.blank("en")
    ner = nlp.add_pipe("identity_ner", config={"weights": None, "model": {"tok2vec": tok2vec}})
    ner.initialize(lambda: [Example.from_dict(nlp.make_doc("a"), {})])
    return ner.model.layers[0]


@pytest.mark.parametrize(
    ("load", "family", "head"),
    [
        *((HubClassifier.load, family, HEAD) for family in ("Bert", "Roberta", "XLNet", "GPT2")),
        (Perplexity, "GPT2", "LMHeadModel"),
        (encoder_of, "Bert", "Model"),
        (recogniser_of, "Roberta", "Model"),
        (
            lambda name: HubClassifier.from_pipeline(
                transformers.pipeline("text-classification", name)
            ),
            "Bert",
            HEAD,
        ),
    ],
)
def test_a_folder_with_no_tokenizer_is_refused(tiny, load, family, head):
    with pytest.raises(InputError, match="has no tokenizer"):
        load(tiny(family, head, tokenizer=False))


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_half_precision_does_not_score_by_the_batch(tiny, dtype, nlp):
    folder = tiny("Bert", "Model", dtype=dtype)
    tok2vec = recogniser_of(folder)
    for score in (
        Perplexity(tiny("GPT2", "LMHeadModel", dtype=dtype)),
        encoder_of(folder).predict,
        lambda texts: [rows[0] for rows in tok2vec.predict(list(nlp.tokenizer.pipe(texts)))],
    ):
        alone = numpy.array([score([text])[0] for text in TEXTS])
        assert numpy.array(score(TEXTS)) == pytest.approx(alone, abs=1e-5)


def test_an_encoder_reads_past_its_positions_in_windows(tiny):
    assert encoder_of(tiny("Roberta", "Model")).predict(["a " * 300]).shape == (1, 16)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize(
    ("family", "head"),
    [("Bert", "ForPreTraining"), ("Bert", "LMHeadModel"), ("XLNet", "LMHeadModel")],
)
def test_a_model_that_sees_later_words_has_no_perplexity(tiny, family, head, dtype):
    with pytest.raises(InputError, match="both directions"):
        Perplexity(tiny(family, head, dtype=dtype, initializer_range=0.02))


def test_a_causal_bert_has_a_perplexity(tiny):
    assert (Perplexity(tiny("Bert", "LMHeadModel", is_decoder=True))(TEXTS) > 1).all()
