import tomllib
from itertools import islice

import pytest

from scripts.portrayal.rows import from_placeholders, read_written
from scripts.portrayal.templates import Templates, read_words
from spacy_tidal import InputError


@pytest.fixture
def assets(root):
    return root / "assets" / "portrayal"


@pytest.fixture
def frames(assets):
    return tomllib.loads((assets / "templates.toml").read_text("utf-8"))


def test_the_target_is_found_after_other_placeholders():
    row = from_placeholders("{Os} lost to {Ts}.", 2, 0)
    assert (row.text, row.target) == ("Kenyans lost to Kenyans.", (16, 23))
    assert from_placeholders("An {O} won.", 2, 0).target is None


def test_the_written_files_are_well_formed(assets):
    rows = [row for path in assets.glob("*.tsv") for row in read_written(path)]
    assert len(rows) > 4000
    assert not [row.text for row in rows if "{" in row.text]


def test_warmth_is_an_optional_column(tmp_path):
    (tmp_path / "own.tsv").write_text("1\t0\tFine.\n0\t0\t-2\tRude.\n0\t0\t0\t3\n")
    assert [row.warmth for row in read_written(tmp_path / "own.tsv")] == [None, -2, 0]


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "own.tsv").write_text("1\t0\tFine.\n5\t0\tToo high.\n")
    with pytest.raises(InputError, match="line 2"):
        read_written(tmp_path / "own.tsv")


def test_frames_are_filled_and_seeded(assets, frames):
    words = read_words(tomllib.loads((assets / "words.toml").read_text("utf-8")))
    rows = list(islice(Templates(frames, words, seed=1), 1000))
    assert rows == list(islice(Templates(frames, words, seed=1), 1000))
    assert not [row.text for row in rows if set(row.text) & set("{}/")]
    assert all(abs(row.agency) <= 3 and abs(row.beliefs) <= 3 for row in rows)


def test_labels_follow_negation_and_roles(frames):
    kinds = {kind: {"2": "able"} for kind in ("adjective", "verb", "noun", "quality")}
    warmth = {kind: {"0": "meet"} for kind in (*kinds, "feeling", "treatment")}
    table = {"agency": kinds, "beliefs": kinds, "warmth": warmth}
    words = read_words(table | {"transitive": {"2 -2": "defeat"}})
    frames |= {
        "one_party": ["{A} {A_says}."],
        "two_parties": ["{A} {relation} {B}."],
        "parties": {
            f"{side}_{number}": [phrase]
            for side, phrase in (("target", "{Ts}"), ("other", "rivals"))
            for number in ("singular", "plural")
        },
    }
    agency = {
        row.text: row.agency for row in islice(Templates(frames, words, 0), 8000) if row.agency
    }
    assert agency["Kenyans are able."] > 0 > agency["Kenyans are not able."]
    assert agency["Kenyans defeated rivals."] == agency["Rivals were defeated by Kenyans."] == 2
    assert agency["Rivals defeated Kenyans."] == agency["Kenyans were defeated by rivals."] == -2
