"""Splitting text into words that compare equal whatever their case, accents or punctuation."""

import re
import unicodedata
from collections.abc import Iterator

# Stands for punctuation that a term cannot reach across.
BREAK = ""

_APOSTROPHES = "'’‘ʼʻ`´′＇"
_HYPHENS = r"\-‐‑‒–−﹣－"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
# Marks that writers may leave out: accents, Hebrew and Arabic vowels, and Arabic's stretch
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670"
# All combining marks, such as Hindi's vowels, are part of a word, though \w leaves them out.
_MARKS = "".join(
    mark
    for mark in map(chr, (*range(0x300, 0x1E00), 0x3099, 0x309A, *range(0xA800, 0xAC00)))
    if unicodedata.category(mark) in ("Mn", "Mc")
)
# Chinese has no spaces, and tokenizers cut it in different ways, so each character is a word.
_HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
CLITIC = r"(?i:s|re|ve|ll|d)\b"
_LETTERS = rf"(?:[^\W_ʼʻ{_HAN}][{_MARKS}]*)+"
_PIECE = re.compile(
    rf"""
    (?P<word>
        (?:[^\W\d_]\.){{2,}}(?:[^\W\d_]\b)?                  # L.G.B.T.
      | {_LETTERS}(?:(?:[{_INVISIBLE}@$*]+                   # disguised, as in g@y
                       |[{_APOSTROPHES}](?!{CLITIC})        # Mi'kmaq, but no 's or 're
                     ){_LETTERS})*
      | [{_APOSTROPHES}]{CLITIC}
      | [{_HAN}]
      | \+
      | (?<=\w)@
    )
    | (?:[^\S\n]*\n){{2}}\s*                                 # a new paragraph
    | (?P<joiner>[\s_{_INVISIBLE}]+|[{_HYPHENS}](?![{_HYPHENS}]))
    | [{_HYPHENS}]+
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_DROPPED = re.compile(f"[.{_ACCENTS}{_APOSTROPHES}{_INVISIBLE}]")
_BESIDE_HAN = re.compile(f"(?<=[{_HAN}]) | (?=[{_HAN}])")
# Unicode does not decompose these into a letter and an accent.
_BARRED = str.maketrans("łøđħıŧ", "lodhit")


def split_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each folded word or `BREAK`, with its offsets. Hyphens and white space yield nothing."""
    for piece in _PIECE.finditer(text):
        if piece.lastgroup == "word":
            yield fold_word(piece.group()), *piece.span()
        elif piece.lastgroup is None:
            yield BREAK, *piece.span()


def fold_words(text: str) -> tuple[str, ...]:
    if text.isascii() and text.isalpha():
        return (text.lower(),)
    return tuple(word for word, _, _ in split_words(text))


def fold(text: str) -> str:
    """The spelling under which `text` is looked up: "Non‑Māori" gives "non maori"."""
    spaced = " ".join(word for word in fold_words(text) if word)
    return spaced if spaced.isascii() else _BESIDE_HAN.sub("", spaced)


def slug(text: str) -> str:
    return fold(text).replace(" ", "_")


def fold_word(word: str) -> str:
    if word.isascii() and word.isalnum():
        return word.lower()
    plain = unicodedata.normalize("NFKD", _DROPPED.sub("", word)).casefold()
    return _DROPPED.sub("", plain).translate(_BARRED)
