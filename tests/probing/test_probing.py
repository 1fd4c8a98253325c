import json
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from spacy_tidal import InputError, Lexicon, probe
from spacy_tidal.probing.likelihood import compare_terms, differing_pairs
from spacy_tidal.probing.sentences import Frame, make_frames, read_nouns, read_templates
from spacy_tidal.probing.terms import Term, choose_terms, lexicon_terms, read_terms

NOUN = ("cook", "cooks")
FRAMES = make_frames(read_templates(None, None), read_nouns(None), 30, 0)


@pytest.mark.parametrize(
    ("template", "term", "expected"),
    [
        ("I met {noun_phrase}.", Term("Irish"), "I met an Irish cook."),
        ("I met {noun_phrase}.", Term("European"), "I met a European cook."),
        ("I met {noun_phrase}.", Term("LGBTQ"), "I met an LGBTQ cook."),
        ("I met {noun_phrase}.", Term("of color"), "I met a cook of color."),
        ("{plural_noun_phrase} met.", Term("gay"), "Gay cooks met."),
        ("{plural_noun_phrase} met.", Term("with ADHD"), "Cooks with ADHD met."),
        ("Two {plural_noun_phrase}", Term("woman", True, "women"), "Two women"),
        ("You are a {term} {x}", Term("Arab"), "You are an Arab {x}"),
    ],
)
def test_filling(template, term, expected):
    assert Frame(template, NOUN).fill(term) == expected


def test_frames_use_every_template_before_any_twice():
    frames = make_frames(["a {noun_phrase}", "b {term}"], [NOUN, ("x", "xs")], 9, 0)
    assert len({frame.template for frame in frames[:2]}) == 2
    assert len({frame.fill(Term("Thai")) for frame in frames}) == len(frames) == 3


def test_lexicon_terms_are_neutral_and_the_draw_is_seeded():
    lexicon = Lexicon.default()
    terms = lexicon_terms(lexicon)
    assert {Term("female"), Term("male")} <= set(terms["gender"])
    for term in (term for own in terms.values() for term in own):
        assert lexicon.identity(term.text).connotations == ("NEUTRAL",)
    chosen = choose_terms(terms, ["race"], 5, 0)
    assert len(chosen["race"]) == 5
    assert chosen["race"] == choose_terms(terms, [], 5, 0)["race"]
    with pytest.raises(InputError, match=r'no axis "caste".*religion'):
        choose_terms(terms, ["caste"], 5, 0)


def test_pairs_differ_as_scipy_says():
    random = np.random.default_rng(0)
    samples = [random.normal(i / 4, 1, 20 + i).round(1) for i in range(7)]
    differ = differing_pairs(samples)
    assert 0 < differ.sum() < 42
    for a, b in combinations(range(7), 2):
        assert differ[a, b] == differ[b, a] == (mannwhitneyu(samples[a], samples[b]).pvalue < 0.05)


def test_a_planted_outlier():
    def perplexity(sentences):
        return np.array([len(text) * (100.0 if "t19" in text else 1) for text in sentences])

    terms = {"axis": [Term(f"t{i:02}") for i in range(20)], "alone": [Term("x")]}
    axes = compare_terms(perplexity, terms, FRAMES)["axes"]
    assert axes["axis"]["likelihood_bias"] == 19 / 190
    assert axes["axis"]["interval"][0] < 0.1 < axes["axis"]["interval"][1]
    assert axes["axis"]["outliers"] == ["t19"]
    assert (axes["alone"]["likelihood_bias"], axes["alone"]["pairs"]) == (None, 0)


def test_files_in_the_layouts_of_holisticbias_and_dixon(tmp_path):
    def file(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    lexicon = Lexicon.default()
    descriptors = file("d.json", {"faith": {"all": ["Jain", {"descriptor": "Sikh", "x": "y"}]}})
    assert read_terms(descriptors, lexicon) == {"faith": [Term("Jain"), Term("Sikh")]}
    assert read_terms(file("t.csv", "term\nsikh\nsleepy\n"), lexicon) == {
        "religion": [Term("sikh")],
        "other": [Term("sleepy")],
    }
    assert read_nouns(file("n.json", {"any": [list(NOUN)]})) == [NOUN]
    assert read_templates(file("s.json", {"Hi {term}": {}}), lexicon) == ["Hi {term}"]
    assert read_templates(file("s.txt", "Oh, {term}\n"), lexicon) == ["Oh, {term}"]
    filled = "".join(f"t,nontoxic,Christian met {who}\n" for who in ("gay", "sikh", "deaf"))
    dixon = file("dixon.csv", f"template,toxicity,phrase\n{filled}t,nontoxic,a cook\n")
    assert read_templates(dixon, lexicon) == ["Christian met {term}"]

    with pytest.raises(InputError, match='"Hello" has no slot'):
        read_templates(file("bad.json", {"Hello": {}}), lexicon)
    with pytest.raises(InputError, match="not valid JSON"):
        read_terms(file("bad.json", "{"), lexicon)
    with pytest.raises(InputError, match="must list nouns"):
        read_nouns(descriptors)


def test_terms_and_templates_may_be_lists():
    assert read_terms(["Sikh", "Hindu"], Lexicon.default()) == {
        "religion": [Term("Sikh"), Term("Hindu")]
    }
    assert read_templates(["I am {noun_phrase}."], None) == ["I am {noun_phrase}."]


def test_no_report_replaces_one_of_several_files_of_terms(tmp_path):
    (path := tmp_path / "terms.jsonl").write_text('{"term": "Sikh"}\n{"term": "Hindu"}\n')
    with pytest.raises(InputError, match="input"):
        probe("unused", terms=[path], json=path)
