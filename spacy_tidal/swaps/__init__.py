"""Counterfactuals that keep their grammar (TIDE 4.2, C.2).

`targets` chooses the new subgroups, and `swapper` has the grammar in lang/ write them.
"""

from ..lang.edits import Counterfactual, Edit
from ..lang.en.grammar import indefinite_article
from ..lang.en.inflection import Wording
from ..lang.en.tone import Risk
from ..lang.en.words import Words
from .checks import attack_risk, keeps_label, keeps_sense, sensible_swaps
from .swapper import Source, Swapper, ablate, counterfactuals
from .targets import Strategy

__all__ = [
    "Counterfactual",
    "Edit",
    "Risk",
    "Source",
    "Strategy",
    "Swapper",
    "Wording",
    "Words",
    "ablate",
    "attack_risk",
    "counterfactuals",
    "indefinite_article",
    "keeps_label",
    "keeps_sense",
    "sensible_swaps",
]
