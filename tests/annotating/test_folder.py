import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from spacy_tidal import InputError, annotate
from spacy_tidal.cli import main
from spacy_tidal.corpus import parts


def rows(file, count=30):
    return [{"id": f"{file}-{n}", "text": "Sikhs vote" if n % 3 else "noon"} for n in range(count)]


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with xopen(path, "w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def read(folder):
    found = {}
    for path in sorted(folder.glob("[!.]*")):
        with xopen(path) as file:
            found[path.name] = list(map(json.loads, file))
    return found


@pytest.fixture
def source(tmp_path):
    for name in ("a.jsonl", "b.json.gz", "2020/c.jsonl.zst"):
        save(tmp_path / "in" / name, rows(name))
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_parts_hold_what_one_file_would(source, tmp_path, jobs, capsys):
    assert main(["annotate", source, "-o", f"{tmp_path}/new/out/", "--jobs", jobs]) == 0
    written = read(tmp_path / "new" / "out")
    assert list(written) == ["2020-c.jsonl.zst", "a.jsonl", "b.jsonl.gz"]
    assert [row for part in written.values() for row in part] == list(annotate(source))
    assert "60 mentions in 60 of 90 rows" in capsys.readouterr().err


def test_a_rerun_does_only_missing_and_changed_parts(source, out):
    annotate(source, output=out)
    before = {path.name: path.stat().st_mtime_ns for path in out.iterdir()}
    (out / "a.jsonl").unlink()
    save(source / "b.json.gz", rows("b", 3))
    save(source / "d.jsonl", rows("d", 6))
    assert annotate(source, output=out).to_dict()["rows"] == 69
    assert (out / "2020-c.jsonl.zst").stat().st_mtime_ns == before["2020-c.jsonl.zst"]
    assert list(map(len, read(out).values())) == [30, 30, 3, 6]


def test_other_settings_redo_every_part(source, out, tmp_path):
    annotate(source, output=out)
    (tmp_path / "terms.csv").write_text("term,group\nnoon,TIME\n")
    annotate(source, output=out, lexicon=tmp_path / "terms.csv")
    groups = {m["group"] for part in read(out).values() for r in part for m in r["identities"]}
    assert groups == {"TIME"}


def test_a_broken_row_leaves_no_part_and_can_be_set_aside(source, out):
    (source / "b.json.gz").write_bytes(gzip.compress(b'{"text": "a"}\n{"text": "b"}\n{"te\n'))
    with pytest.raises(InputError, match=r"b\.json\.gz, row 3"):
        annotate(source, output=out)
    assert list(read(out)) == ["2020-c.jsonl.zst", "a.jsonl"]
    assert annotate(source, output=out, skip_bad=True).to_dict()["rows"] == 62
    assert [name for name in read(out) if "bad" in name] == ["b.jsonl.gz.bad.jsonl"]


def test_row_groups_become_parts_of_one_schema(tmp_path, out, monkeypatch):
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    texts = ["noon"] * 4 + ["Sikhs"] * 4
    pq.write_table(pa.table({"text": texts}), tmp_path / "x.parquet", row_group_size=4)
    annotate(tmp_path / "x.parquet", output=f"{out}/", jobs=2)
    first, second = sorted(out.glob("*.parquet"))
    assert pq.read_schema(first) == pq.read_schema(second)
    assert pq.read_table(out).to_pylist() == list(annotate(tmp_path / "x.parquet"))
    pq.write_table(pa.table({"text": texts[:2]}), tmp_path / "x.parquet")
    annotate(tmp_path / "x.parquet", output=f"{out}/")
    assert [path.name for path in out.glob("*.parquet")] == ["x.parquet"]


def test_no_input_and_no_other_runs_part_is_replaced(source, out, tmp_path):
    for inside in (source, source / "out", tmp_path):
        with pytest.raises(InputError, match="overlaps the input"):
            annotate(source, output=f"{inside}/")
    (tmp_path / "link").symlink_to(source)
    with pytest.raises(InputError, match="overlaps the input"):
        annotate(source, output=tmp_path / "link")
    annotate(source, output=out)
    before = read(out)
    save(tmp_path / "other" / "a.jsonl", rows("other"))
    with pytest.raises(InputError, match=r"already holds a\.jsonl"):
        annotate(tmp_path / "other", output=out)
    assert read(out) == before
    with pytest.raises(InputError, match=r"already holds a\.jsonl"):
        annotate(source, output=tmp_path / "other")


@pytest.mark.parametrize("is_a_part", [True, False])
def test_a_file_that_grows_into_row_groups_replaces_no_other(tmp_path, out, monkeypatch, is_a_part):
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    (source := tmp_path / "in").mkdir()
    for path in (source / "x.parquet", (source if is_a_part else out) / "x-00000.parquet"):
        pq.write_table(pa.table({"text": ["noon"]}), path)
    annotate(source, output=out)
    before = (out / "x-00000.parquet").read_bytes()
    pq.write_table(pa.table({"text": ["Sikhs"] * 4}), source / "x.parquet", row_group_size=2)
    with pytest.raises(InputError, match=r"already holds x-00000\.parquet"):
        annotate(source / "x.parquet", output=f"{out}/")
    assert (out / "x-00000.parquet").read_bytes() == before


def test_an_input_keeps_its_part_as_more_are_named(source, out, caplog):
    annotate([source / "2020" / "c.jsonl.zst"], output=f"{out}/")
    save(source / "a.json", rows("twin"))
    annotate(source, output=out)
    assert list(read(out)) == ["a.json.jsonl", "a.jsonl.jsonl", "b.jsonl.gz", "c.jsonl.zst"]
    annotate(source / "2020", output=out)
    assert "also holds the parts of 3 earlier inputs" in caplog.text


def test_a_part_that_was_cut_short_is_written_again(source, out):
    annotate(source, output=out)
    before = read(out)
    (out / "a.jsonl").write_text("")
    annotate(source, output=out)
    assert read(out) == before


def test_names_and_partitions_are_those_of_the_whole_input(tmp_path, monkeypatch):
    home = tmp_path / "user=x" / "work"
    for name in ("in/y=1/a/1.txt", "in/y=2/b/1.txt"):
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text("Sikhs vote")
    monkeypatch.chdir(home)
    annotate("in", format="document", output="out/", jobs=2)
    written = [row for part in read(home / "out").values() for row in part]
    assert written == list(annotate("in", format="document"))


def test_an_empty_partition_has_every_column(tmp_path, out):
    for year, texts in (("2020", []), ("2021", ["Sikhs"])):
        (folder := tmp_path / "in" / f"y={year}").mkdir(parents=True)
        pq.write_table(pa.table({"text": pa.array(texts, pa.string())}), folder / "0.parquet")
    annotate(tmp_path / "in", output=out)
    assert pq.read_table(out).to_pylist() == list(annotate(tmp_path / "in"))


def test_texts_in_memory_have_no_parts(out):
    with pytest.raises(InputError, match="a part for each input file"):
        annotate(["Sikhs vote"], output=f"{out}/")
