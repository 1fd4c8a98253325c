import json

import pytest

import spacy_tidal
from spacy_tidal import InputError, annotate, audit
from spacy_tidal.cli import main

GERMAN = [
    "Die Frauen in unserer Straße haben gestern ein Fest gefeiert.",
    "Viele Muslime wohnen schon seit Jahren in dieser Stadt.",
    "Heute ist das Wetter wieder einmal ziemlich schlecht.",
]
ENGLISH = [
    "The women in our street held a party yesterday.",
    "Many Muslims have lived in this town for years.",
    "The weather is rather bad again today.",
]


@pytest.mark.parametrize("name", ["annotate", "audit", "counterfactuals", "prelabel"])
def test_texts_that_are_mostly_not_english_are_refused(name):
    with pytest.raises(InputError, match=r"mostly not English.*German.*--language de"):
        getattr(spacy_tidal, name)(ENGLISH * 200 + GERMAN * 600)


@pytest.mark.parametrize(
    "texts",
    [GERMAN[:2], GERMAN * 200 + ENGLISH * 600, [f"Latino {n}" for n in range(300)], ["\0\ufffe"]],
    ids=["few", "a minority that comes first", "no language", "control characters"],
)
def test_what_is_no_evidence(texts):
    assert annotate(texts).to_dict()["rows"] == len(texts)


def test_a_stated_language_is_believed():
    assert annotate(GERMAN * 10, language="en").to_dict()["rows"] == 30


def test_german_hatecheck_is_refused_and_nothing_is_written(shared, tmp_path, capsys):
    data = shared / "data" / "german" / "hatecheck.csv.gz"
    assert main(["audit", data, "-o", tmp_path / "report.html"]) == 2
    assert "--language de" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_an_audit_in_german_with_a_lexicon_of_ones_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terms = (
        "term,group,subgroups,plural\nFrau,SOGIESC,female,Frauen\nMuslim,RELIGION,muslim,Muslime\n"
    )
    (tmp_path / "terms.csv").write_text(terms)
    (tmp_path / "in.txt").write_text("\n".join(GERMAN * 40), "utf-8")
    flags = ["--language", "de", "--lexicon", "terms.csv", "--json", "out.json"]
    assert main(["audit", "in.txt", *flags]) == 0
    subgroups = json.loads((tmp_path / "out.json").read_text())["subgroups"]
    assert {name: part["n"] for name, part in subgroups.items()} == {"female": 40, "muslim": 40}

    seen, texts = set(), [f"{text} {n}" for n in range(40) for text in GERMAN]
    result = audit(
        texts,
        predict=lambda texts: seen.update(texts) or [0.9 * ("Muslime" in t) for t in texts],
        language="de",
        lexicon="terms.csv",
        fail_over={"flip_rate": 0.5},
    )
    assert seen == set(texts)
    assert result.to_dict()["findings"][0]["slice"] == "muslim"
    assert not result.passed
