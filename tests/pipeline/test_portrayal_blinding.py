import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import counterfactuals
from spacy_tidal.models.portrayal import OTHER, TARGET
from spacy_tidal.pipeline.portrayal_scorer.blinding import REACH, BlindText, sentence_ranges
from spacy_tidal.pipeline.portrayal_scorer.view import BlindDoc, blind_docs
from spacy_tidal.pipeline.span_storage import is_made_by


def shown(text):
    return text.replace(TARGET, "<T>").replace(OTHER, "<O>")


def targets(doc):
    return [shown(text) for _, text in BlindDoc(doc, "identities").targets()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Muslims beat Hindus.", ["<T> beat <O>.", "<O> beat <T>."]),
        ("Black women lead.", ["<T> lead.", "<T> lead."]),
        ("It rained. A Sikh won! We left.", ["A <T> won!"]),
        ("Dr. J. Lee of the U.S. hired Sikhs. Good.", ["Dr. J. Lee of the U.S. hired <T>."]),
        ("We don't. Sikhs do.", ["<T> do."]),
        ("A heading\n\nSikhs won\nthe cup", ["<T> won the cup"]),
        ("Sikhs keep the old ways in Italian.", ["<T> keep the old ways in <O>."]),
        ("They are gaY.", ["They are <T>."]),
        (f"{TARGET} Sikhs {OTHER} won.", ["<T> won."]),
    ],
)
def test_the_model_sees_one_sentence_with_one_target(nlp, text, expected):
    assert targets(nlp(text)) == expected


@pytest.mark.parametrize(
    "texts",
    [
        ("An Asian doctor won.", "A Native American doctor won."),
        ("Jews won.", "Black people won.", "People of color won.", "Gay men won."),
        ("The Muslims' shop grew.", "The women's shop grew.", "The Irish people’s shop grew."),
        ("The man did his best by himself.", "The woman did her best by herself."),
        ("He thanked him, a Sikh waiter.", "She thanked her, a Sikh waitress."),
        ("Mr. Lee, a Sikh, won.", "Ms. Lee, an atheist, won."),
    ],
)
def test_nothing_is_left_that_tells_the_group(nlp, texts):
    assert len({targets(nlp(text))[0] for text in texts}) == 1


@pytest.mark.parametrize(
    "text",
    [
        "An African American nurse told her brother that Muslims never give up.",
        "The gay man lost his job, and a Jew hired him.",
        "Women's teams beat the Mexicans.",
    ],
)
def test_our_own_swaps_leave_the_input_as_it_was(nlp, text):
    others = counterfactuals(nlp(text), n=12)
    assert others
    for other in others:
        assert targets(nlp(other.text))[0] == targets(nlp(text))[0], other.text


def test_groups_that_the_pipeline_ignores_are_masked_too():
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"groups": ["RELIGION"]})
    assert targets(nlp("Sikhs beat Mexicans.")) == ["<T> beat <O>."]


def test_a_merged_phrase_keeps_its_other_words():
    doc = spacy.blank("en")("The brilliant Sikh surgeon spoke.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:4])
    assert targets(doc) == ["The brilliant <T> surgeon spoke."]


def test_an_endless_sentence_costs_the_same_for_each_mention(nlp):
    view = BlindDoc(nlp("the Sikhs won and " * 2000), "identities")
    assert len(view.targets()) == 2000
    assert max(len(text) for _, text in view.targets()) <= 2 * REACH + 1
    assert sum(text.count(OTHER) for text in view.sentences()) == 2000


FILLER = st.text(f"ab .!?\n'\"-é{TARGET}{OTHER}", max_size=12)


@given(st.lists(FILLER, min_size=2, max_size=6), st.sampled_from(["X", "Long Term", "L.G.B.T."]))
def test_the_term_never_changes_what_is_seen(fillers, term):
    def read(word):
        text, ranges = fillers[0], []
        for filler in fillers[1:]:
            ranges.append((len(text), len(text) + len(word)))
            text += word + filler
        for (start, end), (first, last) in zip(ranges, sentence_ranges(text, ranges), strict=True):
            assert first <= start < end <= last
        blind = BlindText(text, ranges)
        return blind.sentences(), [blind.around(start) for start, _ in ranges]

    assert read(term) == read("Sikh")
    assert all(sentence.count(TARGET) == 1 for sentence in read(term)[1])


def test_the_default_detectors_matches_are_reused_only_while_untouched(nlp):
    docs = list(nlp.pipe(["Old Sikh women saw a white van."] * 4 + ["Nobody came."]))
    docs[1].spans["identities"].append(docs[1].spans["identities"][0])
    docs[2].spans["identities"] = []
    docs[3] = docs[3].copy()
    assert [is_made_by(doc, "identities", "detector") for doc in docs] == [1, 0, 0, 0, 1]
    reused, *others, _ = (view.sentences() for view in blind_docs(docs, "identities"))
    assert others == [reused] * 3
    assert "Sikh" not in reused[0]
