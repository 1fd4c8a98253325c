import pytest

from spacy_tidal.labelling.figures.accuracy import consensus, score
from spacy_tidal.labelling.figures.effort import interquartile_mean, judgements_needed
from spacy_tidal.labelling.figures.study import Design, analyse
from spacy_tidal.labelling.judgements.judgement import Judgement, Mark


def judged(condition, items, prefix=""):
    return [
        Judgement(f"{prefix}{item}", f"r{rater}", {("q", None): label}, condition)
        for item, labels in enumerate(items.split())
        for rater, label in enumerate(labels)
    ]


def test_the_interquartile_mean_ignores_a_rater_who_went_to_lunch():
    assert interquartile_mean([4, 3600, 2, 0]) == 3
    assert interquartile_mean([1, 2, 3, 10, 99]) == pytest.approx((0.75 * 2 + 3 + 0.75 * 10) / 2.5)
    assert interquartile_mean([]) is None


@pytest.mark.parametrize(
    ("ratings", "total", "unresolved"),
    [("aaaaa", 3, 0), ("abaaa", 4, 0), ("ababa", 5, 1), ("aa", 2, 0), ("a", 1, 1), ("", 0, 0)],
)
def test_judgements_needed(ratings, total, unresolved):
    assert judgements_needed([ratings], 0.7, 3) == {"total": total, "unresolved": unresolved}


def test_consensus():
    assert consensus("aab") == "a"
    assert consensus("ab") is None
    assert consensus([frozenset("xy"), frozenset("x"), frozenset()]) == {"x"}


def test_f1_of_a_yes_or_no_question_is_that_of_yes():
    ours = {"1": [1], "2": [1], "3": [0], "4": [0, 1], "5": [0]}
    result = score(ours, {"1": [1], "2": [0], "3": [0], "4": [1]})
    assert (result["average"], result["items"], result["ties"]) == ("binary", 3, 1)
    assert result["value"] == 2 / 3


def test_f1_of_spans_is_counted_by_group():
    right, extra, missed = Mark(0, 5, "RNE"), Mark(6, 9, "RNE"), Mark(10, 13, "AGE")
    result = score({"t": [frozenset([right, extra])]}, {"t": [frozenset([right, missed])]})
    assert (result["average"], result["value"]) == ("micro", 0.5)
    assert result["labels"]["RNE"]["false_positives"] == 1
    assert result["labels"]["AGE"]["false_negatives"] == 1


def test_conditions_are_compared_with_the_unassisted_one():
    report = analyse(judged("group", "aa bb aa bb") + judged("none", "aa bb ab ab"), Design())
    assert (report["baseline"], report["reference"]) == ("none", "none")
    assert report["questions"]["q"]["group"]["change"]["percent"] == 0.5
    assert report["questions"]["q"]["group"]["f1"]["items"] == 2


def test_shared_items_are_paired():
    items = "aa bb ab aa ab bb"

    def interval(prefix):
        report = analyse(judged("x", items) + judged("y", items, prefix), Design())
        return report["questions"]["q"]["y"]["change"]["ac1_interval"]

    assert interval("") == (0, 0)
    assert interval("other")[1] > 0.5
