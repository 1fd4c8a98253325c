import bz2
import gzip
import io
import json
import sys
import time

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_tidal.errors import InputError
from spacy_tidal.tables import ReadOptions, parse_label, parse_number, read_small_csv, read_table

CLEAN = 'id,text,score\n007,"Café, isn’t it",0.25\n008,NA,1\n009,,0.5\n'
EXPECTED = [("007", "Café, isn’t it", 0.25), ("008", "NA", 1.0), ("009", "", 0.5)]
SEMICOLONS = "id;text;score\n007;Café, isn’t it;0,25\n008;NA;1\n009;;0,5\n"
TABS = "id\ttext\tscore\n007\tCafé, isn’t it\t0.25\n008\tNA\t1\n009\t\t0.5\n"
RECORDS = [{"id": id, "text": text or None, "score": score} for id, text, score in EXPECTED]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
COLUMNS = {key: [record[key] for record in RECORDS] for key in RECORDS[0]}


def workbook(*sheets):
    book = openpyxl.Workbook()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {index}")
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet():
    pq.write_table(pa.table(COLUMNS), data := io.BytesIO())
    return data.getvalue()


SHEET = [["id", "text", "score"], *EXPECTED]
SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16-no-bom.csv": CLEAN.encode("utf-16-be"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": SEMICOLONS,
    "declared.csv": "sep=;\n" + SEMICOLONS,
    "tabs.csv": TABS,
    "tabs.tsv": TABS,
    "excel-unicode.txt": TABS.encode("utf-16"),
    "titled.csv": "Comments, May\n\n" + CLEAN,
    "padded-title.csv": "Comments;;\n;;\n" + SEMICOLONS + ";;\n",
    "empty-rows.csv": CLEAN.replace("\n", "\n\n"),
    "headers.csv": CLEAN.replace("id,text,score", "ID , Text,SCORE"),
    "margins.csv": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "zipped.csv.gz": gzip.compress(CLEAN.encode()),
    "zipped-unnamed.csv": bz2.compress(CLEAN.encode()),
    "lines.jsonl": JSONL,
    "lines.json": JSONL.encode("utf-16"),
    "array.json": json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "columns.json": json.dumps(COLUMNS),
    "pandas.json": json.dumps({key: dict(enumerate(v)) for key, v in COLUMNS.items()}),
    "book.xlsx": workbook([["Comments"], [], *SHEET, []]),
    "table.parquet": parquet(),
    "table.parquet.gz": gzip.compress(parquet()),
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(as_bytes(content))
        return read_table(tmp_path / name, ReadOptions(**options))

    return read


def triples(table):
    id, text, score = table.column("id"), table.text_column(), table.column("score")
    return list(table.parse(lambda row: (row.text(id), row.text(text), row.score(score))))


def texts(table):
    column = table.text_column()
    return list(table.parse(lambda row: row.text(column)))


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, name):
    assert triples(read(name, SAVED[name])) == EXPECTED


@pytest.mark.parametrize("name", SAVED)
def test_standard_input_needs_no_name(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_bytes(SAVED[name]))))
    assert triples(read_table("-")) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "one, two\n\nthree\u2028four\n\n", ["one, two", "", "three\u2028four"]),
        ("no-suffix", "Well, it rains\nYes, it does\n", ["Well, it rains", "Yes, it does"]),
        ("a.csv", 'text\nWell, yes\n""\n"No, never"\n', ["Well, yes", "", "No, never"]),
        ("a.csv", 'id, text\n1, "Well, yes"\n', ["Well, yes"]),
        ("a.csv", 'id,text\n1,"two\r\nlines"\n', ["two\r\nlines"]),
        (
            "a.csv",
            "n,utt\n1,this is some prose\n2,and so is this\n",
            ["this is some prose", "and so is this"],
        ),
        (
            "a.tsv",
            'id\ttext\n1\t"Hi" she said\n2\t"open\n3\tshut"\n',
            ['"Hi" she said', '"open', 'shut"'],
        ),
        ("a.jsonl", '{"text": "a \\ud83d b"}\n', ["a \ufffd b"]),
        ("a.csv", b"id,text\n1,a \xed\xa0\xbd b\n", ["a \ufffd b"]),
        ("a.json", '["one", "two"]', ["one", "two"]),
        ("a.csv", "", []),
        ("a.csv", "id,text\n", []),
        ("a.json", "[]", []),
    ],
)
def test_texts(read, name, content, expected):
    assert texts(read(name, content)) == expected


