"""Files as version 1 of each format wrote them. They must open in every later release."""

import gzip
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_tidal import Identity, Lexicon

FOLDER = Path(__file__).parent / "format_1"
KAYASTHA = Identity("kayastha", ("CASTE",), ("kayastha", "caste"), ambiguous=True)


@pytest.mark.parametrize("name", ["lexicon.csv", "lexicon.xml"])
def test_lexicons(name):
    lexicon = Lexicon.load(FOLDER / name)
    assert (len(lexicon), lexicon.identity("Kayasthas")) == (2, KAYASTHA)


def test_a_saved_matcher():
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher").from_disk(FOLDER / "tidal_matcher")
    assert [span._.identity for span in nlp("Kayasthas and Sikhs")._.identities] == [KAYASTHA]


def test_a_german_pipeline_whose_config_names_no_lexicon():
    nlp = spacy.load(FOLDER / "german", exclude=["vocab", "tokenizer"])
    assert [span._.identity for span in nlp("Die Kayasthas")._.identities] == [KAYASTHA]


def test_a_classifier_trained_with_dropout_scores_steadily():
    nlp = spacy.blank("en")
    config = {"model": {"@architectures": "spacy_tidal.NgramClassifier.v1", "length": 64}}
    nlp.add_pipe("textcat_clp", config=config).from_disk(FOLDER / "textcat_clp", exclude=["vocab"])
    scores = [nlp("you are a fool").cats["rude"] for _ in range(20)]
    assert scores == pytest.approx([0.97267] * 20, abs=1e-4)


def test_a_docbin():
    (doc,) = DocBin().from_disk(FOLDER / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert [span._.identity for span in doc._.identities] == [
        Identity("jewish", ("RELIGION", "RNE"), ("jewish",)),
        Identity("woman", ("SOGIESC",), ("female",)),
    ]
    assert doc.spans["identities_rejected"][0]._.identity.reason.startswith("context")


TEXTS = ["The Indian tribes met", "An Indian summer came", "Some zorbers retired"]
SMALL_RECOGNIZER = {
    "@architectures": "spacy_tidal.SpanRecognizer.v1",
    "hidden_width": 8,
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "width": 8,
        "depth": 1,
        "embed_size": 64,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": False,
        "pretrained_vectors": None,
    },
}


def verdicts(nlp):
    return [
        (span.label_, span._.identity.subgroups, span._.identity.reason)
        for doc in nlp.pipe(TEXTS)
        for span in (*doc._.identities, *doc.spans["identities_rejected"])
    ]


def test_a_saved_disambiguator():
    nlp, folder = spacy.blank("en"), FOLDER / "detectors"
    nlp.add_pipe("tidal_matcher").from_disk(folder / "tidal_matcher")
    saved = gzip.decompress((folder / "person_disambiguator.gz").read_bytes())
    nlp.add_pipe("person_disambiguator").from_bytes(saved)
    assert verdicts(nlp) == [
        ("RNE", ("indian",), None),
        ("RNE", ("indian",), "context: probability 0.30"),
    ]


def test_a_saved_recogniser_with_five_groups():
    nlp = spacy.blank("en")
    recognizer = nlp.add_pipe("identity_ner", config={"model": SMALL_RECOGNIZER})
    recognizer.from_disk(FOLDER / "detectors" / "identity_ner")
    expected = [
        ("RNE", ("indian",), None),
        ("RNE", ("indian",), "identity_ner: probability 0.00"),
        ("AGE", ("zorbers",), None),
    ]
    assert verdicts(nlp) == expected
    recognizer.from_bytes(recognizer.to_bytes())
    assert verdicts(nlp) == expected


def test_a_recognisers_weights_with_five_groups():
    nlp, weights = spacy.blank("en"), str(FOLDER / "detectors" / "identity_ner.npz")
    nlp.add_pipe("identity_ner", config={"model": SMALL_RECOGNIZER, "weights": weights})
    assert [(label, reason) for label, _, reason in verdicts(nlp)] == [
        ("RNE", None),
        ("RNE", "identity_ner: probability 0.00"),
        ("AGE", None),
    ]
