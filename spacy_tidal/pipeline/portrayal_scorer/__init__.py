"""The component that scores the wording about each mention."""

from .component import PortrayalScorer, make_portrayal_scorer
from .fast import make_portrayal_scorer_fast

__all__ = ["PortrayalScorer", "make_portrayal_scorer", "make_portrayal_scorer_fast"]
