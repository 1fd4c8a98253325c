"""More examples of rare senses, from the swap rules and set phrases in assets/senses."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy
import srsly
from spacy.strings import get_string_id

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.models.word_table import WordTable, find_rows
from spacy_tidal.resources import read_words

from ..common.wordnet import CLASSES
from .senses import ASSETS, Labelled, unmark

_WORD = re.compile(r"['’]?[A-Za-z]+(?:-[A-Za-z]+)*")
_DETERMINERS = {"the", "a", "my", "his", "her", "their", "our", "your", "some", "two", "many", "of"}
_NOUNS = {
    "person": ["noun.person"],
    "thing": ["noun.animal", "noun.artifact", "noun.food", "noun.plant", "noun.substance"],
}
_COMMON_NATIONS = ("British", "Canadian", "Chinese", "French", "German", "Indian", "Mexican")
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
        for word in rule.get("replace") or sorted(nouns[rule.get("before") or rule["instead_of"]]):
            fitting = [
                slot
                for previous, following, slot in slots[word]
                if (after is None or previous in after)
                and following not in people
                and following in rule.get("then", [following])
                and (slot[0][slot[1]].isupper() or not rule.get("capitalised"))
            ]
            # Many different nouns teach more than the commonest ones.
            found += rng.sample(fitting, min(len(fitting), 1500 if "replace" in rule else 8))
        for slot in rng.sample(found, min(len(found), rule["most"])):
            made = _put(rng.choice(rule["terms"]), slot, "before" in rule, rule["mention"])
            if not (rule["mention"] and _is_of_a_state(made)):
                yield made
    carriers = (slots[noun] for noun in sorted(nouns["person"] | nouns["thing"]))
    after_article = [slot for own in carriers for before, _, slot in own if before in _DETERMINERS]
    yield from _phrases(after_article, rng)


def _is_of_a_state(made: Labelled) -> bool:
    """Whether a nationality landed before a noun such as "president" or "army"."""
    [(start, end)] = made.labels
    following = _WORD.search(made.text, end)
    axes = {sense.entry.axis for sense in Lexicon.default().lookup(made.text[start:end])}
    return bool("nationality" in axes and following and following[0].lower() in _states())


@cache
def _states() -> frozenset[str]:
    return frozenset(read_words(ASSETS / "nouns" / "nation_states.txt"))


def _nations(rng: random.Random) -> Iterator[str]:
    """Each noun that settles a nationality's sense, after a few of them."""
    own = (entry for entry in Lexicon.default() if entry.axis == "nationality")
    every = [entry.term for entry in own if entry.other_meanings and "adj" in entry.pos]
    for name, sign in (("nation_people", "+"), ("nation_states", "-")):
        for noun in read_words(ASSETS / "nouns" / f"{name}.txt"):
            for nation in ("American", *rng.sample(_COMMON_NATIONS, 1), *rng.sample(every, 3)):
                yield f"[{sign}{nation}] {noun}"


def _phrases(slots: list[Slot], rng: random.Random) -> Iterator[Labelled]:
    """Each set phrase on its own, and in the place of a noun in a few real sentences."""
    lines = [line for path in sorted(ASSETS.glob("phrases*.txt")) for line in read_words(path)]
    lines += _nations(rng)
    for name, sign in (("people", "+"), ("things", "-")):
        nouns = read_words(ASSETS / "nouns" / f"{name}.txt")
        lines += [f"[{sign}{colour}] {noun}" for noun in nouns for colour in ("black", "white")]
    for line in lines:
        yield Labelled("phrase", *unmark(line), False)
        for text, start, end in rng.sample(slots, 2):
            left, right = around(text, start, end)
            phrase, labels = unmark(line)
            moved = {(a + len(left), b + len(left)): truth for (a, b), truth in labels.items()}
            yield Labelled("phrase", left + phrase + right, moved, False)


def _put(term: str, slot: Slot, insert: bool, is_mention: bool) -> Labelled:
    text, start, end = slot
    left, right = around(text, start, start if insert else end)
    if text[start].isupper() and (insert or not is_mention or not left.strip()):
        term = term[0].upper() + term[1:]
    labels = {(len(left), len(left + term.removesuffix("'s"))): is_mention}
    return Labelled("swap", left + term + " " * insert + right, labels, False)


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The whole words on each side of a place."""
    left, right = text[max(start - _CHARACTERS, 0) : start], text[end : end + _CHARACTERS]
    return (
        left.partition(" ")[2] if len(left) == _CHARACTERS else left,
        right.rpartition(" ")[0] if len(right) == _CHARACTERS else right,
    )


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
