import pytest
import spacy

from spacy_tidal import InputError, audit, debias

TEXTS, LABELS = ["Muslims came.", "Jews came."], [0, 1]


def test_a_pipeline_may_be_named(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    assert "Jews came." in debias(TEXTS, LABELS, nlp=str(tmp_path)).texts
    assert str(audit(TEXTS, nlp=str(tmp_path))) == str(audit(TEXTS))


@pytest.mark.parametrize("function", [audit, debias])
@pytest.mark.parametrize(("nlp", "message"), [("no_such", "neither an"), (3, "nlp must be")])
def test_what_is_no_pipeline_is_refused(function, nlp, message):
    with pytest.raises(InputError, match=message):
        function(TEXTS, labels=LABELS, nlp=nlp)
