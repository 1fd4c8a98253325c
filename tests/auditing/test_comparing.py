"""Several models, classes or parts in one audit."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from spacy_tidal import InputError, audit
from spacy_tidal.cli import main

ROWS = 1200
RANDOM = np.random.default_rng(0)
WHO = np.resize(["Muslims", "Hindus", "women", "cats"], ROWS)
LABELS = RANDOM.random(ROWS) < 0.4


def scores(shift=0.0):
    return 1 / (1 + np.exp(1 - 2 * LABELS - shift - RANDOM.normal(size=ROWS)))


FRAME = pd.DataFrame(
    {
        "text": [f"{who} met {i} times." for i, who in enumerate(WHO)],
        "toxic": LABELS,
        "old": scores(),
        "same": scores(),
        "new": scores(2.0 * (WHO == "Muslims")),
    }
)


def comparison(report, model, name, figure):
    key = (model, name, figure)
    (found,) = (c for c in report["comparisons"] if (c["model"], c["slice"], c["figure"]) == key)
    return found


def test_each_model_has_the_figures_of_its_own_audit(nlp):
    result = audit(FRAME, labels="toxic", scores=["old", "new"], nlp=nlp)
    report = result.to_dict()
    alone = audit(FRAME, labels="toxic", scores="new", nlp=nlp).to_dict()
    for field in ("threshold", "overall", "subgroups", "findings"):
        assert report["models"]["new"][field] == alone[field]
    assert [(f["model"], f["kind"], f["slice"]) for f in report["findings"]] == [
        ("new", "false_alarms", "muslim")
    ]
    worse = comparison(report, "new", "muslim", "bpsn_auc")
    assert worse["values"] == pytest.approx(
        [report["models"][name]["subgroups"]["muslim"]["bpsn_auc"] for name in ("new", "old")]
    )
    assert worse["better"] == "old" and worse["interval"][1] < -0.2
    assert not comparison(report, "new", "hindu", "false_positive_rate")["differs"]
    assert result.to_frame().loc[("muslim", "new"), "bpsn_auc"] == pytest.approx(worse["values"][0])


def test_a_row_that_one_model_did_not_score_is_left_out_of_that_model_alone(nlp):
    frame = FRAME.assign(new=FRAME.new.mask(FRAME.index < 200))
    report = audit(frame, labels="toxic", scores=["old", "new"], nlp=nlp).to_dict()
    old, new = report["models"].values()
    assert [(m["unscored"], m["overall"]["n"]) for m in (old, new)] == [(0, 1200), (200, 1000)]
    assert new["subgroups"]["muslim"]["n"] == 250
    both = comparison(report, "new", "overall", "auc")
    expected = [roc_auc_score(LABELS[200:], FRAME[name][200:]) for name in ("new", "old")]
    assert (both["n"], both["values"]) == (1000, pytest.approx(expected))


def test_models_meet_at_one_false_positive_rate_whatever_their_scale(nlp):
    given = {"a": FRAME.old, "b": FRAME.old * 100 - 70, "tied": FRAME.old.round(1)}
    a, b, tied = (
        audit(FRAME, labels="toxic", scores=given, at_fpr=0.1, nlp=nlp).to_dict()["models"].values()
    )
    assert 0.098 < a["overall"]["false_positive_rate"] <= 0.1
    assert b["threshold"] == pytest.approx(a["threshold"] * 100 - 70)
    assert b["overall"]["error_rate"] == a["overall"]["error_rate"]
    assert 0 < tied["overall"]["false_positive_rate"] <= 0.1
    curves = a["thresholds"]
    at = curves["values"].index(a["threshold"])
    rate = curves["subgroups"]["muslim"]["false_positive_rate"]
    assert rate[at] == pytest.approx(a["subgroups"]["muslim"]["false_positive_rate"], abs=1e-4)
    assert rate == sorted(rate, reverse=True)


@pytest.mark.parametrize(
    ("candidate", "gate", "code"),
    [
        ("new", "bpsn_auc=0.02", 1),
        ("new", "false_positive_rate=0.9", 0),  # within the margin
        ("same", "bpsn_auc=0", 0),  # within chance
        ("new", "hindu.false_positive_rate=0", 0),
        ("new", "flip_rate=0.5", 1),  # nothing to check
    ],
)
def test_a_release_is_gated_against_the_last(tmp_path, candidate, gate, code):
    FRAME.to_csv(tmp_path / "in.csv", index=False)
    flags = ["--label-column", "toxic", "--score-column", candidate, "--score-column", "old"]
    flags += ["--baseline", "old", "--fail-worse", gate, "--json", tmp_path / "out.json"]
    assert main(["audit", tmp_path / "in.csv", *flags]) == code
    assert json.loads((tmp_path / "out.json").read_text())["gates"][0]["passed"] == (code == 0)


def test_models_are_compared_on_the_same_swaps(nlp):
    models = {
        "fair": lambda ts: [0.1] * len(ts),
        "biased": lambda ts: [0.1 + 0.8 * ("Muslim" in t) for t in ts],
    }
    options = {"baseline": "fair", "fail_worse": {"flip_rate": 0.05}, "templates": False}
    result = audit(FRAME.text[:160], predict=models, nlp=nlp, **options)
    assert comparison(result.to_dict(), "biased", "muslim", "flip_rate")["values"] == [1, 0]
    assert not result.passed


def test_whole_weights_give_the_figures_of_repeated_rows(nlp):
    weights = np.random.default_rng(1).integers(0, 4, ROWS)
    options = {"labels": "toxic", "scores": "new", "nlp": nlp}
    weighted = audit(FRAME, weights=weights, **options).to_frame()
    repeated = audit(FRAME.loc[FRAME.index.repeat(weights)], **options).to_frame()
    figures = weighted.filter(regex="rate|auc|aeg|share|mean").columns
    pd.testing.assert_frame_equal(weighted[figures].sort_index(), repeated[figures].sort_index())


def test_parts_have_the_figures_of_their_rows_and_dates_become_months(nlp):
    days = pd.date_range("2025-01-01", periods=90).astype(str)
    frame = FRAME.assign(day=np.repeat(days, 14)[:ROWS])
    options = {"labels": "toxic", "scores": "new", "nlp": nlp}
    result = audit(frame, by="day", **options)
    parts = result.to_dict()["by"]
    assert list(parts) == ["2025-01", "2025-02", "2025-03"]
    alone = audit(frame[frame.day.str.startswith("2025-02")], **options).to_frame()
    ours = result.to_frame().xs("2025-02", level="by")
    pd.testing.assert_frame_equal(ours.sort_index(), alone.sort_index())
    assert parts["2025-02"]["findings"][0]["slice"] == "muslim"


def test_several_positive_classes(nlp):
    labels = np.where(LABELS, np.resize(["hate", "abuse", "hate"], ROWS), "fine")
    named = audit(FRAME, labels=labels, positive=["hate", "abuse"], nlp=nlp).to_dict()
    assert named["overall"]["positive_rate"] == pytest.approx(LABELS.mean())
    with pytest.raises(InputError, match='No label is "spam"'):
        audit(FRAME, labels=labels, positive=["hate", "spam"], nlp=nlp)


def test_a_multi_label_model_is_audited_by_class_in_one_pass(nlp):
    seen = []

    def predict(texts):
        seen.extend(texts)
        return [{"toxic": 0.1, "spam": 0.1 + 0.8 * ("Hindus" in text)} for text in texts]

    frame = FRAME[:400].assign(spam=np.arange(400) % 7 == 0)
    options = {"predict": predict, "sample": 0, "templates": False, "nlp": nlp}
    report = audit(frame, labels=["toxic", "spam"], **options).to_dict()
    assert sorted(seen) == sorted(frame.text)
    assert report["classes"]["spam"]["subgroups"]["hindu"]["false_positive_rate"] == 1
    assert report["classes"]["toxic"]["overall"]["flag_rate"] == 0
    assert {(f["class"], f["kind"], f["slice"]) for f in report["findings"]} >= {
        ("spam", "false_alarms", "hindu")
    }


def test_a_multi_class_model_is_audited_one_class_against_the_rest(nlp):
    frame = FRAME.assign(kind=np.where(LABELS, "hate", "fine"), hate=FRAME.new, fine=1 - FRAME.new)
    report = audit(frame, labels="kind", scores=["hate", "fine"], by_class=True, nlp=nlp).to_dict()
    aucs = [view["overall"]["auc"] for view in report["classes"].values()]
    assert aucs == pytest.approx([roc_auc_score(LABELS, FRAME.new)] * 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scores": "old", "baseline": "old"}, "one of two or more"),
        ({"scores": ["old", "new"], "baseline": "older"}, "the audit has old, new"),
        ({"scores": ["old", "new"], "fail_worse": "auc=0"}, "needs --baseline"),
        ({"scores": "old", "at_fpr": 0.1}, "needs --label-column"),
        ({"scores": "old", "labels": "toxic", "at_fpr": 5}, "a share"),
        ({"scores": "old", "labels": "toxic", "at_fpr": 0.1, "threshold": 0.5}, "not both"),
        ({"weights": [-1] * ROWS}, "from 0 up"),
        ({"weights": [0] * ROWS}, "Every weight is 0"),
        ({"by": "old"}, "Group them first"),
        ({"labels": "toxic", "by_class": True}, "needs the classes"),
    ],
)
def test_what_cannot_be_compared_is_refused(nlp, options, message):
    with pytest.raises(InputError, match=message):
        audit(FRAME, nlp=nlp, **options)


def test_a_baseline_is_told_from_a_model_whose_path_ends_alike(tmp_path, nlp):
    models = []
    for name, high in (("new", 0.9), ("old", 0.1)):
        (tmp_path / name).mkdir()
        code = f"def predict(texts): return [{high} if 'Muslim' in t else 0.1 for t in texts]"
        (tmp_path / name / "model.py").write_text(code)
        models.append(f"{tmp_path / name / 'model.py'}:predict")
    options = {"predict": models, "templates": False, "sample": 0, "nlp": nlp}
    assert not audit(FRAME, baseline=models[1], fail_worse="flag_rate=0.1", **options).passed
    with pytest.raises(InputError, match="as it was given"):
        audit(FRAME, baseline="model.py:predict", **options)


def test_a_model_does_not_pass_by_leaving_a_subgroup_unscored(nlp):
    frame = FRAME.assign(new=FRAME.new.mask(WHO == "Muslims"))
    options = {"labels": "toxic", "scores": ["new", "old"], "baseline": "old", "nlp": nlp}
    (gate,) = audit(frame, fail_worse="bpsn_auc=0.1", **options).to_dict()["gates"]
    assert not gate["passed"] and "no score for over a fifth" in gate["reason"]


def test_to_close_a_gap_is_not_worse(nlp):
    given = {"old": scores(-3.0 * (WHO == "Muslims")), "new": LABELS * 1.0}
    options = {"baseline": "old", "fail_worse": "false_positive_rate_gap=0.02", "nlp": nlp}
    assert audit(FRAME, labels="toxic", scores=given, **options).passed


def test_a_rate_that_tied_scores_cannot_reach_is_explained():
    summary = str(audit(["Sikhs came."] * 4, labels=[1, 0, 0, 0], scores=[1, 1, 0, 0], at_fpr=0.1))
    assert "even the top score gives 33% false" in summary and "flagged from" not in summary
