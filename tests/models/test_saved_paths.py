"""What is saved holds no absolute path, and loads whole without the files that it was made from."""

import shutil

import numpy
import pytest
import spacy
from spacy.cli.init_config import fill_config
from spacy.training import Example
from thinc.api import Adam

from spacy_tidal import InputError

TEXT = "a b Kayasthas"


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "castes.csv"
    path.write_text("term,group\nKayastha,CASTE\n")
    return path


def save(nlp, tmp_path):
    saved, private = tmp_path / "saved", str(tmp_path).encode()
    for name, component in nlp.pipeline:
        assert private not in component.to_bytes(), name
    assert private not in nlp.to_bytes()
    nlp.to_disk(saved)
    assert not [p for p in saved.rglob("*") if p.is_file() and private in p.read_bytes()]
    return saved


def train(nlp, cats):
    examples = [Example.from_dict(nlp.make_doc(TEXT), {"cats": cats})]
    nlp.update(examples, sgd=nlp.initialize(lambda: examples))


def test_lexicons_and_weights(lexicon, tmp_path):
    weights = tmp_path / "ner.npz"
    nlp = spacy.blank("en")
    nlp.create_pipe("identity_ner").save_weights(weights)
    nlp.add_pipe("tidal_matcher", config={"lexicon": ["default", str(lexicon)]})
    nlp.add_pipe("identity_ner", config={"lexicon": str(lexicon), "weights": str(weights)})
    nlp.config.to_disk(tmp_path / "base.cfg")
    fill_config(tmp_path / "full.cfg", tmp_path / "base.cfg", silent=True)
    assert spacy.util.load_config(tmp_path / "full.cfg")["components"]["identity_ner"][
        "weights"
    ] == str(weights)
    saved = save(nlp, tmp_path)
    lexicon.unlink()
    weights.unlink()
    again = spacy.load(save(spacy.load(saved), tmp_path))
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (again, rebuilt):
        assert [span.label_ for span in copy("Kayasthas and Sikhs")._.identities] == [
            "CASTE",
            "RELIGION",
        ]


def test_an_encoders_folder(tiny, tmp_path):
    folder = tiny("Bert", "Model")
    nlp = spacy.blank("en")
    scorer = nlp.add_pipe("able_scorer", config={"weights": None, "model": {"name": folder}})
    untrained = spacy.load(save(nlp, tmp_path))
    for pipeline in (nlp, untrained):
        train(pipeline, {"agency": 1.0})
    saved = save(nlp, tmp_path)
    assert spacy.load(saved)(TEXT)._.agency == pytest.approx(nlp(TEXT)._.agency)
    named = spacy.load(saved, config={"components.able_scorer.model.name": folder})
    for component in (scorer, named.get_pipe("able_scorer")):
        component.save_weights(tmp_path / "able.npz")
        assert numpy.load(tmp_path / "able.npz")["encoder"] == "saved:BertModel"
    with pytest.raises(InputError, match=r"model\.name"):
        spacy.load(saved).get_pipe("able_scorer").save_weights(tmp_path / "able.npz")


def test_a_classifier_trains_on_with_its_saved_lexicon(tiny, lexicon, tmp_path):
    folder = tiny("Bert", "Model")
    nlp = spacy.blank("en")
    config = {
        "model": {"@architectures": "spacy_tidal.TransformerClassifier.v1", "name": folder},
        "counterfactuals": {"lexicon": ["default", str(lexicon)]},
    }
    pairs = nlp.add_pipe("textcat_clp", config=config).pairing(["I met Kayasthas today."])
    train(nlp, {"good": 1.0})
    saved = save(nlp, tmp_path)
    lexicon.unlink()
    shutil.rmtree(folder)
    loaded = spacy.load(saved)
    assert loaded(TEXT).cats == pytest.approx(nlp(TEXT).cats)
    loaded.update([Example.from_dict(loaded.make_doc(TEXT), {"cats": {"good": 1.0}})])
    assert loaded.get_pipe("textcat_clp").pairing(["I met Kayasthas today."]) == pairs != [[]]


def test_a_recogniser_on_a_transformer(tiny, tmp_path, root):
    overrides = {"components.identity_ner.model.tok2vec.name": tiny("Bert", "Model")}
    config = spacy.util.load_config(root / "configs" / "identity_ner_transformer.cfg", overrides)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    saved = save(nlp, tmp_path)
    shutil.rmtree(tmp_path / "BertModel")
    loaded = spacy.load(saved)
    gold = {"spans": {"identities": [(2, 6, "RELIGION")]}}
    loaded.update([Example.from_dict(loaded.make_doc("a Sikh"), gold)], sgd=Adam())
    assert [span.text for span in loaded("a Sikh")._.identities] == ["Sikh"]
