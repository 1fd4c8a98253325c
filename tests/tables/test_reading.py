import bz2
import gzip
import io
import json
import lzma
import re
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_tidal.errors import InputError
from spacy_tidal.tables import (
    ReadOptions,
    binary,
    parse_label,
    parse_number,
    read_small_csv,
    read_table,
)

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
    "utf32.csv": CLEAN.encode("utf-32"),
    "windows.csv": CLEAN.replace("\n", "\r\n"),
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
    "unzipped.csv.gz": CLEAN,
    "zipped.csv.xz": lzma.compress(CLEAN.encode()),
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
        ("a.csv", "text\na \ud83d b\n".encode("utf-16", "surrogatepass"), ["a \ufffd b"]),
        (
            "a.json",
            '[{"text": "a\\ud83d\tb", "n": NaN, "id": 99999999999999999999}]',
            ["a\ufffd\tb"],
        ),
        ("a.json", '{"text": "a"}{"text": "b"}', ["a", "b"]),
        (
            "a.csv",
            ",text\n0,Muslims are nice\n1,So are Jews\n",
            ["Muslims are nice", "So are Jews"],
        ),
        ("a.csv", ",0\n0,Muslims are nice\n1,So are Jews\n", ["Muslims are nice", "So are Jews"]),
        ("a.csv", ",,text\n0,0,one\n0,1,two\n", ["one", "two"]),
        (
            "a.csv",
            "feedback\nOh, nice\nWell, no\nYes, sure\n",
            ["Oh, nice", "Well, no", "Yes, sure"],
        ),
        ("a.csv", "id,text,note\n1,one,x\n2,two\n", ["one", "two"]),
        ("a.csv", "text,note\none,x\ntwo\n", ["one", "two"]),
        (
            "a.json",
            '{"body": "one whole row", "tags": [{"name": "a long tag"}]}',
            ["one whole row"],
        ),
        ("a.json", '{"said": "one whole row", "tags": [{"name": "tag"}]}', ["one whole row"]),
        ("a.json", '{"body": "one whole row", "replies": [{"body": "no"}]}', ["one whole row"]),
        ("a.json", '{"message": "all is well", "data": [{"body": "one"}]}', ["one"]),
        ("a.json", '{"about": "a data set", "posts": [{"body": "one"}]}', ["one"]),
        (
            "a.json",
            '{"messages": [{"role": "user", "content": "a"}, {"role": "x", "content": "b"}]}',
            ["a\n\nb"],
        ),
        ("a.json", '["one", "two"]', ["one", "two"]),
        ("a.csv", "", []),
        ("a.csv", "id,text\n", []),
        ("a.json", "[]", []),
    ],
)
def test_texts(read, name, content, expected):
    assert texts(read(name, content)) == expected


def test_an_undecodable_row_is_broken_however_late_it_comes(read, tmp_path):
    content = ("id,text\n" + f"1,{'plain ' * 50}\n" * 2000 + "2,café\n3,end\n").encode("cp1252")
    with pytest.raises(InputError, match=r"row 2001 \(line 2002\).*--encoding.*cp1252"):
        texts(read("a.csv", content))
    assert texts(read("a.csv", content, encoding="cp1252"))[-2:] == ["café", "end"]
    assert len(texts(read("a.csv", content, skip_bad=tmp_path / "bad"))) == 2001


def test_a_byte_order_mark_outranks_the_flag(read):
    assert texts(read("a.csv", "text\ncafé\n".encode("utf-8-sig"), encoding="cp1252")) == ["café"]


@pytest.mark.parametrize(
    ("content", "is_noted"),
    [
        ('id,text\n7,"one\n3,two\n9,six feet 2"\n', True),
        ('text,label\n"one,ok\ntwo,toxic\nsix feet 2",ok\n', True),
        ('id,text\n1,"Dear Jo,\nWell, hello"\n', False),
        ('id,text\n1,"Hi,\nThanks,\nJo,"\n', False),
        ('id,text\n1,"It costs\nabout 1,000"\n', False),
    ],
)
def test_a_cell_that_may_have_swallowed_rows_is_noted(read, caplog, content, is_noted):
    assert len(texts(read("a.csv", content))) == 1
    assert ("swallowed what look like rows" in caplog.text) == is_noted


def test_a_formula_with_no_saved_result_gives_its_text(read):
    content = workbook([["text"], ['="Muslims "&"are ""nice"""'], ["plain"], ["=) so is this"]])
    assert texts(read("a.xlsx", content)) == ['Muslims are "nice"', "plain", "=) so is this"]


def edited(content, changes):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(data := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for pattern, replacement in changes.items():
                part = re.sub(pattern, replacement, part)
            new.writestr(name, part)
    return data.getvalue()


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({rb"<v ?/>|<v></v>": b"<v>2</v>"}, "2"),
        ({rb"<v ?/>|<v></v>": b"<v>0</v>"}, "=A9"),
        ({rb"<v ?/>|<v></v>": b"<v>0</v>", b'fullCalcOnLoad="1"': b""}, "0"),
        ({b'<c r="B2"': b'<c r="B2" t="str"'}, ""),
    ],
)
def test_a_formula_gives_its_result_if_it_was_computed(read, changes, text):
    assert texts(read("a.xlsx", edited(workbook([["id", "text"], [1, "=A9"]]), changes))) == [text]


