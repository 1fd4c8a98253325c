"""JSON and JSONL, a record at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .limits import MAX_DEPTH, MAX_RECORD
from .lines import Lines, preview
from .options import ReadOptions
from .rows import Record
from .sources import Source
from .values import quote

_TOO_DEEP = f"its lists and objects nest deeper than the limit of {MAX_DEPTH}"
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string can mean only one thing


def read_json(source: Source, options: ReadOptions, *, by_line: bool) -> Iterator[Record]:
    """Either kind, since each is often saved under the other's name."""
    start = preview(source, options.encoding).lstrip()
    lines = Lines(source, options.encoding)
    is_array = re.match(r"\[\s*[{\]]" if by_line else r"\[", start)
    is_indented = re.match(r'\{[ \t]*[\r\n]\s*"[^"\n]*"\s*:', start)
    several_lines = re.match(r"\{[^\n]*\}\s*\n\s*\{", start)
    if is_array:
        yield from _array(_Values(lines))
    elif is_indented or not (by_line or several_lines):
        yield from _objects(_Values(lines))
    else:
        yield from _one_per_line(lines)


def _one_per_line(lines: Lines) -> Iterator[Record]:
    for line in lines:
        if line.isspace():
            continue
        if problem := lines.problem(lines.number):
            yield Record(lines.number, line, problem)
            continue
        try:
            value = _DECODER.decode(line.lstrip("\ufeff"))
        except RecursionError:
            yield Record(lines.number, line, _TOO_DEEP)
        except ValueError as error:
            yield Record(lines.number, line, f"it is not valid JSON ({_reason(error)})")
        else:
            yield _record(lines.number, value, line)


def _array(values: "_Values") -> Iterator[Record]:
    values.skip("[")
    while not values.skip("]"):
        yield _record(None, *values.take())
        if not values.skip(",") and values.peek() != "]":
            raise values.error('expected "," or "]"; the file may be cut short')
    if values.peek():
        raise values.error("more follows the end of the list")


def _objects(values: "_Values") -> Iterator[Record]:
    if not values.peek():
        return
    value, written = values.take()
    if not values.peek() and isinstance(value, dict) and not _is_too_deep(value):
        yield from (_record(None, row, "") for row in _unwrap(value))
        return
    yield _record(None, value, written)
    while values.peek():
        yield _record(None, *values.take())


def _unwrap(document: dict[str, Any]) -> list[Any]:
    """The rows of a file that is one object: {"data": [...]}, pandas' layouts, or a single row."""
    if any(isinstance(value, str) and key.lower() == "text" for key, value in document.items()):
        return [document]
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list)]
    tables = [part for part in lists if part and isinstance(part[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if parts and len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if all(key.isdigit() for key in parts[0]):
            return [{name: part[key] for name, part in document.items()} for key in parts[0]]
        return [{"key": key, **part} for key, part in document.items()]
    return [document]


def _record(line: int | None, value: Any, written: str) -> Record:
    if written.count("[") + written.count("{") > MAX_DEPTH and _is_too_deep(value):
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


def _reason(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at character {error.colno}"
    return "a number is too long"


class _Values:
    """Reads JSON values one after another, holding little more than one in memory."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._buffer = ""
        self._at = 0
        self._lines_passed = 0

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def take(self) -> tuple[Any, str]:
        """The next value, and how it was written."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except RecursionError:
                raise self.error(_TOO_DEEP) from None
            except json.JSONDecodeError as error:
                unfinished = "Unterminated" in error.msg or error.pos > len(self._buffer) - 16
                if not (unfinished and self._fill()):
                    self._at = error.pos
                    raise self.error(f"not valid JSON ({error.msg.removesuffix(' at')})") from None
            except ValueError as error:
                raise self.error(_reason(error)) from None
            else:
                written, self._at = self._buffer[self._at : end], end
                return value, written

    def error(self, problem: str) -> InputError:
        line = self._lines_passed + self._buffer.count("\n", 0, self._at) + 1
        return InputError(f"{self._lines.name}, line {line}: {problem}.")

    def _fill(self) -> bool:
        held = len(self._buffer) - self._at
        if held > MAX_RECORD:
            raise self.error(
                f"one value passes the limit of {MAX_RECORD:,} characters; save the rows as JSONL"
            )
        pieces = []
        wanted = min(max(held, 1 << 16), MAX_RECORD + 1 - held)
        while wanted > 0 and (piece := self._lines.read(wanted)):
            pieces.append(piece)
            wanted -= len(piece)
        if self._lines.problems:
            raise InputError(f"{self._lines.name}: {next(iter(self._lines.problems.values()))}.")
        if pieces:
            self._lines_passed += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = self._buffer[self._at :] + "".join(pieces), 0
        return bool(pieces)
