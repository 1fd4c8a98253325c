"""Have the teacher label the real uses that have no label, and terms put into other real text."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_tidal.lexicon import Lexicon

from ..common.corpora import civil_comments, training_texts
from ..common.running import run
from .sense_teacher import Teacher
from .senses import LEXICON, Labelled, is_tenth, read_corpus, write_corpus
from .term_swaps import Slot, around

_PIECE = re.compile(r"\w+(?:['’]\w+)?|\S")
# Stands in a frame for any word that is not a function word
_ANY = "*"
# Raters' agreement multiplies the odds of a mention. It settles nothing: they mark "White House".
_AGREED_ODDS = 6


def real_uses(texts: list[str]) -> Iterator[Slot]:
    lexicon = Lexicon.load(LEXICON)
    for text in texts:
        for start, end, senses in lexicon.find(text):
            if any(sense.other_meanings for sense in senses):
                yield text, start, end


def agreed(data: Path, texts: list[str]) -> Iterator[Slot]:
    """Matches that agree with the labels of Civil Comments' raters (TIDE B.1).

    Raters labelled whole comments, so a match counts only if it is its column's only one.
    """
    lexicon, labels = Lexicon.default(), dict(civil_comments(data, "train"))
    for text in filter(labels.get, texts):
        matches = lexicon.find(text)
        for column in sorted(labels[text]):
            own = [m for m in matches if any(column.lower() in s.entry.subgroups for s in m.senses)]
            if len(own) == 1 and any(sense.other_meanings for sense in own[0].senses):
                yield text, own[0].start, own[0].end


def varied(uses: list[Slot], count: int, rng: random.Random) -> list[Slot]:
    """The teacher is slow, so it sees rare terms, and new words after common ones, first."""
    seen: Counter[tuple[str, ...]] = Counter()
    ranks = {}
    for text, start, end in rng.sample(uses, len(uses)):
        pair = text[start:end].lower(), *_PIECE.findall(text[end : end + 30].lower())[:1]
        seen.update((pair[:1], pair))
        ranks[text, start, end] = seen[pair[:1]] * seen[pair]
    return sorted(ranks, key=ranks.__getitem__)[:count]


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


def main(
    data: Path, corpus: Path, weights: Path, output: Path, real: int = 36_000, moved: int = 24_000
) -> None:
    teacher, rng = Teacher(), random.Random(0)
    teacher.load_state_dict(torch.load(weights))
    known = {(item.text, *at) for item in read_corpus(corpus) for at in item.labels}
    texts = [found.text for found in training_texts(data) if not is_tenth(found.key)]
    uses = list(real_uses(texts))
    rated = set(agreed(data, texts)) - known
    others = [use for use in uses if use not in known and use not in rated]
    sources = {
        "taught": [*sorted(rated), *varied(others, real, rng)],
        "moved": moved_uses(texts, uses, moved, rng),
    }
    taught = []
    for source, slots in sources.items():
        found = teacher.probabilities([teacher.view(*slot) for slot in slots])
        raised = found * [_AGREED_ODDS if slot in rated else 1 for slot in slots]
        found = raised / (raised + 1 - found)
        for (text, start, end), p in zip(slots, found.round(3).tolist(), strict=True):
            left, right = around(text, start, end)
            labels = {(len(left), len(left) + end - start): p}
            taught.append(Labelled(source, left + text[start:end] + right, labels, False))
        print(f"{source}: {len(slots):,} uses, {found.mean():.0%} mentions", flush=True)
    write_corpus(output, taught)


if __name__ == "__main__":
    run(main)
