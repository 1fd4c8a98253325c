"""Build the word table of the small detectors: what a word is like, with no torch at run time.

A row is the word's MiniLM embedding, reduced by PCA, and the shares of its WordNet classes.
"""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.strings import get_string_id

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.lexicon.forms import pluralize
from spacy_tidal.models.encoder import SMALL_ENCODER, make_encoder, shim_of
from spacy_tidal.models.word_table import PACKAGED_TABLE, STEP

from ..common.corpora import general_texts
from ..common.running import run
from ..common.wordnet import CLASSES, load_wordnet, tag_counts, weighted_senses
from .senses import ASSETS

COMPONENTS = 96


def choose_words(data: Path, pieces: list[str], wordnet: Any) -> list[str]:
    docs = spacy.blank("en").pipe(found.text for found in general_texts(data))
    counts = Counter(token.lower_ for doc in docs for token in doc if not token.is_space)
    words = {word for word, count in counts.items() if count >= (3 if word.isalpha() else 30)}
    words |= {piece for piece in pieces if re.fullmatch("[a-z]+", piece)}
    for path in ASSETS.rglob("*.txt"):
        words.update(re.findall("[a-z]+", path.read_text("utf-8").lower()))
    words |= {pluralize(word) for word in words if _is_countable(wordnet, word)}
    words |= {word for word in counts if word.isalpha() and wordnet.morphy(word)}
    return sorted(words | {word for key in Lexicon.default().index for word in key if word})


def _is_countable(wordnet: Any, word: str) -> bool:
    first = wordnet.synsets(word, "n")[:1] if wordnet.morphy(word, "n") == word else []
    kinds = ("noun.person", "noun.artifact", "noun.animal")
    return any(sense.lexname() in kinds and not sense.instance_hypernyms() for sense in first)


def class_shares(wordnet: Any, words: list[str]) -> numpy.ndarray:
    counts = tag_counts(wordnet)
    groups = {wordnet.synset("social_group.n.01"), wordnet.synset("people.n.01")}
    shares = numpy.zeros((len(words), len(CLASSES)))
    for row, word in zip(shares, words, strict=True):
        for synset, weight in weighted_senses(wordnet, counts, word):
            name = synset.lexname() if synset.pos() == "n" else synset.lexname().split(".")[0]
            if name == "noun.person" and synset.instance_hypernyms():
                name = "name"
            elif name == "noun.group" and groups & {
                synset,
                *synset.closure(type(synset).hypernyms),
            }:
                name = "people"
            row[CLASSES.index(name)] += weight
    return shares / numpy.maximum(shares.sum(axis=1, keepdims=True), 1e-9)


def main(data: Path) -> None:
    wordnet = load_wordnet()
    encoder = make_encoder(
        SMALL_ENCODER, transformer_config={}, frozen_layers=None, mixed_precision=False
    ).initialize()
    words = choose_words(data, list(shim_of(encoder).tokenizer.get_vocab()), wordnet)
    vectors = numpy.asarray(encoder.predict(words))
    vectors /= numpy.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    _, axes = numpy.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, : -COMPONENTS - 1 : -1]
    rows = numpy.hstack([reduced / reduced.std() / 4, class_shares(wordnet, words) * 2])
    keys = numpy.array([0, *map(get_string_id, words)], dtype="uint64")
    steps = numpy.round(numpy.pad(rows, ((1, 0), (0, 0))) / STEP).clip(-127, 127).astype("int8")
    order = keys.argsort()
    numpy.savez_compressed(PACKAGED_TABLE, format=1, keys=keys[order], steps=steps[order])
    print(f"{len(words):,} words, {PACKAGED_TABLE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    run(main)
