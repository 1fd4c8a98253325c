"""Rebalancing a training set, so that its labels do not depend on who is mentioned (TIDE 4.3).

`profiles` reads the texts. `balancing` plans counterfactuals and repeats, `sourcing` draws on a
pool of harmless text, `weighting` finds row weights, and `strategies` puts them to work.
"""

from .rates import Rate
from .result import Added, Debiased
from .run import debias

__all__ = ["Added", "Debiased", "Rate", "debias"]
