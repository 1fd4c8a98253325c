from pathlib import Path

import pytest

from spacy_tidal.errors import InputError
from spacy_tidal.tables import ReadOptions, check_output, read_table


@pytest.fixture
def make(tmp_path):
    def make(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return tmp_path

    return make


def texts(source):
    table = read_table(source)
    column = table.text_column()
    return [row.text(column) for row in table]


def test_folders_and_globs_are_read_in_natural_order(make):
    folder = make({"p-2.csv": "id,text\n1,two\n", "p-10.csv": "Text;id\nten;2\n", "_SUCCESS": ""})
    assert texts(folder) == texts(f"{folder}/*.csv") == ["two", "ten"]
    with pytest.raises(InputError, match="no such file"):
        read_table(f"{folder}/*.tsv")


def test_files_may_spell_a_column_differently(make):
    files = {"a.csv": "TEXT\n", "b.jsonl": '{"Text": "one"}\n', "c.csv": "id,text\n1,two\n"}
    assert texts(make(files)) == ["one", "two"]


def test_notes_about_the_data_are_not_data(make, caplog):
    folder = make({"a.csv": "text\none\n", "README.txt": "About", "dataset_info.json": "{}"})
    assert texts(f"{folder}/*") == ["one"]
    assert texts(make({"notes.txt": "A note"})) == ["one"]
    assert "Left out 3 file(s)" in caplog.text
    assert texts(folder / "README.txt") == ["About"]
    (folder / "a.csv").unlink()
    assert texts(folder) == ["A note"]


def test_hive_folders_become_columns_however_they_are_named(make, monkeypatch):
    name = "set/split=test/day=a%2Fb/gone=__HIVE_DEFAULT_PARTITION__/text=no/0.csv"
    folder = make({name: "text\none\n"})
    monkeypatch.chdir((folder / name).parent)
    for source in (folder / "set", f"{folder}/set/**/*.csv", folder / name, "0.csv"):
        table = read_table(source)
        assert table.find("Split") == "split"
        assert [row.fields for row in table] == [
            {"text": "one", "split": "test", "day": "a/b", "gone": None}
        ]


def test_a_document_is_named_with_no_absolute_path(make, monkeypatch):
    folder = make({"docs/pos/1.txt": "a", "docs/neg/1.txt": "b"})
    monkeypatch.chdir(folder)

    def names(source):
        return [row.get("file") for row in read_table(source, ReadOptions(format="document"))]

    assert names(folder / "docs") == ["neg/1.txt", "pos/1.txt"]
    assert names(folder / "docs/pos/1.txt") == ["1.txt"]
    assert names("docs") == ["docs/neg/1.txt", "docs/pos/1.txt"]


def test_a_name_reaches_the_terminal_as_text(make, caplog):
    name = "a\x1b[2J"
    files = {".csv": "id,text\n1,a,b\n", ".json": "[", ".xlsx": "x", ".tsv": "", ".bin": ""}
    folder = make({f"{name}/{name}{suffix}": content for suffix, content in files.items()}) / name
    assert texts(folder / f"{name}.tsv") == []
    for source in (folder, *(folder / f"{name}{suffix}" for suffix in (".json", ".xlsx", ".no"))):
        with pytest.raises(InputError, match=r"a\\x1b\[2J") as caught:
            texts(source)
        assert str(caught.value).isprintable()
    with pytest.raises(InputError, match=r"^[^\x1b]*$"):
        check_output(Path(folder, name, name))
    assert len(caplog.messages) >= 2 and all(map(str.isprintable, caplog.messages))


def test_a_file_that_is_named_twice_is_read_once(tmp_path, caplog):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(name)
    table = read_table([tmp_path / "b.txt", tmp_path / "*.txt"])
    assert [row.text("text") for row in table] == ["b", "a"]
    assert "1 file(s) were named again" in caplog.text
