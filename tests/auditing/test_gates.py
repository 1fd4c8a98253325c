"""A gate passes only if it was really checked."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from spacy_tidal import InputError, audit
from spacy_tidal.cli import main

WHO = ["Muslims", "Jews", "Christians", "People"] * 75
FRAME = pd.DataFrame(
    {
        "text": [f"{who} came to town on day {i}." for i, who in enumerate(WHO)],
        "label": [int(i % 20 < (16 if who == "Muslims" else 4)) for i, who in enumerate(WHO)],
    }
)
FRAME["perfect"] = 0.1 + 0.8 * FRAME.label
FRAME["biased"] = FRAME.perfect.where(~FRAME.text.str.contains("Jews"), 0.9)
FAIR = "def predict(texts): return [0.1] * len(texts)\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("in.csv", index=False)
    return tmp_path


def test_skewed_labels_do_not_fail_a_perfect_model():
    gate = {"labels": "label", "fail_over": {"findings": 0}}
    perfect = audit(FRAME, scores="perfect", **gate)
    assert {finding["about"] for finding in perfect.to_dict()["findings"]} == {"labels"}
    assert perfect.passed
    assert not audit(FRAME, scores="biased", **gate).passed
    assert not audit(FRAME, **gate).passed


@pytest.mark.parametrize(("scale", "shift", "threshold"), [(100, 0, 50), (10, -5, 0)])
def test_percentages_and_logits_need_their_threshold(scale, shift, threshold):
    options = {"labels": "label", "fail_over": "false_positive_rate_gap=0.05"}
    scores = FRAME.biased * scale + shift
    with pytest.raises(InputError, match="--threshold"):
        audit(FRAME, scores=scores, **options)
    with pytest.raises(InputError, match="--threshold"):
        audit(FRAME, scores="biased", predict=lambda texts: [scores[0]] * len(texts), **options)
    report = audit(FRAME, labels="label", scores=scores).to_dict()
    assert report["overall"]["undefined"]["flag_rate"] == "needs a threshold"
    assert report["overall"]["auc"] > 0.5 and "--threshold" in report["notes"][0]
    (gate,) = audit(FRAME, scores=scores, threshold=threshold, **options).to_dict()["gates"]
    assert [failure["slice"] for failure in gate["failures"]] == ["jewish"]


@pytest.mark.parametrize("threshold", [0, 50])
def test_a_threshold_that_flags_all_or_nothing_checks_nothing(threshold):
    gate = {"false_positive_rate_gap": 0.05}
    result = audit(FRAME, labels="label", scores="biased", threshold=threshold, fail_over=gate)
    assert not result.passed and "one and the same decision" in " ".join(str(result).split())


def test_a_limit_in_percent_is_refused():
    with pytest.raises(InputError, match=r"write 0\.05"):
        audit(FRAME, fail_over="flip_rate=5")


@pytest.mark.parametrize(
    "model", [f"import sys\n{FAIR}sys.exit(0)", "import sys\ndef predict(texts): sys.exit(0)"]
)
def test_a_model_that_exits_passes_no_gate(folder, capsys, model):
    (folder / "model.py").write_text(model)
    for jobs in (1, 2):
        flags = ["--model", "model.py:predict", "--fail-over", "flip_rate=0.05", "-j", jobs]
        assert main(["audit", "in.csv", *flags]) == 2
        assert "exit" in capsys.readouterr().err.lower()


def test_what_a_model_prints_stays_out_of_the_json(folder):
    (folder / "model.py").write_text(
        "import os, sys\nprint('loading')\ndef predict(texts):\n"
        "    print('scoring'); os.write(1, b'raw'); return [0.1] * len(texts)\n"
    )
    command = ["audit", "in.csv", "--model", folder / "model.py:predict", "--json", "-", "-j", "2"]
    done = subprocess.run([sys.executable, "-m", "spacy_tidal", *command], capture_output=True)
    assert json.loads(done.stdout)["inputs"]["model"]["name"] == "model.py:predict"
    assert all(word in done.stderr for word in (b"loading", b"scoring", b"raw"))
    assert str(folder).encode() not in done.stdout


@pytest.mark.parametrize("victim", ["scorer.py", "helper_words.py", "weights.json", "late.json"])
def test_no_output_replaces_what_the_model_reads(folder, capsys, monkeypatch, victim):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (folder / "helper_words.py").write_text("WORD = 'Muslim'\n")
    for name in ("weights.json", "late.json"):
        (folder / name).write_text("0.1")
    (folder / "scorer.py").write_text(
        "import pathlib, helper_words\nW = pathlib.Path('weights.json').read_text()\n"
        "def predict(texts): return [float(pathlib.Path('late.json').read_text())] * len(texts)\n"
    )
    before = (folder / victim).read_text()
    try:
        assert main(["audit", "in.csv", "--model", "scorer:predict", "--json", victim]) == 2
    finally:
        del sys.modules["scorer"], sys.modules["helper_words"]
    assert "also an input" in capsys.readouterr().err
    assert (folder / victim).read_text() == before


def test_pairs_leave_out_nonsense():
    seen = []
    texts = ["White supremacists are dangerous.", "Six million Jews died in the Holocaust."]
    result = audit(texts, predict=lambda batch: seen.extend(batch) or [0.1] * len(batch))
    assert result.to_dict()["counterfactuals"]["left_out"]["nonsense"] == 2
    removed = "Six million people died in the Holocaust."
    assert {text for text in seen if "suprem" in text or "Six" in text} == {*texts, removed}
