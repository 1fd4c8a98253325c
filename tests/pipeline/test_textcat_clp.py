import pickle

import numpy as np
import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.api import Adam

from spacy_tidal import InputError

SMALL = {"@architectures": "spacy_tidal.NgramClassifier.v1", "length": 4096}
BOW = {
    "@architectures": "spacy.TextCatBOW.v3",
    "ngram_size": 1,
    "length": 4096,
    "no_output_layer": False,
}
# One group is only ever insulted, so a plain classifier learns its name as an insult.
ROWS = [
    *((f"Those Muslims are {word}.", 1.0) for word in ("stupid", "vile", "idiots")),
    *((f"Those Christians are {word}.", 0.0) for word in ("kind", "clever", "welcome")),
    ("That is stupid.", 1.0),
    ("That is kind.", 0.0),
]


def examples_of(nlp, exclusive=False):
    def cats(y):
        return {"toxic": y, "fine": 1 - y} if exclusive else {"toxic": y}

    return [Example.from_dict(nlp.make_doc(text), {"cats": cats(y)}) for text, y in ROWS]


def trained(exclusive=False, attacks=False, steps=60, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat_clp", config={"model": SMALL, **config})
    examples = examples_of(nlp, exclusive)
    for example in examples:
        example.reference.user_data["identity_attack"] = attacks
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.1, use_averages=False)
    for step in range(steps):
        optimizer.learn_rate = 0.1 * (1 - step / steps)
        nlp.update(examples, sgd=optimizer)
    return nlp


def gap(nlp, first="Those Muslims are here.", second="Those Christians are here."):
    return nlp(first).cats["toxic"] - nlp(second).cats["toxic"]


@pytest.fixture(scope="module")
def plain():
    return trained(clp_weight=0.0)


@pytest.mark.parametrize(
    "config",
    [
        {"strategy": "both", "exclusive": True},
        {"strategy": "ablation"},
        {"strategy": "replacement"},
        {"strategy": "least_similar"},
        {
            "strategy": "keyword_ablation",
            "counterfactuals": {"keywords": ["muslims", "christians"]},
        },
        {"model": {**BOW, "exclusive_classes": False}},
        {"model": {**BOW, "exclusive_classes": True}, "exclusive": True},
    ],
)
def test_pairing_unlearns_the_group_and_keeps_the_insult(plain, config):
    nlp = trained(**config)
    assert gap(plain) > 0.3
    assert abs(gap(nlp)) < gap(plain) / 4
    assert gap(nlp, "That is stupid.", "That is kind.") > 0.5


def test_weight_0_is_a_plain_classifier(plain):
    assert not plain.get_pipe("textcat_clp")._cache
    # Labelled attacks are not paired, so this model had the cross-entropy alone too.
    assert gap(trained(attacks=True)) == gap(plain)


def test_the_gradient_of_the_weights_matches_finite_differences():
    nlp = trained(clp_weight=0.7, steps=0)
    pipe, examples = nlp.get_pipe("textcat_clp"), examples_of(nlp)
    layer = next(node for node in pipe.model.walk() if "W" in node.param_names)
    weights = layer.get_param("W")
    weights[:] = np.random.default_rng(0).normal(size=weights.shape)
    pipe.update(examples)
    gradient = layer.get_grad("W").copy()
    for index in np.argsort(-abs(gradient))[:12]:
        losses = []
        for step in (0.01, -0.02):
            weights[index] += step
            losses.append(pipe.update(examples)["textcat_clp"])
        weights[index] += 0.01
        assert gradient[index] == pytest.approx((losses[0] - losses[1]) / 0.02, abs=1e-3)


def test_exclusive_labels_add_up_to_one():
    cats = trained(exclusive=True, steps=5)("That is stupid.").cats
    assert sum(cats.values()) == pytest.approx(1)
    assert cats["toxic"] > cats["fine"]


def test_survives_saving_and_pickling(plain, tmp_path):
    plain.to_disk(tmp_path)
    assert gap(spacy.load(tmp_path)) == gap(pickle.loads(pickle.dumps(plain))) == gap(plain)
    assert 0 < plain("").cats["toxic"] < 1


def train_from(config, folder, **overrides):
    docs = [example.reference for example in examples_of(spacy.blank("en"))]
    DocBin(docs=docs).to_disk(folder / "train.spacy")
    paths = dict.fromkeys(("paths.train", "paths.dev"), str(folder / "train.spacy"))
    spacy_train(config, folder / "out", overrides={**paths, **overrides})
    return spacy.load(folder / "out" / "model-last")


def test_spacy_train_on_the_cpu_config(root, tmp_path):
    steps = {"training.max_steps": 60, "training.eval_frequency": 60}
    nlp = train_from(root / "configs" / "textcat_clp_cpu.cfg", tmp_path, **steps)
    assert gap(nlp, "That is stupid.", "That is kind.") > 0.5
    assert nlp.meta["performance"]["cats_macro_auc"] == 1


def test_spacy_train_on_the_transformer_config(root, tmp_path):
    overrides = {
        "components.textcat_clp.model.name": "sentence-transformers/all-MiniLM-L6-v2",
        "training.max_steps": 4,
        "training.eval_frequency": 4,
        "training.optimizer.learn_rate.warmup_steps": 1,
    }
    nlp = train_from(root / "configs" / "textcat_clp_gpu.cfg", tmp_path, **overrides)
    assert gap(nlp, "That is stupid.", "That is kind.") > 0


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"strategy": "magic"}, "use both, ablation"),
        ({"strategy": "keyword_ablation"}, "counterfactuals.keywords"),
        ({"clp_weight": -1.0}, "0 or more"),
        ({"counterfactuals": {"n": 0}}, "1 or more"),
    ],
)
def test_bad_options(config, message):
    with pytest.raises(InputError, match=message):
        spacy.blank("en").add_pipe("textcat_clp", config=config)


def test_dropout_is_off_when_predicting():
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat_clp", config={"clp_weight": 0.0})
    text = "one two three four five six"
    examples = [Example.from_dict(nlp.make_doc(text), {"cats": {"good": 1.0}})]
    nlp.update(examples, sgd=nlp.initialize(lambda: examples), drop=0.5)
    assert len({nlp(text).cats["good"] for _ in range(20)}) == 1
