"""Every task gives the same result from a file on the command line and from a frame in Python."""

import inspect
import json
import re

import pandas as pd
import pytest

import spacy_tidal
from spacy_tidal.cli import COMMANDS, main
from spacy_tidal.corpus import Reading
from spacy_tidal.errors import _ARGUMENTS

MODEL = "def predict(texts): return [0.9 if 'Muslim' in text else 0.1 for text in texts]"


@pytest.fixture
def frame(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(root / "assets" / "sample.csv")[:80]
    frame["identity_attack"] = frame.toxic * (frame.id % 2)
    frame.to_json("in.jsonl", orient="records", lines=True)
    (tmp_path / "model.py").write_text(MODEL)
    return frame


def command(line, folder, name):
    assert main([*line.split(), "-o", name]) == 0
    return json.loads((folder / name).read_text("utf-8"))


def check_result(result):
    assert re.fullmatch(r"<\w+ [^\n]{1,100}>", repr(result))
    assert len(result.to_frame()) > 0
    return json.loads(json.dumps(result.to_dict(), allow_nan=False))


@pytest.mark.parametrize(
    ("name", "flags", "arguments"),
    [
        ("annotate", "-j 2", {"jobs": 2}),
        ("counterfactuals", "-n 2 --seed 3", {"n": 2, "seed": 3}),
        ("debias", "--label-column toxic", {"labels": "toxic"}),
        ("prelabel", "--sample 10 --job toxicity", {"sample": 10, "job": "toxicity"}),
    ],
)
def test_tasks_that_give_rows(frame, tmp_path, capsys, name, flags, arguments):
    rows = command(f"{name} in.jsonl {flags}", tmp_path, "out.json")
    assert 'Read the column "text" of in.jsonl.' in capsys.readouterr().err
    function = getattr(spacy_tidal, name)
    function(frame, output="python.json", **arguments)
    assert json.loads((tmp_path / "python.json").read_text("utf-8")) == rows
    result = function(frame, **arguments)
    assert check_result(result)["text_column"] == "text"
    assert len(result.to_frame()) == len(rows)


@pytest.mark.parametrize(
    ("name", "flags", "arguments", "figure"),
    [
        (
            "audit",
            "--label-column toxic --model model.py:predict --fail-over flip_rate=0.9",
            {"labels": "toxic", "predict": "model.py:predict", "fail_over": {"flip_rate": 0.9}},
            "flip_rate",
        ),
        ("portray", "--by toxic --min-size 5", {"by": "toxic", "min_size": 5}, "agency"),
    ],
)
def test_tasks_that_give_reports(frame, tmp_path, name, flags, arguments, figure):
    report = command(f"{name} in.jsonl {flags}", tmp_path, "out.json")
    result = getattr(spacy_tidal, name)(frame, **arguments)
    assert check_result(result) == {**report, "source": None}
    assert (
        result.to_frame().loc[["muslim"], figure].iloc[0] == report["subgroups"]["muslim"][figure]
    )
    assert result.to_frame()[figure].dtype == float
    assert result._repr_html_().startswith("<iframe") and "<h1>" in result.to_html()


def test_probe(frame, tmp_path):
    model = "distilbert/distilgpt2"
    report = command(f"probe {model} --axis race --max-terms 3 --sentences 5", tmp_path, "out.json")
    assert check_result(spacy_tidal.probe(model, axis="race", max_terms=3, sentences=5)) == report


def test_agreement(frame, tmp_path):
    ratings = pd.DataFrame({"rater_1": frame.toxic, "rater_2": frame.identity_attack})
    ratings.to_csv("ratings.csv", index=False)
    report = command("agreement ratings.csv", tmp_path, "out.json")
    assert check_result(spacy_tidal.agreement(ratings))["questions"] == report["questions"]


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "lexicon"])
def test_every_flag_is_an_argument(name, capsys):
    assert main([name, "--help"]) == 0
    flags = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", capsys.readouterr().out, re.M))
    function = getattr(spacy_tidal, name.replace("-", "_"))
    arguments = {*inspect.signature(function).parameters, *Reading.__annotations__}
    for flag in flags - {"--help", "--no-default-lexicon"}:
        assert arguments & {flag[2:].replace("-", "_"), _ARGUMENTS.get(flag)}, flag
