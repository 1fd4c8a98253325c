import csv
import datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.errors import InputError
from spacy_tidal.tables import (
    ReadOptions,
    Row,
    atomic_output,
    check_output,
    read_table,
    write_rows,
    write_text,
)
from spacy_tidal.tables.atomic import beside, open_working_file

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


def test_csv_text_cannot_run_and_numbers_stay_numbers(tmp_path, caplog):
    path = save(tmp_path / "a.csv", [{"=head": value} for value in [*FORMULAS, "-0.5", -1]])
    with path.open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=head", *(f"'{formula}" for formula in FORMULAS), "-0.5", "-1"]
    assert "7 cell(s) start like a formula" in caplog.text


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


@pytest.mark.parametrize("name", ["a.csv.bz2", "a.jsonl.xz", "a.jsonl.zst", "a.parquet.gz"])
def test_compressed_output_reads_back_and_is_the_same_each_time(tmp_path, name):
    rows = [{"text": "café"}]
    written = save(tmp_path / name, rows).read_bytes()
    assert load(tmp_path / name) == rows
    assert not written.startswith((b"text", b"{", b"PAR1"))
    assert save(tmp_path / f"other-{name}", rows).read_bytes() == written


NANOSECONDS = 1_700_000_000_123_456_789
TYPED = {
    "zoned": pa.array([NANOSECONDS, None], pa.timestamp("ns", "Europe/Paris")),
    "milliseconds": pa.array([1, 2], pa.timestamp("ms")),
    "far": pa.array([10**18, 0], pa.timestamp("us")),
    "time": pa.array([123_456_789, None], pa.time64("ns")),
    "duration": pa.array([1, 2], pa.duration("ns")),
    "decimal": pa.array([Decimal("1.50"), None], pa.decimal128(12, 2)),
    "small": pa.array([1, -2], pa.int8()),
    "unsigned": pa.array([2**63 + 5, 0], pa.uint64()),
    "single": pa.array([0.1, None], pa.float32()),
    "category": pa.array(["b", "a"], pa.dictionary(pa.int8(), pa.string())),
    "ordered": pa.DictionaryArray.from_arrays([2, 0], ["low", "mid", "high"], ordered=True),
    "empty": pa.array([None, None], pa.int16()),
    "map": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
    "nested": pa.array(
        [[{"at": NANOSECONDS}], []], pa.list_(pa.struct({"at": pa.timestamp("ns")}))
    ),
    "vector": pa.array([[1, 2], [3, 4]], pa.list_(pa.float32(), 2)),
    "bytes": pa.array([b"\xff", b""], pa.large_binary()),
}


def test_parquet_keeps_the_types_of_its_input(tmp_path):
    pq.write_table(pa.table(TYPED), tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    save(tmp_path / "out.parquet", (row.fields for row in table), types=table.types)
    assert pq.read_table(tmp_path / "out.parquet").equals(pq.read_table(tmp_path / "in.parquet"))


def test_a_type_gives_way_to_values_that_it_would_change(tmp_path):
    types = {"n": pa.int8(), "x": pa.float32(), "s": pa.struct({"a": pa.int8()})}
    rows = [{"n": 300, "x": 0.1, "s": {"a": 1, "b": 2}, "input_n": 1}]
    table = pq.read_table(save(tmp_path / "a.parquet", rows, types=types))
    assert (table.to_pylist(), table["input_n"].type) == (rows, pa.int8())


def test_rows_with_no_fields_in_common_make_no_table(tmp_path):
    with pytest.raises(InputError, match="too few fields in common"):
        save(tmp_path / "a.csv", ({f"key{n}": n} for n in range(20_000)))


def test_no_file_of_an_input_folder_can_be_an_output(tmp_path):
    (model := tmp_path / "model" / "vocab").mkdir(parents=True)
    (model / "strings.json").touch()
    (tmp_path / "blob").touch()
    (model / "linked.json").symlink_to(tmp_path / "blob")
    (tmp_path / "alias.json").symlink_to(model / "strings.json")
    for path in (model / "strings.json", model / "linked.json", tmp_path / "alias.json"):
        with pytest.raises(InputError, match="also an input"):
            check_output(path, inputs=[tmp_path / "model"])
    write_text(model / "new.json", "new", inputs=[tmp_path / "model"])
    assert (model / "new.json").read_text() == "new"


def test_working_files_are_as_private_as_their_output(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,a,b\n2,c\n")
    (folder := tmp_path / "out").mkdir()
    output = folder / "a.csv"
    output.touch(mode=0o600)
    beside(output, "resume").touch(mode=0o644)
    table = read_table(tmp_path / "in.csv", ReadOptions(skip_bad=folder / "a.csv.bad.jsonl"))
    with write_rows(output) as write, open_working_file(beside(output, "resume")):
        for row in table:
            write(row.fields)
            assert [path.stat().st_mode & 0o777 for path in folder.iterdir()] == [0o600] * 4
    assert [path.stat().st_mode & 0o777 for path in folder.iterdir()] == [0o600] * 3


def test_objects_with_no_keys_in_common_are_written_as_text(tmp_path):
    rows = [{"counts": {f"word{n}": 1}} for n in range(1500)]
    assert load(save(tmp_path / "a.parquet", rows))[0] == {"counts": '{"word0": 1}'}


def test_an_empty_zstd_output_has_its_frame(tmp_path):
    with write_rows(tmp_path / "none.jsonl.zst"):
        pass
    assert (tmp_path / "none.jsonl.zst").read_bytes().startswith(bytes.fromhex("28b52ffd"))
