import gzip
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import InputError, Lexicon
from spacy_tidal.lexicon import Entry, files, lmf

CASTE = "term,group,subgroups,abstract\nDalit,CASTE,dalit,\nBrahmin,CASTE,brahmin,Brahminhood\n"


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Lexicon.load(tmp_path / name)

    return load


def test_a_users_file_replaces_or_extends(load, tmp_path):
    mine = load(CASTE)
    assert mine.identity("brahmins").groups == ("CASTE",)
    assert "Muslim" not in mine
    both = Lexicon.load(["default", tmp_path / "mine.csv"])
    assert both.entries == (*Lexicon.default(), *mine)
    assert both.select(["caste"]).entries == mine.entries


@pytest.mark.parametrize(
    "content",
    [
        CASTE.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CASTE.replace(",", "\t").encode("utf-16"),
        CASTE.replace("term,group,subgroups", "Term, Group, Subgroup").replace("CASTE", "caste"),
        gzip.compress(CASTE.encode()),
    ],
    ids=["semicolons", "utf-16", "typed", "gzip"],
)
def test_files_as_people_save_them(load, content):
    assert load(content).entries == load(CASTE).entries


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",RNE,,,", "has no letter or digit"),
        ("Jat,,,,", "the group '' must be a name"),
        ("Jat,my group,,,", "the group 'MY GROUP' must be a name"),
        ("Jat,RNE,rude,,", "connotations cannot be 'RUDE'; use NEUTRAL or PEJORATIVE"),
        ("Jat,RNE,,verb,", "pos cannot be 'verb'"),
        ("Jat,RNE,,,2", "reads format 1"),
        ("Jat,RNE,,,,,x", r"7 cell\(s\)"),
        pytest.param("a " * 300 + "b,RNE,,,", "limit of 500 characters", id="long"),
        ('"Jat,RNE,,,', "quote is not closed"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(load, row, cause):
    with pytest.raises(InputError, match=rf"mine\.csv, line 4: .*{cause}"):
        load(f"term,group,connotations,pos,format\nDalit,CASTE,,,\n\n{row}\nSikh,RELIGION,,,\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no terms"),
        ("term,group\n", "has no terms"),
        ("word,group\nJat,RNE\n", 'no column "term"; it has word, group'),
        ("term,group,varients\nJat,RNE,Jatt\n", 'Did you mean "variants"'),
        ("term,group,groups\nJat,RNE,AGE\n", 'both "group" and "groups"'),
        ("term,group\nQuébécois,RNE\n".encode("cp1252"), "line 2.*not UTF-8.*save as UTF-8"),
        ("<a>é</a>".encode("cp1252"), "save it as UTF-8"),
        (gzip.compress(CASTE.encode())[:-9], "cut short"),
    ],
)
def test_a_bad_file_is_refused(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        Lexicon.load(tmp_path / "gone.csv")


def test_stored_and_pickled_lexicons_read_back(load):
    lexicon = load(CASTE)
    assert tuple(files.from_stored(files.to_stored(lexicon))) == lexicon.entries
    assert pickle.loads(pickle.dumps(lexicon)).entries == lexicon.entries
    with pytest.raises(InputError, match="Upgrade"):
        files.from_stored({"format": 2, "entries": []})


CELLS = st.text("aÉ=@'\"<&>,; \n-😀", max_size=6).map(str.strip)
TERMS = CELLS.map(lambda text: f"{text}x")
ENTRIES = st.builds(
    lambda listed, **fields: Entry(**fields, **listed),
    listed=st.just({}) | TERMS.map(lambda term: {"relation": "compound", "written": f"{term} man"}),
    term=TERMS,
    group=st.sampled_from(["RNE", "RELIGION", "CASTE"]),
    subgroups=st.lists(st.sampled_from(["a", "b_c", "d"]), min_size=1, max_size=3).map(tuple),
    connotations=st.sampled_from([("NEUTRAL",), ("PEJORATIVE", "NEUTRAL")]),
    variants=st.lists(TERMS, max_size=2).map(tuple),
    other_meanings=st.sampled_from([(), ("name", "place")]),
    note=CELLS,
)


@pytest.mark.parametrize("write", [files.write_entries, lmf.write_entries], ids=["csv", "xml"])
@given(entries=st.lists(ENTRIES, min_size=1, max_size=3, unique=True))
def test_any_entries_are_written_without_loss(tmp_path_factory, write, entries):
    path = tmp_path_factory.getbasetemp() / "written"
    with path.open("wb") as file:
        write(entries, file)
    assert list(Lexicon.load(path)) == entries
