"""A text as a row of words, in which each mention is one word.

spaCy's tokens will not do: they glue "gaY." together and differ between pipelines.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from ...lexicon import Match, Sense
from .grammar import function_words, listed, word_classes

QUOTES = frozenset("\"'“”‘«»*_")
OPENERS = QUOTES | frozenset("([")
HYPHENS = frozenset("-‐‑–")

# Links, e-mail addresses and handles, which are never rewritten.
_ADDRESS = re.compile(
    r"""
      (?i:https?://|ftp://|www\.)\S+ | @\w+(?:[.-][a-z\d_]\w*)* | \b[ru]/\w{3,}
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | (?<![\w-])(?:[\w-]{1,64}\.){1,5}(?:[a-z]{2,4}/\S+ | (?i:com|org|net|gov|edu|ca|io|uk)\b)
    """,
    re.VERBOSE,
)
_WORD = re.compile(
    r"""
      \#\w+ | [^\W_]+(?:_+[^\W_]+)*(?:(?<=n)['’]t\b|(?<=ma)['’]am\b)?
    | (?:(?<=\w)|(?<=he\ ))['’](?:s|re|ve|ll|d|m)\b
    | \n | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TAG_CLASSES = {
    **dict.fromkeys(("NN", "NNP"), "n"),
    **dict.fromkeys(("NNS", "NNPS"), "p"),
    **dict.fromkeys(("JJ", "JJR", "JJS"), "a"),
    **dict.fromkeys(("RB", "RBR", "RBS"), "r"),
    **dict.fromkeys(("VB", "VBP"), "v"),
    **dict.fromkeys(("VBD", "VBN"), "d"),
    "VBZ": "z",
    "VBG": "g",
}
_OPEN_HASHTAG = re.compile(r"#\w*\Z")
_ABBREVIATIONS = re.compile(r"(?:\b(?:mrs?|ms|dr|st|vs|etc)|\b[a-z]\.[a-z]|\.\.)\.$", re.IGNORECASE)


@dataclass(slots=True)
class Word:
    start: int
    end: int
    text: str
    lower: str
    senses: tuple[Sense, ...] = ()  # only a mention has any
    tag: str = ""
    rejected: bool = False

    @property
    def axis(self) -> str:
        return self.senses[0].entry.axis if self.senses else ""

    @property
    def subgroups(self) -> tuple[str, ...]:
        return self.senses[0].entry.subgroups if self.senses else ()

    @property
    def classes(self) -> str:
        """The word's open classes, likeliest first. Function words and punctuation have none."""
        if self.senses or not self.text[:1].isalpha() or self.lower in function_words():
            return ""
        known = word_classes(self.lower)
        known += "d" * (known == "a" and self.lower.endswith("ed"))  # WordNet has only "travelled"
        tagged = _TAG_CLASSES.get(self.tag, "")
        return tagged + known.replace(tagged, "") if tagged else known

    def is_a(self, classes: str) -> bool:
        """Whether the word's likeliest class is among these."""
        return (self.classes or " ")[0] in classes

    def can_be(self, classes: str) -> bool:
        return any(kind in classes for kind in self.classes)


_NOTHING = Word(-1, -1, "", "")


class Words:
    """Indexing past either end gives an empty word, so rules need no bounds checks."""

    def __init__(
        self, text: str, found: Iterable[Match], rejected: Collection[int], tags: Mapping[int, str]
    ) -> None:
        """`rejected` and the keys of `tags` are the offsets at which words start."""
        self.text = text
        self.uncased = text.islower()
        self._words = list(_split(text, found))
        self.mentions = [i for i, word in enumerate(self._words) if word.senses]
        if tags or rejected:
            for word in self._words:
                word.tag, word.rejected = tags.get(word.start, ""), word.start in rejected

    def __getitem__(self, i: int) -> Word:
        return self._words[i] if 0 <= i < len(self._words) else _NOTHING

    def __iter__(self) -> Iterator[Word]:
        return iter(self._words)

    def glued(self, i: int) -> bool:
        """Whether word `i` touches the word before it."""
        return self[i].start == self[i - 1].end != -1

    def joins(self, i: int) -> bool:
        """Whether word `i` is a hyphen inside a compound."""
        inside = self[i - 1].text[-1:].isalnum() and self[i + 1].text[:1].isalnum()
        return self[i].text in HYPHENS and inside and self.glued(i) and self.glued(i + 1)

    def before(self, i: int) -> int:
        """The word before `i`, passing over opening quotes and brackets."""
        i -= 1
        while self[i].text in OPENERS and self.glued(i + 1):
            i -= 1
        return i

    def after(self, i: int) -> int:
        """The word after `i`, passing over quotes that open and quotes that close around `i`."""
        j = i + 1
        if self[j].text in QUOTES and self.glued(j) and self[i - 1].text in QUOTES:
            j += 1
        while self[j].text in QUOTES and self.glued(j + 1) and not self.glued(j):
            j += 1
        return j

    def starts_sentence(self, i: int) -> bool:
        j = self.before(i)
        if j < i - 1 and self[j].text in (",", ":") and self[i + 1].text not in QUOTES:
            return True  # reported speech
        while self[j].text in QUOTES or self[j].text in (")", "]"):
            j -= 1
        if self[j].text == ".":
            return not _ABBREVIATIONS.search(self.text[max(self[j].end - 6, 0) : self[j].end])
        bullet = self[j].text in ("-", "•", ">") and self[j - 1].text in ("", "\n")
        return bullet or self[j].text in ("", "\n", "!", "?")

    def is_name(self, i: int) -> bool:
        """Whether word `i` has a capital that neither its place nor the lexicon explains."""
        word = self[i]
        capital = word.text[:1].isupper() and not word.text.isupper()
        return capital and not word.senses and not self.starts_sentence(i)

    def in_hashtag(self, i: int) -> bool:
        return bool(_OPEN_HASHTAG.search(self.text, max(self[i].start - 64, 0), self[i].start))

    def is_acronym(self, i: int) -> bool:
        return len(self[i].text) > 1 and self[i].text.isupper() and not self.is_shouted(i)

    def is_shouted(self, i: int) -> bool:
        near = list(self._near(i, 4))
        return bool(near) and all(self[j].text.isupper() for j in near)

    def in_heading(self, i: int) -> bool:
        """Whether the words around `i` are in Title Case."""
        minor = listed("articles", "prepositions", "coordinators")
        near = []
        for j in self._near(i, 15):
            if self[j].lower not in minor:
                if not self[j].text[0].isupper():
                    return False
                near.append(j)
        return len(near) > 1 and any(map(self.is_name, near))

    def _near(self, i: int, reach: int) -> Iterator[int]:
        for step in (-1, 1):
            for j in range(i + step, i + (reach + 1) * step, step):
                if self[j].text in ("", "\n", ".", "!", "?", ":", '"', "“", "”"):
                    break
                if len(self[j].text) > 1 and self[j].text[0].isalpha() and not self[j].senses:
                    yield j


def _split(text: str, matches: Iterable[Match]) -> Iterator[Word]:
    def word(start: int, end: int, senses: tuple[Sense, ...] = ()) -> Word:
        return Word(start, end, text[start:end], text[start:end].lower().replace("’", "'"), senses)

    position = 0
    addresses = (Match(*found.span(), ()) for found in _ADDRESS.finditer(text))
    for start, end, senses in sorted([*addresses, *matches], key=lambda m: (m.start, -m.end)):
        if start >= position:
            yield from (word(*found.span()) for found in _WORD.finditer(text, position, start))
            yield word(start, end, senses)
            position = end
    yield from (word(*found.span()) for found in _WORD.finditer(text, position))
