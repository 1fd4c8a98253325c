"""What the portrayal model may see of a text: its sentences, with nothing that tells the group.

Everything is worked out from the masked string, the sentence breaks too. A parser's would depend
on the terms, and so would a window that was counted in the original words. A term's number and
gender serve only to tell whom a pronoun means.
"""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache

from ...lang.en.grammar import rows
from ...models.portrayal import OTHER, TARGET
from ...resources import DATA, read_words
from .focus import about_target, sequel
from .parties import Sentence, settings

Range = tuple[int, int]

# Characters of context on each side of a mention. The model was trained on sentences.
REACH = 200

_WORD = re.compile(r"\b(?:ma['’]am|[^\W\d_]+)\b", re.IGNORECASE)
_ARTICLE = re.compile(rf"\b(a)n(?=[\s\"'“‘(*_]+{OTHER})", re.IGNORECASE)
_POSSESSIVE = re.compile(rf"(?<={OTHER})(?:['’]s\b|['’](?=\s+\w))")
_BREAK = re.compile(r"(?<![.!?…])[.!?…]+[\"'”’)\]]*\s+|\n[^\S\n]*\n\s*")
_LAST_WORD = re.compile(r"[\w.'’]*$")
_QUOTES = str.maketrans("’‘ʼ`´′＇“”", "'''''''\"\"")


class BlindText:
    """A text in which each run of mentions, such as "Black women", is one and the same mark.

    `first` gives the view that weights without warmth were trained on: one whole sentence.
    """

    def __init__(self, text: str, mentions: Iterable[Range], *, first: bool = False) -> None:
        source = text.replace(TARGET, " ").replace(OTHER, " ")
        source = source if first else source.translate(_QUOTES)
        runs = _runs(source, mentions)
        self._is_first = first
        self._starts = [start for start, _ in runs]
        edges = [0, *(edge for run in runs for edge in run), len(text)]
        between = (source[edges[i] : edges[i + 1]] for i in range(0, len(edges), 2))
        self._text, self._originals = _neutral(OTHER.join(between), _one_gender(first))
        self._marks = [found.start() for found in re.finditer(OTHER, self._text)]
        self._originals.update(zip(self._marks, (source[a:b] for a, b in runs), strict=True))
        self._breaks = _breaks(self._text)

    def around(self, start: int) -> str:
        """What is said of the mention that starts at this character, with it as the target."""
        mark = self._marks[bisect_right(self._starts, start) - 1]
        first, last = _window(self._text, self._breaks, mark, mark + 1)
        text = f"{self._text[first:mark]}{TARGET}{self._text[mark + 1 : last]}"
        if not self._is_first:
            sentence = self._sentence(text, first)
            text = about_target(sentence)
            if last < len(self._text) and self._breaks[bisect_right(self._breaks, mark)] == last:
                _, end = _window(self._text, self._breaks, last, last + 1)
                text += " " + sequel(sentence, self._sentence(self._text[last:end], last))
        return " ".join(text.split())

    def _sentence(self, text: str, start: int) -> Sentence:
        offsets = (i for i in range(len(text)) if start + i in self._originals)
        return Sentence(text, {i: self._originals[start + i] for i in offsets})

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


def _neutral(text: str, same: dict[str, str]) -> tuple[str, dict[int, str]]:
    """Without the traces of a group in the other words: gender, a or an, and the plural's s'.

    The words that were replaced come too, by their new offsets.
    """
    originals, growth = {}, 0

    def replace(found: re.Match[str]) -> str:
        nonlocal growth
        word = same.get(found[0]) or same.get(found[0].lower().replace("’", "'"), found[0])
        if word != found[0]:
            originals[found.start() + growth] = found[0]
            growth += len(word) - len(found[0])
        return word

    return _WORD.sub(replace, _POSSESSIVE.sub("'s", _ARTICLE.sub(r"\1", text))), originals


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
def _person_noun() -> re.Pattern[str]:
    nouns = "|".join(settings()["person_nouns"])
    return re.compile(rf"(?:[ \xa0](?:{nouns})\b)+", re.IGNORECASE)


@cache
def _one_gender(first: bool) -> dict[str, str]:
    """One word for each family of words that a gender swap exchanges: dad, mom and mum."""
    families = [family.split() for family in settings()["same_words"]]
    if first:
        lines = read_words(DATA / "portrayal" / "first_pairs.txt")
        families += [pair.split("/") for line in lines for pair in line.split()]
    else:
        families += [
            [row[f"male{n}"].lower(), row[f"female{n}"].lower()]
            for row in rows("gender_pairs.csv")
            for n in ("", "_plural")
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
    return frozenset(listed.union(settings()["abbreviations"]))
