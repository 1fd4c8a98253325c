"""The public corpora, read from a data folder that is laid out as assets/README.md describes."""

import csv
import gzip
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple

from spacy_tidal.errors import InputError

# Civil Comments has these columns on every row; the others are known on toxic rows only.
LABELLED_COLUMNS = ("LGBTQ", "muslim", "other_religions", "black", "white")
SENSES_DEV = "senses/dev.jsonl"
_SPEECHES = "text/state_of_the_union.jsonl"
LICHT = "groups/licht_mentions.jsonl"
HATEXPLAIN = "hate/hatexplain.jsonl"
_SHINGLE_WORDS = 10


class Text(NamedTuple):
    corpus: str
    text: str

    @property
    def key(self) -> str:
        """Names the text in our label files, which may not hold other people's sentences."""
        return hashlib.sha1(self.text.encode()).hexdigest()[:10]


def locate(data: Path, name: str) -> Path | None:
    """The file `name`, gzipped or not, if it is there."""
    return next((path for path in (data / name, data / f"{name}.gz") if path.is_file()), None)


def open_text(data: Path, name: str) -> IO[str]:
    path = locate(data, name)
    if path is None:
        raise InputError(
            f"{data / name} is missing. Run `spacy project assets`, or name a folder that has it "
            "with --vars.data (see assets/README.md)."
        )
    if path.suffix == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig", newline="")
    return path.open(encoding="utf-8-sig", newline="")


def read_rows(data: Path, name: str) -> list[dict[str, Any]]:
    with open_text(data, name) as file:
        if name.endswith(".jsonl"):
            return [json.loads(line) for line in file]
        return list(csv.DictReader(file))


def civil_comments(data: Path, split: str) -> list[tuple[str, set[str]]]:
    """Each comment with the fully labelled columns that at least half of its raters chose."""
    return [
        (row["comment_text"], {name for name in LABELLED_COLUMNS if float(row[name] or 0) >= 0.5})
        for row in read_rows(data, "civil_comments/identities.csv")
        if row["split"] == split
    ]


def c4(data: Path, *, control: bool) -> list[str]:
    """Half of the C4 sample is for training; the other half is the control of TIDE B.2."""
    return [row["text"] for row in read_rows(data, "text/c4.jsonl")[int(control) :: 2]]


def speeches(data: Path, *, held_out: bool) -> list[str]:
    """Paragraphs of the State of the Union: even years for training, odd years for evaluation."""
    rows = _rows_if_there(data, _SPEECHES)
    return [
        text for row in rows if row["year"] % 2 == held_out for text in _paragraphs(row["text"])
    ]


def held_out_texts(data: Path) -> dict[str, Text]:
    """Civil Comments `val` rows and the control half of C4, by the keys of senses/test.csv."""
    texts = [Text("comments", text) for text, _ in civil_comments(data, "val")]
    texts += [Text("c4", text) for text in c4(data, control=True)]
    return {found.key: found for found in texts}


def training_texts(data: Path) -> list[Text]:
    """All the texts that detectors may learn from. HateXplain's test split measures them."""
    posts = _rows_if_there(data, HATEXPLAIN)
    test = {" ".join(row["post_tokens"]) for row in posts if row["split"] == "test"}
    texts = [found for found in _general(data) if found.text not in test]
    texts += [Text("speeches", text) for text in speeches(data, held_out=False)]
    texts += [
        Text("licht", r["text"]) for r in _rows_if_there(data, LICHT) if r["split"] == "train"
    ]
    return _free(data, texts)


def general_texts(data: Path) -> list[Text]:
    """Comments, posts and encyclopedic text, on which the word tables and portrayal are built."""
    return _free(data, _general(data))


def _free(data: Path, candidates: Iterable[Text]) -> list[Text]:
    texts = {found.text: found for found in candidates if found.text.strip()}
    return [found for found in texts.values() if not is_held_out(data, found.text)]


def is_held_out(data: Path, text: str) -> bool:
    """Whether a text is a `val` row or held-out paragraph, or shares ten words with senses/dev."""
    return not _banned(data).isdisjoint(_passages(text))


@cache
def _banned(data: Path) -> set[str]:
    banned = {_whole(text) for text, _ in civil_comments(data, "val")}
    banned.update(_whole(text) for text in speeches(data, held_out=True))
    for row in _rows_if_there(data, SENSES_DEV):
        banned.update(_passages(row["text"]))
    return banned


def _general(data: Path) -> Iterator[Text]:
    yield from (Text("comments", text) for text, _ in civil_comments(data, "train"))
    if locate(data, "text/c4.jsonl"):
        yield from (Text("c4", text) for text in c4(data, control=False))
    for corpus, name, field in (
        ("toxicity", "civil_comments/toxicity.csv", "comment_text"),
        ("wikipedia", "text/wikipedia.jsonl", "text"),
        ("wikitext", "text/wikitext2.jsonl", "text"),
        ("sbic", "hate/sbic.csv", "post"),
        ("hatexplain", HATEXPLAIN, "post_tokens"),
    ):
        for row in _rows_if_there(data, name):
            text = " ".join(row[field]) if field == "post_tokens" else row[field]
            yield Text(corpus, _detokenize(text) if corpus == "wikitext" else text)


def _rows_if_there(data: Path, name: str) -> list[dict[str, Any]]:
    return read_rows(data, name) if locate(data, name) else []


def _paragraphs(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _detokenize(text: str) -> str:
    text = re.sub(r" @(.)@ ", r"\1", text)
    return re.sub(r" ([,.;:!?)]|'s\b)", r"\1", text).replace("( ", "(")


def _whole(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _passages(text: str) -> Iterator[str]:
    whole = _whole(text)
    yield whole
    words = whole.split()
    for start in range(len(words) - _SHINGLE_WORDS + 1):
        yield " ".join(words[start : start + _SHINGLE_WORDS])
