"""Counterfactuals that keep their grammar (TIDE 4.2, C.2).

`targets` chooses the new subgroups, and `swapper` has the grammar in lang/ write them.
"""

from ..lang.edits import Counterfactual, Edit
from ..lang.en.grammar import indefinite_article
from ..lang.en.inflection import Wording
from ..lang.en.words import Words
from .checks import keeps_label, keeps_sense
from .swapper import Source, Swapper, ablate, counterfactuals
from .targets import Strategy

__all__ = [
    "Counterfactual",
    "Edit",
    "Source",
    "Strategy",
    "Swapper",
    "Wording",
    "Words",
    "ablate",
    "counterfactuals",
    "indefinite_article",
    "keeps_label",
    "keeps_sense",
]
