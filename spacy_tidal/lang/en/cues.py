"""Finding the listed words and phrases of sense.toml and tone.toml in a text."""

import re
from collections.abc import Iterator
from functools import cache

from .grammar import table
from .words import Words


class Cues:
    """In this list a word stands for its plural too, * for any ending, and _ for a space."""

    def __init__(self, entries: str) -> None:
        self._stems = tuple(entry[:-1] for entry in entries.split() if entry.endswith("*"))
        self._phrases: dict[str, list[list[str]]] = {}
        for entry in entries.split():
            for first, *rest in (entry.split("_"), f"{entry}s".split("_")):
                self._phrases.setdefault(first, []).append(rest)

    def length_at(self, words: Words, i: int) -> int:
        """How many words the entry that starts at word `i` has, or 0."""
        for rest in self._phrases.get(words[i].lower, ()):
            if all(words[j].lower == part for j, part in enumerate(rest, i + 1)):
                return 1 + len(rest)
        return int(words[i].lower.startswith(self._stems))

    def find(self, words: Words) -> Iterator[int]:
        return (i for i, _ in enumerate(words) if self.length_at(words, i))


@cache
def cues(file: str, *names: str) -> Cues:
    return Cues(" ".join(table(file)[name] for name in names))


@cache
def patterns(file: str, name: str) -> re.Pattern[str]:
    return re.compile("|".join(table(file)[name]), re.IGNORECASE)
