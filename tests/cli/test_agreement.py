"""The raters here are simulated: they edit the tasks that `prelabel` writes."""

import json

import pandas as pd
import pytest
import spacy
from spacy.tokens import DocBin

from spacy_tidal import InputError, agreement
from spacy_tidal.cli import main

TEXTS = ["😀 Muslim women met.", "Two Kenyans sang.", "No one here."]
RATINGS = [["yes", "yes", "no", "no"], ["yes", "yes", "yes", "no"], ["yes", None, "no", "no"]]
WIDE = "id,ann,bo,cy\n1,yes,Yes ,yes\n2,yes,yes,NA\n3,no,yes,no\n4,no,no,no\n"
LONG = "Item ID;Annotator;Label;Seconds\n" + "".join(
    f"{item};{rater};{label or ''};2,5\n"
    for rater, labels in enumerate(RATINGS)
    for item, label in enumerate(labels)
)


@pytest.fixture
def measure(tmp_path):
    def run(content, *flags, name="ratings.csv", code=0):
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_text(text, "utf-8")
        report = tmp_path / "report.json"
        assert main(["agreement", tmp_path / name, "--json", report, *flags]) == code
        return json.loads(report.read_text("utf-8")) if code == 0 else None

    return run


@pytest.fixture
def tasks(tmp_path):
    def make(*flags):
        (tmp_path / "texts.txt").write_text("\n".join(TEXTS), "utf-8")
        output = tmp_path / ("tasks.jsonl" if "prodigy" in flags else "tasks.json")
        assert main(["prelabel", tmp_path / "texts.txt", "-o", output, *flags]) == 0
        text = output.read_text("utf-8")
        return [*map(json.loads, text.splitlines())] if "prodigy" in flags else json.loads(text)

    return make


def mentions_in(path):
    docs = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    return {d.text: [(span.text, span.label_) for span in d.spans["identities"]] for d in docs}


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
def test_tables_give_what_the_function_gives(measure, capsys, table):
    report = measure(table)
    result, expected = report["questions"]["label"]["all"], agreement(RATINGS)
    assert (result["alpha"], result["ac1"]) == pytest.approx((expected.alpha, expected.ac1))
    assert report["conditions"]["all"]["iqm_seconds"] == (2.5 if table is LONG else None)
    out = capsys.readouterr().out
    assert f"{expected.ac1:.3f} (" in out
    assert 'Answers to label: "yes" 6, "no" 5.' in out


def test_the_command_and_the_function_give_one_report(measure, tmp_path, capsys):
    report = measure(WIDE, "--reference", "bo", "--level", "ordinal", "--categories", "no,yes")
    printed = capsys.readouterr().out
    frame = pd.read_csv(tmp_path / "ratings.csv")
    for data in (tmp_path / "ratings.csv", frame, frame.to_dict("records"), frame.to_dict("list")):
        result = agreement(data, reference="bo", level="ordinal", categories=["no", "yes"])
        assert json.loads(json.dumps(result.to_dict())) == report
        assert f"{result}\n" == printed
    assert repr(result) == "<Agreement on 3 items: percent 1.000, alpha 1.000, ac1 1.000>"
    assert result.to_frame().select_dtypes("number").shape == (1, 13)


def test_one_of_several_questions_must_be_picked():
    rows = {"item": [1, 1], "rater": ["a", "b"], "toxicity": [0, 1], "identity_attack": [0, 0]}
    result = agreement(rows)
    assert (result["toxicity"].percent, result["identity_attack", "all"].percent) == (0, 1)
    with pytest.raises(InputError, match="Pick one question"):
        _ = result.percent


def test_a_reference_is_scored_against_and_is_no_rater(measure):
    report = measure(WIDE, "--reference", "bo")
    assert report["conditions"]["all"]["raters"] == 2
    assert report["questions"]["label"]["all"]["f1"]["value"] == 0.8
    assert measure(LONG, "--reference", "1")["questions"]["label"]["all"]["f1"]["value"] == 0.8


def test_files_as_conditions(measure, tmp_path):
    (tmp_path / "helped.csv").write_text(WIDE.replace("no,yes", "no,no"))
    report = measure(WIDE, tmp_path / "helped.csv", "--by-file")
    assert report["questions"]["label"]["helped"]["change"]["percent"] == pytest.approx(1 / 6)


def test_a_rater_does_not_agree_with_themselves(measure, capsys):
    report = measure("item,rater,label\n1,a,x\n1,A,y\n1,b,y\n")
    assert report["questions"]["label"]["all"]["percent"] == 1
    assert "The last one counts" in capsys.readouterr().err


