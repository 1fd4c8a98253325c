"""Build the training and held-out sets of `portrayal_scorer` from assets/portrayal."""

import csv
import json
import random
import tomllib
from itertools import islice
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import DocBin

from spacy_tidal.pipeline.mentions import DEFAULT_KEY
from spacy_tidal.pipeline.portrayal_scorer.component import labelled
from spacy_tidal.pipeline.portrayal_scorer.view import BlindDoc

from ..common.corpora import general_texts
from ..common.running import run
from .rows import Row, read_written, to_doc
from .seeds import add_seeds
from .templates import Templates, read_words

ASSETS = Path(__file__).parents[2] / "assets" / "portrayal"
# Neighbouring lines are often variants of one sentence, so whole blocks are held out.
_BLOCK, _HELD_OUT_EVERY = 20, 10


def read_real(data: Path) -> list[Row]:
    """The real sentences that our labels point to, as far as the data folder has them."""
    texts = {found.key: found.text for found in general_texts(data)}
    with (ASSETS / "real_labels.csv").open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file))
    rows = []
    for label in (label for label in labels if label["key"] in texts):
        start, target = int(label["start"]), None
        if label["target_start"]:
            target = int(label["target_start"]) - start, int(label["target_end"]) - start
        sentence = texts[label["key"]][start : int(label["end"])]
        rows.append(Row(sentence, int(label["agency"]), int(label["beliefs"]), target))
    print(f"Found {len(rows):,} of the {len(labels):,} labelled real sentences in {data}")
    return rows


def read_pairs() -> list[dict[str, str]]:
    """The pairs of sentences that check negation, roles and the like."""
    return [json.loads(line) for line in (ASSETS / "pairs.jsonl").read_text("utf-8").splitlines()]


def hold_out(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    parts: tuple[list[Row], list[Row]] = [], []
    for index, row in enumerate(rows):
        parts[index // _BLOCK % _HELD_OUT_EVERY == _HELD_OUT_EVERY // 2].append(row)
    return parts


def as_whole(row: Row) -> Row:
    """A sentence that opens with its target says the same with no target marked."""
    opens = row.target and len(row.text[: row.target[0]].split()) <= 1
    return row._replace(target=None) if opens else row


def main(
    data: Path,
    output: Path,
    templates: Annotated[int, typer.Option(help="Sentences to make from the frames.")] = 9_000,
    repeats: Annotated[int, typer.Option(help="Copies of each written or real sentence.")] = 4,
) -> None:
    sources = {path.stem: read_written(path) for path in sorted(ASSETS.glob("*.tsv"))}
    sources["real"] = read_real(data)
    words = read_words(tomllib.loads((ASSETS / "words.toml").read_text("utf-8")))
    print(f"The seed dictionaries and WordNet add {add_seeds(words, data):,} words")
    frames = tomllib.loads((ASSETS / "templates.toml").read_text("utf-8"))

    train, held_out = list(islice(Templates(frames, words, seed=0), templates)), {}
    for name, rows in sources.items():
        kept, held_out[name] = hold_out(rows)
        train += [as_whole(row) if copy % 2 else row for copy in range(repeats) for row in kept]
        print(f"{name}: {len(kept):,} sentences to train on, {len(held_out[name]):,} held out")
    random.Random(0).shuffle(train)

    nlp = spacy.blank("en")
    parts = {f"dev_{name}": [to_doc(nlp, row) for row in rows] for name, rows in held_out.items()}
    parts["dev"] = [doc for docs in parts.values() for doc in docs]
    # The frames can make a test sentence by chance, with some other group in it.
    banned = {text for doc in parts["dev"] for text, _ in labelled([doc], DEFAULT_KEY)}
    for doc in nlp.pipe(pair[side] for pair in read_pairs() for side in ("higher", "lower")):
        view = BlindDoc(doc, DEFAULT_KEY)
        banned.update(view.sentences(), (text for _, text in view.targets()))
    banned = {_letters(text) for text in banned}
    docs = {row: to_doc(nlp, row) for row in dict.fromkeys(train)}
    allowed = {
        row
        for row, doc in docs.items()
        if banned.isdisjoint(_letters(text) for text, _ in labelled([doc], DEFAULT_KEY))
    }
    parts["train"] = [docs[row] for row in train if row in allowed]
    output.mkdir(parents=True, exist_ok=True)
    for name, part in parts.items():
        DocBin(["ORTH"], store_user_data=True, docs=part).to_disk(output / f"{name}.spacy")
    print(f"train: {len(parts['train']):,} examples; dev: {len(parts['dev']):,}")


def _letters(text: str) -> str:
    return text.lower().replace("’", "'").rstrip(".!")


if __name__ == "__main__":
    run(main)
