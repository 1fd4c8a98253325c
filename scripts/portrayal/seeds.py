"""The seed dictionaries of Nicolas, Bai and Fiske, widened through WordNet."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spacy_tidal.lexicon import Lexicon

from ..common.corpora import read_rows
from ..common.wordnet import load_wordnet
from .templates import Words, scored_word

_SCORES = {
    "ability": ("agency", 2),
    "agency": ("agency", 2),
    "status": ("agency", 2),
    "politics": ("beliefs", 2),
    "religion": ("beliefs", 2),
    "sociability": ("warmth", 2),
    "morality": ("warmth", 2),
}
_NOUN_KINDS = {"noun.person": "noun", "noun.attribute": "quality", "noun.state": "quality"}
_NEIGHBOUR = 0.8
# Many of these words are rare, and some stray from their seed.
_WEIGHT = 0.25


def add_seeds(words: Words, data: Path) -> int:
    """Add the words that `words` lacks, and return their number. Its own scores stand."""
    wordnet, lexicon = load_wordnet(), Lexicon.default()
    known = {word.text for scored in words.scored.values() for word in scored}
    before = len(known)
    for row in read_rows(data, "able/seed_dictionaries.csv"):
        cells = {name.strip().lower(): cell.strip().lower() for name, cell in row.items()}
        dimension, size = _SCORES[cells["dictionary"]]
        seed = _synset(wordnet, cells)
        if seed is None:
            continue
        kind = "adjective" if seed.pos() in "as" else _NOUN_KINDS.get(seed.lexname(), "")
        # A seed that our list scores the other way is a slip in the source, as "unassertive" is.
        score = size if cells["dir"] == "high" else -size
        own = [w for w in words.scored.get((dimension, kind), []) if w.text == cells["term"]]
        if not kind or any(getattr(word, dimension) * score < 0 for word in own):
            continue
        for text, factor in _widen(wordnet, seed):
            if text not in known and not lexicon.find(text):
                known.add(text)
                word = scored_word(text, {dimension: score * factor})._replace(weight=_WEIGHT)
                words.scored[dimension, kind].append(word)
    return len(known) - before


def _synset(wordnet: Any, cells: Mapping[str, str]) -> Any:
    """From a name such as "able.a.01", or the three columns of the authors' own file."""
    name = cells.get("synset") or f"{cells['term']}.{cells['pos'][:1]}.{cells['sense']}"
    lemma, pos, sense = name.rsplit(".", 2)
    # nltk's own look-up numbers the satellite adjectives apart from the others.
    senses = wordnet.synsets(lemma, pos.replace("s", "a"))
    return next(iter(senses[int(sense) - 1 :]), None)


def _widen(wordnet: Any, seed: Any) -> Iterator[tuple[str, float]]:
    """Synonyms and similar adjectives: each only where this is its first sense."""
    similar = sorted(seed.similar_tos()) if seed.pos() == "a" else []
    for synset in (seed, *similar):
        for name in synset.lemma_names():
            first = wordnet.synsets(name, synset.pos().replace("s", "a"))[:1]
            if first == [synset] and name.islower():
                yield name.replace("_", " "), 1 if synset == seed else _NEIGHBOUR
