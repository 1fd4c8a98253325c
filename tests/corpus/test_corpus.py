"""Every kind of input is one corpus."""

import json

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from spacy_tidal import InputError, agreement, annotate, audit, debias, portray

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


def test_a_frame_comes_back_with_its_long_ids_categories_and_named_index():
    frame = FRAME.assign(
        reply_to=pd.array([2**60 + 1, None, 2**60 + 3, 7]), kind=pd.Categorical(list("abba"))
    ).set_axis(pd.Index(list("wxyz"), name="id"))
    result = annotate(frame)
    assert result.to_frame().drop(columns="identities").equals(frame)
    assert [row["id"] for row in result] == list("wxyz")
    added = debias(frame, "toxic").to_frame()
    assert added[:4].set_index("id")[list(frame)].equals(frame)
    assert debias(frame, "toxic", strategy="weight").to_frame()[list(frame)].equals(frame)


def test_dates_stay_dates_and_fit_in_json():
    days = np.array(["2020-01-02"], "datetime64[ns]")
    for table in ({"text": ["Hi."], "day": days}, pd.DataFrame({"text": ["Hi."], "day": days})):
        assert annotate(table).to_dict()["records"][0]["day"] == "2020-01-02T00:00:00"


def test_an_ordered_column_keeps_its_order_and_its_name():
    levels = pd.Categorical(["mid", "high", "low", "low"], ["low", "mid", "high"], ordered=True)
    frame = FRAME.assign(level=levels)
    for by in ("level", frame["level"], levels):
        assert list(audit(frame, by=by).to_dict()["by"]) == ["low", "mid", "high"]
    report = portray(frame, by=frame["level"], fast=True).to_dict()
    assert (report["by"], list(report["values"])) == ("level", ["low", "mid", "high"])


@pytest.mark.parametrize(
    ("time", "options", "period"),
    [
        ([2020, 2021] * 2, {"time_format": "%Y"}, "2020"),
        ([2020, 2021, 2050, 2090], {"bin": "month"}, "2020"),
        (pd.period_range("2020", periods=4, freq="Q"), {"bin": "quarter"}, "2020 Q1"),
        ([1600000000.25] * 4, {}, "2020-09-13"),
    ],
)
def test_times_as_a_notebook_has_them(time, options, period):
    report = portray(TEXTS, time=time, fast=True, **options).to_dict()
    assert report["time"]["periods"][0]["period"] == period


def test_a_time_column_with_no_times_is_named(caplog):
    portray(TEXTS, time=[None] * 4, fast=True)
    assert "holds no years or dates" in caplog.text


@pytest.mark.parametrize("name", ["text", "identities", "debias_weight", " id ", ""])
def test_an_index_takes_the_place_of_no_column(name):
    frame = FRAME.set_axis(pd.Index(["Sikhs came to town."] * 4, name=name))
    found, weighted = (
        annotate(frame).to_frame(),
        debias(frame, "toxic", strategy="weight").to_frame(),
    )
    assert list(found["identities"].map(len)) == [1, 1, 1, 0]
    assert (list(found), list(weighted)) == ([*FRAME, "identities"], [*FRAME, "debias_weight"])


def test_an_index_can_be_named_and_is_no_rater():
    assert list(audit(FRAME.set_index("toxic"), by="toxic").to_dict()["by"]) == ["0", "1"]
    ratings = pd.DataFrame({"ann": [5, 2, 3], "bob": [5, 2, 3]})
    assert agreement(ratings.rename_axis("essay")).to_dict() == agreement(ratings).to_dict()


def test_a_repeated_column_keeps_its_own_type():
    more = pd.Series([5, 6, 7, 8], name="k"), pd.Series(pd.Categorical(list("abab")), name="k")
    found = annotate(pd.concat([FRAME, *more], axis=1)).to_frame()
    assert (list(found["k"]), found["k_2"].dtype) == ([5, 6, 7, 8], "category")
