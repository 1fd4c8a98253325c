"""A row of a user's file, and the error for one that is broken."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from . import nested
from .limits import MAX_TEXT
from .urls import without_secrets
from .values import is_missing, parse_label, parse_number, printable, quote, without_surrogates


class BadRow(InputError):
    """A fault in one row, which --skip-bad can set aside. The message leaves out where it is."""


class Header(NamedTuple):
    """What a format's reader yields first, if the format states its columns."""

    names: list[str]
    types: Mapping[str, Any] = {}
    is_doubtful: bool = False  # the line that was taken for the header looks like a row


class Record(NamedTuple):
    """What a format's reader yields. A broken one has a `problem`, and whatever was read."""

    line: int | None
    content: Any
    problem: str | None = None


@dataclass(slots=True)
class Row:
    """One row. Its methods raise BadRow, so call them inside `Table.parse`."""

    fields: dict[str, Any]
    number: int  # counts the rows of its file from 1, without the header and empty rows
    source: str = ""
    line: int | None = None  # where it starts in the file or sheet, if the format has lines
    decimal: str | None = None

    @property
    def where(self) -> str:
        """The row's place, for a message: "comments.csv, row 3 (line 5)"."""
        line = f" (line {self.line})" if self.line not in (None, self.number) else ""
        return f"{printable(without_secrets(self.source))}, row {self.number}{line}"

    def get(self, column: str) -> Any:
        """A cell as it was read, None if the row lacks it. "data.text" names a nested field."""
        if column in self.fields:
            return self.fields[column]
        keys = nested.locate(self.fields, column)
        return nested.fetch(self.fields, keys) if keys else None

    def replaced(self, column: str, value: Any) -> dict[str, Any]:
        """A copy of the fields with one cell set. A chat's text goes back into its messages."""
        keys = nested.locate(self.fields, column)
        if keys is None:
            return {**self.fields, column: value}
        if isinstance(value, str) and nested.is_chat(chat := nested.fetch(self.fields, keys)):
            value = nested.with_chat_text(chat, value)
            if value is None:
                raise BadRow(
                    f"the new text has other line breaks than the messages in {quote(column)}, so "
                    "it cannot be put back; name one message, as in messages.0.content"
                )
        return nested.put(self.fields, keys, value)

    def text(self, column: str) -> str:
        """A cell as text that spaCy accepts, "" if empty. Offsets in it hold for the cell."""
        value = self.fields[column] if column in self.fields else self.get(column)
        if not isinstance(value, str):
            if nested.locate(self.fields, column) is None:
                raise BadRow(f"it has no field {quote(column)}")
            if nested.is_chat(value):
                value = nested.chat_text(value)
            elif isinstance(value, list | dict | bytes):
                raise BadRow(f"{quote(column)} holds {quote(value)}, which is not text")
            else:
                return "" if is_missing(value) else str(value)
        if len(value) > MAX_TEXT:
            raise BadRow(
                f"its text has {len(value):,} characters and the limit is {MAX_TEXT:,}; split it"
            )
        return without_surrogates(value)

    def score(self, column: str) -> float | None:
        """A cell as a number, None if empty. See `parse_number`."""
        return self._parse(parse_number, column)

    def label(self, column: str) -> float | None:
        """A cell as a number, with yes and true as 1, None if empty. See `parse_label`."""
        return self._parse(parse_label, column)

    def extended(self, added: Mapping[str, Any]) -> dict[str, Any]:
        """The row's fields, then `added`. Its own "x" becomes "input_x" if `added` has an "x"."""
        if self.fields.keys().isdisjoint(added):
            return {**self.fields, **added}
        merged: dict[str, Any] = {}
        for key, value in self.fields.items():
            name = key
            while name in added or name in merged or (name != key and name in self.fields):
                name = f"input_{name}"
            merged[name] = value
        return {**merged, **added}

    def _parse(self, parse: Callable[..., float | None], column: str) -> float | None:
        try:
            return parse(self.get(column), self.decimal)
        except InputError as error:
            raise BadRow(f"in column {quote(column)}, {error}") from None
