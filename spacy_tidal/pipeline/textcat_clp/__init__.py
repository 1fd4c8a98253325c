"""The classifier that trains on counterfactual pairs."""

from .component import PairedTextCategorizer, make_textcat_clp

__all__ = ["PairedTextCategorizer", "make_textcat_clp"]
