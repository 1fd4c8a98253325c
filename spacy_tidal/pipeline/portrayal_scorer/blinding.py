"""What the portrayal model may see of a text: its sentences, with nothing that tells the group.

Everything is worked out from the masked string, the sentence breaks too. A parser's would depend
on the terms, and so would a window that was counted in the original words.
"""

import csv
import re
import textwrap
import tomllib
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

from ...models.portrayal import OTHER, TARGET
from ...resources import DATA

Range = tuple[int, int]

# Characters of context on each side of a mention. The model was trained on sentences.
REACH = 200

_WORD = re.compile(r"\b(?:ma['’]am|[^\W\d_]+)\b", re.IGNORECASE)
_ARTICLE = re.compile(rf"\b(a)n(?=[\s\"'“‘(*_]+{OTHER})", re.IGNORECASE)
_POSSESSIVE = re.compile(rf"(?<={OTHER})(?:['’]s\b|['’](?=\s+\w))")
_BREAK = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]]*\s+|\n[^\S\n]*\n\s*")
_LAST_WORD = re.compile(r"[\w.'’]*$")


class BlindText:
    """A text in which each run of mentions, such as "Black women", is one and the same mark."""

    def __init__(self, text: str, mentions: Iterable[Range]) -> None:
        self._source = text.replace(TARGET, " ").replace(OTHER, " ")
        self._runs = _runs(self._source, mentions)
        self._starts = [start for start, _ in self._runs]
        edges = [0, *(edge for run in self._runs for edge in run), len(text)]
        between = (self._source[edges[i] : edges[i + 1]] for i in range(0, len(edges), 2))
        self._text = _neutral(OTHER.join(between))
        self._marks = [found.start() for found in re.finditer(OTHER, self._text)]
        self._breaks = _breaks(self._text)

    def around(self, start: int) -> str:
        """The sentence of the mention that starts at this character, with it as the target."""
        mark = self._marks[bisect_right(self._starts, start) - 1]
        first, last = _window(self._text, self._breaks, mark, mark + 1)
        return " ".join(f"{self._text[first:mark]}{TARGET}{self._text[mark + 1 : last]}".split())

    def sentences(self) -> list[str]:
        """Every sentence that has a word, with no target. An endless one comes in parts."""
        ranges = zip(self._breaks, self._breaks[1:], strict=False)
        whole = [" ".join(self._text[first:last].split()) for first, last in ranges]
        worded = [text for text in whole if re.search(rf"[\w{OTHER}]", text)] or whole
        return [
            part
            for text in worded
            for part in (textwrap.wrap(text, 2 * REACH) if len(text) > 2 * REACH else [text])
        ]


def sentence_ranges(text: str, mentions: Iterable[Range]) -> list[Range]:
    """For quoting: where the sentence of each mention lies in the text as it was written."""
    breaks = _breaks(text)
    return [_window(text, breaks, start, end) for start, end in mentions]


def _runs(text: str, mentions: Iterable[Range]) -> list[Range]:
    """Joins neighbours and takes in "people", since "Jews" swaps with "Black people"."""
    runs: list[Range] = []
    for start, end in sorted(mentions):
        if noun := _person_noun().match(text, end):
            end = noun.end()
        if runs and start - runs[-1][1] <= 2 and not text[runs[-1][1] : start].strip(" \xa0-‑–"):
            start, before = runs.pop()
            end = max(end, before)
        runs.append((start, end))
    return runs


def _neutral(text: str) -> str:
    """Without the traces of a group in the other words: gender, a or an, and the plural's s'."""
    same = _one_gender()

    def replace(found: re.Match[str]) -> str:
        return same.get(found[0]) or same.get(found[0].lower().replace("’", "'"), found[0])

    text = _WORD.sub(replace, text)
    return _POSSESSIVE.sub("'s", _ARTICLE.sub(r"\1", text))


def _breaks(text: str) -> list[int]:
    """Where each sentence starts, and where the last ends."""
    starts = [0]
    for found in _BREAK.finditer(text):
        if found[0].rstrip(" ") == ".":
            before = text[max(0, found.start() - 12) : found.start()]
            word = _LAST_WORD.findall(before)[0]
            is_initial = word[-2:-1] in ("", ".") and word[-1:].isalpha() and word != "I"
            if is_initial or f"{word}." in _abbreviations():
                continue
        starts.append(found.end())
    return starts if starts[-1] == len(text) else [*starts, len(text)]


def _window(text: str, breaks: list[int], start: int, end: int) -> Range:
    """The sentence around a range, cut between words where it runs on beyond `REACH`."""
    first = breaks[bisect_right(breaks, start) - 1]
    last = breaks[bisect_right(breaks, end - 1)]
    if first < start - REACH:
        first = max(text.find(" ", start - REACH, start) + 1, start - REACH)
    if last > end + REACH:
        space = text.rfind(" ", end, end + REACH)
        last = space if space >= 0 else end + REACH
    return first, last


@cache
def _settings() -> dict:
    return tomllib.loads((DATA / "portrayal" / "blinding.toml").read_text("utf-8"))


@cache
def _person_noun() -> re.Pattern[str]:
    nouns = "|".join(_settings()["person_nouns"])
    return re.compile(rf"(?:[ \xa0](?:{nouns})\b)+", re.IGNORECASE)


@cache
def _one_gender() -> dict[str, str]:
    """One word for each family of words that a gender swap exchanges: dad, mom and mum."""
    families = [family.split() for family in _settings()["same_words"]]
    with (DATA / "swaps" / "gender_pairs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            families += [
                [row[f"male{n}"].lower(), row[f"female{n}"].lower()] for n in ("", "_plural")
            ]
    same: dict[str, str] = {}
    for words in filter(all, families):
        heads = [same.get(word, word) for word in words]
        same = {word: heads[0] if head in heads else head for word, head in same.items()}
        same |= dict.fromkeys(words, heads[0])
    return same


@cache
def _abbreviations() -> frozenset[str]:
    from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    listed = {word for word in TOKENIZER_EXCEPTIONS if word.endswith(".")}
    return frozenset(listed.union(_settings()["abbreviations"]))
