"""Both detectors, on the marked-up sentences of mentions.txt."""

import re
from pathlib import Path

import pytest
import spacy

from spacy_tidal.resources import read_words

CASES = [line.replace("\\n", "\n") for line in read_words(Path(__file__).with_name("mentions.txt"))]


@pytest.fixture(scope="module", params=["default", "identity_ner"])
def detector(request, nlp):
    if request.param == "default":
        return nlp
    recognizer = spacy.blank("en")
    recognizer.add_pipe("identity_ner")
    return recognizer


@pytest.mark.parametrize("case", [*CASES, "", "   "])
def test_mentions(detector, case):
    doc = detector(re.sub(r"[][]", "", case))
    # spaCy leaves the full stop on "gaY."
    assert [span.text.rstrip(".") for span in doc._.identities] == re.findall(r"\[([^]]+)]", case)


def test_a_result_does_not_depend_on_the_batch(detector):
    texts = [re.sub(r"[][]", "", case) for case in CASES]
    together = [[span.text for span in doc._.identities] for doc in detector.pipe(texts)]
    assert together == [[span.text for span in detector(text)._.identities] for text in texts]
