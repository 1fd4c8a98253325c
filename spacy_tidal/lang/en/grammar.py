"""The English that swaps need to know, read from data/swaps/."""

import csv
import tomllib
import unicodedata
from functools import cache
from typing import Any

from ...resources import DATA, read_words

FOLDER = DATA / "swaps"
WORD_CLASSES = FOLDER / "word_classes.txt"
OPPOSITE = {"male": "female", "female": "male"}

_CLOSED_CLASSES = (
    "singular_determiners",
    "plural_determiners",
    "other_determiners",
    "prepositions",
    "conjunctions",
    "pronouns",
    "plural_verbs",
    "auxiliaries",
    "adverbs",
)


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def listed(*names: str) -> frozenset[str]:
    """The entries of these lists in grammar.toml, in lower case."""
    lists = (table("grammar")[name] for name in names)
    return frozenset(
        entry.lower()
        for entries in lists
        for entry in (entries.split() if isinstance(entries, str) else entries)
    )


@cache
def rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def gender_pairs() -> dict[str, tuple[str, str]]:
    """The gender and the counterpart of each gendered noun or adjective."""
    pairs: dict[str, tuple[str, str]] = {}
    for row in rows("gender_pairs.csv"):
        for source, target in OPPOSITE.items():
            for number in ("", "_plural"):
                if row[source + number] and row["only_toward"] in ("", target):
                    pairs.setdefault(row[source + number].lower(), (source, row[target + number]))
    return pairs


def determiners() -> frozenset[str]:
    return listed("singular_determiners", "plural_determiners", "other_determiners")


def function_words() -> frozenset[str]:
    return listed(*_CLOSED_CLASSES, "be")


def guess_classes(word: str) -> str:
    """The classes that a word's ending suggests."""
    endings = table("grammar")["endings"]
    return next((classes for ending, classes in endings.items() if word.endswith(ending)), "n")


def word_classes(word: str) -> str:
    """A letter for each open class of a word, commonest first; word_classes.txt has the key."""
    if word in listed("irregular_plurals"):
        return "p"
    return _open_classes().get(word) or guess_classes(word)


@cache
def _open_classes() -> dict[str, str]:
    rows = (line.split() for line in read_words(WORD_CLASSES))
    return {word: classes for classes, *words in rows for word in words}


def indefinite_article(word: str, *, shouted: bool = False) -> str:
    """The article for the sound that `word` starts with. In `shouted` text capitals say nothing."""
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    lower = plain.lower()
    if lower[:1].isdigit():
        digits = len(lower) - len(lower.lstrip("0123456789"))
        vowel = lower[0] == "8" or (lower[:2] in ("11", "18") and digits % 3 == 2)
    elif _is_spelled_out(plain, shouted):
        vowel = lower[0] in listed("vowel_letters")
    else:
        prefixes = (lower[:size] for size in range(min(len(lower), 8), 1, -1))
        known = next((p for p in prefixes if p in listed("vowel_sounds", "consonant_sounds")), None)
        vowel = known in listed("vowel_sounds") if known else lower.startswith(tuple("aeiou"))
    return "an" if vowel else "a"


def _is_spelled_out(word: str, shouted: bool) -> bool:
    lower = word.lower()
    if not lower or lower in listed("spoken_acronyms") or word in ("Mr", "Ms"):
        return False
    if len(lower) == 1 or not set(lower[:4]) & set("aeiouy"):
        return True
    return word.isupper() and len(word) <= 4 and not shouted
