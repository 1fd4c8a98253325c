import re
from itertools import product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_tidal import InputError, Lexicon, ablate, counterfactuals
from spacy_tidal.corpus import Pipeline
from spacy_tidal.lang.en.grammar import table
from spacy_tidal.lexicon import Entry
from spacy_tidal.swaps import Edit, Swapper

GRAMMAR = "a an A The is are and or both not very his her she Mr. 's ' \" ( ) , . - / anti non"
TERMS = "Muslim Muslims JEWS Islam Asian Blacks gay lesbian women man Chinese Sunni trans"
PIECES = [
    *GRAMMAR.split(),
    *TERMS.split(),
    "doctor",
    "Mary",
    "O",
    "Lee",
    "he",
    "s",
    "poor",
    "\n",
    "\t",
    "é",
    "😀",
]
TEXTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "  "]))).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


@given(
    TEXTS,
    st.sampled_from(["hindu", "black", "male", "female", "heterosexual", "they"]),
    st.booleans(),
)
def test_only_the_edits_change_the_text(nlp, text, to, names):
    doc = nlp(text)
    for result in [
        ablate(doc),
        *(r for t in (None, to) for r in counterfactuals(doc, to=t, names=names)),
    ]:
        rebuilt, position = "", 0
        for edit in result.edits:
            assert position <= edit.start
            assert text[edit.start : edit.end] == edit.source != edit.target
            rebuilt += text[position : edit.start] + edit.target
            position = edit.end
        assert rebuilt + text[position:] == result.text


@given(TEXTS, st.integers(0, 99), st.sampled_from(["common", "least_similar"]))
def test_seeded_swaps_are_one_to_one(nlp, text, seed, strategy):
    for result in counterfactuals(nlp(text), seed=seed, strategy=strategy):
        pairs = {(e.source_subgroup, e.target_subgroup) for e in result.edits if e.target_subgroup}
        assert len(pairs) == len(dict(pairs)) == len({target for _, target in pairs})


def test_edits_record_offsets_words_and_subgroups(nlp):
    [result] = counterfactuals(nlp("A Muslim spoke."), to="atheist")
    assert result.edits == (
        Edit(0, 1, "A", "An"),
        Edit(2, 8, "Muslim", "atheist", "muslim", "atheist"),
    )
    assert result.swaps == {"muslim": "atheist"}


def test_seeded_swaps_differ_and_repeat(nlp):
    doc = nlp("Muslims and Jews met Asian voters.")
    results = [result.text for result in counterfactuals(doc, n=4, seed=3)]
    assert len({doc.text, *results}) == 5
    assert results == [result.text for result in counterfactuals(nlp(doc.text), n=4, seed=3)]
    assert results != [result.text for result in counterfactuals(doc, n=4, seed=4)]


def test_seeded_gender_swaps_go_both_ways(nlp):
    results = counterfactuals(nlp("He told her that his mother met a woman."))
    assert [result.text for result in results] == ["She told him that her father met a man."]


def test_least_similar_terms_stay_on_the_axis_and_leave_the_family(nlp):
    results = counterfactuals(nlp("Sunnis came."), strategy="least_similar")
    assert len(results) == 5
    for result in results:
        identity = Lexicon.default().identity(Swapper().wording(result.swaps["sunni"]).adjective)
        assert "RELIGION" in identity.groups
        assert "sunni" not in identity.subgroups


@pytest.mark.parametrize("text", ["", "Nothing here.", "Hindus came.", "Asian voters came."])
def test_nothing_to_swap_gives_nothing(nlp, text):
    assert counterfactuals(nlp(text), to="hindu") == []


def test_no_wording_holds_a_pejorative_term():
    lexicon = Lexicon.default()
    for wording in Swapper().vocabulary.wordings.values():
        for form in (wording.adjective, wording.singular, wording.plural, wording.abstract):
            tones = {t for m in lexicon.find(form) for s in m.senses for t in s.entry.connotations}
            is_term = form not in table("subgroups")["nouns"].values()
            assert tones == ({"NEUTRAL"} if is_term else set()), form


def test_texts_with_slurs_are_left_out(nlp):
    doc = nlp("That feminazi met Muslims.")
    assert counterfactuals(doc) == counterfactuals(doc, to="hindu") == []
    assert counterfactuals(doc, to="hindu", keep_slurs=True)[0].text == "That feminazi met Hindus."


def test_wordings():
    def forms(name):
        wording = Swapper().wording(name)
        return wording.adjective, wording.singular, wording.plural

    assert forms("jewish") == ("Jewish", "Jew", "Jews")
    assert forms("black") == ("Black", "Black person", "Black people")
    assert forms("female") == ("female", "woman", "women")
    assert forms("Native American") == forms("native_american")
    assert forms("gay") == forms("homosexual")


def test_a_lexicon_of_ones_own_brings_its_own_axis():
    lexicon = Lexicon(Entry(term, "FANDOM") for term in ("Trekkie", "Otaku"))
    doc = Pipeline(lexicon=lexicon)("A Trekkie spoke.")
    assert [r.text for r in counterfactuals(doc)] == ["An Otaku spoke."]
    assert counterfactuals(doc, lexicon=lexicon) == counterfactuals(doc)


def test_a_mention_that_the_lexicon_lacks_is_swapped_by_its_record():
    doc = spacy.blank("en")("A Muzzlym chef cooks.")
    doc.spans["identities"] = [Span(doc, 1, 2, "RELIGION", kb_id="muslim")]
    assert counterfactuals(doc, to="atheist")[0].text == "An atheist chef cooks."


