"""A corpus on the map of agency and beliefs (ABLE, Figures 3 and 4)."""

from .scoring import Scored, read_mentions
from .survey import Survey, flat_rows

__all__ = ["Scored", "Survey", "flat_rows", "read_mentions"]
