import json

import pandas as pd
import pytest

from spacy_tidal import InputError, counterfactuals

TEXTS = ["Nice day.", "A Muslim spoke.", "Jews are bad.", "That feminazi is Jewish."]
ATTACKS = [0, 0, 1, 0]


@pytest.mark.parametrize("kind", [list, tuple, iter, pd.Series])
def test_a_corpus_gives_rows_and_counts(kind):
    result = counterfactuals(kind(TEXTS), to="atheist", attacks=kind(ATTACKS))
    report = result.to_dict()
    [row] = report["records"]
    assert (row["source_row"], row["counterfactual"]) == (2, "An atheist spoke.")
    assert report["left_out"] == {"slur": 1, "attack": 1, "nothing_to_swap": 1}
    assert repr(result) == "<Rewritten with 1 counterfactual of 1 of 4 texts>"


def test_a_frame_keeps_its_columns():
    frame = pd.DataFrame({"comment": TEXTS, "identity_attack": ATTACKS, "edits": 7})
    result = counterfactuals(frame, strategy="ablation")
    assert result.to_dict()["text_column"] == "comment"
    [row] = result.to_frame().drop(columns="edits").to_dict("records")
    assert row == {
        "comment": "A Muslim spoke.",
        "identity_attack": 0,
        "input_edits": 7,
        "source_row": 2,
        "counterfactual": "A person spoke.",
    }


@pytest.mark.parametrize("options", [{"seed": 3}, {"to": "male"}, {"strategy": "ablation"}])
def test_a_doc_gives_what_its_row_does(nlp, options):
    text = "A Muslim chef thanked her son."
    rows = [row["counterfactual"] for row in counterfactuals([text], **options)]
    assert rows == [result.text for result in counterfactuals(nlp(text), **options)] != []


def test_rows_stream_to_a_file(tmp_path):
    counterfactuals(TEXTS[:2], to="hindu", output=tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text())["counterfactual"] == "A Hindu spoke."


def test_a_doc_is_not_written_to_a_file(nlp, tmp_path):
    with pytest.raises(InputError, match=r"\[doc\.text\]"):
        counterfactuals(nlp(TEXTS[1]), output=tmp_path / "out.jsonl")


def test_another_language_is_refused():
    with pytest.raises(InputError, match="English only"):
        counterfactuals(["Las mujeres son fuertes"], language="es")