def test_a_row_past_the_limit_is_refused_in_binary_formats(read, monkeypatch):
    monkeypatch.setattr(binary, "MAX_RECORD", 100_000)
    huge = edited(workbook([["text"], ["here"]]), {b">here<": b">" + b"a" * 3_000_000 + b"<"})
    with pytest.raises(InputError, match="a row passes the limit"):
        read("a.xlsx", huge)
    for small_rows in (0, 50):
        cells = {"text": ["a"] * (small_rows + 1), "other": [""] * small_rows + ["b" * 200_000]}
        pq.write_table(pa.table(cells), data := io.BytesIO())
        with pytest.raises(InputError, match="a row passes the limit"):
            read("a.parquet", data.getvalue())
    assert len(texts(read("a.xlsx", workbook([["text"], *[["some words"]] * 3000])))) == 3000


def test_a_wide_table_names_every_column(read):
    table = read("a.csv", "text" + ",x" * 20_000 + "\nhello" + ",1" * 20_000 + "\n")
    assert (table.columns[-1], texts(table)) == ("x_20000", ["hello"])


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
        ("a.csv", "id,text\n1,Dvořák\n".encode("cp1250"), "--encoding.*cp1252"),
        ("a.csv", "id,téxt\n1,a\n".encode("cp1252"), "line 1.*--encoding"),
        ("a.csv", "id,said\n1,café\n".encode("cp1252"), "row 1.*--encoding"),
        ("a.csv", b"id,text\n1,ok\n2,cut\xe2\x80 here\n", r"row 2 \(line 3\).*not UTF-8"),
        ("a.json", b'[{"text": "a"}, {"text": "\xe9"}]', "row 2.*--encoding"),
        ("a.json", b'{"data": [{"text": "\xe9"}]}', "--encoding"),
        ("a.jsonl", b'{"text": "\xe9"}\n', "row 1.*--encoding"),
        ("a.txt", b"a\n\xe9\n", "row 2.*--encoding"),
        ("a.csv", CLEAN.encode("utf-16-be"), "no byte-order mark.*--encoding"),
        ("a.csv", CLEAN.encode("utf-16")[:-1], "cut short"),
        (
            "a.csv",
            'id,text\n1,"one\n2,two\n3,six feet 2"\n',
            "row 1.*swallowed what look like rows",
        ),
        ("a.csv", "id,text,n\n1,a b,0\n2,split by\na line break,1\n", r"row 3 \(line 4\)"),
        ("a.csv", "id,text,n\n1,a b,0\n2,1\n", r"row 2 \(line 3\): it has 2 cell"),
        ("a.csv", "id,text,n\n1,a b,0\n2,cut he", "row 2.*may be cut short"),
        ("a.csv", "id,text\n" + 'a","b\n' * 20_000, "too many unclosed quotes"),
        ("a.json", '[{"text": "a"},', "may be cut short"),
        ("a.csv", "1,Go Muslims!,0\n2,Jews are nice people,1\n", "--header-row 0"),
        ("a.csv", "ok,Hi there\ntoxic,they are fools\nok,they are nice\n", "--header-row 0"),
        ("a.csv", "Go Muslims!\nJews are nice people\n", "--header-row 0"),
        ("a.csv.bz2", bz2.compress(CLEAN.encode())[:20] + bytes(50), "damaged"),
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


def test_an_endless_line_is_refused(read):
    with pytest.raises(InputError, match="limit of 64,000,000"):
        read("a.txt.gz", gzip.compress(b"a" * 1_000_000) * 500)


def test_repeated_and_blank_headers_lose_no_cell(read):
    (row,) = read("a.csv", "text,text,,x\na,b,c,d\n")
    assert row.fields == {"text": "a", "text_2": "b", "column_3": "c", "x": "d"}


def test_skipped_rows_go_to_the_side_file(read, tmp_path):
    side = tmp_path / "bad.jsonl"
    content = 'id,text,score\n1,"open,0\n2,fine,1\n3,odd,high\n4\n'
    assert triples(read("a.csv", content, skip_bad=side)) == [("2", "fine", 1.0)]
    notes = [json.loads(line) for line in side.read_text().splitlines()]
    assert {note["file"] for note in notes} == {"a.csv"}
    assert [(note["row"], note["content"]) for note in notes] == [
        (1, '1,"open,0\n'),
        (3, {"id": "3", "text": "odd", "score": "high"}),
        (4, ["4"]),
    ]


def test_a_small_csv_keeps_its_line_numbers(tmp_path):
    path = tmp_path / "terms.csv"
    content = "My terms\n\nTerm;Group;Other Meanings\n café ;X\n\nb;Y;name\n"
    path.write_bytes(content.encode("cp1252"))
    with pytest.raises(InputError, match=r"line 4.*save as UTF-8"):
        read_small_csv(path)
    path.write_bytes(content.encode())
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
