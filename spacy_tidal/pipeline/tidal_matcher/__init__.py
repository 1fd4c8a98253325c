"""The component that finds a lexicon's terms."""

from .component import TidalMatcher, make_tidal_matcher

__all__ = ["TidalMatcher", "make_tidal_matcher"]
