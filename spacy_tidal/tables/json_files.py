"""JSON and JSONL, a record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .columns import is_prose, is_text_name
from .limits import MAX_DEPTH, MAX_RECORD
from .nested import is_chat
from .options import ReadOptions
from .rows import Record
from .sources import Source
from .values import quote

_TOO_DEEP = f"its lists and objects nest deeper than the limit of {MAX_DEPTH}"
_GAP = re.compile(r"[\s,]*")
_WRAPPERS = ("data", "examples", "instances", "items", "records", "results", "rows")
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string can mean only one thing


def read_json(source: Source, options: ReadOptions, *, by_line: bool) -> Iterator[Record]:
    """Either kind, since each is often saved under the other's name."""
    start = source.start.lstrip()
    is_indented = re.match(r'\{[ \t]*[\r\n]\s*"[^"\n]*"\s*:', start)
    several_lines = re.match(r"\{[^\n]*\}[^\S\n]*\n\s*\{", start)
    if re.match(r"\[\s*[{\]]" if by_line else r"\[", start):
        yield from _values(source, in_list=True)
    elif is_indented or not (by_line or several_lines):
        first = list(islice(values := _values(source, in_list=False), 2))
        if len(first) == 1 and not first[0].problem:
            first = [_record(None, row, "") for row in _unwrap(first[0].content)]
        yield from chain(first, values)
    else:
        yield from _one_per_line(source)


def _one_per_line(source: Source) -> Iterator[Record]:
    for number, line in enumerate(source.lines(), 1):
        if line.isspace():
            continue
        try:
            record = _record(number, _DECODER.decode(line.lstrip("\ufeff")), line)
        except (ValueError, RecursionError) as error:
            place = f" at character {error.colno}" if hasattr(error, "colno") else ""
            record = Record(number, line, f"it is {_reason(error)}{place}")
        yield Record(number, line, problem) if (problem := source.problem(line)) else record


def _values(source: Source, in_list: bool) -> Iterator[Record]:
    """The items of a list, or values one after another, with little more than one in memory.

    Streaming parsers such as ijson refuse the NaN that Python writes, and alter lone surrogates.
    """
    buffer, line = source.text.read(len(source.start)), 1
    at = buffer.index("[") + 1 if in_list else 0
    while True:
        at = _GAP.match(buffer, at).end()  # type: ignore[union-attr]
        if in_list and buffer.startswith("]", at):
            at, in_list = at + 1, False
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except (ValueError, RecursionError) as error:
            held, place = len(buffer) - at, getattr(error, "pos", at)
            problem = _reason(error)
            if "Unterminated" in problem or place > len(buffer) - 16:
                if held > MAX_RECORD:
                    problem = f"one value passes the limit of {MAX_RECORD:,} characters; use JSONL"
                elif more := source.text.read(min(max(held, 1 << 16), MAX_RECORD + 1 - held)):
                    buffer, at, line = buffer[at:] + more, 0, line + buffer.count("\n", 0, at)
                    continue
                elif not held and not in_list:
                    return
                else:
                    problem += "; the file may be cut short"
            line += buffer.count("\n", 0, place)
            raise InputError(f"{source.name}, line {line}: {problem}.") from None
        written, at = buffer[at:end], end
        undecoded = source.problem(written)
        yield Record(None, written, undecoded) if undecoded else _record(None, value, written)


def _unwrap(document: dict[str, Any]) -> list[Any]:
    """The rows of a file that is one object: {"data": [...]}, pandas' layouts, or a single row."""
    if any(isinstance(value, str) and key.lower() == "text" for key, value in document.items()):
        return [document]
    parts = list(document.values())
    lists = {key: part for key, part in document.items() if isinstance(part, list)}
    tables = {key: part for key, part in lists.items() if part and isinstance(part[0], dict)}
    if len(tables) == 1:
        [(name, rows)] = tables.items()
        # Beside a text of the object's own, a list is that row's tags or replies.
        own = [key for key, part in document.items() if is_prose(part)]
        is_row = any(map(is_text_name, own)) or (own and not any(map(is_text_name, rows[0])))
        return [document] if name.lower() not in _WRAPPERS and (is_row or is_chat(rows)) else rows
    if parts and len(lists) == len(parts) and len(set(map(len, parts))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if all(key.isdigit() for key in parts[0]):
            return [{name: part[key] for name, part in document.items()} for key in parts[0]]
        return [{"key": key, **part} for key, part in document.items()]
    return [document]


def _record(line: int | None, value: Any, written: str) -> Record:
    may_be_deep = len(written) > MAX_DEPTH and written.count("[") + written.count("{") > MAX_DEPTH
    if may_be_deep and _is_too_deep(value):
        return Record(line, written, _TOO_DEEP)
    if isinstance(value, str):
        return Record(line, {"text": value})
    if not isinstance(value, dict):
        return Record(line, value, f'it is {quote(value)}, not an object like {{"text": "…"}}')
    return Record(line, value)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, list | dict)
        )
        level = [item for items in inner for item in items if isinstance(item, list | dict)]
    return bool(level)


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')})"
    return (
        f"unreadable: {_TOO_DEEP if isinstance(error, RecursionError) else 'a number is too long'}"
    )
