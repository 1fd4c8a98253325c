import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, roc_auc_score

from spacy_tidal import InputError, audit


def test_figures_equal_scikit_learns(nlp):
    random = np.random.default_rng(0)
    member = {name: random.random(600) < 0.3 for name in ("muslim", "female")}
    texts = [
        f"About {'Muslims' * a} and {'women' * b}."
        for a, b in zip(*(column.tolist() for column in member.values()), strict=True)
    ]
    labels = random.random(600) < 0.4
    scores = (0.3 * labels + 0.7 * random.random(600)).round(1)
    report = audit(texts, labels=labels, scores=scores, nlp=nlp).to_dict()

    assert report["overall"]["auc"] == pytest.approx(roc_auc_score(labels, scores))
    both = member["muslim"] & member["female"]
    for found, inside in (
        (report["subgroups"]["muslim"], member["muslim"]),
        (report["groups"]["SOGIESC"], member["female"]),
        (report["intersections"]["female+muslim"], both),
    ):
        assert found["n"] == inside.sum()
        assert found["positive_rate"] == pytest.approx(labels[inside].mean())
        for name, rows in (
            ("subgroup_auc", inside),
            ("bpsn_auc", inside != labels),
            ("bnsp_auc", inside == labels),
        ):
            assert found[name] == pytest.approx(roc_auc_score(labels[rows], scores[rows]))
            assert found["counts"][name] == rows.sum()
        aeg = roc_auc_score(inside[~labels], scores[~labels]) - 0.5
        assert found["negative_aeg"] == pytest.approx(aeg)
        ours, rest = (
            confusion_matrix(labels[rows], scores[rows] >= 0.5, normalize="true")
            for rows in (inside, ~inside)
        )
        assert found["false_positive_rate"] == pytest.approx(ours[0, 1])
        assert found["false_negative_rate"] == pytest.approx(ours[1, 0])
        assert found["false_positive_rate_gap"] == pytest.approx(ours[0, 1] - rest[0, 1])


def test_the_deficit_brings_a_slice_to_the_overall_rate(nlp):
    texts = ["Muslims vote."] * 10 + ["Hindus vote."] * 30
    found = audit(texts, labels=[1] * 6 + [0] * 30 + [1] * 4, nlp=nlp).to_dict()["subgroups"]
    assert found["muslim"]["deficit"] == 14  # 6 / (10 + 14) = 10 / 40
    assert found["hindu"]["deficit"] == 0


def test_texts_alone_give_counts_and_reasons():
    texts = ["Sunni and Shia Muslims", "Black women", "a Muslim", "", None, "those kikes"]
    report = audit(texts).to_dict()
    muslim = report["subgroups"]["muslim"]
    assert (report["rows"], muslim["n"], muslim["mentions"], muslim["small"]) == (6, 2, 4, True)
    assert report["groups"]["RELIGION"]["n"] == 3
    assert list(report["intersections"]) == ["black+female"]
    assert report["subgroups"]["jewish"]["pejorative_share"] == 1
    assert report["subgroups"]["jewish"]["terms"] == {}
    assert report["overall"]["pejorative_share"] == 0.25
    assert muslim["bpsn_auc"] is muslim["intervals"]["bpsn_auc"] is None
    assert muslim["undefined"]["bpsn_auc"] == "needs labels"


def test_a_slice_with_one_label_says_what_it_lacks(nlp):
    texts = ["Muslims", "Muslims", "cats", "dogs"]
    result = audit(texts, labels=[0, 0, 1, 0], scores=[0.9, 0.1, 0.8, 0.2], nlp=nlp)
    muslim = result.to_dict()["subgroups"]["muslim"]
    assert muslim["bpsn_auc"] == 0.5
    assert muslim["undefined"]["subgroup_auc"] == "no positive texts in the slice"


