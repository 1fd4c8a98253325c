import csv
import datetime

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.errors import InputError
from spacy_tidal.tables import Row, atomic_output, check_output, read_table, write_rows, write_text

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", "\t=1", " =1"]


def save(path, rows, **options):
    with write_rows(path, **options) as write:
        for row in rows:
            write(row)
    return path


def load(path):
    return [row.fields for row in read_table(path)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json.gz", "a.parquet"])
@given(texts=st.lists(st.text(), min_size=1, max_size=5))
def test_exact_formats_give_back_any_text(tmp_path_factory, name, texts):
    rows = [{"id": index, "text": text} for index, text in enumerate(texts + FORMULAS)]
    assert load(save(tmp_path_factory.getbasetemp() / name, rows)) == rows


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz"])
@given(texts=st.lists(st.text('ab ,;|\t"\r\né'), min_size=1, max_size=5))
def test_delimited_formats_give_back_any_text_that_is_no_formula(tmp_path_factory, name, texts):
    rows = [{"id": str(index), "text": "a" + text} for index, text in enumerate(texts)]
    assert load(save(tmp_path_factory.getbasetemp() / name, rows)) == rows


def test_csv_text_cannot_run_and_numbers_stay_numbers(tmp_path):
    path = save(tmp_path / "a.csv", [{"=head": value} for value in [*FORMULAS, "-0.5", -1]])
    with path.open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=head", *(f"'{formula}" for formula in FORMULAS), "-0.5", "-1"]


def test_xlsx_text_cannot_run_and_reads_back(tmp_path):
    texts = [*FORMULAS, "#N/A", "bell\x07", "_x0041_", "007"]
    rows = [{"id": index, "text": text} for index, text in enumerate(texts)]
    path = save(tmp_path / "a.xlsx", rows)
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["B"]} == {"s"}
    assert load(path) == rows


def test_xlsx_refuses_to_cut_a_text(tmp_path):
    with pytest.raises(InputError, match=r"Row 1.*32,767"):
        save(tmp_path / "a.xlsx", [{"text": "a" * 40_000}])
    assert not list(tmp_path.iterdir())


def test_jsonl_is_strict_and_keeps_lone_surrogates(tmp_path):
    row = {"text": "a\ud83d\u2028", "score": float("nan"), "day": datetime.date(2020, 1, 2)}
    written = save(tmp_path / "a.jsonl", [row]).read_text()
    assert written == '{"text": "a\\ud83d\\u2028", "score": null, "day": "2020-01-02"}\n'


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.parquet"])
def test_other_formats_keep_the_row_of_a_lone_surrogate(tmp_path, name):
    assert load(save(tmp_path / name, [{"text": "a\ud83db"}])) == [{"text": "a\ufffdb"}]


def test_columns_and_types_that_come_late_are_kept(tmp_path):
    first = {"id": 1, "score": 1, "found": [], "big": 2**53 + 1}
    last = {"id": "x", "score": 0.5, "found": [{"start": 0}], "late": "yes", "big": 0.5}
    rows = [first] * 6000 + [last]
    table = pq.read_table(save(tmp_path / "a.parquet", rows)).to_pylist()
    assert table[0] == {"id": "1", "score": 1.0, "found": [], "big": str(2**53 + 1), "late": None}
    assert table[-1] == last | {"big": "0.5"}
    assert load(save(tmp_path / "a.csv", rows))[-1]["late"] == "yes"


def test_text_and_docbin_are_made_of_the_text_column(tmp_path):
    rows = [{"id": "007", "new": "two\nlines"}]
    assert save(tmp_path / "a.txt", rows, text_column="new").read_text() == "two lines\n"
    assert load(save(tmp_path / "a.spacy", rows, text_column="new")) == rows
    with pytest.raises(InputError, match="could not hold"):
        save(tmp_path / "b.txt", rows)


def test_a_failure_leaves_the_earlier_output_as_it_was(tmp_path):
    path = tmp_path / "out"
    write_text(path, "earlier")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])
    write_text(path, "later")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("later", 0o600)


def test_no_name_for_an_input_can_be_an_output(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("text\n")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name in ("in.csv", "soft", "hard"):
        with pytest.raises(InputError, match="also an input"):
            write_text(tmp_path / name, "", inputs=[source])
    assert source.read_text() == "text\n"


def test_outputs_are_checked_before_the_work(tmp_path):
    for paths, message in [
        ([tmp_path], "is a folder"),
        ([tmp_path / "no" / "a.csv"], "does not exist"),
        ([tmp_path / "a", tmp_path / "a"], "two outputs"),
    ]:
        with pytest.raises(InputError, match=message):
            check_output(*paths)


@given(st.lists(st.sampled_from(["a", "input_a", "input_input_a", "b", "c"]), unique=True))
def test_added_fields_push_no_field_out(names):
    merged = Row({name: name for name in names}, 1).extended({"a": 1, "b": 2})
    assert list(merged.values()) == [*names, 1, 2]
    assert (merged["a"], merged["b"]) == (1, 2)
