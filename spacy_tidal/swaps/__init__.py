"""Counterfactuals that keep their grammar (TIDE 4.2, C.2).

`targets` chooses the new subgroups, and `swapper` has the grammar in lang/ write them.
"""

from ..lang.edits import Counterfactual, Edit
from ..lang.en.grammar import indefinite_article
from ..lang.en.inflection import Wording
from ..lang.en.names import named_races, typical_names
from ..lang.en.tone import Risk
from ..lang.en.words import Words
from .checks import attack_risk, keeps_label, keeps_sense, sensible_swaps
from .result import Rewritten
from .run import ablate, counterfactuals
from .swapper import Source, Swapper
from .targets import Strategy

__all__ = [
    "Counterfactual",
    "Edit",
    "Rewritten",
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
    "named_races",
    "sensible_swaps",
    "typical_names",
]
