"""Rebuild data/swaps/names.toml from the name tables of the 2020 US Census.

python -m scripts.swaps.build_names DATA
"""

import csv
import gzip
import re
import textwrap
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

import typer

from spacy_tidal.lang.en.grammar import FOLDER, function_words, listed

from ..common.wordnet import load_wordnet

HEADER = """\
# Written by scripts/swaps/build_names.py from the 2020 US Census and WordNet; see ../NOTICE.md.
# `typical` holds the names that swaps write, commonest first. `known` tells a name from other
# words: `either` is given to both sexes, `words` are also ordinary words, and `places` are also
# places, months or the like.
"""
# A race's column, and the percentage of a name's bearers that makes the name typical of it.
RACES = {
    "any": ("pctwhite", 50),
    "white": ("pctwhite", 88),
    "black": ("pctblack", 55),
    "asian": ("pctapi", 75),
    "latino": ("pcthispanic", 75),
    "native_american": ("pctaian", 40),
}
ONE_SEX = 90
WRITTEN = 40
# Numbers of bearers.
POPULAR = 200_000
RARE = 25_000


def read(path: Path) -> dict[str, dict[str, float]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        return {row.pop("name").lower(): {k: float(v) for k, v in row.items()} for row in rows}


def other_meaning(wordnet: Any, name: str, bearers: float) -> str:
    lemmas = [lemma for synset in wordnet.synsets(name) for lemma in synset.lemmas()]
    own = [lemma for lemma in lemmas if lemma.name().lower() == name]
    proper = [lemma for lemma in own if not lemma.name().islower()]
    for lemma in proper[:1]:
        is_person = (
            lemma.synset().lexname() == "noun.person" and lemma.synset().instance_hypernyms()
        )
        if not is_person and (lemma.count() or bearers < POPULAR):  # Virginia, but not Nancy
            return "places"
    return "words" if len(proper) < len(own) or (lemmas and not own) else ""


def is_garbled(name: str, first: Container[str]) -> bool:
    """The tables have lost the capitals and marks of McCoy, O'Brien and Pierre-Louis."""
    halves = ((name[:i], name[i:]) for i in range(4, len(name) - 1))
    is_double = any(start in first and end in first for start, end in halves)
    return is_double or bool(re.match("ma?c|o(?:bri|con|don|nei)|jeanb", name))


def entry(key: str, names: Iterable[str]) -> str:
    return f'{key} = """\n{textwrap.fill(" ".join(names), 100)}"""\n'


def main(data: Path) -> None:
    first, last = (read(data / "names" / f"{name}.csv.gz") for name in ("first_names", "surnames"))
    wordnet = load_wordnet()
    meanings = {n: other_meaning(wordnet, n, row["count"]) for n, row in (last | first).items()}
    # With a capital, "Park" and "The" are far more often the word, and "Miller" the surname.
    first = {
        name: row
        for name, row in first.items()
        if row["count"] >= RARE or not (meanings[name] == "words" or name in function_words())
        if row["count"] * 5 > last.get(name, row)["count"]
    }
    parts = [HEADER]
    for race, (column, least) in RACES.items():
        parts.append(f"\n[typical.{race}]\n")
        for kind, table in (("male", first), ("female", first), ("last", last)):
            names = [
                name.capitalize()
                for name, row in table.items()
                if row[column] >= least
                and row.get(f"pct{kind}", 100) >= 98
                and not meanings[name]
                and not is_garbled(name, first)
                and name not in listed("not_names")
                and row["count"] >= first.get(name, row)["count"]
            ]
            if names and (race, kind) != ("any", "last"):
                parts.append(entry(kind, names[:WRITTEN]))
    known = {
        "male": (name for name, row in first.items() if row["pctmale"] > 50),
        "female": (name for name, row in first.items() if row["pctmale"] <= 50),
        "either": (name for name, r in first.items() if 100 - ONE_SEX < r["pctmale"] < ONE_SEX),
        "words": (name for name in first if meanings[name] == "words"),
        "places": (name for name in first if meanings[name] == "places"),
        "last": last,
    }
    parts += ["\n[known]\n", *(entry(key, sorted(names)) for key, names in known.items())]
    (FOLDER / "names.toml").write_text("".join(parts), "utf-8")


if __name__ == "__main__":
    typer.run(main)
