"""Build the training and held-out sets of `portrayal_scorer` from assets/portrayal."""

import csv
import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from spacy_tidal.models.portrayal import TARGET
from spacy_tidal.pipeline.mentions import DEFAULT_KEY
from spacy_tidal.pipeline.portrayal_scorer.component import labelled
from spacy_tidal.pipeline.portrayal_scorer.record import Portrayal
from spacy_tidal.pipeline.portrayal_scorer.view import blind_docs

from ..common.corpora import Text, general_texts, locate, read_rows, training_texts
from ..common.running import run
from ..common.wordnet import load_wordnet
from .ratings import manifestos, news
from .rows import Row, read_written, to_doc
from .seeds import add_seeds
from .templates import Templates, read_words

ASSETS = Path(__file__).parents[2] / "assets" / "portrayal"
# Neighbouring lines are often variants of one sentence, so whole blocks are held out.
_BLOCK, _HELD_OUT_EVERY = 20, 10
# How often a source is seen as it is, and how often with its opening target unmarked.
_COPIES = {
    "agency": (2, 2),
    "warmth": (3, 1),
    "real": (2, 0),
    "news": (3, 0),
    "manifestos": (2, 0),
    "frames": (1, 0),
}


def read_real(data: Path) -> list[Row]:
    """The real sentences that our labels point to, as far as the data folder has them."""
    texts = {found.key: found.text for found in _sources(data)}
    with (ASSETS / "real_labels.csv").open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file))
    rows = []
    for label in (label for label in labels if label["key"] in texts):
        start, target = int(label["start"]), None
        if label["target_start"]:
            target = int(label["target_start"]) - start, int(label["target_end"]) - start
        sentence = texts[label["key"]][start : int(label["end"])]
        warmth = int(label["warmth"]) if label["warmth"] else None
        rows.append(Row(sentence, int(label["agency"]), int(label["beliefs"]), warmth, target))
    print(f"Found {len(rows):,} of the {len(labels):,} labelled real sentences in {data}")
    return rows


def _sources(data: Path) -> Iterator[Text]:
    yield from general_texts(data)
    yield from training_texts(data)
    for name in ("glue/mrpc_train.jsonl", "glue/rte_train.jsonl"):
        rows = read_rows(data, name) if locate(data, name) else []
        yield from (Text("news", row["sentence1"]) for row in rows)
    for synset in load_wordnet().all_synsets():
        yield from (Text("wordnet", example) for example in synset.examples())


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
    templates: Annotated[int, typer.Option(help="Sentences to make from the frames.")] = 12_000,
) -> None:
    sources = {path.stem: read_written(path) for path in sorted(ASSETS.glob("*.tsv"))}
    sources |= {"real": read_real(data), "news": news(data, "train")}
    sources["manifestos"] = manifestos(data, "train")
    words = read_words(tomllib.loads((ASSETS / "words.toml").read_text("utf-8")))
    print(f"The seed dictionaries and WordNet add {add_seeds(words, data):,} words")
    frames = tomllib.loads((ASSETS / "templates.toml").read_text("utf-8"))

    kept, held_out = {}, {}
    for name, rows in sources.items():
        kept[name], held_out[name] = hold_out(rows)
        print(f"{name}: {len(kept[name]):,} to train on, {len(held_out[name]):,} held out")
    kept["frames"] = list(islice(Templates(frames, words, seed=0), templates))

    nlp = spacy.blank("en")
    dev = {name: _examples(nlp, rows) for name, rows in held_out.items()}
    # The frames can make a test sentence by chance, with some other group in it.
    banned = _test_sentences(data) | {_letters(text) for part in dev.values() for text, _ in part}
    train = []
    for name, rows in kept.items():
        marked, whole = _COPIES.get(name, (2, 1))
        train += _examples(nlp, rows) * marked
        if whole:
            train += _examples(nlp, map(as_whole, rows)) * whole
    train = [(text, labels) for text, labels in train if _letters(text) not in banned]
    output.mkdir(parents=True, exist_ok=True)
    for name, part in (("train", train), ("dev", dev)):
        (output / f"{name}.json").write_text(json.dumps(part), "utf-8")
    print(f"train: {len(train):,} examples")


def _examples(nlp: Language, rows: Iterable[Row]) -> list[tuple[str, Portrayal]]:
    """What the model sees, worked out once and not at every step."""
    return list(labelled([to_doc(nlp, row) for row in rows], DEFAULT_KEY))


def _test_sentences(data: Path) -> set[str]:
    """What the model would see of the pairs, of HateCheck's templates and of the agency ratings."""
    docs = spacy.blank("en").pipe(p[side] for p in read_pairs() for side in ("higher", "lower"))
    seen = [text for view in blind_docs(list(docs), DEFAULT_KEY) for _, text in view.targets()]
    if locate(data, "hate/hatecheck.csv"):
        frames = {row["case_templ"] for row in read_rows(data, "hate/hatecheck.csv")}
        seen += [re.sub(r"\[(IDENTITY|SLUR)\w*\]", TARGET, frame) for frame in frames]
    if locate(data, "portrayal/agency_ratings.csv"):
        seen += [row["text"] for row in read_rows(data, "portrayal/agency_ratings.csv")]
    return set(map(_letters, seen))


def _letters(text: str) -> str:
    return text.lower().replace("’", "'").rstrip(".! ")


if __name__ == "__main__":
    run(main)
