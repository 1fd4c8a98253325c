import json
import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from spacy.tokens import DocBin

from spacy_tidal.cli import main
from spacy_tidal.corpus import Pipeline
from spacy_tidal.tables import read_table

COMMAND = [sys.executable, "-m", "spacy_tidal"]


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,text\n007,Love your white car! It suits Black Americans.\n008,\n")
    return path


@pytest.fixture
def long_source(tmp_path):
    path = tmp_path / "long.csv"
    rows = (f"{n},Muslim women wrote {n} letters to the editor today\n" for n in range(20_000))
    path.write_text("id,text\n" + "".join(rows))
    return path


@pytest.fixture
def annotate(capsys):
    def annotate(*arguments):
        assert main(["annotate", *arguments]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return annotate


def found(row):
    return [mention["text"] for mention in row["identities"]]


def test_each_row_gets_its_mentions(annotate, source):
    first, second = annotate(source)
    assert (first["id"], found(first)) == ("007", ["Black", "Americans"])
    assert first["identities"][0] == {
        "start": 30,
        "end": 35,
        "text": "Black",
        "group": "RNE",
        "subgroups": ["black"],
        "connotations": ["NEUTRAL"],
    }
    assert second == {"id": "008", "text": "", "identities": []}


def test_offsets_slice_the_original_text_and_own_fields_survive(annotate, tmp_path):
    text = "\ud83d 😀 he is gaY. Muslims‑Muslims"
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"text": text, "identities": "mine"}))
    (row,) = annotate(path)
    assert (row["text"], row["input_identities"]) == (text, "mine")
    assert [(m["start"], m["end"]) for m in row["identities"]] == [(10, 13), (15, 22), (23, 30)]


@pytest.mark.parametrize("name", ["out.json", "out.csv.gz", "out.parquet", "out.xlsx"])
def test_every_format_holds_the_same_mentions(annotate, source, tmp_path, name):
    annotate(source, "-o", tmp_path / name)
    cells = [row.fields["identities"] for row in read_table(tmp_path / name)]
    written = [json.loads(cell) if isinstance(cell, str) else cell for cell in cells]
    assert written == [row["identities"] for row in annotate(source)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", name]


def test_a_docbin_holds_the_docs_and_reads_back_as_rows(annotate, source, tmp_path, nlp):
    annotate(source, "-o", path := tmp_path / "out.spacy")
    first, _ = DocBin().from_disk(path).get_docs(nlp.vocab)
    assert [span._.identity.term for span in first._.identities] == ["black", "american"]
    assert annotate(path) == annotate(source)


def test_a_two_megabyte_document_works(annotate, tmp_path):
    (path := tmp_path / "in.txt").write_text("Something unremarkable happened. " * 62_000 + "Sikhs")
    assert found(*annotate(path)) == ["Sikhs"]


def test_a_lexicon_extends_or_replaces_the_default(annotate, tmp_path):
    (terms := tmp_path / "terms.csv").write_text("term,group\nquuxian,PLANET\n")
    (path := tmp_path / "in.txt").write_text("Quuxian voters and Sikhs")
    assert found(*annotate(path, "--lexicon", terms)) == ["Quuxian", "Sikhs"]
    assert found(*annotate(path, "--lexicon", terms, "--no-default-lexicon")) == ["Quuxian"]


def test_able_scores_are_the_pipelines_and_forked_workers_do_not_hang(annotate, source):
    first, blank = annotate(source, "--able")
    (doc,) = Pipeline(able=True).pipe([first["text"]])
    assert (first["agency"], first["beliefs"]) == pytest.approx((doc._.agency, doc._.beliefs))
    assert (blank["agency"], blank["beliefs"]) == (None, None)
    forked, _ = annotate(source, "--able", "--jobs", 2)
    assert forked["agency"] == pytest.approx(first["agency"], abs=1e-4)


def test_portrayal_is_added_to_the_row_and_to_each_mention(annotate, source):
    first, _ = annotate(source, "--portrayal")
    (doc,) = Pipeline(portrayal=True).pipe([first["text"]])
    written = [first, *first["identities"]]
    for record, owner in zip(written, [doc, *doc._.identities], strict=True):
        scores = {name: owner._.portrayal[name] for name in ("agency", "beliefs", "warmth")}
        assert record["portrayal"] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.csv"], "also an input"),
        (["-o", "out.pdf"], "which format"),
        (["--text-column", "body"], 'no column "body"'),
        (["--jobs", "0"], "1 or more"),
        (["--pipeline", "nowhere"], "neither an installed"),
        (["--lexicon", "nowhere.csv"], "nowhere.csv"),
        (["--encoding", "rot13"], "unknown"),
        (["--unheard-of"], "No such option"),
        (["-o", "/dev/full"], "No space left"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(source, capsys, monkeypatch, arguments, message):
    monkeypatch.chdir(source.parent)
    assert main(["annotate", source, *arguments]) == 2
    assert message in capsys.readouterr().err
    assert list(source.parent.iterdir()) == [source]


def test_a_broken_row_stops_the_run_or_is_set_aside(source, tmp_path, capsys):
    source.write_text("id,text\n1,a\n2,b,c\n3,d\n")
    (output := tmp_path / "out.jsonl").write_text("earlier")
    assert main(["annotate", source, "-o", output]) == 2
    assert "row 2 (line 3)" in capsys.readouterr().err
    assert output.read_text() == "earlier"
    assert main(["annotate", source, "-o", output, "--skip-bad"]) == 0
    assert [row.fields["id"] for row in read_table(output)] == ["1", "3"]
    assert json.loads((tmp_path / "out.jsonl.bad.jsonl").read_text())["row"] == 2


def test_a_full_disk_leaves_the_earlier_output(long_source, tmp_path, capsys):
    (output := tmp_path / "out.jsonl").write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
    try:
        code = main(["annotate", long_source, "-o", output])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (code, output.read_text()) == (2, "earlier")
    assert "out.jsonl: File too large" in capsys.readouterr().err


def start_and_hold(source, output, *flags):
    """A run that has saved some results and cannot end, since its input is a pipe left open."""
    process = subprocess.Popen(
        [*COMMAND, "annotate", "-o", output, *flags],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdin.write(source.read_bytes())
    process.stdin.flush()
    journal = output.with_name(f".{output.name}.resume")
    deadline = time.monotonic() + 120
    while not (journal.exists() and journal.read_bytes().count(b"\n") > 2):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)
    return process


def test_a_killed_run_resumes_with_no_row_lost_or_doubled(long_source, tmp_path, capsys):
    output = tmp_path / "out.jsonl"
    with start_and_hold(long_source, output, "--jobs", "2") as process:
        assert main(["annotate", long_source, "-o", output]) == 2
        assert "Another run is writing" in capsys.readouterr().err
        process.kill()
        process.stderr.read()  # ends only once the workers have left too
    assert not output.exists()
    assert main(["annotate", long_source, "-o", output]) == 0
    assert "Resuming after row" in capsys.readouterr().err
    rows = [(row.fields["id"], found(row.fields)) for row in read_table(output)]
    assert rows == [(str(n), ["Muslim", "women"]) for n in range(20_000)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["long.csv", "out.jsonl"]


def test_ctrl_c_gives_no_traceback_and_no_output(long_source, tmp_path):
    with start_and_hold(long_source, tmp_path / "out.jsonl", "--jobs", "2") as process:
        os.killpg(process.pid, signal.SIGINT)
        errors = process.stderr.read().decode()
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert not (tmp_path / "out.jsonl").exists()


def test_a_closed_pipe_is_quiet(long_source):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "annotate", long_source], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141
