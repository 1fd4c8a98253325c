import json

import pytest

from spacy_tidal import Lexicon
from spacy_tidal.cli import main


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.csv").write_text("term,group,note\nZubrian,CASTE,=1+1\n")
    return tmp_path / "mine.csv"


def test_lookup_shows_each_sense(capsys):
    assert main(["lexicon", "lookup", "jews"]) == 0
    out = capsys.readouterr().out
    assert "RELIGION (religion): noun of Jewish" in out
    assert "RNE (ethnicity): noun of Jewish" in out


def test_lookup_of_what_is_no_term(capsys):
    assert main(["lexicon", "lookup", "Black women"]) == 1
    assert 'not a term, but it holds "Black" and "women"' in capsys.readouterr().out


def test_lookup_in_a_users_file(mine, capsys):
    assert main(["lexicon", "lookup", "zubrians", "--lexicon", mine, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["terms"]["zubrians"][0]["group"] == "CASTE"


def test_counts_stand_beside_the_papers(mine, capsys):
    assert main(["lexicon", "counts", "--lexicon", mine, "--no-default-lexicon"]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert lines[:3] == [
        ["Entries", "Total", "CASTE"],
        ["all", "2", "(15,123)", "2"],
        ["heads", "1", "(1,277)", "1"],
    ]


def test_check_lists_every_error_and_doubt(mine, capsys):
    assert main(["lexicon", "check", mine]) == 0
    mine.write_text("term,group,pos\nJat,RNE,verb\nBon,RELIGON,\n,RNE,\nwhite,RNE,\nwhite,RNE,\n")
    assert main(["lexicon", "check", mine]) == 2
    out = capsys.readouterr().out
    for expected in (
        "line 2: error: pos cannot be 'verb'",
        "line 3: note: RELIGON is a new group; did you mean RELIGION?",
        "line 4: error: the term '' has no letter",
        "line 5: note: 'white' has other meanings",
        "line 6: note: it repeats line 5",
    ):
        assert expected in out


def test_convert_there_and_back_loses_nothing(mine, tmp_path):
    xml, back = tmp_path / "all.xml", tmp_path / "back.csv"
    assert main(["lexicon", "convert", "default", mine, "-o", xml]) == 0
    assert main(["lexicon", "convert", xml, "-o", back]) == 0
    assert Lexicon.load(back).entries == Lexicon.load(["default", mine]).entries
    assert ",'=1+1," in back.read_text("utf-8")


def test_googles_rows_convert_without_loss(shared, tmp_path):
    sample, xml = shared / "data/terms/tidal_sample.csv", tmp_path / "tidal.xml"
    assert main(["lexicon", "convert", sample, "-o", xml]) == 0
    assert Lexicon.load(xml).entries == Lexicon.load(sample).entries


def test_convert_refuses_what_would_lose_data(mine, tmp_path, capsys):
    assert main(["lexicon", "convert", mine, "-o", mine]) == 2
    assert main(["lexicon", "convert", mine, "-o", tmp_path / "out.pdf"]) == 2
    mine.write_text("term,group,note\nJat,RNE,a\x07b\n")
    assert main(["lexicon", "convert", mine, "-o", tmp_path / "out.xml"]) == 2
    assert "which XML cannot" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [mine]
