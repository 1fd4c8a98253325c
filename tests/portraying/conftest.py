import json
from contextlib import closing

import numpy as np
import pytest

from spacy_tidal import Lexicon
from spacy_tidal.portraying.records import Scored, Text
from spacy_tidal.portraying.survey import Survey

LEXICON = Lexicon(entry for entry in Lexicon.default() if entry.term == "Sunni")


def _mention(agency=0.0, subgroups=("sikh",), sentence="Sikhs won.", **scores):
    """The mention is the sentence's first word, or the part of it between brackets."""
    start = max(sentence.find("["), 0)
    end = sentence.find("]") - 1 if "[" in sentence else sentence.index(" ")
    sentence = sentence.replace("[", "").replace("]", "")
    return Scored(start, end, subgroups, sentence, 0, agency, **{"beliefs": 0.0, **scores})


def _report_of(texts, **settings):
    """Each text is its mentions, and the fields of a Text with `words` for its length."""
    with closing(Survey(**settings)) as survey:
        for row, (mentions, fields) in enumerate(texts, 1):
            text = "word " * fields.get("words", 100)
            given = {name: value for name, value in fields.items() if name != "words"}
            survey.add(Text(row, len(text.split()), **given), mentions)
        report = survey.report(LEXICON)
    facts = {"source": None, "text_column": "text", "skipped": 0}
    return json.loads(json.dumps(report, allow_nan=False)) | facts


@pytest.fixture(scope="session")
def mention():
    return _mention


@pytest.fixture(scope="session")
def report_of():
    return _report_of


@pytest.fixture(scope="session")
def speeches():
    """237 years. Sikhs gain warmth in one party's speeches, and Hindus are named ever more."""
    random, texts = np.random.default_rng(0), []
    for year in range(1790, 2027):
        term, late = (year - 1790) // 4, (year - 1790) / 236
        party = ("Blue", "Red")[term % 2]

        def scored(name, sentence, warmth=0.0):
            agency, beliefs, noise = random.normal(0, 0.1, 3).round(4)
            scores = {"stereotype_agency": 0.5, "stereotype_beliefs": -0.5, "beliefs": beliefs}
            return _mention(agency, (name,), sentence, warmth=warmth + noise, **scores)

        found = [scored("sikh", f"Brave [Sikhs] won in {year}.", 0.6 * late * (party == "Red"))]
        found += [scored("hindu", f"Wise [Hindu] farmers met in {year}.")] * random.poisson(
            1 + 5 * late
        )
        texts.append((found, {"time": year, "value": party, "unit": f"term {term}"}))
    return texts