def test_the_first_accent_may_come_late(read):
    content = "id,text\n" + f"1,{'plain ' * 50}\n" * 2000 + "2,café\n"
    assert texts(read("a.csv", content.encode("cp1252")))[-1] == "café"


def test_a_long_json_array_streams_across_buffers(read):
    expected = [f"{'é😀' * (n % 90)} {n}" for n in range(3000)]
    content = json.dumps([{"text": text} for text in expected], ensure_ascii=False)
    assert texts(read("a.json", content)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,ok\n2,too,many\n", r"row 2 \(line 3\): it has 3 cell.*--skip-bad"),
        ("a.csv", "id,text\n1,too,many\n2,too,many\n", r"row 1 \(line 2\)"),
        ("a.csv", 'id,text\n1,"open\n2,ok\n', r"row 1 \(line 2\): a quote is not closed"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "row 2: it is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n{"id": 2}\n', 'row 2: it has no field "text"'),
        ("a.jsonl", '{"text": ["a"]}\n', "is not text"),
        ("a.jsonl", '{"text": ' + "[" * 150 + "]" * 150 + "}\n", "limit of 100"),
        ("a.json", "[" * 100_000, "limit of 100"),
        ("a.json", '[{"text": "a"},\n{"text": "b"', "line 2: not valid JSON"),
        ("a.txt", "a" * 5_000_001, "limit is 5,000,000"),
        ("a.csv", "id,text\n1,привет всем\n".encode("cp1251"), "--encoding"),
        ("a.csv", "id,text\n1,don’t\n".encode("mac_roman"), "--encoding"),
        ("a.csv", "id,text\n1,café é\n".encode() + b"2,caf\xe9\n", "row 2.*not UTF-8"),
        ("a.csv", "id,title,note\n1,a,b\n", "no obvious text column; it has id, title, note"),
        ("a.csv", "1,this has no header\n2,nor has this one\n", "--header-row 0"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "cut short"),
        ("a.parquet", parquet()[:-20], "damaged"),
        ("a.xlsx", "not a workbook", "damaged"),
        ("a.spacy", "not a DocBin", "damaged"),
        ("a.xlsx", workbook(SHEET, SHEET), "Part 0, Part 1. Choose with --sheet"),
        ("a.csv", bytes(range(256)), "binary data"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        texts(read(name, content))


PIECES = [
    b"text",
    b"id",
    b"a b c",
    b'"text":',
    b"\xe9",
    b"\xc3\xa9",
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"sep=",
]


@settings(max_examples=400)
@given(
    pieces=st.lists(
        st.sampled_from(PIECES + [bytes([b]) for b in b',,;\t""\n\n\r\0 1[]{}:']), max_size=25
    ),
    name=st.sampled_from(["a", "a.csv", "a.tsv", "a.json", "a.jsonl", "a.txt"]),
    skip=st.booleans(),
)
def test_any_bytes_give_texts_or_a_message(tmp_path_factory, pieces, name, skip):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(b"".join(pieces))
    try:
        found = texts(
            read_table(path, ReadOptions(skip_bad=path.with_name("bad") if skip else None))
        )
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert all(text.encode().decode() == text for text in found)


def test_flags_settle_what_is_ambiguous(read):
    assert texts(read("a.csv", "text\nпривет\n".encode("cp1251"), encoding="cp1251")) == ["привет"]
    assert texts(read("a.csv", "1,this has no header\n", header_row=0)) == ["this has no header"]
    assert texts(read("a.csv", "id,text\nid,body\n1,a\n", header_row=2)) == ["a"]
    assert texts(read("a.csv", "id:text\n1:a, b\n", delimiter=":")) == ["a, b"]
    assert texts(read("a.txt", "one\ntwo\n", format="document")) == ["one\ntwo\n"]
    assert triples(read("a.xlsx", workbook([["x"]], SHEET), sheet="part 1")) == EXPECTED


def test_a_missing_column_suggests_the_flag(read):
    with pytest.raises(InputError, match=r"it has id, comment_text\. Pass --text-column comment_t"):
        read("a.csv", "id,comment_text\n1,a\n").text_column("text")


def test_an_endless_line_is_refused_quickly(read):
    started = time.process_time()
    with pytest.raises(InputError, match="limit of 64,000,000"):
        read("a.txt.gz", gzip.compress(b"a" * 1_000_000) * 500)
    assert time.process_time() - started < 5


def test_repeated_and_blank_headers_lose_no_cell(read):
    (row,) = read("a.csv", "text,text,,x\na,b,c,d\n")
    assert row.fields == {"text": "a", "text_2": "b", "column_3": "c", "x": "d"}


def test_skipped_rows_go_to_the_side_file(read, tmp_path):
    side = tmp_path / "bad.jsonl"
    content = 'id,text,score\n1,"open,0\n2,fine,1\n3,odd,high\n4,short\n'
    assert triples(read("a.csv", content, skip_bad=side)) == [("2", "fine", 1.0)]
    notes = [json.loads(line) for line in side.read_text().splitlines()]
    assert [(note["row"], note["content"]) for note in notes] == [
        (1, '1,"open,0\n'),
        (3, {"id": "3", "text": "odd", "score": "high"}),
        (4, ["4", "short"]),
    ]


def test_folders_and_globs_are_read_in_natural_order(tmp_path):
    (tmp_path / "part-2.csv").write_text("id,text\n1,two\n")
    (tmp_path / "part-10.csv").write_text("Text;id\nten;2\n")
    (tmp_path / "_SUCCESS").touch()
    assert texts(read_table(tmp_path)) == texts(read_table(f"{tmp_path}/*.csv")) == ["two", "ten"]
    with pytest.raises(InputError, match="no such file"):
        read_table(f"{tmp_path}/*.tsv")


def test_a_small_csv_keeps_its_line_numbers(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_bytes(
        "My terms\n\nTerm;Group;Other Meanings\n café ;X\n\nb;Y;name\n".encode("cp1252")
    )
    assert read_small_csv(path) == [
        (4, {"term": "café", "group": "X", "other_meanings": ""}),
        (6, {"term": "b", "group": "Y", "other_meanings": "name"}),
    ]


@pytest.mark.parametrize(
    ("cell", "decimal", "number"),
    [
        ("0,731", None, 0.731),
        (" −1,5 ", None, -1.5),
        ("50 %", None, 0.5),
        ("1e-3", None, 0.001),
        ("1.234,5", None, 1234.5),
        ("1,234.5", None, 1234.5),
        ("1,000", ",", 1.0),
        ("1,000", ".", 1000.0),
        ("n/a", None, None),
        (float("nan"), None, None),
    ],
)
def test_numbers(cell, decimal, number):
    assert parse_number(cell, decimal) == number


@pytest.mark.parametrize("cell", ["1,000", "high", "inf", "1e999", "1_0", "0 1", [1], 10**400])
def test_what_is_not_clearly_a_number_is_refused(cell):
    with pytest.raises(InputError):
        parse_number(cell)


def test_labels():
    assert [parse_label(cell) for cell in ("TRUE", " no", True, "0,5", "")] == [1, 0, 1, 0.5, None]
