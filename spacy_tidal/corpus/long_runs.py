"""Tokenizing text with long stretches that hold no white space.

spaCy's tokenizer takes one mark at a time off the ends of a stretch and searches all the rest
again, so 1,000 exclamation marks cost as much as 500 comments.
"""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_RUN = re.compile(r"(?<!\S)\S{64,}")
_MOST_MARKS, _MOST_CHARACTERS = 40, 1000  # in a stretch that is tokenized whole
# An address stays whole. Other pieces end where a word does, and hold few marks.
_PIECE = re.compile(r"(?:https?://|www\.)\S{0,2000}[^\W_]|(?:[^\W_]*\S){1,4}[^\W_]*")


def tokenize(nlp: "Language", text: str) -> "Doc":
    """As `nlp.tokenizer`, but each long stretch is tokenized in pieces. The text is unchanged."""
    runs = [run for run in _RUN.finditer(text) if _is_costly(run[0])]
    # Tokenizers of languages that use no spaces are of other kinds.
    if not runs or not hasattr(nlp.tokenizer, "suffix_search"):
        return nlp.tokenizer(text)
    from spacy.tokens import Doc

    cuts = [piece.start() for run in runs for piece in _PIECE.finditer(text, *run.span())]
    words, spaces = [], []
    for start, end in pairwise([0, *cuts, len(text)]):
        for token in nlp.tokenizer(text[start:end]):
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
    return Doc(nlp.vocab, words=words, spaces=spaces)


def _is_costly(run: str) -> bool:
    return len(run) > _MOST_CHARACTERS or len(run) - sum(map(str.isalnum, run)) > _MOST_MARKS
