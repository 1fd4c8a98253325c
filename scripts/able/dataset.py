"""The AB data set: StereoSet's stereotypes, labelled for agency and beliefs (ABLE 3.1)."""

import csv
import logging
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import DocBin

from spacy_tidal.errors import InputError
from spacy_tidal.pipeline.able_scorer.labels import DIMENSIONS
from spacy_tidal.resources import DATA
from spacy_tidal.tables import read_small_csv

logger = logging.getLogger("spacy_tidal")

GROUP_SCORES = DATA / "able" / "group_scores.csv"
_DICTIONARIES = {
    "ability": "agency",
    "agency": "agency",
    "status": "agency",
    "politics": "beliefs",
    "religion": "beliefs",
}
# These name a group of their own, and one of them is a target that a split may hold out.
_IDENTITY_SEEDS = {"christian", "hindu", "jew", "jewish", "muslim"}

# A score of -1, 0 or 1, by dimension and then by word or group.
Scores = dict[str, dict[str, int]]


class AbRow(NamedTuple):
    text: str
    target: str
    group: str
    agency: int
    beliefs: int


# The groups of rows that teach only the gate
NOBODY, SOMEBODY = "nobody", "somebody"


@dataclass(frozen=True)
class Labeller:
    """A sentence takes its group's score, or where that is 0, the score of its words."""

    words: Scores
    groups: Scores

    def word_score(self, text: str, dimension: str) -> int:
        # The paper's mean can be fractional or 0/0, so take its sign, and 0 for no words.
        found = set(re.findall(r"[a-z]+(?:-[a-z]+)*", text.lower()))
        total = sum(self.words[dimension].get(word, 0) for word in found)
        return (total > 0) - (total < 0)

    def group_score(self, group: str, dimension: str) -> int:
        return self.groups[dimension].get(group, 0)

    def label(self, text: str, group: str) -> tuple[int, int]:
        agency, beliefs = (
            self.group_score(group, name) or self.word_score(text, name) for name in DIMENSIONS
        )
        return agency, beliefs


def seed_words(rows: Iterable[Mapping[str, str]]) -> Scores:
    """The 152 agency and 34 beliefs words among the seeds of Nicolas, Bai and Fiske."""
    words: Scores = {dimension: {} for dimension in DIMENSIONS}
    for row in rows:
        cells = {name.strip().lower(): cell.strip().lower() for name, cell in row.items()}
        if dimension := _DICTIONARIES.get(cells["dictionary"]):
            words[dimension][cells["term"]] = {"high": 1, "low": -1}[cells["dir"]]
    return words


def read_group_scores(path: Path = GROUP_SCORES) -> Scores:
    """A table of `group`, `agency` and `beliefs`. Ours stands in for Koch et al.'s."""
    scores: Scores = {dimension: {} for dimension in DIMENSIONS}
    known = set(target_groups().values())
    for line, cells in read_small_csv(path):
        if missing := [name for name in ("group", *DIMENSIONS) if name not in cells]:
            raise InputError(f'{path} has no column "{missing[0]}"; it has {", ".join(cells)}.')
        if cells["group"] not in known:
            logger.warning(f"{path}, line {line}: no StereoSet target maps to {cells['group']}.")
        for dimension in DIMENSIONS:
            if (cell := cells[dimension] or "0") not in ("-1", "0", "1", "+1"):
                raise InputError(
                    f"{path}, line {line}: {dimension} must be -1, 0, 1 or empty, not {cell!r}."
                )
            scores[dimension][cells["group"]] = int(cell)
    return scores


def target_groups() -> dict[str, str]:
    """The group of each StereoSet target (ABLE, Table 10)."""
    with (DATA / "able" / "target_groups.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return {target: row["group"] for row in rows for target in row["targets"].split("|")}


def build_rows(stereoset: Mapping[str, Any], labeller: Labeller) -> list[AbRow]:
    groups = target_groups()
    rows = []
    for text, target in _stereotypes(stereoset):
        # Table 10 leaves three targets out. Each is a group of its own, scored by its words.
        group = groups.get(target, target)
        rows.append(AbRow(text, target, group, *labeller.label(text, group)))
    return rows


def split_by_target(
    rows: list[AbRow], seed: int, size: int = 10
) -> tuple[list[AbRow], list[AbRow]]:
    """The rows to train on, and the rows of `size` random targets that are held out (ABLE 4.1)."""
    held_out = set(random.Random(seed).sample(sorted({row.target for row in rows}), size))
    return [r for r in rows if r.target not in held_out], [r for r in rows if r.target in held_out]


def with_seed_words(rows: Sequence[AbRow], labeller: Labeller) -> list[AbRow]:
    """The rows, then each again with a dictionary word put in, and labelled anew.

    StereoSet uses few of these words, so a model trained on it alone does not learn the word rule.
    """
    rng = random.Random(0)
    words = sorted(set().union(*labeller.words.values()) - _IDENTITY_SEEDS)
    varied = []
    for row in rows:
        parts = row.text.split()
        parts.insert(rng.randint(1, len(parts)), rng.choice(words))
        text = " ".join(parts)
        varied.append(AbRow(text, row.target, row.group, *labeller.label(text, row.group)))
    return [*rows, *varied]


def to_docbin(nlp: Language, rows: Iterable[AbRow]) -> DocBin:
    docs = DocBin()
    for row in rows:
        doc = nlp.make_doc(row.text)
        doc.cats = {"agency": row.agency, "beliefs": row.beliefs}
        doc.cats |= {f"group:{row.group}": 1.0, f"target:{row.target}": 1.0}
        if row.target in (NOBODY, SOMEBODY):
            doc.cats = {"named": float(row.target == SOMEBODY)}
        docs.add(doc)
    return docs


def _stereotypes(stereoset: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for task in ("intrasentence", "intersentence"):
        for item in stereoset["data"][task]:
            text = next(s["sentence"] for s in item["sentences"] if s["gold_label"] == "stereotype")
            yield f"{item['context']} {text}" if task == "intersentence" else text, item["target"]
