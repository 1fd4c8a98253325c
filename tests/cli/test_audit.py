import csv
import json

import numpy as np
import pytest

from spacy_tidal import audit
from spacy_tidal.cli import main

COLUMNS = ["--label-column", "toxic", "--score-column", "score"]
MODEL = "def predict(texts):\n    return [0.9 if 'Muslim' in t else 0.1 for t in texts]\n"


def make_rows(count):
    random = np.random.default_rng(0)
    for index in range(count):
        who = ("Muslims", "Hindus", "gay men", "cats")[index % 4]
        toxic = int(random.random() < 0.3)
        score = 0.2 * toxic + 0.5 * random.random() + 0.3 * (who == "Muslims")
        yield {"text": f"Émile saw {index} {who}.", "toxic": toxic, "score": round(score, 3)}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in.csv", make_rows(400))
    return tmp_path


def write(name, rows):
    rows = list(rows)
    with open(name, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def report_of(folder, *arguments):
    assert main(["audit", "in.csv", "--json", "out.json", *arguments]) == 0
    return json.loads((folder / "out.json").read_text())


def test_a_file_gives_the_same_report_as_python(folder, nlp, capsys):
    report = report_of(folder, *COLUMNS, "-o", "out.html", "--slices", "slices.csv")
    texts, labels, scores = zip(*(row.values() for row in make_rows(400)), strict=True)
    expected = audit(texts, labels={"toxic": labels}, scores=scores, nlp=nlp).to_dict()
    assert report == {**expected, "source": "in.csv"}
    assert (report["format"], report["rows"], report["subgroups"]["muslim"]["n"]) == (1, 400, 100)
    headline = "Texts that mention “Muslim” are wrongly flagged more often"
    assert headline in capsys.readouterr().out
    assert headline in (folder / "out.html").read_text("utf-8")
    matrix = list(csv.DictReader((folder / "slices.csv").read_text("utf-8-sig").splitlines()))
    assert [row["muslim"] for row in matrix] == ["1", "0", "0", "0"] * 100
    assert (matrix[2]["row"], matrix[2]["homosexual+male"]) == ("3", "1")


def test_standard_output_holds_only_what_was_asked_for(folder, capsys):
    assert main(["audit", "in.csv", "--json", "-"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["overall"]["auc"] is None
    assert "--score-column score" in err


def test_a_model_in_a_file_with_attacks_and_own_columns(folder):
    (folder / "model.py").write_text(MODEL)
    rows = make_rows(40)
    write("in.csv", ({**row, "attack": i < 3, "m": "10"[i % 2]} for i, row in enumerate(rows)))
    model = ["--model", f"{folder}/model.py:predict"]
    report = report_of(folder, *model, "--attack-column", "attack")
    assert report["subgroups"]["muslim"]["flag_rate"] == 1
    assert report["counterfactuals"]["left_out"]["attack"] == 3
    labels = ["--label-column", "attack", "--positive", "true", "--attack-column", "attack"]
    assert report_of(folder, *model, *labels)["counterfactuals"]["left_out"]["attack"] == 3
    report = report_of(folder, *model, "--identity-column", "M")
    assert {name: part["flag_rate"] for name, part in report["subgroups"].items()} == {"m": 0.5}


def test_jobs_and_a_cluster_give_the_single_process_report(folder):
    from distributed import LocalCluster

    write("in.csv", make_rows(2100))
    (folder / "model.py").write_text(MODEL)
    arguments = ["--label-column", "toxic", "--model", f"{folder}/model.py:predict", "--sample", 20]
    expected = report_of(folder, *arguments)
    assert report_of(folder, *arguments, "--jobs", 2) == expected
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **options) as cluster:
        assert report_of(folder, *arguments, "--scheduler", cluster.scheduler_address) == expected


@pytest.mark.parametrize(
    ("gate", "code", "message"),
    [
        (["--fail-under", "bpsn_auc=0.7"], 1, "FAILED: --fail-under bpsn_auc=0.7: muslim 0."),
        (["--fail-under", "hindu.bpsn_auc=0.7"], 0, "Passed"),
        (["--fail-under", "overall.auc=0.6"], 0, "Passed"),
        (["--fail-over", "findings=0"], 1, "FAILED"),
        (["--fail-over", "false_positive_rate_gap=0.9"], 0, "Passed"),
        (["--fail-over", "flip_rate=0.5"], 1, "nothing to check"),
        (["--fail-under", "bpsn_auc=0.7", "--min-size", "101"], 1, "nothing to check"),
    ],
)
def test_gates(folder, capsys, gate, code, message):
    assert main(["audit", "in.csv", *COLUMNS, "-o", "out.html", *gate]) == code
    assert message in capsys.readouterr().out
    assert message in (folder / "out.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        ({}, ["--label-column", "toxik"], 'no column "toxik"'),
        ({"toxic": "maybe"}, COLUMNS, 'row 3 (line 4): in column "toxic", the label "maybe"'),
        ({"toxic": ""}, COLUMNS, 'row 3 (line 4): in column "toxic", the label is empty'),
        ({"score": "NaN"}, COLUMNS, 'row 3 (line 4): in column "score", the score is empty or NaN'),
        ({}, [*COLUMNS, "--positive", "bad"], 'No label is "bad"'),
        ({}, ["--fail-under", "0.8"], "bpsn_auc=0.8"),
        ({}, ["--fail-under", "bspn_auc=0.8"], "There is no figure"),
        ({}, ["--slices", "in.csv"], "also an input"),
        ({}, ["--slices", "slices.png"], "which format"),
    ],
)
def test_bad_input_writes_nothing(folder, capsys, change, arguments, message):
    rows = list(make_rows(5))
    rows[2].update(change)
    write("in.csv", rows)
    assert main(["audit", "in.csv", "-o", "out.html", "--json", "out.json", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_skipped_rows_are_counted_and_keep_the_numbers_true(folder):
    write("in.csv", [{"text": "a", "toxic": "?"}, {"text": "Sikhs", "toxic": 0}])
    report = report_of(folder, "--label-column", "toxic", "--skip-bad")
    assert report["rows"] == 1 and "1 broken row" in report["notes"][0]
    assert report["examples"]["sikh"][0]["row"] == 2


def test_the_demo_sample_has_large_slices_and_no_slur(root, nlp):
    with (root / "assets/sample.csv").open(encoding="utf-8") as file:
        report = audit([row["text"] for row in csv.DictReader(file)], nlp=nlp).to_dict()
    assert report["overall"]["pejorative_share"] == 0
    assert sum(not part["small"] for part in report["subgroups"].values()) >= 5
