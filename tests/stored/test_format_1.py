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


def test_a_docbin():
    (doc,) = DocBin().from_disk(FOLDER / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert [span._.identity for span in doc._.identities] == [
        Identity("jewish", ("RELIGION", "RNE"), ("jewish",)),
        Identity("woman", ("SOGIESC",), ("female",)),
    ]
    assert doc.spans["identities_rejected"][0]._.identity.reason.startswith("context")
