"""The component that scores the wording about each mention."""

from .component import PortrayalScorer, make_portrayal_scorer

__all__ = ["PortrayalScorer", "make_portrayal_scorer"]
