"""Column names: matching what a user typed, and finding the text."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from . import nested
from .values import is_missing, printable

TEXT_NAMES = frozenset([
    "body", "comment", "comment_text", "content", "document", "full_text", "message", "post",
    "prompt", "response", "review", "review_text", "sentence", "test_case", "text", "tweet",
    "tweet_text", "utterance",
])  # fmt: skip
_OTHER_NAMES = frozenset(["id", "label", "score", "term", "group"])
# One side of an exchange, or a remark on another column: these names alone settle nothing.
_SIDES = frozenset([
    "answer", "chosen", "comment", "completion", "input", "instruction", "message", "output",
    "prompt", "question", "rejected", "reply", "response",
])  # fmt: skip
_HEADINGS = frozenset(["author", "headline", "name", "subject", "system", "title", "topic"])
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|[^\W\d]\S*")  # some scripts use no spaces


def column_key(name: str) -> str:
    """A header without its case, spaces and hyphens: " Comment Text" gives "comment_text"."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "_", name.casefold()).strip("_")


def is_text_name(name: str) -> bool:
    return column_key(name) in TEXT_NAMES


def is_usual_name(cell: Any) -> bool:
    """Whether a cell gives its row away as the header."""
    is_short = isinstance(cell, str) and len(cell) <= 30
    return is_short and ((key := column_key(cell)) in TEXT_NAMES or key in _OTHER_NAMES)


def unique_names(header: Iterable[Any]) -> list[str]:
    """A name for each header cell: a blank one gets "column_3" and a repeated one "text_2"."""
    names: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        stem = name = ("" if cell is None else str(cell)).strip() or f"column_{position}"
        while name in names:
            counts[stem] += 1
            name = f"{stem}_{counts[stem] + 1}"
        names[name] = None
    return list(names)


def loose(name: str) -> str:
    """What is left of a name when case and spacing do not count."""
    return column_key(name).replace("_", "")


def matching(name: str, columns: Sequence[str]) -> list[str]:
    """The column with exactly this name, or else those that differ only in case and spacing."""
    key = loose(name)
    return [name] if name in columns else [column for column in columns if loose(column) == key]


def text_candidates(columns: Sequence[str], sample: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns that may hold the texts, the likeliest first. When there is one, it is clear."""
    cells, chats = defaultdict(list), set()
    for path, value in (leaf for row in sample for leaf in nested.leaves(row)):
        if nested.is_chat(value) and (value := nested.chat_text(value)):
            chats.add(path)
        if not is_missing(value):
            cells[path].append(value)
    words = [path for path, values in cells.items() if _mostly(map(_has_words, values))]
    if exact := matching("text", words):
        return exact
    size = {path: sum(len(str(value)) for value in cells[path]) for path in words}
    key = {path: column_key(path.rpartition(".")[2]) for path in words}
    prose = [path for path in words if _mostly(map(is_prose, cells[path]))]
    # A tweet's own "full_text" speaks before that of the tweet which it quotes.
    top = {key[path] for path in words if "." not in path}
    own = {path for path in words if "." not in path or key[path] not in top}
    named = [path for path in words if path in own and (key[path] in TEXT_NAMES or path in chats)]
    if len(named) == 1 and (one := named[0]) in prose:
        prose = [
            path
            for path in prose
            if path in own
            and key[path] not in _HEADINGS
            and (_SIDES & {key[one], key[path]} or size[path] > 3 * size[one])
        ]
    if found := dict.fromkeys(named + prose):
        return sorted(found, key=lambda path: (key[path] in _HEADINGS, -size[path]))
    if exact := matching("text", columns):
        return exact
    usual = [column for column in columns if is_text_name(column) and not words]
    return list(columns) if len(columns) == 1 else usual


def is_prose(value: Any) -> bool:
    """Whether a value has three words or more."""
    return isinstance(value, str) and len(_WORD.findall(value[:200])) >= 3


def _has_words(value: Any) -> bool:
    """Not a number, a date or an id such as "t3_x7"."""
    words = _WORD.findall(value[:200]) if isinstance(value, str) else []
    return len(words) > 1 or any(not re.search(r"\d", word) for word in words)


def _mostly(tests: Iterable[bool]) -> bool:
    return sum(1 if test else -1 for test in tests) > 0


def listing(columns: Sequence[str], limit: int = 30) -> str:
    """Column names for a message."""
    more = f" and {len(columns) - limit} more" if len(columns) > limit else ""
    return ", ".join(printable(column[:60]) for column in columns[:limit]) + more


def suggestion(flag: str | None, name: str, columns: Sequence[str]) -> str:
    """The last sentence of a message about a missing column: what to type."""
    if flag is None:
        return ""
    longer = [column for column in columns if loose(name) in loose(column)]
    close = columns if len(columns) == 1 else get_close_matches(name, columns, n=1) or longer
    return f" Pass {flag} {shlex.quote(printable(close[0])) if close else 'with one of them'}."


class Names(list[str]):
    """Names of columns for certain, where a plain list might be a value for each row."""
