"""The component that sets other senses aside."""

from .component import PersonDisambiguator, make_person_disambiguator

__all__ = ["PersonDisambiguator", "make_person_disambiguator"]
