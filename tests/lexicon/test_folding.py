import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.lexicon import Entry, Lexicon, fold
from spacy_tidal.lexicon.folding import fold_words, slug, split_words

TEXTS = st.text("abSÉāłı 19.'’-‑–_+@,!\n\u00ad\u0301😀", max_size=30)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Non‑Māori", "non maori"),
        ("AFRICAN\u00a0 American", "african american"),
        ("L.G.B.T.", "lgbt"),
        ("LGBTQ+", "lgbtq +"),
        ("Mi’kmaq", "mikmaq"),
        ("Mus\u00adlim", "muslim"),
        ("Ｇａｙ", "gay"),
        ("Łemko", "lemko"),
        ("Kenyan's", "kenyan s"),
        ("?!", ""),
    ],
)
def test_fold(text, folded):
    assert fold(text) == folded


def test_slug():
    assert slug(" African-American ") == "african_american"


@given(TEXTS)
def test_offsets_are_in_order_and_the_shortcut_agrees(text):
    pieces = list(split_words(text))
    edges = [edge for _, start, end in pieces for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for _, start, end in pieces)
    assert fold_words(text) == tuple(word for word, _, _ in pieces)


@given(st.text("abéāöñ -", max_size=20))
def test_case_and_composition_make_no_difference(text):
    assert fold(text.upper()) == fold(unicodedata.normalize("NFD", text)) == fold(text)


@given(TEXTS, TEXTS, st.sampled_from(["two spirit", "Two‑Spirit", "TWO\n SPIRITS", "twospirit"]))
def test_find_slices_back_to_the_term(before, after, written):
    text = f"{before}, {written}, {after}"
    [match] = Lexicon([Entry("two-spirit", "SOGIESC")]).find(text)
    assert text[match.start : match.end] == written


def test_find_takes_the_longest_match_and_stops_at_punctuation():
    text = "African American women; African, American"
    found = [text[start:end] for start, end, _ in Lexicon.default().find(text)]
    assert found == ["African American", "women", "African", "American"]
