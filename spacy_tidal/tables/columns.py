"""Column names: matching what a user typed, and finding the text."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from .values import printable

TEXT_NAMES = frozenset([
    "body", "comment", "comment_text", "content", "document", "full_text", "message", "post",
    "prompt", "response", "review", "review_text", "sentence", "test_case", "text", "tweet",
    "tweet_text", "utterance",
])  # fmt: skip
_OTHER_NAMES = frozenset(["id", "label", "score", "term", "group"])


def column_key(name: str) -> str:
    """A header without its case, spaces and hyphens: " Comment Text" gives "comment_text"."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "_", name.casefold()).strip("_")


def is_usual_name(cell: Any) -> bool:
    """Whether a cell gives its row away as the header."""
    if not isinstance(cell, str) or len(cell) > 30:
        return False
    return column_key(cell) in TEXT_NAMES or column_key(cell) in _OTHER_NAMES


def unique_names(header: Iterable[Any]) -> list[str]:
    """A name for each header cell: a blank one gets "column_3" and a repeated one "text_2"."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        stem = name = ("" if cell is None else str(cell)).strip() or f"column_{position}"
        count = 1
        while name in names:
            count += 1
            name = f"{stem}_{count}"
        names[name] = None
    return list(names)


def matching(name: str, columns: Sequence[str]) -> list[str]:
    """The column with exactly this name, or else those that differ only in case and spacing."""
    if name in columns:
        return [name]
    key = column_key(name).replace("_", "")
    return [column for column in columns if column_key(column).replace("_", "") == key]


def text_candidates(columns: Sequence[str], sample: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns that may hold the text. When there is one, it is obvious."""
    if exact := matching("text", columns):
        return exact
    if named := [column for column in columns if column_key(column) in TEXT_NAMES]:
        return named
    if len(columns) == 1:
        return list(columns)
    return [column for column in columns if _holds_prose([row.get(column) for row in sample])]


def is_prose(value: Any) -> bool:
    """Whether a value has three words or more."""
    return isinstance(value, str) and len(re.findall(r"[^\W\d]+\S*(?:\s+|$)", value[:200])) >= 3


def _holds_prose(values: list[Any]) -> bool:
    filled = [value for value in values if value]
    return 2 * sum(map(is_prose, filled)) > len(filled)


def listing(columns: Sequence[str], limit: int = 30) -> str:
    """Column names for a message."""
    more = f" and {len(columns) - limit} more" if len(columns) > limit else ""
    return ", ".join(printable(column[:60]) for column in columns[:limit]) + more


def suggestion(flag: str | None, name: str, columns: Sequence[str]) -> str:
    """The last sentence of a message about a missing column: what to type."""
    if flag is None:
        return ""
    close = columns if len(columns) == 1 else get_close_matches(name, columns, n=1, cutoff=0.45)
    return f" Pass {flag} {shlex.quote(printable(close[0])) if close else 'with one of them'}."
