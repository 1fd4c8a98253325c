"""A corpus on the map of agency and beliefs (ABLE, Figures 3 and 4), over time and in words."""

from .result import PortrayalMap
from .run import portray

__all__ = ["PortrayalMap", "portray"]
