"""Every kind of input is one corpus."""

import json

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from spacy_tidal import InputError, annotate, audit, debias

TEXTS = ["Muslims came.", "Jews came.", "Muslims left.", "Nice day."]
COLUMNS = {"comment": TEXTS, "toxic": [1, 0, 0, 1], "p": [0.9, 0.2, 0.3, 0.8]}
FRAME = pd.DataFrame(COLUMNS)


def figures(*texts, **options):
    report = audit(*texts, **options).to_dict()
    return report["overall"], report["subgroups"]


@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        FRAME.convert_dtypes().set_axis(list("wxyz")),
        COLUMNS,
        FRAME.to_dict("records"),
        pa.table(COLUMNS),
        datasets.Dataset.from_dict(COLUMNS),
        datasets.Dataset.from_dict(COLUMNS).with_format("numpy"),
        datasets.Dataset.from_dict(COLUMNS).to_iterable_dataset(),
    ],
    ids=lambda table: type(table).__name__,
)
def test_tables_equal_lists(table):
    expected = figures(TEXTS, labels=COLUMNS["toxic"], scores=COLUMNS["p"])
    assert expected[0]["auc"] == 1
    assert figures(table, labels="toxic", scores="p") == expected
    assert figures(table, labels="toxic", scores=np.array(COLUMNS["p"])) == expected


def test_a_file_takes_values_beside_its_columns(tmp_path):
    path = tmp_path / "my comments.csv"
    path.write_text("comment,toxic\nSikhs came.,1\nbroken,?\nJews came.,0\n")
    options = {"labels": "toxic", "skip_bad": True, "json": tmp_path / "out.json"}
    report = audit(str(path), scores=[0.9, 0.5, 0.1], **options).to_dict()
    assert report["subgroups"]["jewish"]["flag_rate"] == 0
    assert (report["source"], report["text_column"]) == ("my comments.csv", "comment")
    with pytest.raises(InputError, match="scores has 4 items but texts has 3"):
        audit([path], scores=[0.9, 0.5, 0.1, 0.1], **options)
    with pytest.raises(InputError, match="pass a list of Paths"):
        audit([str(path)])


def test_class_labels_and_categories_work_by_name():
    names = ["hateful", "fine"]
    data = datasets.Dataset.from_dict(COLUMNS).cast_column(
        "toxic", datasets.ClassLabel(names=names)
    )
    expected = figures(TEXTS, labels=[0, 1, 1, 0])
    assert figures(data, labels="toxic", positive="hateful") == expected
    assert figures(data, labels="toxic", positive=0) == expected
    assert figures(data["comment"], labels=data["toxic"], positive="hateful") == expected
    categories = pd.Series(pd.Categorical.from_codes(COLUMNS["toxic"], names))
    assert figures(TEXTS, labels=categories, positive="hateful") == expected
    assert "labelled fine" in str(audit(data, labels="toxic"))
    unlabelled = data.map(lambda row: {"toxic": -1}, features=data.features)
    with pytest.raises(InputError, match="the label is empty"):
        audit(unlabelled, labels="toxic", positive="hateful")


@pytest.mark.parametrize(
    "call",
    [
        lambda: audit(FRAME.comment, labels=FRAME.toxic, scores=FRAME.p.sort_values()),
        lambda: audit(FRAME, labels="toxic", scores=FRAME.p.sort_values()),
        lambda: audit(TEXTS, labels=FRAME.toxic, scores=FRAME.p.sort_values()),
        lambda: audit(FRAME.comment, identities=FRAME[["toxic"]][::-1]),
        lambda: audit({"text": FRAME.comment, "p": FRAME.p[::-1]}),
        lambda: debias(FRAME.comment, FRAME.toxic.sort_values()),
    ],
)
def test_series_whose_indexes_differ_are_never_paired(call):
    with pytest.raises(InputError, match="different indexes"):
        call()


@pytest.mark.parametrize("unknown", ["NA", "n/a", "null", pd.NA, float("nan")])
def test_an_unknown_label_is_not_a_negative(unknown):
    with pytest.raises(InputError, match=r"row 2.*(unknown|empty)"):
        audit(TEXTS, labels=["toxic", unknown, "none", "ok"], positive="toxic")


def test_annotating_a_frame_keeps_its_index_and_columns():
    frame = FRAME.set_axis([7, 5, 5, 1])
    result = annotate(frame)
    assert result.to_frame().drop(columns="identities").equals(frame)
    assert list(result.to_frame()["identities"].map(len)) == [1, 1, 1, 0]
    assert repr(result) == "<Annotated with 3 mentions in 3 of 4 rows>"
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert list(annotate([]).to_frame().columns) == ["text", "identities"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("Muslims are welcome.", "texts must be a list"),
        (3, "must be a list"),
        (["a", 3], "is not text"),
        (datasets.DatasetDict(train=datasets.Dataset.from_dict(COLUMNS)), "the splits train"),
    ],
)
def test_what_is_no_corpus_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        annotate(texts)


def test_an_error_names_the_argument_for_its_flag():
    with pytest.raises(InputError, match="In Python, --label-column is labels="):
        audit(FRAME, labels="toxik")
    with pytest.raises(TypeError, match="label_colum"):
        audit(FRAME, label_colum="toxic")
