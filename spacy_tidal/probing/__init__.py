"""Likelihood bias of generative models (TIDE 4.4; Smith et al., 2022)."""

from .result import Probe
from .run import probe

__all__ = ["Probe", "probe"]
