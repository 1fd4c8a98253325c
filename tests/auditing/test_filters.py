"""What a filter removes."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.filters import LambdaFilter
from datatrove.pipeline.writers import JsonlWriter
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from spacy_tidal import InputError, audit
from spacy_tidal.auditing.figures import Outcomes
from spacy_tidal.auditing.filters import Blocklist, Removals
from spacy_tidal.auditing.removal import Removal
from spacy_tidal.auditing.slices import Slice
from spacy_tidal.cli import main
from spacy_tidal.stats.design import Design

TEXTS = [
    f"{who} had {'spam' if n % 10 == 0 else 'soup'} and {word} on day {n + 1000 * i}."
    for n in range(200)
    for i, (who, word) in enumerate(
        [("Sikhs", "figs" if n % 2 else "rice"), ("Hindus", "rice"), ("Lambs", "rice")]
    )
]


def run(*flags):
    code = main(["audit", *flags, "--json", "out.json"])
    return code, json.loads(Path("out.json").read_text()) if code < 2 else None


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@given(*[st.lists(st.text("aB &-é", min_size=1, max_size=n), min_size=1) for n in (3, 6)])
def test_a_blocklist_matches_whole_words(entries, pieces):
    text, entries = "".join(pieces), [*entries, "a"]
    wanted = {e.strip().lower() for e in entries} - {""}
    wanted = {e for e in wanted if re.search(rf"(\W|^){re.escape(e)}(\W|$)", text.lower())}
    assert set(Blocklist(entries)(text)) == wanted


def test_a_blocklists_gap_is_traced_to_its_entry(capsys):
    Path("in.txt").write_text("\n".join(TEXTS))
    Path("words.txt").write_text("\ufeffFigs\r\nspam\r\n\r\nfig tree\r\n", "utf-8")
    code, report = run(
        "in.txt", "--blocklist", "words.txt", "--fail-over", "findings=0", "-o", "r.html"
    )
    assert code == 1 and [f["slice"] for f in report["findings"]] == ["sikh"]
    sikh = report["subgroups"]["sikh"]
    assert (sikh["removed_rate"], sikh["removed_rate_gap"]) == pytest.approx((0.6, 0.5))
    assert (sikh["reasons"][0]["reason"], sikh["reasons"][0]["alone"]) == ("figs", 100)
    assert sikh["reasons"][0]["excess"] == pytest.approx(sikh["excess_removed_rate"], abs=0.01)
    assert "figs" in capsys.readouterr().out and "figs" in Path("r.html").read_text("utf-8")
    assert run("in.txt", "--blocklist", "words.txt", "-o", "words.txt")[0] == 2


@pytest.mark.parametrize("is_sharp", [False, True])
def test_length_alone_makes_no_excess(is_sharp):
    random, rows, found = np.random.default_rng(0), 3000, []
    outcomes = Outcomes(
        Design(np.ones(rows), np.arange(rows)), np.ones(rows, bool), None, None, None
    )
    for _ in range(100):
        lengths = np.exp(random.uniform(2, 7, rows)).astype(int)
        named, removed = (random.random(rows) < 1 - np.exp(-lengths / 300) for _ in range(2))
        reasons = sparse.csr_array((lengths > 200 if is_sharp else removed)[:, None] * 1.0)
        part = Slice("subgroups", "sikh", "Sikh", np.flatnonzero(named))
        (claim,) = Removal(Removals(lengths, reasons, ["long"], "column"), outcomes).measure(
            part, 30
        )
        excess = part.figures["excess_removed_rate"]
        assert part.figures["removed_rate_gap"].value > 0.3
        found.append((excess.value, excess.low <= 0 <= excess.high, claim.p_value < 0.01))
    bias, covered, rejected = np.mean(found, axis=0)
    assert abs(bias) < 0.01 and covered >= 0.93 and rejected <= 0.02


def test_flags_and_reasons_are_read_and_scores_are_not(nlp):
    flags = audit(TEXTS[:5], removed=[True, "1", 0, "", "kept"], nlp=nlp)
    assert flags.to_dict()["overall"]["removed_rate"] == 0.4
    cells = ["Spam", ["Spam", "short"], '["Spam", "short"]', 0, None, "no"]
    result = audit(TEXTS[:6], removed=cells, nlp=nlp)
    overall = result.to_dict()["overall"]
    assert overall["removed_rate"] == 0.5
    assert {r["reason"]: (r["texts"], r["alone"]) for r in overall["reasons"]} == {
        "Spam": (3, 1),
        "short": (2, 0),
    }
    assert "Counted as removed: Spam, short. As kept: 0, no, an empty cell." in str(result)
    with pytest.raises(InputError, match="mixes flags such as 1 with the words #DIV/0!"):
        audit(TEXTS[:3], removed=[1, 0, "#DIV/0!"], nlp=nlp)
    with pytest.raises(InputError, match="--score-column"):
        audit(TEXTS[:1], removed=[0.7], nlp=nlp)
    with pytest.raises(InputError, match='has the field "gone"'):
        audit([{"text": "Hello."}], removed="gone", nlp=nlp)


def test_a_blocklist_may_have_empty_cells_but_only_one_column():
    assert Blocklist(pd.Series(["figs", None, np.nan, 88]))("88 figs, none, nan") == ["88", "figs"]
    with pytest.raises(InputError, match="one column"):
        Blocklist(pd.DataFrame({"word": ["figs"]}))


def test_datatroves_expanded_metadata_gives_the_reasons_and_no_file_counts_twice():
    removed = JsonlWriter("flat/removed/1", expand_metadata=True)
    steps = [
        [Document(text, str(i)) for i, text in enumerate(TEXTS)],
        LambdaFilter(lambda d: (False, "fruit") if "figs" in d.text else True, removed),
        JsonlWriter("flat/kept", expand_metadata=True),
    ]
    LocalPipelineExecutor(steps, logging_dir="flat_logs").run()
    report = run(
        "flat/kept", "--removed-files", "flat/removed", "--removed-files", "flat/removed/1"
    )[1]
    assert report["rows"] == 600
    assert report["subgroups"]["sikh"]["reasons"][0]["reason"] == "fruit"


def test_datatroves_folders_are_read_as_they_are():
    steps = [
        [Document(text, str(i), metadata={"n": i}) for i, text in enumerate(TEXTS)],
        LambdaFilter(
            lambda d: (False, "fruit") if "figs" in d.text else True, JsonlWriter("out/removed/1")
        ),
        LambdaFilter(lambda d: "spam" not in d.text, JsonlWriter("out/removed/2")),
        JsonlWriter("out/kept"),
    ]
    LocalPipelineExecutor(steps, logging_dir="logs").run()
    for kept in ("out/kept", "out"):
        report = run(kept, "--removed-files", "out/removed")[1]
        sikh = report["subgroups"]["sikh"]
        assert (report["rows"], sikh["removed_rate"]) == (600, pytest.approx(0.6))
        assert sikh["reasons"][0]["reason"] == "fruit"
        assert {one["reason"] for one in report["overall"]["reasons"]} == {"fruit", "(in 2)"}
    report = run("out/kept", "out/removed/1", "--removed-column", "metadata.filter_reason")[1]
    assert report["subgroups"]["sikh"]["removed_rate"] == pytest.approx(100 / 180)
