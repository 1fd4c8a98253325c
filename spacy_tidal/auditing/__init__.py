"""Bias audits of data sets and classifiers (TIDE 4.2, 4.3). Read run.py first."""

from .result import Audit
from .run import audit

__all__ = ["Audit", "audit"]
