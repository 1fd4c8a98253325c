"""Files as version 1 of each format wrote them. They must open in every later release."""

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
