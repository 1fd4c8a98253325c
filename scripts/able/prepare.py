"""Build the AB data set, and write it as the DocBins that `spacy train` reads."""

import json
from pathlib import Path
from typing import Annotated

import spacy
import typer
from thinc.api import Config

from ..common.corpora import open_text, read_rows
from ..common.running import run
from . import dataset as ab_dataset
from .dataset import AbRow, Labeller
from .neutral import with_neutral


def read_labeller(data: Path, group_scores: Path = ab_dataset.GROUP_SCORES) -> Labeller:
    words = ab_dataset.seed_words(read_rows(data, "able/seed_dictionaries.csv"))
    return Labeller(words, ab_dataset.read_group_scores(group_scores))


def read_ab_rows(data: Path, group_scores: Path = ab_dataset.GROUP_SCORES) -> list[AbRow]:
    with open_text(data, "able/stereoset_dev.json") as file:
        return ab_dataset.build_rows(json.load(file), read_labeller(data, group_scores))


def training_rows(rows: list[AbRow], data: Path, labeller: Labeller, config: Config) -> list[AbRow]:
    count = config.get("data", {}).get("neutral_texts", 0)
    return with_neutral(ab_dataset.with_seed_words(rows, labeller), data, labeller, count)


def main(
    data: Path,
    output: Path,
    split: Annotated[int, typer.Option(help="The seed that picks 10 held-out targets.")] = 0,
    group_scores: Path = ab_dataset.GROUP_SCORES,
    config: Path = Path("configs/able_small.cfg"),
) -> None:
    rows = read_ab_rows(data, group_scores)
    train, test = ab_dataset.split_by_target(rows, split)
    output.mkdir(parents=True, exist_ok=True)
    nlp = spacy.blank("en")
    labeller, settings = read_labeller(data, group_scores), spacy.util.load_config(config)
    train, rows = (training_rows(part, data, labeller, settings) for part in (train, rows))
    for name, part in (("train", train), ("test", test), ("all", rows)):
        ab_dataset.to_docbin(nlp, part).to_disk(output / f"{name}.spacy")
        print(f"{name}: {len(part):,} sentences, {len({row.target for row in part})} targets")


if __name__ == "__main__":
    run(main)
