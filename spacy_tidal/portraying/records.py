"""What a survey takes: texts, and their scored mentions."""

from datetime import date
from typing import Any, NamedTuple

DIMENSIONS = ("agency", "beliefs", "warmth")
SCORES = (*DIMENSIONS, "stereotype_agency", "stereotype_beliefs")
NO_VALUE = "(empty)"

Time = int | date
"""A year, or a day."""


class Text(NamedTuple):
    row: int
    words: int = 0
    value: str = ""
    time: Time | None = None
    unit: str | None = None
    fields: dict[str, Any] | None = None


class Scored(NamedTuple):
    """A mention, as plain values that can travel from a worker. Offsets count in the text."""

    start: int
    end: int
    subgroups: tuple[str, ...]
    sentence: str
    sentence_start: int
    agency: float
    beliefs: float
    warmth: float | None = None
    stereotype_agency: float | None = None
    stereotype_beliefs: float | None = None

    @property
    def text(self) -> str:
        return self.sentence[slice(*self.place)]

    @property
    def place(self) -> tuple[int, int]:
        """In the sentence."""
        return self.start - self.sentence_start, self.end - self.sentence_start


def rounded(value: float) -> float:
    """So that a report is the same whatever the number of threads that made it."""
    return round(float(value), 4) + 0.0
