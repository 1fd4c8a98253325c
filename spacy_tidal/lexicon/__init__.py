"""The identity lexicon (TIDE 2.1): schema, word forms and files. Nothing here needs spaCy."""

from .folding import fold
from .forms import Form
from .identity import Identity
from .lexicon import Lexicon, LexiconSource, Match
from .schema import GROUPS, Entry, Sense

__all__ = [
    "GROUPS",
    "Entry",
    "Form",
    "Identity",
    "Lexicon",
    "LexiconSource",
    "Match",
    "Sense",
    "fold",
]
