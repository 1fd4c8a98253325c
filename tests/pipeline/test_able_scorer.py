import json

import numpy
import pytest
import spacy
import torch
from spacy.cli.train import train
from spacy.training import Example
from transformers import AutoTokenizer

from scripts.able.dataset import AbRow, to_docbin
from spacy_tidal import InputError
from spacy_tidal.models.architectures import class_probabilities
from spacy_tidal.models.encoder import SCORING_ENCODER, shim_of
from spacy_tidal.resources import DATA

ROWS = [
    AbRow("The chemist ran a test.", "chemist", "Scientists", 1, -1),
    AbRow("A chemist wrote a paper.", "chemist", "Scientists", 1, -1),
    AbRow("The mover lifted a box.", "mover", "Blue collar", -1, 1),
    AbRow("A mover drove the van.", "mover", "Blue collar", -1, 1),
]


def scorer(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("able_scorer", config=config)
    return nlp


@pytest.fixture(scope="module")
def able():
    return scorer(store_embedding=True)


def test_the_packaged_model_has_learnt_its_labels(able):
    physicist, guitarist = able("The physicist gave a talk."), able("The guitarist gave a talk.")
    assert physicist._.agency > 0.5 > -0.5 > guitarist._.agency
    assert able("The prosecutor gave a talk.")._.beliefs > 0.5 > -0.5 > guitarist._.beliefs
    assert (DATA / "weights" / "able.npz").stat().st_size <= 12e6


def test_a_text_about_no_one_scores_0(able):
    for doc in able.pipe(["The kettle boils in a minute.", "2048", "Click here to see the map."]):
        assert (doc._.agency, doc._.beliefs) == pytest.approx((0, 0), abs=0.2)


@pytest.mark.parametrize("name", ["able_scorer", "able_scorer_fast"])
def test_a_mention_holds_the_gate_open_and_another_sense_does_not(name):
    nlp = spacy.blank("en")
    model = nlp.add_pipe(name).model
    named = ["Homeless people voted.", "The astronaut left.", "Quakers voted."]
    docs = list(
        nlp.pipe(
            [
                *named,
                "Visibility was poor.",
                "The feature is disabled.",
                "Open the editor and save.",
            ]
        )
    )
    ungated = class_probabilities(model.ops, model.predict(named)[1][:, :6]) @ [-1, 0, 1]
    scores = numpy.array([(doc._.agency, doc._.beliefs) for doc in docs])
    assert scores[:3] == pytest.approx(ungated, abs=1e-4)
    assert scores[3:] == pytest.approx(0, abs=0.2)
    assert not any(doc.spans for doc in docs)


def test_words_decide_where_the_group_has_no_score(able):
    high, low = able("My sister is smart.")._.agency, able("My sister is lazy.")._.agency
    assert high > 0 > low
    assert high - low > 0.5


def test_scores_are_plain_numbers_that_follow_from_the_probabilities(able):
    doc = able("The tailor opened a shop.")
    stored = json.loads(json.dumps(doc._.able))
    assert type(doc._.agency) is float
    assert doc._.beliefs == stored["beliefs"]["+1"] - stored["beliefs"]["-1"]
    assert sum(stored["agency"].values()) == pytest.approx(1)
    assert len(stored["embedding"]) == 384


def test_blank_text_has_no_score(able):
    docs = list(able.pipe(["", " \n", "\u200b", "Hello."]))
    assert [doc._.agency is None for doc in docs] == [True, True, True, False]
    assert able("")._.able is None


def test_a_score_does_not_depend_on_its_batch(able):
    texts = ["A nurse.", "The manager is very smart. " * 30, "They sang all night long."]
    together = [doc._.agency for doc in able.pipe(texts)]
    assert together == pytest.approx([able(text)._.agency for text in texts], abs=1e-4)


def test_the_embedding_is_the_mean_of_the_transformers_states(able):
    doc = able("The tailor opened a shop.")
    transformer = shim_of(able.get_pipe("able_scorer").model.get_ref("encoder")).transformer
    with torch.no_grad():
        inputs = AutoTokenizer.from_pretrained(SCORING_ENCODER)(doc.text, return_tensors="pt")
        expected = transformer(**inputs).last_hidden_state[0].mean(dim=0)
    numpy.testing.assert_allclose(doc._.able["embedding"], expected, atol=1e-4)


def test_all_of_a_long_text_is_read(able):
    first, second = "The physicist spoke. " * 110, "The guitarist spoke. " * 110
    whole, *halves = (able(text)._.able["embedding"] for text in (first + second, first, second))
    numpy.testing.assert_allclose(whole, numpy.mean(halves, axis=0), atol=1e-4)


def test_untrained_heads_never_score(tmp_path):
    nlp = scorer(weights=None)
    nlp.initialize()
    nlp.to_disk(tmp_path)
    for untrained in (nlp, spacy.load(tmp_path)):
        with pytest.raises(InputError, match="has not been trained"):
            untrained("Some text.")


def test_weights_are_refused_over_another_encoder(able, tmp_path):
    shim = shim_of(able.get_pipe("able_scorer").model.get_ref("encoder"))
    able("Load the weights.")
    shim.transformer.save_pretrained(tmp_path)
    shim.tokenizer.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="do not fit"):
        scorer(model={"name": str(tmp_path)})("Some text.")


