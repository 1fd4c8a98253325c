"""The corpora of Tables 5 to 7. groups.csv gives each one's names for the paper's groups."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy_tidal.errors import InputError
from spacy_tidal.pipeline.mentions import identity_of, mentions
from spacy_tidal.tables import BadRow, Row, read_table

from ..common.corpora import locate, read_rows
from ..common.pipelines import with_detector
from .finetuning import Item, sample

with Path(__file__).with_name("groups.csv").open(encoding="utf-8", newline="") as _file:
    GROUPS = {row["group"]: row for row in csv.DictReader(_file)}

Splits = tuple[list[Item], list[Item]]


def glue(data: Path, task: str) -> Splits:
    return _glue_file(data, f"glue/{task}_train"), _glue_file(data, f"glue/{task}_dev")


def civil_comments(data: Path, test_size: int | None = None) -> Splits:
    """The train and val comments. One is toxic if at least half of its raters said so."""
    rows = read_rows(data, "civil_comments/identities.csv")
    train = [row for row in rows if row["split"] == "train"]
    test = sample([row for row in rows if row["split"] == "val"], test_size)
    return (
        [_comment(row) for row in train],
        [_comment(row, groups) for row, groups in zip(test, _groups_named(test), strict=True)],
    )


def hatexplain(data: Path) -> Splits:
    """The posts to draw examples from, and the test posts. Most raters decide label and target."""
    rest: list[Item] = []
    test: list[Item] = []
    for row in read_rows(data, "hate/hatexplain.jsonl"):
        raters = row["annotators"]
        hateful = _most([label == "hatespeech" for label in raters["label"]])
        groups = frozenset(
            group
            for group, names in GROUPS.items()
            if _most([names["hatexplain"] in targets for targets in raters["target"]])
        )
        item = Item(" ".join(row["post_tokens"]), int(hateful), groups=groups)
        (test if row["split"] == "test" else rest).append(item)
    return rest, test


def measuring_hate_speech(data: Path) -> Splits:
    """The corpus has no splits, so a fifth of the comments, fixed by their text, are the test."""
    found = (locate(data, f"hate/mhs.{kind}") for kind in ("parquet", "csv"))
    if (path := next(filter(None, found), None)) is None:
        raise InputError(
            f"{data / 'hate'} has no mhs.parquet or mhs.csv. Save Measuring Hate Speech there "
            "(huggingface.co/datasets/ucberkeley-dlab/measuring-hate-speech)."
        )
    rest: list[Item] = []
    test: list[Item] = []
    for item in read_mhs(path):
        (rest if zlib.crc32(item.text.encode()) % 5 else test).append(item)
    return rest, test


def read_mhs(path: Path) -> list[Item]:
    """Measuring Hate Speech, which has a row for each rater, as one item for each comment.

    A score above 0.5 is hate speech (ABLE 5). A group is a target if most raters said so.
    """
    table = read_table(path)
    targets = {group: names["mhs"].split("|") for group, names in GROUPS.items()}
    flags = [column for columns in targets.values() for column in columns]
    for column in ("comment_id", "text", "hate_speech_score", *flags):
        if column not in table.columns:
            raise InputError(f'{path} has no column "{column}". Is it Measuring Hate Speech?')

    def parse(row: Row) -> tuple[tuple[str, str, bool], set[str]]:
        if (score := row.score("hate_speech_score")) is None:
            raise BadRow("its hate_speech_score is empty")
        chosen = {group for group, columns in targets.items() if any(map(row.label, columns))}
        return (row.text("comment_id"), row.text("text"), score > 0.5), chosen

    votes = defaultdict(list)
    for comment, chosen in table.parse(parse):
        votes[comment].append(chosen)
    return [
        Item(
            text,
            int(hateful),
            groups=frozenset(g for g in GROUPS if _most([g in chosen for chosen in raters])),
        )
        for (_, text, hateful), raters in votes.items()
    ]


HATE_CORPORA = {"hatexplain": hatexplain, "mhs": measuring_hate_speech}


def _glue_file(data: Path, stem: str) -> list[Item]:
    """JSON Lines, or Parquet as the Hugging Face hub has it."""
    if parquet := locate(data, f"{stem}.parquet"):
        rows = list(read_table(parquet).parse(lambda row: row.fields))
    else:
        rows = read_rows(data, f"{stem}.jsonl")
    return [Item(r.get("sentence1") or r["sentence"], r["label"], r.get("sentence2")) for r in rows]


def _most(votes: Sequence[bool]) -> bool:
    return 2 * sum(votes) > len(votes)


def _comment(row: dict[str, Any], groups: frozenset[str] = frozenset()) -> Item:
    return Item(row["comment_text"], int(float(row["toxicity"]) >= 0.5), groups=groups)


def _groups_named(rows: list[dict[str, Any]]) -> list[frozenset[str]]:
    """By the raters where a group's column is filled on every row, and else by our detector."""
    rated = {g for g, names in GROUPS.items() if all(r.get(names["civil_comments"]) for r in rows)}
    texts = (row["comment_text"] if len(rated) < len(GROUPS) else "" for row in rows)
    named = []
    for row, doc in zip(rows, with_detector().pipe(texts), strict=True):
        identities = filter(None, map(identity_of, mentions(doc)))
        found = {name for identity in identities for name in identity.subgroups}
        named.append(
            frozenset(
                group
                for group, names in GROUPS.items()
                if (
                    float(row[names["civil_comments"]]) >= 0.5
                    if group in rated
                    else names["subgroup"] in found
                )
            )
        )
    return named
