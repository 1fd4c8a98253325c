"""How well raters agree, and what their labels cost (TIDE 1.3.5, 3.2 and 4.1)."""

from .coefficients import Agreement, agreement

__all__ = ["Agreement", "agreement"]
