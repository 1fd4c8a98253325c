import json
from pathlib import Path

import pytest
import spacy

from spacy_tidal import Lexicon, ablate, counterfactuals
from spacy_tidal.corpus import Pipeline
from spacy_tidal.lexicon import Entry, Match
from spacy_tidal.swaps import Source, Swapper, Words, indefinite_article

LINES = (Path(__file__).parent / "cases.txt").read_text("utf-8").splitlines()
CASES = [
    [cell.replace("\\t", "\t").replace("\\n", "\n") for cell in line.split(" | ")]
    for line in LINES
    if line and not line.startswith("#")
]

ADJECTIVE = {"pos": ("adj",)}
MORE_AXES = Lexicon(
    [
        *(Entry(term, "MIGRATION") for term in ("immigrant", "refugee")),
        *(Entry(term, "CLASS", **ADJECTIVE) for term in ("rich", "working-class", "homeless")),
        Entry("poor", "CLASS", abstract="poverty", **ADJECTIVE),
        *(Entry(t, "CLASS", subgroups=("poor",), **ADJECTIVE) for t in ("poorer", "on welfare")),
        Entry("cousin", "FAMILY", pos=("noun",)),
    ]
)


def rewrite(doc, to):
    [result] = [ablate(doc)] if to in ("-", None) else counterfactuals(doc, to=to)
    return result.text


@pytest.mark.parametrize(("to", "text", "expected"), CASES)
def test_case(nlp, to, text, expected):
    assert rewrite(nlp(text), to) == expected


@pytest.mark.parametrize("name", ["counterfactuals", "rewrites"])
def test_shared_cases(shared, name):
    nlp = Pipeline(lexicon=["default", MORE_AXES])
    for line in (shared / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        assert rewrite(nlp(case["text"]), case["to"]) in case["accepted"]


def test_cases_hold_with_a_tagger(english):
    english.add_pipe("tidal_matcher")
    english.add_pipe("person_disambiguator")
    docs = english.pipe(text for _, text, _ in CASES)
    results = [rewrite(doc, to) for doc, (to, _, _) in zip(docs, CASES, strict=True)]
    assert results == [expected for _, _, expected in CASES]


def test_articles_go_by_sound():
    expected = {
        "a": "hero European Ugandan union one US NATO 110 Yemeni",
        "an": "hour heir Uzbek unimportant uncle LGBTQ FBI 8 11 18 Ōtaki X",
    }
    for article, words in expected.items():
        assert {word: indefinite_article(word) for word in words.split()} == dict.fromkeys(
            words.split(), article
        )


@pytest.mark.parametrize(
    ("to", "text", "expected"),
    [
        ("rich", "The poor pay more.", "The rich pay more."),
        ("working_class", "We help the homeless.", "We help the working class."),
        ("homeless", "A working-class man spoke.", "A homeless man spoke."),
        ("rich", "Poverty grew.", "Wealth grew."),
        ("rich", "They are poorer than us.", "They are richer than us."),
        ("homeless", "They are poorer than us.", "They are more homeless than us."),
        ("rich", "A man on welfare is on welfare.", "A man who is rich is rich."),
        ("-", "Poor voters met my cousin.", "Voters met my relative."),
    ],
)
def test_class_and_family(to, text, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher").use_lexicon(MORE_AXES)
    assert rewrite(nlp(text), to) == expected


def test_a_hashtag_stays_one_word():
    words = Words("#WeLoveAsians", [Match(7, 13, Lexicon.default().lookup("Asians"))], (), {})
    assert Source(words, Swapper()).toward("black")[0].text == "#WeLoveBlackPeople"
