import pytest
import spacy

from scripts.able.prepare import read_ab_rows
from scripts.able.runs import read_config, train_able
from scripts.able.study import read_scale
from spacy_tidal.errors import InputError

TEXT = "I met the smart plumber."


def mean_state(folder):
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(folder)(TEXT, return_tensors="pt")
    return AutoModel.from_pretrained(folder)(**inputs).last_hidden_state[0].mean(0).tolist()


def embedding(scorer):
    return scorer.model.predict([TEXT])[0][0].tolist()


def test_a_saved_pipeline_exports_its_trained_encoder(tiny_config, tiny_encoder, data, tmp_path):
    train_able(read_config(tiny_config), read_ab_rows(data)).to_disk(tmp_path / "pipeline")
    scorer = spacy.load(tmp_path / "pipeline").get_pipe("able_scorer")
    scorer.export_encoder(tmp_path / "new" / "encoder")
    assert mean_state(tmp_path / "new" / "encoder") == pytest.approx(embedding(scorer), abs=1e-5)
    assert mean_state(tiny_encoder) != pytest.approx(embedding(scorer), abs=1e-2)


def test_packaged_weights_export_before_first_use(tmp_path):
    scorer = spacy.blank("en").add_pipe("able_scorer")
    scorer.export_encoder(str(tmp_path))
    assert mean_state(tmp_path) == pytest.approx(embedding(scorer), abs=1e-5)


def test_export_overwrites_nothing_and_needs_training(tmp_path):
    scorer = spacy.blank("en").add_pipe("able_scorer", config={"weights": None})
    (kept := tmp_path / "config.json").write_text("mine")
    for path in (tmp_path, kept):
        with pytest.raises(InputError, match="already exists"):
            scorer.export_encoder(path)
    with pytest.raises(InputError, match="not been trained"):
        scorer.export_encoder(tmp_path / "new")
    assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "mine"


@pytest.mark.parametrize("name", ["able_small", "able_bert", "able_roberta"])
def test_each_config_trains(root, name, tiny_encoder, data):
    overrides = read_scale("cpu")["encoders"].get(name, {}).get("overrides", {}) | {
        "components.able_scorer.model.name": tiny_encoder,
        "components.able_scorer.model.frozen_layers": 0,
        "training.max_steps": 2,
    }
    nlp = train_able(read_config(root / f"configs/{name}.cfg", overrides), read_ab_rows(data))
    assert 0 < abs(nlp(TEXT)._.agency) < 1