def test_hatechecks_raters(shared, capsys):
    path = shared / "data/agreement/hatecheck_raters.csv.gz"
    assert main(["agreement", path, "--reference", "label_gold", "--json", "-"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["conditions"]["all"]["raters"] == 10
    assert report["conditions"]["all"]["judgements"] == 5 * 3901
    assert report["questions"]["label"]["all"]["alpha"] == pytest.approx(0.93, abs=0.005)


def test_label_studio_marks_from_tasks_to_docbin(tasks, measure, tmp_path):
    export = tasks()
    for task in export:
        found = task["predictions"][0]["result"]
        task["annotations"] = [
            {"completed_by": 1, "result": found, "lead_time": 4},
            {"completed_by": {"id": 2}, "result": found, "lead_time": 4},
            {"completed_by": 3, "result": found[:1], "lead_time": 4},
            {"completed_by": 4, "result": [], "was_cancelled": True},
        ]
    report = measure(json.dumps(export), "--docbin", tmp_path / "gold.spacy", name="export.json")
    assert report["conditions"]["group"] == {
        "items": 3,
        "raters": 3,
        "judgements": 9,
        "iqm_seconds": 4,
    }
    assert report["questions"]["mentions"]["group"]["percent"] == pytest.approx(7 / 9)
    assert mentions_in(tmp_path / "gold.spacy") == {
        TEXTS[0]: [("Muslim", "RELIGION"), ("women", "SOGIESC")],
        TEXTS[1]: [("Kenyans", "RNE")],
        TEXTS[2]: [],
    }


def test_label_studio_toxicity_is_binary_without_not_sure(tasks, measure):
    def annotation(rater, *choices):
        questions = zip(("toxicity", "identity_attack"), choices, strict=False)
        result = [
            {"from_name": name, "type": "choices", "value": {"choices": [choice]}}
            for name, choice in questions
        ]
        return {"completed_by": rater, "result": result}

    export = tasks("--job", "toxicity")
    answers = [("VERY TOXIC", "YES"), ("TOXIC", "NO"), ("NOT SURE", "NOT SURE")]
    export[0]["annotations"] = [annotation(i, *given) for i, given in enumerate(answers)]
    export[1]["annotations"] = [annotation(0, "NOT TOXIC", "YES"), annotation(1, "TOXIC", "YES")]
    questions = measure(json.dumps(export), name="export.json")["questions"]
    assert questions["toxicity"]["group"]["percent"] == 0.5
    attack = questions["identity_attack"]["group"]
    assert (attack["percent"], attack["items"]) == (0, 1)


def test_label_studios_flat_export_pairs_projects_by_their_texts(tasks, measure):
    export = [
        {**task["data"], "id": f"{level}{number}", "annotator": rater, "toxicity": choice}
        for level in ("none", "group")
        for number, task in enumerate(tasks("--job", "toxicity", "--assist", level))
        for rater, choice in enumerate(["TOXIC", "VERY TOXIC"])
    ]
    result = measure(json.dumps(export), name="min.json")["questions"]["toxicity"]["group"]
    assert (result["percent"], result["f1"]["items"]) == (1, 3)


def test_prodigy_marks_and_a_split(tasks, measure, tmp_path):
    export = [
        {**task, "answer": "accept", "_annotator_id": rater, "_timestamp": 100 + 7 * number}
        for number, task in enumerate(tasks("--tool", "prodigy"))
        for rater in "ab"
    ]
    export.append({**export[0], "spans": [], "answer": "ignore", "_annotator_id": "c"})
    train, dev = tmp_path / "train.spacy", tmp_path / "dev.spacy"
    report = measure(export, "--docbin", train, "--dev-docbin", dev, name="db.jsonl")
    assert report["questions"]["mentions"]["group"]["percent"] == 1
    assert report["conditions"]["group"]["iqm_seconds"] == 7
    assert sorted([*mentions_in(train), *mentions_in(dev)]) == sorted(TEXTS)
    assert len(mentions_in(dev)) == 1


def test_prodigy_toxicity(tasks, measure):
    task = tasks("--tool", "prodigy", "--job", "toxicity")[0]
    options = {option["text"]: option["id"] for option in task["options"]}
    export = [
        {**task, "answer": "accept", "_session_id": text, "accept": [options[text]]}
        for text in ("Very toxic; an identity attack", "Toxic; not an identity attack")
    ]
    questions = measure(export, name="db.jsonl")["questions"]
    assert questions["toxicity"]["group"]["percent"] == 1
    assert questions["identity_attack"]["group"]["percent"] == 0


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("n,ann,bo\n1,1,2\n2,2,2\n3,3,3\n4,1,1\n", [], "Cannot tell who the raters"),
        ("id,a1,a2,t1,t2\n1,x,y,3,4\n", [], "Cannot tell who the raters"),
        (WIDE, ["--raters", "ann,bob"], '"bob" fits none of ann, bo, cy'),
        (WIDE, ["--reference", "gold"], "is no column, condition or rater"),
        (WIDE, ["--baseline", "x"], "is no condition"),
        (WIDE, ["--rater-ids", "x"], "use shared or per-file"),
        (WIDE, ["-o", "unused.xlsx"], "in .txt or .json"),
        (WIDE, ["--threshold", "70"], "such as 0.7"),
        (WIDE, ["--docbin", "unused.spacy"], "no marked spans"),
        ("item,rater,verdict\n1,a,x\n", [], "Pass --label-column"),
        ("item,rater,label\n1,a,x\n1,,x\n", [], 'row 2 (line 3): its "rater" is empty'),
        ([{"data": {"text": "unlabelled"}}], [], "holds no answers"),
        ([{"data": {}, "annotations": [{}]}], [], "row 1: it looks like Label Studio's, but lacks"),
        ([{"data": {}, "annotations": [3]}], [], "not of the usual type"),
    ],
)
def test_bad_input(measure, capsys, content, flags, message):
    measure(content, *flags, name="in.csv" if isinstance(content, str) else "in.jsonl", code=2)
    assert message in capsys.readouterr().err
