import json

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_tidal import counterfactuals
from spacy_tidal.cli import main


@pytest.fixture
def run(tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    source.write_text(
        "id,text,identity_attack\n"
        "a,Nice day.,0\nb,A Muslim spoke.,\n"
        "c,Muslims are vermin.,0.9\nd,That feminazi is Jewish.,0\n"
    )

    def run(*flags):
        code = main(["counterfactuals", source, "-o", output, *flags])
        lines = output.read_text().splitlines() if output.exists() else None
        return code, lines and [json.loads(line) for line in lines]

    return run


def test_named_target_keeps_fields_and_counts_what_it_leaves_out(run, capsys):
    code, [row] = run("--to", "atheist")
    assert code == 0
    assert (row["id"], row["text"], row["source_row"]) == ("b", "A Muslim spoke.", 2)
    assert row["counterfactual"] == "An atheist spoke."
    assert [edit["target"] for edit in row["edits"]] == ["An", "atheist"]
    summary = capsys.readouterr().err
    assert "1 with a slur" in summary
    assert "1 labelled as identity attacks" in summary


def test_slurs_and_attacks_on_request(run):
    _, rows = run("--to", "hindu", "--keep-slurs", "--keep-attacks")
    assert [row["id"] for row in rows] == ["b", "c", "d"]


def test_ablation(run):
    assert run("--strategy", "ablation")[1][0]["counterfactual"] == "A person spoke."


@pytest.mark.parametrize("strategy", ["common", "least-similar"])
def test_seeded(run, strategy):
    _, rows = run("--strategy", strategy, "-n", "3")
    assert len({row["counterfactual"] for row in rows}) == 3


@pytest.mark.parametrize(
    "flags",
    [
        ("--to", "muslm"),
        ("--strategy", "far"),
        ("--to", "hindu", "--strategy", "ablation"),
        ("--attack-column", "attack"),
    ],
)
def test_bad_usage_writes_nothing(run, flags):
    assert run(*flags) == (2, None)


def test_plain_text_and_docbin_hold_the_counterfactuals(tmp_path):
    source = tmp_path / "in.txt"
    source.write_text("A Muslim spoke.\n")
    for name in ("out.txt", "out.spacy"):
        assert main(["counterfactuals", source, "-o", tmp_path / name, "--to", "hindu"]) == 0
    assert (tmp_path / "out.txt").read_text() == "A Hindu spoke.\n"
    docs = DocBin().from_disk(tmp_path / "out.spacy").get_docs(Vocab())
    assert [doc.text for doc in docs] == ["A Hindu spoke."]


@pytest.mark.parametrize(
    ("flags", "arguments"),
    [
        ((), {}),
        (("--to", "hindu", "--keep-attacks"), {"to": "hindu", "keep_attacks": True}),
        (("--strategy", "ablation", "-j", "2"), {"strategy": "ablation", "jobs": 2}),
        (("-n", "2", "--seed", "7", "--names"), {"n": 2, "seed": 7, "names": True}),
    ],
)
def test_python_gives_the_same(run, tmp_path, capsys, flags, arguments):
    _, rows = run(*flags)
    result = counterfactuals(tmp_path / "in.csv", **arguments)
    assert list(result) == rows != []
    assert str(result) in capsys.readouterr().err
