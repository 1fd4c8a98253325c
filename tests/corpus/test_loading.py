import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import InputError, annotate, audit
from spacy_tidal.corpus import Pipeline
from spacy_tidal.corpus.long_runs import tokenize


def found(texts, **options):
    return [m["text"] for row in annotate(texts, **options) for m in row["identities"]]


def test_a_users_pipeline_is_completed_and_extended_but_never_changed(nlp, tmp_path):
    (tmp_path / "terms.csv").write_text("term,group\ngoth,SUBCULTURE\n")
    texts, blank = ["A Sikh goth in a white car."], spacy.blank("en")
    assert found(texts, nlp=blank) == ["Sikh"]
    assert found(texts, nlp=nlp, lexicon=["default", tmp_path / "terms.csv"]) == ["Sikh", "goth"]
    assert found(texts, nlp=nlp, lexicon=tmp_path / "terms.csv") == ["goth"]
    assert blank.pipe_names == [] and found(texts, nlp=nlp) == ["Sikh"]


def test_the_users_own_components_run(english):
    doc = Pipeline(english)("Sikhs sang.")
    assert (doc[1].pos_, [span.text for span in doc._.identities]) == ("VERB", ["Sikhs"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"language": "de"}, "The packaged lexicon is English"),
        ({"nlp": spacy.blank("de")}, "The packaged lexicon is English"),
        ({"nlp": spacy.blank("en"), "language": "de"}, "but the pipeline's is"),
        ({"language": "zz"}, "cannot tokenize"),
    ],
)
def test_languages_that_do_not_fit_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        audit(["Hallo."], **options)


@given(
    st.lists(st.sampled_from(["a", " ", "\n", "  ", "é,b" * 40, "x" * 1200, "!" * 70]), max_size=6)
)
def test_tokenizing_in_pieces_keeps_the_text(nlp, parts):
    assert tokenize(nlp, "".join(parts)).text == "".join(parts)


@pytest.mark.parametrize("length", [100, 999, 50_000])
def test_the_tokenizer_never_meets_a_wall_of_punctuation(length):
    nlp, seen = spacy.blank("en"), []
    search = nlp.tokenizer.suffix_search
    nlp.tokenizer.suffix_search = lambda text: seen.append(len(text)) or search(text)
    (row,) = annotate(["!" * length + "Muslims"], nlp=nlp)
    assert [mention["start"] for mention in row["identities"]] == [length]
    assert max(seen) < 20


def test_a_long_address_stays_whole():
    assert found(["See https://example.com/" + "muslim-women/" * 40 + "a now"]) == []
