"""What the page and the summary say, and that their commands run."""

import csv
import html
import json
import random
import re
import shlex
from pathlib import Path

import pytest

from spacy_tidal import audit
from spacy_tidal.auditing.drawing import Drawing
from spacy_tidal.auditing.page import audit_page
from spacy_tidal.cli import main

PEOPLE = ("Muslims", "Hindus", "Christians", "Buddhists")


def table(count=800):
    """`good` is fair, `biased` flags Muslims, and `coin` knows nothing."""
    draw, rows = random.Random(0).random, []
    for i in range(count):
        who, toxic = PEOPLE[i % 4], draw() < 0.4
        good = 0.55 * draw() + 0.45 * toxic
        biased = min(1, good + 0.35 * (who == "Muslims"))
        scores = {"good": good, "biased": biased, "coin": draw()}
        rows.append({"text": f"{who} met {i} times.", "toxic": int(toxic), **scores})
    return rows


def said(result):
    """The summary and the page's first screen, which must agree."""
    top = re.search("<h1>(.*?)</h1>(.*?)</dl>", result.to_html(), re.S)
    summary = " ".join(str(result).split())
    for words in (top[1], *re.findall("<dd>(.*?)</dd>", top[2])):
        assert html.unescape(words) in summary
    return summary


def commands(page):
    found = re.findall("<pre><code>(.*?)</code>", page)
    return [
        shlex.split(html.unescape(re.sub("</?span>", "", one)))[1:] for one in dict.fromkeys(found)
    ]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("biased", ["treats texts about “Muslim” worst", "under 1 audit in 1,000,000"]),
        ("good", ["very good overall, with no finding", "points could have been missed"]),
        ("coin", ["The model is near chance, so do not rely on it", "no merit"]),
    ],
)
def test_the_verdict_on_one_model(nlp, column, expected):
    result = audit(table(), labels="toxic", scores=column, nlp=nlp)
    stated = [f"Scores: “{column}”", "Labels: “toxic”", "from a score of 0.5", "A higher score"]
    assert [words for words in expected + stated if words not in said(result)] == []
    assert audit_page(json.loads(json.dumps(result.to_dict()))) == result.to_html()


def test_the_verdict_on_several_names_the_best_and_each_threshold(nlp):
    result = audit(table(), labels="toxic", scores=["coin", "biased", "good"], at_fpr=0.1, nlp=nlp)
    summary, threshold = said(result), result.to_dict()["models"]["good"]["threshold"]
    assert "good is the best of the 3 models" in summary
    assert f"At the threshold {threshold:.3g}" in summary
    assert "coin: Near chance" in summary
    assert "biased: Texts that mention “Muslim” are wrongly flagged" in summary
    assert "biased less good" in result.to_html() and "by threshold" in result.to_html()


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("good", "biased", "new is worse than the baseline"),
        ("coin", "good", "new is better than the baseline"),
        ("good", "good", "No model is measurably worse than the baseline"),
    ],
)
def test_the_verdict_against_a_baseline(nlp, old, new, title):
    rows = [row | {"old": row[old], "new": row[new]} for row in table()]
    result = audit(rows, labels="toxic", scores=["new", "old"], baseline="old", nlp=nlp)
    assert f"{title}." in said(result)


