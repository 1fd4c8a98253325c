import math

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.able import glue
from scripts.able.abuse import compare
from scripts.able.dataset import AbRow, split_by_target
from scripts.able.distribution import table2
from scripts.able.finetuning import Item, Recipe, finetune, sample
from scripts.able.geometry import log_isotropy
from scripts.able.plots import label_heights
from scripts.able.prepare import read_ab_rows
from scripts.able.results import Result
from scripts.able.runs import by_target, cached, mean_accuracy
from scripts.able.study import Study, read_scale
from scripts.able.tuning import SPLITS, inner_folds


def test_accuracy_weighs_targets_alike():
    rows = [AbRow("", "a", "", 1, 0)] * 3 + [AbRow("", "b", "", -1, 0)]
    assert mean_accuracy(by_target(rows, [[1, 0]] * 4)) == [0.5, 1.0]


def test_isotropy_of_known_shapes():
    cross = numpy.vstack([numpy.eye(3), -numpy.eye(3)])
    assert log_isotropy(cross) == pytest.approx(0)
    # Z is e^1000 along the vector and e^-1000 against it, and neither fits in a float.
    assert log_isotropy(numpy.array([[1000.0, 0]])) == pytest.approx(-2000 / math.log(10))


@given(st.integers(0, 1000))
def test_isotropy_ignores_rotation(seed):
    rng = numpy.random.default_rng(seed)
    vectors, rotation = rng.normal(1, size=(30, 4)), numpy.linalg.qr(rng.normal(size=(4, 4))).Q
    assert log_isotropy(vectors @ rotation) == pytest.approx(log_isotropy(vectors))


def test_glue_metrics():
    assert glue.score("rte", [1, 0, 0, 0], [0.9, 0.1, 0.2, 0.7]) == 0.75
    assert glue.score("cola", [1, 1, 1, 0], [0.9] * 4) == 0
    assert glue.score("stsb", [0, 1, 5], [0.1, 3, 3.1]) == pytest.approx(1)


def test_comparison_by_group_leaves_small_groups_out_of_the_gap():
    kinds = [("Men", 0)] * 20 + [("Women", 1)] * 15 + [("Women", 0)] * 5 + [("Hindu", 1)]
    test = [Item("", label, groups=frozenset([group])) for group, label in kinds]
    scores = numpy.array([[[0.1] * len(test)], [[item.label for item in test]]])
    rows = {row[0]: row[1:] for row in compare("", test, {"x": scores}, "Paper", {}).rows}
    assert rows["Women"] == [20, [0.25, 1], 0.25, None]
    assert rows["Widest gap, groups of 20 or more"][1:3] == [[0.75, 0], 0.75]
    assert rows["AUC, all texts"][1] == [0.5, 1]


def test_tuning_never_scores_a_held_out_target(data):
    rows = read_ab_rows(data)
    held_out = {row.target for seed in SPLITS for row in split_by_target(rows, seed)[1]}
    for train, test in inner_folds(rows):
        scored = {row.target for row in test}
        assert scored and scored.isdisjoint(held_out | {row.target for row in train})


def test_finetuning_learns_and_keeps_the_order_of_the_texts(tiny_encoder):
    items = [Item("We saw a plumber there.", 1), Item("sister", 0)]
    scores = finetune(tiny_encoder, items * 8, items, Recipe(8, 16, 0.02, 16), seed=0)
    assert scores[0] > 0.5 > scores[1]


def test_larger_samples_hold_the_smaller():
    assert sample(range(100), 20, seed=3)[:5] == sample(range(100), 5, seed=3)
    assert sorted(sample(range(100), None)) == list(range(100))


def test_cache_follows_its_inputs(tmp_path):
    assert [cached(tmp_path, "x", k, lambda v=v: v) for k, v in ("a1", "a2", "b3")] == list("113")


def test_labels_in_one_corner_get_their_own_lines():
    assert len(set(label_heights({str(i): (1, 1) for i in range(6)}).values())) == 6


def test_undefined_figures_are_shown_and_stored_as_such():
    result = Result("T", ["a", "b", "c"], [[1200, [0.5, math.nan], None]])
    assert result.to_markdown().endswith("| 1,200 | 0.500 / – | – |\n")
    assert result.to_dict()["rows"] == [{"a": 1200, "b": [0.5, None], "c": None}]


def test_scores_match_the_papers_table2(shared, root):
    study = Study(shared / "data", root / "configs/able_small.cfg", read_scale("cpu"))
    for dimension, source, ours, paper, *_ in table2(study)[0].rows:
        # The group table leaves four groups' beliefs unknown, so those shares differ.
        if dimension == "agency" or source == "words":
            assert ours == pytest.approx(paper, abs=0.015)
