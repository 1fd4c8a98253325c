"""A real S3-compatible server on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_tidal import InputError, annotate, audit
from spacy_tidal.cli import main
from spacy_tidal.tables.urls import without_secrets

ROWS = [{"text": "Sikhs vote" if n % 2 else "noon", "score": n / 40} for n in range(40)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture(scope="module")
def s3():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{port}")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            patch.setenv(name, "test")
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield fsspec.filesystem("s3", use_listings_cache=False)
            server.kill()


@pytest.fixture
def bucket(s3):
    s3.mkdir(name := uuid.uuid4().hex)
    s3.pipe(f"{name}/in/a.jsonl", LINES.encode())
    with s3.open(f"{name}/in/b.jsonl.gz", "wt", compression="gzip") as file:
        file.write(LINES)
    with s3.open(f"{name}/in/deep/c.parquet", "wb") as file:
        pq.write_table(pa.Table.from_pylist(ROWS), file)
    s3.pipe(f"{name}/in/_SUCCESS", b"")
    return f"s3://{name}"


@pytest.mark.parametrize(("name", "files"), [("in", 3), ("in/*.jsonl*", 2), ("in/a.jsonl", 1)])
def test_folders_globs_and_files_are_read(bucket, name, files):
    assert list(annotate(f"{bucket}/{name}")) == list(annotate(ROWS * files))


@pytest.mark.parametrize("name", ["out.jsonl.zst", "out.parquet"])
def test_a_file_is_written(bucket, name):
    assert main(["annotate", f"{bucket}/in/a.jsonl", "-o", f"{bucket}/{name}"]) == 0
    assert all(row["identities"] == row["input_identities"] for row in annotate(f"{bucket}/{name}"))
    assert annotate(f"{bucket}/{name}").to_dict()["mentions"] == 20


def test_workers_write_parts_and_a_rerun_does_the_missing_one(s3, bucket, capsys):
    command = ["annotate", f"{bucket}/in", "-o", f"{bucket}/out/", "--jobs", "2"]
    assert main(command) == 0
    first = s3.cat(f"{bucket}/out/a.jsonl")
    s3.rm(f"{bucket}/out/a.jsonl")
    assert main(command) == 0
    assert "Kept 2 of 3 parts" in capsys.readouterr().err
    assert s3.cat(f"{bucket}/out/a.jsonl") == first
    assert annotate(f"{bucket}/out").to_dict()["rows"] == 120


def test_an_audit_reads_and_writes_there(s3, bucket):
    flags = ["--score-column", "score", "--jobs", "2", "--skip-bad"]
    outputs = ["-o", f"{bucket}/report.html", "--json", f"{bucket}/report.json"]
    assert main(["audit", f"{bucket}/in", *flags, *outputs]) == 0
    report = json.loads(s3.cat(f"{bucket}/report.json"))
    assert report["subgroups"] == audit(ROWS * 3, scores="score").to_dict()["subgroups"]
    assert s3.cat(f"{bucket}/report.html").lower().startswith(b"<!doctype html")


def test_a_failed_run_leaves_nothing_and_no_input_is_replaced(s3, bucket):
    s3.pipe(f"{bucket}/in/z.jsonl", b'{"text": "a"}\n{"broken\n')
    with pytest.raises(InputError, match=r"z\.jsonl, row 2"):
        annotate(f"{bucket}/in", output=f"{bucket}/out.jsonl")
    assert not s3.exists(f"{bucket}/out.jsonl")
    with pytest.raises(InputError, match="also an input"):
        annotate(f"{bucket}/in", output=f"{bucket}/in/a.jsonl".replace("s3:", "s3a:"))


def test_what_is_not_there_is_named(bucket):
    with pytest.raises(InputError, match=f"{bucket}/gone: no such file"):
        annotate(f"{bucket}/gone")
    with pytest.raises(InputError, match=r"Cannot reach s3://no-such-bucket/x\.jsonl"):
        annotate(f"{bucket}/in", output="s3://no-such-bucket/x.jsonl")
    with pytest.raises(InputError, match="Cannot reach nothing://a/b"):
        annotate("nothing://a/b")


def test_a_file_url_is_a_local_path(tmp_path):
    (tmp_path / "a b.jsonl").write_text(LINES)
    assert (
        main(["annotate", (tmp_path / "a b.jsonl").as_uri(), "-o", f"file://{tmp_path}/b.jsonl"])
        == 0
    )
    assert (tmp_path / "b.jsonl").read_text().count("\n") == 40


def test_a_plain_web_server_is_read(tmp_path):
    (tmp_path / "a.jsonl").write_text((json.dumps({"text": "Sikhs", "x": "y" * 10**6}) + "\n") * 7)
    (tmp_path / "raters.csv").write_text("rater_1,rater_2\na,a\nb,b\n")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        assert annotate(f"{site}/a.jsonl").to_dict()["mentions"] == 7
        assert main(["agreement", f"{site}/raters.csv"]) == 0
        server.shutdown()


def test_parts_that_die_with_their_workers_are_no_success(tmp_path):
    (tmp_path / "a.jsonl").write_text(LINES)
    with pytest.raises(InputError, match="do not share"):
        annotate(tmp_path, output="memory://lost/", jobs=2)
    assert annotate(tmp_path, output="memory://kept/").to_dict()["rows"] == 40


def test_texts_that_are_addresses_stay_texts():
    assert annotate(["s3://bucket/a.jsonl", "s3://bucket/b.jsonl"]).to_dict()["rows"] == 2


def test_a_shown_address_has_no_secret():
    assert without_secrets("https://me:pw@host/a.csv?sig=abc") == "https://host/a.csv"
    assert without_secrets(Path("https://me:pw@host/a.csv")) == "https://host/a.csv"
    assert without_secrets("s3://bucket/part-?.jsonl") == "s3://bucket/part-?.jsonl"
