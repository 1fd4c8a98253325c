import json
from pathlib import Path

import pytest

from spacy_tidal import ablate, counterfactuals
from spacy_tidal.swaps import indefinite_article

LINES = (Path(__file__).parent / "cases.txt").read_text("utf-8").splitlines()
CASES = [
    [cell.replace("\\t", "\t").replace("\\n", "\n") for cell in line.split(" | ")]
    for line in LINES
    if line and not line.startswith("#")
]


def rewrite(doc, to):
    [result] = [ablate(doc)] if to in ("-", None) else counterfactuals(doc, to=to)
    return result.text


@pytest.mark.parametrize(("to", "text", "expected"), CASES)
def test_case(nlp, to, text, expected):
    assert rewrite(nlp(text), to) == expected


def test_shared_cases(nlp, shared):
    for line in (shared / "cases" / "counterfactuals.jsonl").read_text("utf-8").splitlines():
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
