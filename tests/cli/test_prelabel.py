import json
from collections import Counter

import pandas as pd
import pytest

import spacy_tidal
from spacy_tidal.cli import main

TEXT = "👩🏽‍🚒😀 <b>Muslim</b> women\r\nlove your white car. So do queer Kenyans & friends"
TERMS = ["Muslim", "women", "queer", "Kenyans"]


@pytest.fixture
def prelabel(tmp_path):
    def run(*flags, texts=(TEXT, "No one here."), name="tasks.json"):
        source, output = tmp_path / "texts.jsonl", tmp_path / name
        rows = (json.dumps({"id": i, "text": text, "toxic": 1}) for i, text in enumerate(texts))
        source.write_text("\n".join(rows))
        assert main(["prelabel", source, "-o", output, *flags]) == 0
        text = output.read_text("utf-8")
        return json.loads(text) if name.endswith("json") else [*map(json.loads, text.splitlines())]

    return run


def marked(task):
    values = [result["value"] for result in task["predictions"][0]["result"]]
    return [task["data"]["text"][value["start"] : value["end"]] for value in values]


@pytest.mark.parametrize("assist", ["none", "group", "connotation"])
@pytest.mark.parametrize("job", ["identities", "toxicity"])
def test_label_studios_own_sdk_accepts_the_config_and_tasks(prelabel, tmp_path, job, assist):
    from label_studio_sdk.label_interface import LabelInterface

    tasks = prelabel("--job", job, "--assist", assist)
    interface = LabelInterface((tmp_path / "tasks.xml").read_text("utf-8"))
    interface.validate()
    for task in tasks:
        # Its validate_task raises TypeError on any task with predictions, so they go separately.
        assert interface.validate_task({"data": task["data"]})
        assert {tag.value_name for tag in interface.objects} <= task["data"].keys()
        assert all(map(interface.validate_prediction, task.get("predictions", [])))
    if job == "identities" and assist != "none":
        tasks[0]["predictions"][0]["result"][0]["value"]["labels"] = ["UNLISTED"]
        assert not interface.validate_prediction(tasks[0]["predictions"][0])


def test_offsets_are_code_points_that_also_fit_the_source(prelabel, capsys):
    task = prelabel()[0]
    assert marked(task) == TERMS
    assert task["data"]["text"] == TEXT.replace("\r", " ")
    assert "toxic" not in task["data"]
    assert "can sway raters" in capsys.readouterr().err


@pytest.mark.parametrize(("tool", "name"), [("label-studio", "t.json"), ("prodigy", "t.jsonl")])
def test_the_command_and_the_function_make_the_same_tasks(prelabel, tmp_path, capsys, tool, name):
    written = prelabel("--assist", "connotation", "--jobs", 2, name=name)
    assert 'Read the column "text" of texts.jsonl.' in capsys.readouterr().err
    frame = pd.read_json(tmp_path / "texts.jsonl", lines=True)
    for texts in (tmp_path / "texts.jsonl", frame):
        tasks = spacy_tidal.prelabel(texts, assist="connotation", tool=tool)
        assert list(tasks) == written
        assert str(tmp_path) not in json.dumps(tasks.to_dict())
    assert tasks.config == (None if tool == "prodigy" else (tmp_path / "t.xml").read_text("utf-8"))
    assert tasks.to_frame()["source_row"].tolist() == [1, 2]
    assert repr(tasks) == "<Prelabelled with 2 tasks from 2 rows>"


def test_disambiguation_can_be_turned_off(prelabel):
    task = prelabel("--no-disambiguation")[0]
    assert marked(task) == ["Muslim", "women", "white", "queer", "Kenyans"]
    assert task["data"]["condition"] == "group-all-matches"


def test_each_level_shows_no_more_than_it_should(prelabel):
    none, group, connotation = (
        prelabel("--job", "toxicity", "--assist", level)[0]["data"]
        for level in ("none", "group", "connotation")
    )
    assert "context" not in none
    assert "<mark>" not in none["html"]
    assert "&lt;b&gt;<mark>Muslim</mark>&lt;/b&gt;" in group["html"]
    assert group["context"].startswith("Muslim (religion)\n")
    assert "sex characteristics): neutral or pejorative" in connotation["context"]
    assert "predictions" not in prelabel("--assist", "none")[0]


def test_prodigys_spans_lie_on_its_tokens(prelabel):
    task = prelabel(name="tasks.jsonl")[0]
    tokens = task["tokens"]
    assert "".join(token["text"] + " " * token["ws"] for token in tokens) == task["text"]
    assert {"women", "Kenyans"} <= {span["text"] for span in task["spans"]}
    for span in task["spans"]:
        assert tokens[span["token_start"]]["start"] == span["start"]
        assert tokens[span["token_end"]]["end"] == span["end"]
        assert task["text"][span["start"] : span["end"]] == span["text"]


def test_the_sample_is_balanced_and_the_same_at_every_level(prelabel):
    words = ["Kenyans"] * 30 + ["Sikhs"] * 5 + ["lesbians"] * 5 + ["trees"] * 5
    texts = [f"{word} {number}" for number, word in enumerate(words)] + ["Sikhs 30", " "]
    plain, helped = (
        [task["data"]["text"] for task in prelabel("--sample", 12, *flags, texts=texts)]
        for flags in (["--assist", "none"], ["--no-disambiguation"])
    )
    assert plain == helped
    assert Counter(text.split()[0] for text in set(plain)) == dict.fromkeys(words[:40], 4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--assist", "all"], "use none or group or connotation"),
        (["--tool", "prodigy"], "go in a .jsonl file"),
        (["--tool", "excel"], "use label-studio or prodigy"),
        (["--sample", "3"], "no text with a mention"),
    ],
)
def test_bad_usage_writes_nothing(tmp_path, capsys, flags, message):
    source = tmp_path / "texts.txt"
    source.write_text("No one here.\n")
    assert main(["prelabel", source, "-o", tmp_path / "tasks.json", *flags]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]
