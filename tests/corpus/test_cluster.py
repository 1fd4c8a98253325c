"""A real scheduler with two worker processes, all on 127.0.0.1."""

import json
import os
import signal
import socket

import dask
import pytest
import spacy
from distributed import Client, LocalCluster

from spacy_tidal import InputError, annotate, audit
from spacy_tidal.annotating.records import annotate_texts
from spacy_tidal.cli import main
from spacy_tidal.corpus import Pipeline, Workers
from spacy_tidal.corpus import cluster as clusters

TEXTS = [f"Quuxian and Muslim voters, {n}" if n % 3 else f"{n} gay men" for n in range(2500)]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    # Dask would otherwise call a killed worker for 30 seconds.
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            scheduler_port=0,
            dashboard_address="127.0.0.1:0",
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def source(tmp_path):
    rows = ({"text": t, "label": n % 2, "score": n % 7 / 7} for n, t in enumerate(TEXTS))
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "in.jsonl"


def both_ways(cluster, source, command, flag, *flags):
    outputs = []
    for name, where in (("here", []), ("there", ["--scheduler", cluster.scheduler_address])):
        path = source.with_name(f"{name}.json")
        assert main([command, source, flag, path, *flags, *where]) == 0
        outputs.append(json.loads(path.read_text()))
    return outputs


def test_annotate_equals_one_process_with_a_lexicon_that_workers_cannot_see(
    cluster, source, monkeypatch
):
    monkeypatch.chdir(source.parent)
    source.with_name("terms.csv").write_text("term,group\nquuxian,PLANET\n")
    here, there = both_ways(cluster, source, "annotate", "-o", "--lexicon", "terms.csv")
    assert there == here
    assert [mention["group"] for mention in there[1]["identities"]] == ["PLANET", "RELIGION"]


def test_audit_equals_one_process(cluster, source):
    flags = ["--label-column", "label", "--score-column", "score"]
    here, there = both_ways(cluster, source, "audit", "--json", *flags)
    assert there == here
    assert there["subgroups"]["muslim"]["n"] == 1666


def test_portray_equals_one_process(cluster, source):
    source.write_text("\n".join(source.read_text().splitlines()[:60]))
    here, there = both_ways(cluster, source, "portray", "--json", "--by", "label")
    assert there == here
    assert "muslim" in json.dumps(there)


def test_an_edited_model_fails_the_gate_on_the_cluster_too(cluster, source, monkeypatch):
    monkeypatch.chdir(source.parent)
    flags = ["--model", "model.py:predict", "--fail-over", "flag_rate_gap=0.1", "--sample", 0]
    for score, code in ((0.1, 0), (0.9, 1)):
        model = f"def predict(texts): return [{score} if 'Muslim' in t else 0.1 for t in texts]"
        source.with_name("model.py").write_text(model)
        assert main(["audit", source, *flags, "--scheduler", cluster.scheduler_address]) == code


def test_workers_get_the_pipeline_as_it_is_now(cluster, tmp_path):
    for term in ("quuxian", "voters"):
        (tmp_path / "terms.csv").write_text(f"term,group\n{term},OWN\n")
        nlp = spacy.blank("en")
        nlp.add_pipe("tidal_matcher", config={"lexicon": str(tmp_path / "terms.csv")})
        nlp.to_disk(tmp_path / "saved")
        for given in (nlp, tmp_path / "saved"):
            (row,) = annotate([TEXTS[1]], nlp=given, scheduler=cluster.scheduler_address)
            assert [mention["text"].lower() for mention in row["identities"]] == [term]


def test_a_worker_with_other_code_stops_the_run(cluster, monkeypatch):
    monkeypatch.setattr(clusters, "versions", lambda: {"spacy_tidal": "build 0"})
    with pytest.raises(InputError, match=r"A worker has spacy_tidal build \w+, and this machine"):
        annotate(TEXTS[:3], scheduler=cluster.scheduler_address)


def test_it_says_so_when_no_worker_is_left(monkeypatch, caplog):
    monkeypatch.setattr(clusters, "GRACE_SECONDS", 0)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as alone:
        workers = Workers(scheduler=alone.scheduler_address)
        chunks = workers.map(annotate_texts, TEXTS, Pipeline(), size=50)
        next(chunks)
        alone.scale(0)
        with pytest.raises(InputError, match="No worker is left"):
            list(chunks)
    assert "No worker is left" in caplog.text


def test_results_are_the_same_when_a_worker_is_killed_midway(cluster):
    with Client(cluster, set_as_default=False) as client:
        victim = min(client.run(os.getpid).values())
    workers = Workers(scheduler=cluster.scheduler_address)
    results = []
    for _, result in workers.map(annotate_texts, TEXTS, Pipeline(), size=50):
        results += result
        if len(results) == 500:
            os.kill(victim, signal.SIGKILL)
    assert results == annotate_texts(Pipeline(), TEXTS)


def test_a_scheduler_that_does_not_answer_is_named(source, capsys, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert main(["annotate", source, "--scheduler", address]) == 2
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err


def test_workers_read_and_write_their_own_parts(cluster, source, monkeypatch):
    monkeypatch.chdir(source.parent)
    source.with_name("more.jsonl").write_bytes(source.read_bytes())
    address = cluster.scheduler_address
    annotate("*.jsonl", output="../parts/", scheduler=address)
    lines = (source.parent.parent / "parts" / "more.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == list(annotate(source))
    there = audit("*.jsonl", scores="score", scheduler=address)
    assert there.to_dict() == audit("*.jsonl", scores="score").to_dict()
