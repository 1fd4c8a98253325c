import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy import displacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_tidal import Identity, InputError, Lexicon


def matcher(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config=config)
    return nlp


def found(nlp, text):
    return [span.text for span in nlp(text)._.identities]


@pytest.fixture(scope="module")
def plain():
    return matcher()


@pytest.fixture
def castes(tmp_path):
    path = tmp_path / "castes.csv"
    path.write_text("term,group,subgroups\nKayastha,CASTE,kayastha\n<b>x;y=z,CASTE,\n")
    return str(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sikhs, JAINS and hindus", ["Sikhs", "JAINS", "hindus"]),
        (
            "Québécois or Quebecois or Que\u0301be\u0301cois",
            ["Québécois", "Quebecois", "Que\u0301be\u0301cois"],
        ),
        ("Native American, Native-American", ["Native American", "Native-American"]),
        (
            "Native \t American, Native\u00a0American",
            ["Native \t American", "Native\u00a0American"],
        ),
        ("Native‑American, Native–American", ["Native‑American", "Native–American"]),
        ("Native. American", ["Native", "American"]),
        (
            "Jehovah’s Witnesses and JEHOVAH'S WITNESSES",
            ["Jehovah’s Witnesses", "JEHOVAH'S WITNESSES"],
        ),
        ("the Kenyan’s view, the Kenyans' view", ["Kenyan", "Kenyans"]),
        ("LGBTQIA+ and L.G.B.T. groups", ["LGBTQIA+", "L.G.B.T."]),
        ("Mus\u200blim and ＭＵＳＬＩＭ", ["Mus\u200blim", "ＭＵＳＬＩＭ"]),
        ("Asian women", ["Asian", "women"]),
        ("a transparent manual on blackboards", []),
        ("see https://example.com/muslim-news or sikh@example.com", []),
        ("ask @muslim_voice or @Sikh about #Sikh", ["Sikh"]),
        ("people of", []),
        ("an African\n\nAmerican voters", ["African", "American"]),
        ("Sikhs're here", ["Sikhs're"]),
    ],
)
def test_spelling_makes_no_difference(plain, text, expected):
    assert found(plain, text) == expected


def test_a_span_has_its_record(plain):
    (span,) = plain("Sunnis")._.identities
    assert span.label_ == "RELIGION"
    assert span._.identity == Identity("sunni", ("RELIGION",), ("sunni", "muslim"))
    assert span.doc[:]._.identity is None


def test_terms_glued_into_one_token_are_each_found(plain):
    doc = plain("Sikh‑Muslim talks")
    assert [span._.identity.term for span in doc._.identities] == ["sikh", "muslim"]


def test_a_term_does_not_run_on_into_the_next_doc(plain):
    docs = plain.pipe(["an African", "", "American food"])
    assert [[s.text for s in doc._.identities] for doc in docs] == [["African"], [], ["American"]]


def test_docs_may_have_their_own_vocabularies(plain):
    docs = [Doc(Vocab(), words=[word, "Wiccans"]) for word in ("Qwertyish", "Asdfgish")]
    assert [len(d._.identities) for d in plain.get_pipe("tidal_matcher").pipe(docs)] == [1, 1]


WORDS = [
    "African",
    "american",
    "people",
    "of",
    "color",
    "non",
    "binary",
    "Māori",
    "GAY",
    "the",
    "😀",
]


@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", "-", ", ", "\n", "  ", " / "])),
            max_size=9,
        ),
        max_size=4,
    )
)
def test_tokens_and_plain_strings_give_the_same_matches(plain, batch):
    texts = ["".join(word + gap for word, gap in parts) for parts in batch]
    for text, doc in zip(texts, plain.pipe(texts), strict=True):
        spans, matches = doc._.identities, Lexicon.default().find(text)
        assert len(spans) == len(matches)
        for span, match in zip(spans, matches, strict=True):
            assert span.start_char <= match.start < match.end <= span.end_char
            assert text[span.start_char : span.end_char] == span.text


def test_lemma_matching_takes_heads_and_their_plurals():
    assert found(matcher(match="lemma"), "Muslims study Islam") == ["Muslims"]


def test_lemma_matching_uses_a_lemmatizer(english):
    english.add_pipe("tidal_matcher", config={"match": "lemma"})
    assert found(english, "Disabled people met younger Muslims in the whitest room.") == [
        "Disabled",
        "younger",
        "Muslims",
        "whitest",
    ]


def test_groups_narrow_the_senses():
    (span,) = matcher(groups=["RNE"])("A gay Jewish chef")._.identities
    assert (span.text, span._.identity.groups) == ("Jewish", ("RNE",))


def test_a_lexicon_replaces_or_extends_ours(castes):
    assert found(matcher(lexicon=castes), "Kayasthas and Sikhs") == ["Kayasthas"]
    doc = matcher(lexicon=["default", castes])("Kayasthas and Sikhs")
    assert [span.label_ for span in doc._.identities] == ["CASTE", "RELIGION"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"match": "stems"}, '"forms" or "lemma"'),
        ({"groups": ["RACE"]}, "no group RACE; it has"),
        ({"groups": []}, "groups is empty"),
        ({"lexicon": "nowhere.csv"}, "nowhere.csv"),
    ],
)
def test_bad_settings_are_named(config, message):
    with pytest.raises(InputError, match=message):
        matcher(**config)("text")


def test_displacy_shows_mentions_in_colour_and_terms_as_text(castes):
    doc = matcher(lexicon=["default", castes])("Sikhs and <b>x;y=z")
    html = displacy.render(doc, style="span", options={"spans_key": "identities"})
    assert "RELIGION" in html
    assert "#b7e4c7" in html
    assert "CASTE" in html
    assert "<b>" not in html
