"""Labelled uses of ambiguous words, from which both detectors learn. See assets/README.md."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from spacy_tidal.resources import read_words

from ..common.corpora import Text, is_held_out, locate, read_rows

ASSETS = Path(__file__).parents[2] / "assets" / "senses"
SEMCOR = "senses/semcor_masc.jsonl"
# Sources with one number have about the same share of mentions.
SOURCES = dict.fromkeys(("real", "alike", "semcor", "taught", "drill"), 0)
SOURCES |= {"written": 1, "swap": 2, "phrase": 3, "moved": 4}
# The detectors learn the optional terms too.
LEXICON = ["default", "roles"]
_MARK = re.compile(r"\[([+-])([^\]]+)\]")


class Labelled(NamedTuple):
    source: str
    text: str
    # Whether text[start:end] is a mention, by (start, end). The teacher gives a probability.
    labels: Mapping[tuple[int, int], float]
    # A tenth of the labels choose the settings. The test set in senses/ chooses nothing.
    is_validation: bool

    def label_of(self, start: int, end: int) -> float | None:
        """The label of the word that a match covers, if it has one."""
        return next((y for (a, b), y in self.labels.items() if start <= a and b <= end), None)


def write_corpus(path: Path, texts: list[Labelled]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = ({**t._asdict(), "labels": [[*at, y] for at, y in t.labels.items()]} for t in texts)
    srsly.write_jsonl(path, rows)


def read_corpus(path: Path) -> list[Labelled]:
    rows: Any = srsly.read_jsonl(path)
    return [Labelled(**row | {"labels": {(a, b): y for a, b, y in row["labels"]}}) for row in rows]


def labelled_texts(data: Path, texts: list[Text]) -> list[Labelled]:
    return [*_real(texts), *_written(), *_semcor(data)]


def drills() -> Iterator[Labelled]:
    """Contrasts that the small models miss. They count as real text."""
    for line in read_words(ASSETS / "drills.txt"):
        for parts in product(*(part.split("|") for part in re.split("[{}]", line))):
            yield Labelled("drill", *unmark("".join(parts)), False)


def unmark(line: str) -> tuple[str, dict[tuple[int, int], bool]]:
    """The text and labels of a line such as "A [+Black] teacher drove a [-white] van"."""
    labels = {}
    for count, mark in enumerate(_MARK.finditer(line)):
        start = mark.start() - 3 * count
        labels[start, start + len(mark[2])] = mark[1] == "+"
    return _MARK.sub(r"\2", line), labels


def _real(texts: list[Text]) -> Iterator[Labelled]:
    labels: dict[str, dict[tuple[int, int], bool]] = defaultdict(dict)
    for row in read_rows(ASSETS, "labels.csv"):
        labels[row["text"]][int(row["start"]), int(row["end"])] = row["mention"] == "1"
    for found in texts:
        if found.key in labels:
            yield Labelled("real", found.text, labels[found.key], is_tenth(found.key))


def _written() -> Iterator[Labelled]:
    for path in sorted((ASSETS / "written").glob("*.txt")):
        # Neighbouring lines are often minimal pairs, so they stay on one side of the split.
        for number, line in enumerate(read_words(path)):
            yield Labelled("written", *unmark(line), is_tenth(f"{path.name}{number // 10}"))


def _semcor(data: Path) -> Iterator[Labelled]:
    verdicts = {line[1:]: line[0] for line in read_words(ASSETS / "semcor.txt")}
    for row in read_rows(data, SEMCOR) if locate(data, SEMCOR) else ():
        tokens, index = [token.replace("_", " ") for token in row["tokens"]], row["index"]
        text, start = " ".join(tokens), sum(len(token) + 1 for token in tokens[:index])
        verdict = verdicts.get(row["synset"], "-") if row["synset"] else "?"
        if verdict != "?" and not is_held_out(data, text):
            labels = {(start, start + len(tokens[index])): verdict == "+"}
            yield Labelled("semcor", text, labels, is_tenth(text))


def is_tenth(key: str) -> bool:
    return zlib.crc32(key.encode()) % 10 == 0