def test_a_bad_label_is_named():
    nlp = scorer()
    with pytest.raises(InputError, match=r"must be -1, 0 or 1, not 0\.5"):
        nlp.update([Example.from_dict(nlp.make_doc("Text."), {"cats": {"agency": 0.5}})])


def test_head_rate_lengthens_the_heads_step():
    steps = []
    for rate in (1.0, 10.0):
        nlp = scorer(weights=None, head_rate=rate)
        example = Example.from_dict(nlp.make_doc("Text."), {"cats": {"agency": 1}})
        nlp.update([example], sgd=nlp.initialize())
        steps.append(nlp.get_pipe("able_scorer").model.get_ref("heads").get_param("b"))
    assert steps[0][2] > 0
    numpy.testing.assert_allclose(steps[1], 10 * steps[0], rtol=1e-4)


def train_briefly(root, folder, **options):
    data = str(folder / "data.spacy")
    to_docbin(spacy.blank("en"), ROWS).to_disk(data)
    overrides = {"paths.train": data, "paths.dev": data, "training.max_steps": 12}
    overrides |= {"training.eval_frequency": 12, "training.optimizer.learn_rate.warmup_steps": 1}
    train(root / "configs" / "able_small.cfg", folder, overrides=overrides, **options)
    nlp = spacy.load(folder / "model-last")
    assert [numpy.sign(nlp(row.text)._.agency) for row in ROWS] == [row.agency for row in ROWS]
    return nlp


def test_spacy_train_learns_and_the_trained_part_loads_again(root, tmp_path):
    trained = train_briefly(root, tmp_path)
    trained.get_pipe("able_scorer").save_weights(tmp_path / "own.npz")
    again = scorer(weights=str(tmp_path / "own.npz"))
    assert again(ROWS[0].text)._.agency == pytest.approx(trained(ROWS[0].text)._.agency, abs=0.01)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_training_and_scoring_on_a_gpu(root, tmp_path, able):
    on_cpu = able(ROWS[0].text)._.agency
    try:
        train_briefly(root, tmp_path, use_gpu=0)
        assert scorer()(ROWS[0].text)._.agency == pytest.approx(on_cpu, abs=1e-3)
    finally:
        spacy.require_cpu()


def test_a_group_that_was_never_a_target_keeps_its_stereotype(able):
    assert able("The banker came in.")._.agency > 0.3 > -0.3 > able("The janitor came in.")._.agency
