"""WordNet through nltk, from nltk's own download or from Debian's `wordnet-base`."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

from spacy_tidal.errors import InputError

DEBIAN = Path("/usr/share/wordnet")
NOUN_CLASSES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication"),
    *("event", "feeling", "food", "group", "location", "motive", "object", "person"),
    *("phenomenon", "plant", "possession", "process", "quantity", "relation", "shape", "state"),
    *("substance", "time"),
)
# The last columns of the word table. "name" is a personal name, and "people" a group of them.
CLASSES = [*(f"noun.{name}" for name in NOUN_CLASSES), "verb", "adj", "adv", "name", "people"]


class _DebianReader(WordNetCorpusReader):
    """Debian ships no `lexnames`, nor the files that map between WordNet's versions."""

    def open(self, file: str) -> Any:
        if file != "lexnames":
            return super().open(file)
        names = ["adj.all", "adj.pert", "adv.all", *(f"noun.{name}" for name in NOUN_CLASSES)]
        names += [f"verb.{number}" for number in range(15)] + ["adj.ppl"]
        return io.StringIO("".join(f"{i} {name} 0\n" for i, name in enumerate(names)))

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def load_wordnet() -> Any:
    if DEBIAN.is_dir():
        nltk.data.path.append(str(DEBIAN))
        with warnings.catch_warnings(action="ignore"):  # about the missing multilingual data
            return _DebianReader(str(DEBIAN), None)
    try:
        nltk.corpus.wordnet.ensure_loaded()
    except LookupError:
        raise InputError(
            "WordNet is missing. Install Debian's wordnet-base, or run: "
            "python -m nltk.downloader wordnet"
        ) from None
    return nltk.corpus.wordnet


def tag_counts(wordnet: Any) -> Counter[str]:
    """How often people chose each sense when tagging SemCor, by sense key."""
    with wordnet.open("cntlist.rev") as file:
        return Counter({key: int(count) for key, _, count in map(str.split, file)})


def weighted_senses(
    wordnet: Any, counts: Counter[str], word: str, pos: str | None = None
) -> Iterator[tuple[Any, float]]:
    """Each sense of a word, with a weight from how often it was tagged."""
    for part in pos or "nvar":
        bases = {word, wordnet.morphy(word, part)}
        for synset in wordnet.synsets(word, part):
            lemmas = [lemma for lemma in synset.lemmas() if lemma.name().lower() in bases]
            weight = sum(counts[lemma.key()] for lemma in lemmas) + 1
            # A famous bearer of the name says little about an ordinary word.
            yield synset, weight * (0.2 if synset.instance_hypernyms() else 1)
