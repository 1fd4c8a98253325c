"""Adding the mentions, and scores if asked, to each row of a corpus."""

from .result import Annotated
from .run import annotate

__all__ = ["Annotated", "annotate"]
