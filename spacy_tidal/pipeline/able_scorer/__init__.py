"""The component that scores the stereotype of a text."""

from .component import AbleScorer, make_able_scorer

__all__ = ["AbleScorer", "make_able_scorer"]
