"""Tokenizing text with very long stretches that hold no white space.

spaCy's tokenizer takes quadratic time on these: 100,000 exclamation marks would need minutes.
"""

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from ..errors import InputError
from ..tables.values import quote

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_LONG = 1000
_RUN = re.compile(rf"(?<!\S)\S{{{_LONG},}}")
_PIECE = re.compile(r"\S{1,50}[^\W_]*")  # ends where a word does


def make_doc(nlp: "Language", text: str) -> "Doc":
    """As `nlp.make_doc`, but each long stretch is tokenized in pieces. The text is unchanged."""
    if len(text) > nlp.max_length:
        raise InputError(
            f"The text that starts {quote(text)} has {len(text):,} characters, and this pipeline "
            f"takes {nlp.max_length:,}. Split the text, or leave out --pipeline."
        )
    if len(text) < _LONG or not (runs := list(_RUN.finditer(text))):
        return nlp.tokenizer(text)
    from spacy.tokens import Doc

    cuts = [piece.start() for run in runs for piece in _PIECE.finditer(text, *run.span())]
    words, spaces = [], []
    for start, end in pairwise([0, *cuts, len(text)]):
        for token in nlp.tokenizer(text[start:end]):
            words.append(token.text)
            spaces.append(bool(token.whitespace_))
    return Doc(nlp.vocab, words=words, spaces=spaces)
