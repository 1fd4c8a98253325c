"""One rater's answers on one item, whichever tool or table they came from."""

import math
import re
import unicodedata
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from ..tables import BadRow, parse_number
from ..tables.values import quote

# The names of the two jobs, and of the questions in them.
IDENTITIES, TOXICITY, ATTACK = "identities", "toxicity", "identity_attack"
NOT_TOXIC, NOT_SURE = "NOT TOXIC", "NOT SURE"
TOXICITY_CHOICES = ("VERY TOXIC", "TOXIC", NOT_SURE, NOT_TOXIC)
ATTACK_CHOICES = ("YES", "NO", NOT_SURE)
NO_CONDITION = "all"

# "none" and "no" are missing from this list because they are common labels.
_UNRATED = {"", "na", "n/a", "#n/a", "nan", "null", "-"}
_AS_BINARY = {"very toxic": "yes", "toxic": "yes", "not toxic": "no", "not sure": None}


class Mark(NamedTuple):
    """A labelled span, by offsets in code points."""

    start: int
    end: int
    label: str


@dataclass(slots=True)
class Judgement:
    item: str  # the text itself, where it is known
    rater: str
    answers: dict[str, Hashable]
    condition: str = NO_CONDITION
    seconds: float | None = None
    marks: frozenset[Mark] | None = None  # None unless the job was to mark spans of `item`

    def set_marks(self, marks: Iterable[Mark]) -> None:
        """Two questions follow from the marks: which spans, and which groups."""
        self.marks = frozenset(marks)
        self.answers |= {"mentions": self.marks, "groups": frozenset(m.label for m in self.marks)}


def answer(value: Any, decimal: str | None = None) -> Hashable | None:
    """A cell as a label, so that "Yes " equals "yes" and "1.0" equals 1. None if unrated."""
    if isinstance(value, list):
        return frozenset(answer(member) for member in value) - {None}
    if isinstance(value, dict):
        raise BadRow(f"{quote(value)} is not a label; for spans, read the tool's full JSON export")
    written = unicodedata.normalize("NFKC", "" if value is None else str(value))
    text = " ".join(written.split()).casefold().removesuffix(".")
    if text in _UNRATED:
        return None
    if text.startswith("[{"):
        return answer({"spans": value})
    if re.search(r"\d", text):
        with suppress(InputError):
            if (number := parse_number(value, decimal)) is not None:
                return int(number) if number.is_integer() else number
    return text


def name(value: Any) -> str:
    """A cell that names an item, a rater or a condition."""
    if isinstance(value, float) and (value.is_integer() or math.isnan(value)):
        return "" if math.isnan(value) else str(int(value))
    return "" if value is None else str(value).strip()


def binarize_toxicity(judgements: list[Judgement]) -> None:
    """Drop NOT SURE, and count VERY TOXIC as toxic (TIDE C.4). Other scales stay as they are."""
    given = {j.answers[TOXICITY] for j in judgements if TOXICITY in j.answers}
    if not given or not given <= _AS_BINARY.keys():
        return
    for judgement in judgements:
        answers = judgement.answers
        toxic = _AS_BINARY.get(str(answers.get(TOXICITY)))
        # A tool may keep a follow-up that was hidden again when the first answer changed.
        asked = toxic != "no" and answers.get(ATTACK) != "not sure"
        changed = {**answers, TOXICITY: toxic, ATTACK: answers.get(ATTACK) if asked else None}
        judgement.answers = {key: value for key, value in changed.items() if value is not None}


def read_mark(text: str, span: dict[str, Any], label: Any) -> Mark | None:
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
