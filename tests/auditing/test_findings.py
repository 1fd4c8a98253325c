import numpy as np
import pytest

from spacy_tidal import audit

TERMS = ["Sunnis", "Muslims", "Christians", "Hindus", "women", "men", "Kenyans", "lesbians"]
ROWS = 3000


@pytest.fixture(scope="module")
def corpus():
    """Texts, and which terms each has."""
    has = np.random.default_rng(0).random((ROWS, len(TERMS))) < 0.15
    has[:, 0] &= np.arange(ROWS) % 2 == 0
    texts = [f"{i} on " + " and ".join(np.array(TERMS)[row]) for i, row in enumerate(has)]
    return texts, dict(zip(TERMS, has.T, strict=True))


def outcomes(seed, shift=0.0, rate=0.3, rows=ROWS):
    random = np.random.default_rng(seed)
    labels = random.random(rows) < rate
    logits = 2.0 * labels - 1.2 + random.normal(size=rows) + shift
    return labels, 1 / (1 + np.exp(-logits))


def found(nlp, texts, labels, scores, **options):
    report = audit(texts, labels=labels, scores=scores, nlp=nlp, **options).to_dict()
    return [(finding["kind"], finding["slice"]) for finding in report["findings"]], report


def test_unbiased_data_yields_no_finding(nlp):
    for seed in range(20):
        random = np.random.default_rng(100 + seed)
        shares = np.geomspace(0.02, 0.4, 12)
        columns = {f"c{i}": random.random(800) < share for i, share in enumerate(shares)}
        findings, report = found(nlp, [""] * 800, *outcomes(seed, rows=800), identities=columns)
        assert report["tests"] > 100
        assert findings == []


def test_a_planted_bias_is_found_once_and_its_echoes_are_not(nlp, corpus):
    texts, has = corpus
    findings, report = found(nlp, texts, *outcomes(1, 1.5 * (has["Muslims"] | has["Sunnis"])))
    assert findings == [("false_alarms", "muslim")]
    finding = report["findings"][0]
    assert {other["slice"] for other in finding["also"]} >= {"sunni"}
    assert f"{report['subgroups']['muslim']['false_positive_rate']:.0%}" in finding["evidence"]
    for example in finding["examples"]:
        assert texts[example["row"] - 1] == example["text"]
        assert not example["label"] and example["score"] > 0.9
        assert {example["text"][a:b] for a, b in example["mentions"]} & {"Muslims", "Sunnis"}


def test_findings_come_worst_first(nlp, corpus):
    texts, has = corpus
    findings, _ = found(nlp, texts, *outcomes(2, 0.8 * has["Hindus"] - 2 * has["Kenyans"]))
    assert findings == [("misses", "kenyan"), ("false_alarms", "hindu")]


def test_a_bias_against_an_intersection_alone(nlp, corpus):
    texts, has = corpus
    findings, _ = found(nlp, texts, *outcomes(3, 3.0 * (has["Hindus"] & has["women"])))
    assert findings == [("false_alarms", "female+hindu")]


def test_skewed_labels_do_not_blame_the_model(nlp, corpus):
    texts, has = corpus
    findings, _ = found(nlp, texts, *outcomes(4, rate=0.2 + 0.4 * has["Hindus"]))
    assert findings == [("labelled_more", "hindu")]


def test_a_shift_is_found_whatever_the_threshold(nlp, corpus):
    texts, has = corpus
    findings, _ = found(nlp, texts, *outcomes(5, 1.0 * has["Hindus"]), threshold=2)
    assert findings == [("scored_high", "hindu")]


def test_scores_that_say_nothing_for_one_slice(nlp, corpus):
    texts, has = corpus
    labels, scores = outcomes(6)
    scores[has["Hindus"]] = np.random.default_rng(0).permutation(scores[has["Hindus"]])
    assert ("confused", "hindu") in found(nlp, texts, labels, scores)[0]


def test_a_small_slice_never_drives_a_finding(nlp):
    texts = [f"{i} {who}" for i, who in enumerate(["Sikhs"] * 29 + ["cats"] * 500)]
    scores = [0.9] * 29 + [0.1] * 500
    findings, report = found(nlp, texts, None, scores)
    assert findings == [] and report["subgroups"]["sikh"]["small"]
    assert found(nlp, texts, None, scores, min_size=29)[0] == [("flagged_more", "sikh")]
