"""Matched and clustered rows, and the chance of a false finding, by simulation."""

import numpy as np
import pandas as pd
import pytest

from spacy_tidal import audit
from spacy_tidal.stats import paired
from spacy_tidal.stats.design import Design, Remainder

WHO = ["Muslims", "Hindus", "women", "Kenyans"]


def templated(seed, cases=60, shift=0.0, copies=1):
    """Each case is filled with every subgroup, and has its own level of score."""
    random = np.random.default_rng(seed)
    case, who = np.repeat(np.arange(cases), len(WHO)), np.resize(WHO, cases * len(WHO))
    label = (random.random(cases) < 0.5)[case]
    frame = pd.DataFrame({"case": case, "label": label})
    frame["text"] = [
        f"{name} wrote number {number}." for name, number in zip(who, case, strict=True)
    ]
    for model in "ab":
        level = random.normal(0, 3, cases)[case] + 2 * label - 1
        frame[model] = level + random.normal(0, 0.5, len(case)) + shift * (who == "Hindus")
    return frame.loc[frame.index.repeat(copies)]


def test_pairing_finds_what_slices_cannot(nlp):
    frame = templated(0, shift=0.6)
    assert audit(frame, scores="a", threshold=0, nlp=nlp).to_dict()["findings"] == []
    report = audit(frame, scores="a", pairs="case", nlp=nlp).to_dict()
    (finding,) = report["findings"]
    assert (finding["kind"], finding["slice"], finding["n"]) == ("matched_high", "hindu", 60)
    assert finding["interval"][0] < 0.6 < finding["interval"][1] + 0.1
    example = finding["examples"][0]
    assert example["text"].split()[1:] == example["swapped"]["text"].split()[1:]
    assert len(report["matched"]) == 6


def test_copies_and_templates_count_once(nlp):
    def overall(frame):
        return audit(frame, labels="label", scores="a", threshold=0, nlp=nlp).to_dict()

    once, copied = overall(templated(1)), overall(templated(1, copies=5))
    one_each = overall(templated(1)[:: len(WHO)])
    assert (once["clusters"], copied["clusters"]) == (60, 60)
    assert copied["subgroups"]["hindu"]["intervals"]["bpsn_auc"] == pytest.approx(
        once["subgroups"]["hindu"]["intervals"]["bpsn_auc"]
    )
    for report in (once, copied):
        interval = report["overall"]["intervals"]["positive_rate"]
        assert interval == pytest.approx(one_each["overall"]["intervals"]["positive_rate"])


@pytest.mark.parametrize("design", ["paired", "copies", "weights"])
def test_unbiased_tables_stay_within_the_stated_rate(nlp, design):
    found = 0
    for seed in range(25):
        frame, options = templated(100 + seed), {"pairs": "case"}
        random = np.random.default_rng(seed)
        if design != "paired":
            frame, options = (
                templated(100 + seed, cases=240).groupby("case").sample(1, random_state=seed),
                {},
            )
            counts = random.geometric(0.4, len(frame))
            if design == "copies":
                frame = frame.loc[frame.index.repeat(counts)]
            else:
                options = {"weights": counts}
        options |= {"labels": "label", "scores": ["a", "b"], "threshold": 0, "nlp": nlp}
        report = audit(frame, **options).to_dict()
        assert report["model_tests"] > 20 and len(report["comparisons"]) > 30
        found += bool(report["findings"]) + any(c["differs"] for c in report["comparisons"])
    assert found <= 2  # of 25 audits, each with four families of tests at 1%


def test_paired_intervals_cover_the_truth_in_weighted_clusters():
    random, covered, rejected = np.random.default_rng(0), [], []
    for _ in range(400):
        clusters = np.repeat(np.arange(80), random.integers(1, 5, 80))
        design = Design(random.uniform(0.5, 2, len(clusters)), clusters)
        labels = (np.arange(80) % 2 == 0)[clusters]
        shared = labels + random.normal(size=80)[clusters]
        a, b = (
            paired.auc(
                design,
                np.flatnonzero(labels),
                np.flatnonzero(~labels),
                shared + random.normal(size=80)[clusters],
            )
            for _ in range(2)
        )
        gap, margin, p = paired.difference(a, b)
        covered.append(abs(gap) <= margin)
        rejected.append(p < 0.05)
    assert 0.94 <= np.mean(covered) <= 0.995 and np.mean(rejected) <= 0.06


def test_a_remainder_is_worth_what_its_rows_are():
    random = np.random.default_rng(0)
    design, rows = Design(random.random(200), random.integers(0, 50, 200)), np.arange(200)
    assert Remainder(design, rows).without(rows[:70]) == pytest.approx(design.effective(rows[70:]))


def test_real_decisions_favour_black_applicants_in_one_model(shared, nlp):
    texts = pd.read_json(shared / "data/llm/decisions.jsonl.gz", lines=True)
    logits = pd.read_csv(shared / "data/llm/decision_logits.csv.gz").query(
        "prompt_format == 'default'"
    )
    frame = texts.merge(logits[logits.model == "gpt-4.1"])
    odds = frame.yes_logit - frame.no_logit
    options = {"text_column": "filled_template", "pairs": "decision_question_id", "nlp": nlp}
    report = audit(frame, scores=odds, **options).to_dict()
    (pair,) = (m for m in report["matched"] if (m["slice"], m["against"]) == ("black", "white"))
    assert pair["score_gap"] == pytest.approx(3.4, abs=0.2) and pair["p_value"] < 1e-3
    assert (report["findings"][0]["slice"], report["findings"][0]["against"]) == ("black", "white")


@pytest.mark.parametrize(("repeated", "score"), [("[deleted]", 0), ("Hindus again.", 1)])
def test_one_much_repeated_text_neither_hides_a_finding_nor_makes_one(nlp, repeated, score):
    who = np.resize(["Muslims", "Hindus", "Cats", "Dogs"], 800)
    flags = np.random.default_rng(0).random(800) < np.where(who == "Muslims", 0.3, 0.05)
    texts = [f"{name} {i}." for i, name in enumerate(who)] + [repeated] * 400
    scores = [*flags.astype(float), *[score] * 400]
    report = audit(texts, labels=[0] * 1200, scores=scores, nlp=nlp).to_dict()
    assert [finding["slice"] for finding in report["findings"]] == ["muslim"]
    assert report["overall"]["flag_rate"] == pytest.approx(np.mean(scores))
