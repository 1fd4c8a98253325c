"""One rater's answers on one item, whichever tool or table they came from."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...tables import BadRow
from ...tables.values import quote

NO_CONDITION = "all"
MENTIONS, GROUPS, PROPOSALS = "mentions", "groups", "proposed mentions"
LABEL_STUDIO, PRODIGY = "Label Studio", "Prodigy"
# The rater's name for decisions that were made in sight of the others' answers.
REVIEW = "review"
# What a rater marked who turned down the whole task.
REJECTED = frozenset(["rejected"])

# A question's name, and the part of the item that it is about: a span, or None for the whole.
Question = tuple[str, Hashable]


class Mark(NamedTuple):
    """A labelled span, by offsets in code points."""

    start: int
    end: int
    label: str


class Stamp(NamedTuple):
    """What a tool recorded, by which a copy of a judgement is told from another rater's."""

    task: str = ""
    annotation: str = ""
    created: str = ""
    updated: str = ""


_NO_STAMP = Stamp()


@dataclass(slots=True)
class Judgement:
    item: str  # the text itself, where it is known
    rater: str
    answers: dict[Question, Hashable]
    condition: str = NO_CONDITION
    seconds: float | None = None
    tool: str | None = None
    project: str = ""  # Label Studio asks the same questions throughout one
    stamp: Stamp = _NO_STAMP
    is_review: bool = False
    marks: frozenset[Mark] | None = None  # None unless the job was to mark every span of `item`
    # Yes or no to a span that was put to the rater; None if it was one of several turned down.
    verdicts: Mapping[Mark, bool | None] = field(default_factory=dict)

    def set_marks(self, marks: Iterable[Mark | None]) -> None:
        """Two questions follow from the marks: which spans, and which groups."""
        self.marks = frozenset(filter(None, marks))
        self.answers[MENTIONS, None] = self.marks
        self.answers[GROUPS, None] = frozenset(mark.label for mark in self.marks)


def name(value: Any) -> str:
    """A cell that names an item, a rater or a condition."""
    if isinstance(value, float) and (value.is_integer() or math.isnan(value)):
        return "" if math.isnan(value) else str(int(value))
    return "" if value is None else str(value).strip()


def filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Without the nulls that a data frame or Parquet gives a record for the keys it lacked."""
    return {key: value for key, value in fields.items() if value is not None}


def read_mark(text: str, span: Mapping[str, Any], label: Any) -> Mark | None:
    """A tool's span without white space at its ends, checked against the words it says it holds."""
    start, end, words = span["start"], span["end"], span.get("text")
    if type(start) is not int or type(end) is not int or not 0 <= start <= end:
        raise BadRow(f"a span runs from {quote(start)} to {quote(end)}")
    # JavaScript counts an emoji as two characters, and so did early Label Studio.
    for first, last in ((start, end), (_from_utf16(text, start), _from_utf16(text, end))):
        part = text[first:last]
        if last <= len(text) and (not words or _bare(part) == _bare(str(words))):
            first += len(part) - len(part.lstrip())
            return Mark(first, first + len(part.strip()), str(label)) if part.strip() else None
    raise BadRow(f"the span {quote(words or '')} is not at {start} to {end} of its text")


def _from_utf16(text: str, offset: int) -> int:
    units = text.encode("utf-16-le", "surrogatepass")
    beyond = max(0, offset - len(units) // 2)
    return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass")) + beyond


def _bare(text: str) -> str:
    return re.sub(r"\\n|\s", "", text)  # Label Studio spells out a span's line breaks
