"""What is done with each chunk, and what does it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from .loading import Pipeline

AHEAD = 3  # chunks in hand for each worker, so that one slow chunk does not idle the others


@dataclass(frozen=True)
class Work:
    """It travels to a worker whole, so that no worker loads anything by name."""

    function: Callable[[Pipeline, list[Any]], Any]
    pipeline: Pipeline
    is_chunk: bool = True
    """Or else a whole part, which bounds its memory chunk by chunk."""

    def __call__(self, items: list[Any]) -> Any:
        with self.pipeline.bounded_memory() if self.is_chunk else nullcontext():
            return self.function(self.pipeline, items)

    def load(self, *, scoring: bool) -> None:
        """Read the user's files now: a fault in one is told once, and workers get what was read."""
        list(self.pipeline.pipe(["Black women spoke."], scoring=scoring))


class Executor(NamedTuple):
    submit: Callable[[list[Any]], Callable[[], Any]]
    """Starts on a chunk, and gives the function that waits for its result."""
    capacity: Callable[[], int]
    """How many chunks may be under way."""