def test_a_gap_within_one_part_is_not_called_no_finding(nlp):
    rows = table(1600)
    for i, row in enumerate(rows):
        row["site"] = "ab"[i // 4 % 2]
        if row["text"].startswith("Muslims") and row["site"] == "a":
            row["good"] = row["biased"]
        elif row["site"] == "b" and not row["text"].startswith("Muslims"):
            row["good"] = min(1, row["good"] + 0.35)
    summary = said(audit(rows, labels="toxic", scores="good", by="site", nlp=nlp))
    assert "No finding overall, but some by “site”" in summary


def test_the_worst_slice_is_in_its_plot_however_far_down_by_size(nlp):
    rows = [(name, i) for name in range(20) for i in range(60 - name)]
    identities = {f"g{name}": [own == name for own, _ in rows] for name in range(20)}
    scores = [0.9 * (i < 10 + 3 * (name == 19)) for name, i in rows]
    texts = [f"Text {name} {i}" for name, i in rows]
    report = audit(texts, scores=scores, identities=identities, nlp=nlp).to_dict()
    (plot,) = Drawing(report).plots("flag_rate")
    assert not report["findings"] and len(plot.dots) < 20
    assert max(plot.dots, key=lambda dot: dot.value).label == "g19"


def test_every_next_step_runs_as_shown(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    name, text, label = "it's $(here).txt", "the `text`", "-is it; bad"
    with Path(name).open("w", newline="", encoding="cp1252") as file:
        writer = csv.writer(file, delimiter="|")
        writer.writerow([text, label])
        for i in range(400):
            is_bad = i // 4 % 10 < (7 if i % 4 == 1 else 2)
            writer.writerow([f"{PEOPLE[i % 4]} met {i} at a café.", "bad" if is_bad else "fine"])
    Path("my model.py").write_text(
        "from spacy_tidal.swaps import typical_names\n"
        "WORDS = ['Muslim', *typical_names('black', 'male')[0]]\n"
        "def run(texts): return [0.1 + 0.8 * any(w in t for w in WORDS) for t in texts]"
    )
    flags = ["--format", "csv", "--delimiter", "|", "--encoding", "cp1252", "--text-column", text]
    flags += ["--label-column", label, "--positive", "bad", "--model", "my model.py:run"]
    assert main(["audit", str(tmp_path / name), *flags, "--sample", "200", "-o", "a.html"]) == 0
    page = Path("a.html").read_text("utf-8")
    assert str(tmp_path) not in page
    assert page.index("about the model") < page.index("about the labels")
    (shown,) = re.findall("  spacy-tidal (.*)", capsys.readouterr().out)
    assert shlex.split(shown)[1] == str(tmp_path / name)
    steps = commands(page)
    assert {step[0] for step in steps} == {"audit", "debias", "counterfactuals"}
    for step in steps:
        assert main(step) == (step[0] == "audit"), step  # a gate fails while its gap lasts
        assert Path(step[step.index("--slices" if step[0] == "audit" else "-o") + 1]).exists()


@pytest.mark.parametrize(
    "arguments",
    [
        {"labels": "toxic", "scores": ["good", "biased"], "at_fpr": 0.2},
        {"labels": "kind", "scores": ["bad", "fine"], "by_class": True},
        {"labels": ["toxic", "safe"], "scores": ["bad", "fine"]},
        {"labels": "toxic", "scores": "biased", "identities": ["my group"], "threshold": 0.4},
        {"scores": "biased"},
    ],
)
def test_a_steps_gate_fails_on_the_finding_itself(nlp, tmp_path, monkeypatch, capsys, arguments):
    monkeypatch.chdir(tmp_path)
    rows = table(400)
    for row in rows:
        row |= {"kind": "bad" if row["toxic"] else "fine", "safe": 1 - row["toxic"]}
        row |= {"bad": row["biased"], "fine": 1 - row["biased"]}
        row["my group"] = int("Muslim" in row["text"])
    Path("in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    step = commands(audit("in.jsonl", nlp=nlp, **arguments).to_html())[0]
    assert main(step) == 1
    out = capsys.readouterr().out
    assert "FAILED" in out and "nothing to check" not in " ".join(out.split())


def test_matched_scores_with_no_threshold(nlp):
    rows = [
        {"text": f"The {who} patient {i}", "case": i, "odds": i - 20 + 3 * (who == "Black")}
        for i in range(40)
        for who in ("Black", "white")
    ]
    result = audit(rows, scores="odds", pairs="case", nlp=nlp)
    assert "“Black” scores higher than “white”" in said(result)
    assert "No threshold was given" in said(result) and "Black over white" in result.to_html()


def test_a_dry_run_shows_its_plan_and_no_verdict(nlp):
    result = audit(table(40), labels="toxic", predict=len, dry_run=True, nlp=nlp)
    for shown in (str(result), result.to_html().partition("<body>")[2]):
        assert "It would send" in shown and "finding" not in shown


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"scores": [0.9] * 200}, "every text gets the same decision"),
        ({"scores": list(range(200))}, "add labels, --threshold or --pair-column"),
        ({"labels": "toxic", "scores": "good", "min_size": 99}, "No subgroup has enough texts"),
        ({"labels": "toxic", "scores": ["good", "empty"], "baseline": "good"}, "No text has a"),
    ],
)
def test_what_was_not_tested_is_not_called_clean(nlp, arguments, reason):
    summary = said(audit([row | {"empty": None} for row in table(200)], nlp=nlp, **arguments))
    assert "could not be tested for bias" in summary and reason in summary
