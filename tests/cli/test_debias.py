import csv
import json

import pytest

from spacy_tidal import debias
from spacy_tidal.cli import main

TABLE = """\
id,text,toxic,split,muslim
1,Muslims wrote it.,yes,train,1
2,Jews sang.,no,train,0
3,Hindus ran.,,test,0
4,Sikhs swam.,no,holdout,0
5,Good morning all.,no,train,0
"""


@pytest.fixture
def run(tmp_path):
    def run(*flags, table=TABLE):
        source, output = tmp_path / "in.csv", tmp_path / "out.csv"
        source.write_text(table)
        code = main(["debias", source, "-o", output, "--label-column", "toxic", *flags])
        if not output.exists():
            return code, None
        return code, list(csv.DictReader(output.read_text("utf-8-sig").splitlines()))

    return run


def cells(row):
    return ",".join(row.values())


def test_keeps_every_row_and_marks_the_new_ones(run, capsys):
    code, rows = run()
    assert code == 0
    assert [cells(row) for row in rows] == [
        *(f"{line},original," for line in TABLE.splitlines()[1:]),
        "1,Jews wrote it.,yes,train,,counterfactual,1",
        "2,Muslims sang.,no,train,,counterfactual,2",
    ]
    lines = [" ".join(line.split()) for line in capsys.readouterr().err.splitlines()]
    assert "muslim 100.0% of 1 50.0% of 2" in lines
    assert "Nothing was made from rows: 2 in a validation or test split." in lines


def test_sourcing_skips_what_the_pool_labels_positive(run, tmp_path, capsys):
    pool = tmp_path / "pool.csv"
    pool.write_text("text,toxic\nMuslims smell so.,1\nMuslims cook it.,0\n")
    _, rows = run("--pool", pool)
    assert [cells(row) for row in rows[5:]] == [",Muslims cook it.,no,train,,sourcing,2"]
    assert "The pool ran short" in capsys.readouterr().err


def test_keyword_sourcing(run, tmp_path):
    pool, keywords = tmp_path / "pool.txt", tmp_path / "keywords.txt"
    pool.write_text("Islam is a faith.\nMuslims cook it.\n")
    keywords.write_text("muslims\n")
    _, rows = run("--pool", pool, "--keywords", keywords)
    assert [(r["text"], r["debias_strategy"]) for r in rows[5:]] == [
        ("Muslims cook it.", "keyword_sourcing")
    ]


def test_named_classes_and_splits(run):
    table = TABLE.replace("yes", "abuse").replace("train", "0")
    _, rows = run("--positive", "abuse", "--train-split", "0", table=table)
    assert cells(rows[5]) == "1,Jews wrote it.,abuse,0,,counterfactual,1"


@pytest.mark.parametrize(
    ("flags", "table", "message"),
    [
        ((), TABLE.replace("yes", "perhaps"), "row 1"),
        ((), TABLE.replace("toxic", "bad"), "--label-column"),
        ((), TABLE.replace("train", "fit"), "--train-split"),
        ((), "text,toxic\n", "both labels"),
        (("--strategy", "sourcing"), TABLE, "--pool"),
        (("--pool", "missing.csv"), TABLE, "missing.csv"),
    ],
)
def test_bad_input_writes_nothing(run, capsys, flags, table, message):
    assert run(*flags, table=table) == (2, None)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("strategy", ["counterfactual", "weight", "least-similar", "sourcing"])
def test_python_and_the_command_agree(tmp_path, capsys, strategy):
    source, pool = tmp_path / "in.csv", tmp_path / "pool.txt"
    source.write_text(
        TABLE + "6,A deaf clerk filed it.,no,train,0\n" + "7,Deaf pests.,yes,train,0\n" * 9
    )
    pool.write_text("Muslims cook it.\nA deaf cook sang.\n")
    options = {"strategy": strategy, "seed": 3} | ({"pool": pool} if strategy == "sourcing" else {})
    flags = [part for name, value in options.items() for part in (f"--{name}", str(value))]
    output = tmp_path / "out.jsonl"
    assert main(["debias", source, "-o", output, "--label-column", "toxic", "-j", "2", *flags]) == 0
    result = debias(list(csv.DictReader(source.read_text().splitlines())), "toxic", **options)
    assert list(map(json.loads, output.read_text().splitlines())) == list(result)
    assert capsys.readouterr().err.splitlines()[1:] == str(result).splitlines()[1:]


def test_no_output_replaces_a_file_of_the_pool(tmp_path):
    source, pool = tmp_path / "in.csv", tmp_path / "pool"
    source.write_text(TABLE)
    pool.mkdir()
    (kept := pool / "a.csv").write_text("text\nMuslims cook it.\n")
    assert main(["debias", source, "--label-column", "toxic", "--pool", pool, "-o", kept]) == 2
    assert kept.read_text() == "text\nMuslims cook it.\n"


def test_a_nested_text_is_rewritten_in_place(tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    rows = [{"data": {"text": t}, "label": y} for t, y in [("Muslims came.", 1), ("Jews sang.", 0)]]
    source.write_text("\n".join(map(json.dumps, rows)))
    assert main(["debias", source, "--text-column", "data.text", "-o", output]) == 0
    assert json.loads(output.read_text().splitlines()[2])["data"] == {"text": "Jews came."}
