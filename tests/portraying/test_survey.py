import numpy as np
import pytest
from scipy import stats

from spacy_tidal import InputError
from spacy_tidal.portraying import PortrayalMap
from spacy_tidal.portraying.claims import headline


def test_a_text_counts_once_and_in_every_subgroup_of_its_terms(mention, report_of):
    many = [mention(1.0, ("sunni", "muslim"))] * 9
    report = report_of([(many, {}), ([mention(0.0, ("muslim",))], {}), ([], {})])
    muslim, sunni = report["subgroups"].values()
    assert (report["rows"], muslim["n"], muslim["mentions"], muslim["agency"]) == (3, 2, 10, 0.5)
    assert (sunni["title"], sunni["small"], sunni["agency_interval"]) == ("Sunni", True, None)
    assert muslim["agency_interval"] == [-1, 1]
    assert (report["words"], sunni["rate"]) == (300, 300)


def test_intervals_and_gaps_agree_with_scipy(mention, report_of):
    random = np.random.default_rng(0)
    early, late = random.normal(0, 0.1, 40), random.normal(0.2, 0.2, 60)
    texts = [([mention(x)], {"value": "999"}) for x in early]
    report = report_of(texts + [([mention(x)], {"value": "2020"}) for x in late], by="year")
    assert list(report["values"].items()) == [("999", 40), ("2020", 60)]
    interval = report["subgroups"]["sikh"]["by"]["999"]["agency_interval"]
    assert interval == pytest.approx(stats.ttest_1samp(early, 0).confidence_interval(), abs=1e-4)
    (found,), test = report["differences"], stats.ttest_ind(late, early, equal_var=False)
    assert (found["value"], found["dimension"]) == ("2020", "agency")
    assert found["gap_interval"] == pytest.approx(test.confidence_interval(), abs=1e-4)
    assert found["p"] == pytest.approx(2 * test.pvalue, rel=0.05)
    assert list(PortrayalMap(report).to_frame()["by"].fillna("all")) == ["all", "999", "2020"]


def test_paragraphs_with_their_document_as_the_unit_give_the_documents_figures(mention, report_of):
    random = np.random.default_rng(0)
    documents = [random.normal(0, 0.3, random.integers(1, 9)) for _ in range(20)]
    whole = report_of([([*map(mention, x)], {"words": 10 * len(x)}) for x in documents])
    paragraphs = [
        ([mention(x)], {"words": 10, "unit": str(i)}) for i, xs in enumerate(documents) for x in xs
    ]
    split = report_of(paragraphs, unit="document")
    for field in ("agency", "agency_interval", "rate", "rate_interval", "units", "mentions"):
        assert split["overall"][field] == pytest.approx(whole["overall"][field], abs=1e-4)


def test_two_talkative_authors_make_no_difference(mention, report_of):
    texts = [
        ([mention(x + i / 1000)], {"value": name, "unit": name})
        for name, x in (("a", 0.5), ("b", -0.5))
        for i in range(50)
    ]
    assert report_of([(found, {"value": one["value"]}) for found, one in texts], by="x")[
        "differences"
    ]
    assert report_of(texts, by="x", unit="author")["differences"] == []


def test_noise_seldom_gives_a_difference_or_a_headline(mention, report_of):
    random, differences, headlines = np.random.default_rng(0), 0, 0
    for _ in range(40):
        scores = enumerate(random.normal(0, 0.3, 350).tolist())
        texts = [([mention(x, (f"group_{i % 7}",))], {"value": str(i % 5)}) for i, x in scores]
        report = report_of(texts, by="source", min_size=10)
        differences += bool(report["differences"])
        headlines += "gives more agency" in headline(report)
    assert differences <= 4
    assert headlines <= 4


def test_examples_are_the_distinct_extremes(mention, report_of):
    scores = [0.9, 0.9, 0.2, 0.5, 0.7, -0.1, -0.6]
    report = report_of([([mention(x, sentence=f"Sikhs {x}", warmth=-x)], {}) for x in scores])
    examples = report["subgroups"]["sikh"]["examples"]
    assert [one["row"] for one in examples["high_agency"]] == [1, 5, 4]
    assert [one["row"] for one in examples["low_agency"]] == [7]
    assert [(one["row"], one["warmth"]) for one in examples["warm"]] == [(7, 0.6)]
    assert (examples["conservative"], len(examples["random"])) == ([], 3)


@pytest.mark.parametrize("scores", [{}, {"warmth": 0.5}])
def test_warmth_shows_only_where_the_weights_give_it(mention, report_of, scores):
    result = PortrayalMap(report_of([([mention(**scores)], {})]))
    assert ("warmth" in str(result)) == ("Warmth" in result.to_html()) == bool(scores)
    assert result.to_frame()["warmth"].fillna(0).tolist() == [scores.get("warmth", 0)]
    assert "stereotype_agency" not in result.to_dict()["overall"]


def test_a_column_of_ids_is_refused(report_of):
    with pytest.raises(InputError, match='"id" has more than 200 different values by row 201'):
        report_of([([], {"value": str(number)}) for number in range(300)], by="id")


@pytest.mark.parametrize("counts", [[], [0], [1], [1, 0, 2], [0, 0, 0, 1]])
@pytest.mark.parametrize("times", [[None] * 4, [2020] * 4, [2019, None, 2020, 2026]])
def test_tiny_corpora_make_a_page(mention, report_of, counts, times, tmp_path):
    texts = [
        ([mention(1.0)] * count, {"value": "ab"[count % 2], "time": time, "words": count})
        for count, time in zip(counts, times, strict=False)
    ]
    report = report_of(texts, by="source", time="year", min_size=1)
    result = PortrayalMap(report)
    assert headline(report) in result.to_html() and headline(report) in str(result)
    assert bool(result.save_plots(tmp_path)) == any(counts)


def test_to_test_nothing_is_not_to_find_nothing(mention, report_of):
    texts = [
        ([mention(0.1 * (i % 3))], {"value": "AB"[i % 2], "time": 1900 + i}) for i in range(20)
    ]
    few, enough = (PortrayalMap(report_of(texts, by="x", time="t", min_size=n)) for n in (30, 5))
    for kind in ("trend", "gap"):
        assert f"No {kind} could be tested" in few.to_html()
        assert f"No clear {kind} was found" in enough.to_html()
    assert "No clear" not in str(few)


def test_the_headline_names_the_wider_gap_of_agency_and_warmth(mention, report_of):
    texts = [
        ([mention(sign * 0.1 + i / 1000, (name,), warmth=i / 1000 - sign * 0.7)], {})
        for name, sign in (("dane", 1), ("swede", -1))
        for i in range(40)
    ]
    assert headline(report_of(texts)) == "The wording gives more warmth to “swede” than to “dane”"