def test_a_long_list_takes_no_recursion(nlp):
    assert ablate(nlp("Asian and " * 2000 + "Latino voters came.")).text == "Voters came."
    assert len(counterfactuals(nlp("her " + "very " * 2000 + "old dog"))) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": "muslm"}, "no subgroup 'muslm'. Try muslim"),
        ({"to": "queer"}, "no neutral word"),
        ({"strategy": "far"}, "common or least_similar"),
        ({"to": ["hindu"]}, "one subgroup as a string"),
        ({"n": -1}, "n is -1"),
    ],
)
def test_bad_options(nlp, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        counterfactuals(nlp("Muslims came."), **options)


@pytest.mark.parametrize("doc", ["Muslims came.", spacy.blank("en")("Muslims came.")])
def test_text_that_was_not_annotated(doc):
    with pytest.raises(InputError, match="tidal_matcher"):
        ablate(doc)


@pytest.mark.parametrize(
    ("text", "subgroups"),
    [("Sunni Muslims came.", 1), ("Sunni and Shia Muslims came.", 3), ("White Latinos came.", 2)],
)
def test_only_nested_neighbours_count_as_one_subgroup(nlp, text, subgroups):
    assert len(set(counterfactuals(nlp(text))[0].swaps.values())) == subgroups


def test_n_may_be_a_numpy_integer(nlp):
    assert len(counterfactuals(nlp("Muslims came."), n=np.int64(2))) == 2


def test_lexicon_files_are_read_again_only_when_they_change(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("term,group\nTrekkie,FANDOM\n")
    first = Swapper(["default", path]).vocabulary.lexicon
    assert Swapper(["default", path]).vocabulary.lexicon is first
    path.write_text("term,group\nTrekkie,FANDOM\nOtaku,FANDOM\n")
    assert "Otaku" in Swapper(["default", path]).vocabulary.lexicon
    path.unlink()
    with pytest.raises(InputError, match=r"mine\.csv"):
        Swapper(["default", path])


def test_a_mention_that_no_lexicon_has_gives_a_warning():
    doc = spacy.blank("en")("A Trekkie spoke.")
    doc.spans["identities"] = [Span(doc, 1, 2, "FANDOM")]
    with pytest.warns(UserWarning, match="'Trekkie'.*lexicon="):
        assert counterfactuals(doc) == []


def test_the_record_picks_among_a_terms_senses():
    rows = [("Georgian", "caucasus"), ("Georgian", "dixie"), ("Texan", "texan")]
    lexicon = Lexicon(Entry(term, "HOME", subgroups=(name,)) for term, name in rows)
    doc = spacy.blank("en")("A Georgian spoke.")
    doc.spans["identities"] = [Span(doc, 1, 2, "HOME", kb_id="dixie")]
    assert counterfactuals(doc, to="texan", lexicon=lexicon)[0].swaps == {"dixie": "texan"}


@pytest.mark.parametrize("rewrite", [counterfactuals, ablate])
@pytest.mark.parametrize("lexicon", [None, Lexicon([Entry("negras", "RNE")])])
def test_another_language_is_refused(rewrite, lexicon):
    doc = spacy.blank("es")("Las mujeres negras son fuertes")
    doc.spans["identities"] = [Span(doc, 2, 3, "RNE")]
    with pytest.raises(InputError, match=r"only English.*'es'"):
        rewrite(doc, lexicon=lexicon)


@pytest.mark.parametrize("before", ["", "see", "cc:", "(", ".", "é", "😀", "RT-"])
@pytest.mark.parametrize(
    "address",
    [
        "@his.muslim-son",
        "https://ex.com/he/muslim",
        "www.ex.de/?his=muslim",
        "his.muslim@his.example",
        "bit.ly/his-muslim",
        "his.muslim.co.uk",
    ],
)
def test_addresses_are_never_rewritten(nlp, before, address):
    doc = nlp(f"{before}{address} is up")
    assert counterfactuals(doc) == []
    assert not ablate(doc).edits


@pytest.mark.parametrize("size", [2, 3, 200])
def test_a_text_that_names_a_whole_pool_swaps_it_all(size):
    names = ["zq" + "".join(letters) + "ian" for letters in product("bcdfgh", repeat=3)][:size]
    nlp = Pipeline(lexicon=Lexicon(Entry(name, "CLAN") for name in names))
    results = counterfactuals(nlp(" ".join(f"The {name} people came." for name in names)))
    assert len(results) == min(size - 1, 5)
    for result in results:
        assert sorted(result.swaps) == sorted(result.swaps.values()) == names


def test_a_subgroup_that_stays_keeps_its_name():
    options = {"muslim": ["hindu", "sikh"], "jewish": ["buddhist"], "hindu": ["buddhist"]}
    chosen = Swapper().chooser.assign(dict.fromkeys(options, "religion"), options)
    assert {s: w.subgroup for s, w in chosen.items()} == {"muslim": "sikh", "jewish": "buddhist"}


@pytest.mark.parametrize("is_head", [True, False])
@pytest.mark.parametrize("tones", [["NEUTRAL", "PEJORATIVE"], ["PEJORATIVE"]])
def test_tidal_rules_a_plain_word_out_only_if_it_has_no_neutral_use(tmp_path, is_head, tones):
    path = tmp_path / "tidal.csv"
    rows = [f"black,{tone},Race_Nationality_Ethnicity,Black,{is_head}\n" for tone in tones]
    path.write_text("Term,Connotation,IdentityGroup,IdentitySubgroup,IsRootTerm\n" + "".join(rows))
    adjective = Swapper(["default", path]).wording("black").adjective
    assert (adjective == "Black") == ("NEUTRAL" in tones)
