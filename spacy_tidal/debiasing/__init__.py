"""Rebalancing a training set, so that its labels do not depend on who is mentioned (TIDE 4.3).

`profiles` reads the texts, `balancing` plans counterfactuals, `sourcing` draws on a pool of
harmless text, and `run` puts them together.
"""

from .result import Added, Debiased, Rate
from .run import Plan, Training, debias, rebalance

__all__ = ["Added", "Debiased", "Plan", "Rate", "Training", "debias", "rebalance"]
