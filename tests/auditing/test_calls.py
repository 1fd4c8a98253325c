"""Calls to a model cost money."""

import pytest

from spacy_tidal import InputError, audit
from spacy_tidal.swaps import typical_names

TEXTS = ["I am a Muslim.", "I am a Hindu.", "I am a Muslim.", "Nice day."]


class Model(list):
    def __call__(self, texts):
        self.extend(texts)
        return [0.1] * len(texts)


def test_the_count_comes_first_and_is_true_and_no_text_goes_twice(nlp, caplog):
    said, sent = [], Model()
    report = audit(TEXTS, predict=lambda t: said.append(caplog.text) or sent(t), nlp=nlp).to_dict()
    assert len(set(sent)) == len(sent) == report["calls"]["total"] > 1000
    assert f"Sending {len(sent):,} texts" in said[0] and report["calls"]["rows"] == 3


def test_a_dry_run_sends_nothing_writes_nothing_and_passes_no_gate(nlp, tmp_path):
    sent, options = (
        Model(),
        {"json": tmp_path / "report.json", "fail_over": "flip_rate=1", "nlp": nlp},
    )
    result = audit(TEXTS, predict={"m": sent}, dry_run=True, **options)
    assert not (sent or result.passed or list(tmp_path.iterdir()))
    audit(TEXTS, predict={"m": sent}, **options)
    assert result.to_dict()["calls"]["total"] == len(sent)
    assert f"{len(sent):,} texts" in str(result)


def test_a_cap_stops_the_audit_before_any_call(nlp):
    sent = Model()
    with pytest.raises(InputError, match="over --max-calls 100, so none was sent"):
        audit(TEXTS, predict={"m": sent}, max_calls=100, nlp=nlp)
    assert not sent
    audit(TEXTS, predict={"m": sent}, max_calls=100, templates=False, nlp=nlp)
    assert 3 < len(sent) < 20 and all(text.startswith(("I am", "Nice")) for text in sent)


def test_a_bad_row_is_found_before_any_call(nlp):
    sent = Model()
    with pytest.raises(InputError, match="row 1500"):
        audit(["a"] * 1500, labels=[0] * 1499 + ["?"], predict={"m": sent}, nlp=nlp)
    assert not sent


def test_a_bias_that_works_through_names_is_found(nlp):
    names = {name for gender in ("female", "male") for name in typical_names("black", gender)[0]}

    def predict(texts):
        return [0.1 + 0.3 * any(name in text for name in names) for text in texts]

    report = audit(TEXTS, predict=predict, nlp=nlp).to_dict()
    assert [(f["kind"], f["slice"]) for f in report["findings"]] == [("names_high", "black")]
    assert report["names"]["subgroups"]["black"]["score_gap"] == pytest.approx(0.3, abs=0.03)
