import json
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from spacy_tidal import InputError, Lexicon
from spacy_tidal.portraying.page import headline, portrayal_page
from spacy_tidal.portraying.scatter import Point, Scatter
from spacy_tidal.portraying.scoring import Scored
from spacy_tidal.portraying.survey import Survey, flat_rows

LEXICON = Lexicon(entry for entry in Lexicon.default() if entry.term == "Sunni")


def mention(agency, subgroups=("sikh",), sentence="Sikhs won."):
    return Scored(0, 5, subgroups, sentence, 0, agency, 0.0, 0.5, -0.5)


def report_of(texts, **settings):
    survey = Survey(**settings)
    for row, (mentions, value) in enumerate(texts, 1):
        survey.add(row, mentions, value)
    report = survey.report(LEXICON)
    return json.loads(json.dumps(report, allow_nan=False)) | {"source": None, "skipped": 0}


def test_a_text_counts_once_and_in_every_subgroup_of_its_terms():
    many = [mention(1.0, ("sunni", "muslim"))] * 9
    report = report_of([(many, ""), ([mention(0.0, ("muslim",))], ""), ([], "")])
    muslim, sunni = report["subgroups"].values()
    assert (report["rows"], muslim["n"], muslim["mentions"], muslim["agency"]) == (3, 2, 10, 0.5)
    assert (sunni["title"], sunni["small"], sunni["agency_interval"]) == ("Sunni", True, None)
    assert muslim["agency_interval"] == [-1, 1]


def test_intervals_and_gaps_agree_with_scipy():
    random = np.random.default_rng(0)
    early, late = random.normal(0, 0.1, 40), random.normal(0.2, 0.2, 60)
    texts = [([mention(x)], "999") for x in early] + [([mention(x)], "2020") for x in late]
    report = report_of(texts, by="year")
    assert list(report["values"].items()) == [("999", 40), ("2020", 60)]
    interval = report["subgroups"]["sikh"]["by"]["999"]["agency_interval"]
    assert interval == pytest.approx(stats.ttest_1samp(early, 0).confidence_interval(), abs=1e-4)
    (found,), test = report["differences"], stats.ttest_ind(late, early, equal_var=False)
    assert (found["value"], found["dimension"]) == ("2020", "agency")
    assert found["gap_interval"] == pytest.approx(test.confidence_interval(), abs=1e-4)
    assert found["p"] == pytest.approx(2 * test.pvalue, rel=0.05)
    assert [row["by"] for row in flat_rows(report)] == [None, "999", "2020"]


def test_noise_seldom_gives_a_difference_or_a_headline():
    random, differences, headlines = np.random.default_rng(0), 0, 0
    for _ in range(40):
        scores = random.normal(0, 0.3, 350)
        texts = [([mention(x, (f"group_{i % 7}",))], str(i % 5)) for i, x in enumerate(scores)]
        report = report_of(texts, by="source", min_size=10)
        differences += bool(report["differences"])
        headlines += "gives more agency" in headline(report)
    assert differences <= 4
    assert headlines <= 4


def test_examples_are_the_distinct_extremes():
    scores = [0.9, 0.9, 0.2, 0.5, 0.7, -0.1, -0.6]
    report = report_of([([mention(x, sentence=f"Sikhs {x}")], "") for x in scores])
    examples = report["subgroups"]["sikh"]["examples"]
    assert [one["row"] for one in examples["high_agency"]] == [1, 5, 4]
    assert [one["row"] for one in examples["low_agency"]] == [7]
    assert (examples["conservative"], len(examples["random"])) == ([], 3)


def test_a_column_of_ids_is_refused():
    with pytest.raises(InputError, match='"id" has more than 200 different values by row 201'):
        report_of([([], str(number)) for number in range(300)], by="id")


@pytest.mark.parametrize("texts", [[], [([], "a")], [([mention(1.0)], "a")]])
def test_tiny_corpora_make_a_page(texts):
    report = report_of(texts, by="source", min_size=1)
    assert headline(report) in portrayal_page(report)


def test_labels_of_crowded_points_do_not_collide():
    points = [Point(f"group {i}", 0.001 * i, 0, None, None, "", "", "") for i in range(16)]
    labels = [label for _, label in Scatter("", "", points).labelled()]
    for a, b in combinations(labels, 2):
        assert abs(a.x - b.x) >= 45 or abs(a.y - b.y) >= 13
