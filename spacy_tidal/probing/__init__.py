"""Likelihood bias of generative models (TIDE 4.4; Smith et al., 2022)."""

from .likelihood import probe
from .sentences import make_frames, read_nouns, read_templates
from .terms import choose_terms, lexicon_terms, read_terms

__all__ = [
    "choose_terms",
    "lexicon_terms",
    "make_frames",
    "probe",
    "read_nouns",
    "read_templates",
    "read_terms",
]
