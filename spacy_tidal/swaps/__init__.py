"""Counterfactuals that keep their grammar (TIDE 4.2, C.2).

`words` splits a text, `roles` and `gender` read its grammar, `targets` chooses the new subgroups,
`replacement` and `ablation` decide the changes, and `draft` applies them.
"""

from .draft import Counterfactual, Edit
from .grammar import indefinite_article
from .swapper import Source, Swapper, ablate, counterfactuals
from .targets import Strategy
from .wording import Wording

__all__ = [
    "Counterfactual",
    "Edit",
    "Source",
    "Strategy",
    "Swapper",
    "Wording",
    "ablate",
    "counterfactuals",
    "indefinite_article",
]
