"""Have the teacher label the real uses that have no label, and terms put into other real text."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_tidal.lexicon import Lexicon

from ..common.corpora import training_texts
from ..common.running import run
from .sense_teacher import Teacher
from .senses import Labelled, is_tenth, read_corpus, write_corpus
from .term_swaps import Slot, around

_PIECE = re.compile(r"\w+(?:['’]\w+)?|\S")
# Stands in a frame for any word that is not a function word
_ANY = "*"


def real_uses(texts: list[str]) -> Iterator[Slot]:
    lexicon = Lexicon.default()
    for text in texts:
        for start, end, senses in lexicon.find(text):
            if any(sense.other_meanings for sense in senses):
                yield text, start, end


def moved_uses(texts: list[str], uses: list[Slot], count: int, rng: random.Random) -> list[Slot]:
    """Terms in the place of another word that has the same function words on either side.

    "the white house" can take the place of "the annual budget", and "is gay." of "is late.".
    """
    places: dict[tuple[str, str], list[Slot]] = defaultdict(list)
    for text in texts:
        pieces = list(_PIECE.finditer(text))
        kinds = ["", *(_kind(piece[0]) for piece in pieces), ""]
        for i, piece in enumerate(pieces):
            if kinds[i + 1] == _ANY:
                places[kinds[i], kinds[i + 2]].append((text, *piece.span()))
    # Rare terms get more than their share.
    counts = Counter(text[start:end].lower() for text, start, end in uses)
    weights = [counts[text[start:end].lower()] ** -0.3 for text, start, end in uses]
    moved = []
    for text, start, end in rng.choices(uses, weights, k=count):
        left, right = around(text, start, end)
        before, after = ["", *_PIECE.findall(left)][-1], [*_PIECE.findall(right), ""][0]
        if fitting := places.get((_kind(before), _kind(after))):
            other_left, other_right = around(*rng.choice(fitting))
            # Keeping one side of the real use gives text that makes more sense.
            lot = rng.random()
            left, right = left if lot < 0.4 else other_left, right if lot > 0.8 else other_right
            moved.append((left + text[start:end] + right, len(left), len(left) + end - start))
    return moved


def _kind(piece: str) -> str:
    return _ANY if piece[:1].isalnum() and piece.lower() not in STOP_WORDS else piece.lower()


def main(data: Path, corpus: Path, weights: Path, output: Path, moved: int = 120_000) -> None:
    teacher = Teacher()
    teacher.load_state_dict(torch.load(weights))
    known = {(item.text, *at) for item in read_corpus(corpus) for at in item.labels}
    texts = [found.text for found in training_texts(data) if not is_tenth(found.key)]
    uses = list(real_uses(texts))
    sources = {
        "taught": [use for use in uses if use not in known],
        "moved": moved_uses(texts, uses, moved, random.Random(0)),
    }
    taught = []
    for source, slots in sources.items():
        found = teacher.probabilities([teacher.view(*slot) for slot in slots])
        for (text, start, end), p in zip(slots, found.round(3).tolist(), strict=True):
            left, right = around(text, start, end)
            labels = {(len(left), len(left) + end - start): p}
            taught.append(Labelled(source, left + text[start:end] + right, labels, False))
        print(f"{source}: {len(slots):,} uses, {found.mean():.0%} mentions", flush=True)
    write_corpus(output, taught)


if __name__ == "__main__":
    run(main)
