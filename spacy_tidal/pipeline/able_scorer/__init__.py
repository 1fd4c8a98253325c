"""The component that scores the stereotype of a text."""

from .component import AbleScorer, make_able_scorer
from .fast import make_able_scorer_fast

__all__ = ["AbleScorer", "make_able_scorer", "make_able_scorer_fast"]
