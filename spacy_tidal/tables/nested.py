"""Fields inside fields, named by a dotted path, and chat messages as one text."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

Keys = tuple[str | int, ...]


def locate(value: Any, path: str) -> Keys | None:
    """The keys that lead to "data.text" or "turns.0". A key that has a dot in it wins."""
    steps: list[tuple[Any, str | None]] = []
    if isinstance(value, list):
        head, dot, rest = path.partition(".")
        if head.isdecimal() and int(head) < len(value):
            steps = [(int(head), rest if dot else None)]
    elif isinstance(value, Mapping):
        if path in value:
            return (path,)
        cuts = (i for i in reversed(range(len(path))) if path[i] == ".")
        steps = [(path[:i], path[i + 1 :]) for i in cuts if path[:i] in value]
    for key, below in steps:
        # Below a null, every field is null: that is how Parquet and JSON say "no such object".
        if below is None or value[key] is None:
            return (key,)
        if keys := locate(value[key], below):
            return (key, *keys)
    return None


def fetch(value: Any, keys: Keys) -> Any:
    return reduce(getitem, keys, value)


def put(value: Any, keys: Keys, new: Any) -> Any:
    """A copy of `value` with `new` at `keys`. What lies off that path is shared."""
    if not keys:
        return new
    copy = list(value) if isinstance(value, list) else dict(value)
    copy[keys[0]] = put(value[keys[0]], keys[1:], new)  # type: ignore[index]
    return copy


def leaves(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is not an object, with its dotted path, as far as one could be typed."""
    for key, value in fields.items():
        if isinstance(value, dict) and value and len(prefix) + len(str(key)) < 200:
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def is_chat(value: Any) -> bool:
    """Whether a value is a list of messages, as OpenAI or ShareGPT write them."""
    return isinstance(value, list) and all(
        isinstance(turn, dict) and ("role" in turn or ("from" in turn and "value" in turn))
        for turn in value
    )


def _contents(chat: list[dict[str, Any]]) -> Iterator[tuple[Keys, str]]:
    """Each text of a chat and where it is. Images and tool calls have none."""
    for number, turn in enumerate(chat):
        key = next((key for key in ("content", "value", "text", "parts") if key in turn), "")
        content = turn.get(key)
        for index, part in enumerate(content if isinstance(content, list) else [content]):
            keys: Keys = (number, key, index) if isinstance(content, list) else (number, key)
            if isinstance(part, dict):
                keys, part = (*keys, "text"), part.get("text")
            if isinstance(part, str) and part:
                yield keys, part


def chat_text(chat: list[dict[str, Any]]) -> str:
    return "\n\n".join(text for _, text in _contents(chat))


def with_chat_text(chat: list[dict[str, Any]], text: str) -> list[dict[str, Any]] | None:
    """The chat whose `chat_text` is `text`, or None if its lines no longer mark the messages."""
    lines, start, turns = text.split("\n"), 0, deepcopy(chat)
    for keys, old in _contents(chat):
        end = start + old.count("\n") + 1
        fetch(turns, keys[:-1])[keys[-1]] = "\n".join(lines[start:end])
        start = end + 1
    is_whole = start == len(lines) + 1 or not start
    return turns if is_whole and chat_text(turns) == text else None
