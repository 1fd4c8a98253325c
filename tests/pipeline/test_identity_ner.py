import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin, Span
from spacy.training import Example

from spacy_tidal import InputError
from spacy_tidal.models.encoder import SMALL_ENCODER
from spacy_tidal.resources import DATA

TEXT = "Thousands of Velorian families and Sunni voters waited at the White House."


def recognizer(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("identity_ner", config=config)
    return nlp


def found(doc):
    return [(span.text, span.label_) for span in doc._.identities]


def test_it_finds_terms_inside_and_outside_the_lexicon():
    doc = recognizer()(TEXT)
    assert found(doc) == [("Velorian", "RNE"), ("Sunni", "RELIGION")]
    new, known = (span._.identity for span in doc._.identities)
    assert (new.term, new.connotations) == ("velorian", ())
    assert known.subgroups == ("sunni", "muslim")
    assert doc.spans["identities_rejected"][0]._.identity.reason.startswith("identity_ner")


def test_new_terms_can_be_turned_off():
    assert found(recognizer(new_term_threshold=1.0)(TEXT)) == [("Sunni", "RELIGION")]


def test_it_works_after_a_stock_ner_and_leaves_its_entities(english):
    before = [(ent.text, ent.label_) for ent in english(TEXT).ents]
    english.add_pipe("identity_ner")
    doc = english(TEXT)
    assert found(doc) == found(recognizer()(TEXT))
    assert [(ent.text, ent.label_) for ent in doc.ents] == before != []


def test_it_adds_to_the_matchers_spans():
    nlp = recognizer()
    nlp.add_pipe("tidal_matcher", first=True)
    assert [text for text, _ in found(nlp(TEXT))] == ["Velorian", "Sunni", "White"]


def test_the_packaged_weights_are_small():
    assert (
        sum((DATA / "weights" / n).stat().st_size for n in ("identity_ner.npz", "words.npz")) < 1e7
    )


def test_it_refuses_to_run_untrained():
    nlp = recognizer(weights=None)
    nlp.initialize()
    with pytest.raises(InputError, match="has not been trained"):
        nlp(TEXT)


def labelled(nlp):
    docs = [nlp.make_doc(text) for text in ("The white car left.", "The white voters left.")]
    docs[0].spans["identities"] = []
    docs[1].spans["identities"] = [Span(docs[1], 1, 2, "RNE")]
    return docs


def test_unknown_spans_teach_nothing():
    nlp = recognizer()
    doc = nlp.make_doc("white")
    doc.spans["identities"], doc.spans["identities_unknown"] = [], [doc[:]]
    assert nlp.update([Example(nlp.make_doc("white"), doc)]) == {"identity_ner": 0.0}


@pytest.mark.parametrize(
    ("config", "settings"),
    [
        ("identity_ner.cfg", {}),
        (
            "identity_ner_transformer.cfg",
            {
                "components.identity_ner.model.tok2vec.name": SMALL_ENCODER,
                "training.optimizer.learn_rate.initial_rate": 0.0005,
            },
        ),
    ],
)
def test_spacy_train_learns_from_a_config(root, tmp_path, config, settings):
    data = str(tmp_path / "data.spacy")
    DocBin(docs=labelled(spacy.blank("en"))).to_disk(data)
    steps = {"training.max_steps": 60, "training.eval_frequency": 60}
    steps |= {"training.optimizer.learn_rate.warmup_steps": 2}
    train(
        root / "configs" / config,
        tmp_path,
        overrides={"paths.train": data, "paths.dev": data} | steps | settings,
    )
    nlp = spacy.load(tmp_path / "model-last")
    assert [found(nlp(doc.text)) for doc in labelled(nlp)] == [[], [("white", "RNE")]]
