"""More examples of rare senses, made by the rules of assets/senses/swaps.yml."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy
import srsly
from spacy.strings import get_string_id

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.models.word_table import WordTable, find_rows

from .senses import ASSETS, Labelled
from .wordnet import CLASSES

_WORD = re.compile(r"['’]?[A-Za-z]+(?:-[A-Za-z]+)*")
_DETERMINERS = {"the", "a", "my", "his", "her", "their", "our", "your", "some", "two", "many", "of"}
_NOUNS = {
    "person": ["noun.person"],
    "thing": ["noun.animal", "noun.artifact", "noun.food", "noun.plant", "noun.substance"],
}
_CHARACTERS = 90

# A text, and the offsets of a word in it
Slot = tuple[str, int, int]


def term_swaps(texts: list[str], seed: int = 0) -> Iterator[Labelled]:
    rng = random.Random(seed)
    slots: dict[str, list[tuple[str, str, Slot]]] = defaultdict(list)
    for text in texts:
        words = list(_WORD.finditer(text))
        names = ["", *(word[0].lower() for word in words), ""]
        for i, word in enumerate(words):
            slots[names[i + 1]].append((names[i], names[i + 2], (text, *word.span())))
    nouns = {name: _words_of_class(list(slots), classes) for name, classes in _NOUNS.items()}
    rules: Any = srsly.read_yaml(ASSETS / "swaps.yml")
    for rule in rules:
        # Before a person noun, a thing or a name is about people again: "gun owners".
        people = set() if rule["mention"] else nouns["person"]
        after = rule.get("after") or (_DETERMINERS if "before" in rule else None)
        found = []
        for word in rule.get("replace") or sorted(nouns[rule["before"]]):
            fitting = [
                slot
                for previous, following, slot in slots[word]
                if (after is None or previous in after)
                and following not in people
                and (slot[0][slot[1]].isupper() or not rule.get("capitalised"))
            ]
            # Many different nouns teach more than the commonest ones.
            found += rng.sample(fitting, min(len(fitting), 8 if "before" in rule else 1500))
        for slot in rng.sample(found, min(len(found), rule["most"])):
            yield _put(rng.choice(rule["terms"]), slot, "before" in rule, rule["mention"])


def _put(term: str, slot: Slot, insert: bool, is_mention: bool) -> Labelled:
    text, start, end = slot
    left = (
        text[:start]
        if start <= _CHARACTERS
        else text[start - _CHARACTERS : start].partition(" ")[2]
    )
    right = f" {text[start:]}" if insert else text[end:]
    right = right if len(right) <= _CHARACTERS else right[:_CHARACTERS].rpartition(" ")[0]
    if text[start].isupper() and (insert or not is_mention or not left.strip()):
        term = term[0].upper() + term[1:]
    return Labelled("swap", left + term + right, {(len(left), len(left + term)): is_mention}, False)


def _words_of_class(words: list[str], classes: list[str]) -> set[str]:
    table, lexicon = WordTable.packaged(), Lexicon.default()
    rows = find_rows(table.keys, numpy.array([get_string_id(w) for w in words], dtype="uint64"))
    columns = [CLASSES.index(name) - len(CLASSES) for name in classes]
    shares = table.vectors(rows)[:, columns].sum(axis=1) / 2
    return {
        w
        for w, share in zip(words, shares, strict=True)
        if share > 0.75 and len(w) > 2 and w not in lexicon
    }