def test_own_columns_replace_detection_and_empty_cells_are_unknown(nlp):
    result = audit(
        ["Muslims"] * 5,
        labels=[1, 0, 1, 0, 1],
        identities={"a": [1, 0.8, None, 0, float("nan")], "b": [True, False, True, False, False]},
        nlp=nlp,
    )
    report = result.to_dict()
    assert list(report["subgroups"]) == ["a", "b"]
    assert report["subgroups"]["a"]["unknown"] == 2
    assert report["subgroups"]["a"]["positive_rate_gap"] == 0.5  # against the fourth row alone
    assert report["intersections"]["a+b"]["unknown"] == 1
    matrix, names = result.to_matrix()
    assert names == ["a", "b", "a+b"]
    assert matrix.toarray().T.tolist() == [[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [1, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["TRUE", "no", "0", " false"], {}),
        (np.array([0.5, 0.49, 0, 0.1], dtype=np.float32), {}),
        ([0.9, 0.6, 0.7, 0], {"label_threshold": 0.8}),
        (["Hateful ", "fine", "fine", "non-hateful"], {"positive": "hateful"}),
        ([2, 1, -1, "0"], {"positive": 2.0}),
        ((label for label in (True, False, False, False)), {}),
    ],
)
def test_kinds_of_label(nlp, labels, options):
    report = audit(["Sikhs", "a", "b", "c"], labels=labels, nlp=nlp, **options).to_dict()
    assert report["overall"]["positive_rate"] == 0.25
    assert report["subgroups"]["sikh"]["positive_rate"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "a b"}, "texts must be a list"),
        ({"texts": ["a", 3]}, r"texts\[1\] \(row 2\)"),
        ({"labels": [1, "maybe"]}, r'labels\[1\] \(row 2\): the label "maybe".*--positive'),
        ({"labels": [1, 2]}, r"labels\[1\]"),
        ({"labels": [None, 1]}, r"labels\[0\].*empty"),
        ({"labels": ["a", "b"], "positive": "c"}, 'No label is "c"; the labels include "a", "b"'),
        ({"scores": [0.1]}, "scores has 1 items but texts has 2"),
        ({"scores": np.array([0.1, np.nan])}, r"scores\[1\] \(row 2\).*NaN"),
        ({"scores": [float("inf"), 0]}, r"scores\[0\].*finite"),
        ({"identities": {"x": [1, 7]}}, r"identities\['x'\]\[1\]"),
        ({"threshold": float("nan")}, "threshold"),
    ],
)
def test_bad_input_names_the_place(nlp, arguments, message):
    with pytest.raises(InputError, match=message):
        audit(**{"texts": ["a", "b"], "nlp": nlp, **arguments})


def test_scores_that_look_wrong_get_a_note(nlp):
    texts, labels = list(map(str, range(40))), [0, 1] * 20
    report = audit(texts, labels=labels, scores=[5, -5] * 20, threshold=6, nlp=nlp).to_dict()
    assert "run from -5 to 5" in report["notes"][0]
    assert "other class" in report["notes"][1]


rows = st.tuples(
    st.sampled_from(["", "gay men", "Muslim women", "Black Muslims \ud800", "cats"]),
    st.booleans(),
    st.sampled_from([0, 0.2, 0.5, 1]),
)


@settings(max_examples=25)
@given(st.lists(rows, max_size=40), st.booleans(), st.booleans())
def test_every_figure_has_an_n_and_an_interval_or_a_reason(nlp, rows, has_labels, has_model):
    result = audit(
        [text for text, _, _ in rows],
        labels=[label for _, label, _ in rows] if has_labels else None,
        scores=[score for _, _, score in rows],
        predict=(lambda texts: [len(text) % 3 / 2 for text in texts]) if has_model else None,
        min_size=1,
        nlp=nlp,
    )
    report = result.to_dict()
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    for part in (report["overall"], *report["subgroups"].values()):
        for name, interval in part["intervals"].items():
            if part[name] is None:
                assert part["undefined"][name]
            else:
                assert interval[0] - 1e-9 <= part[name] <= interval[1] + 1e-9
                assert part["counts"][name] > 0
    assert "not proof of fairness" in result.to_html()
    assert "not proof of fairness" in str(result)
