"""What the cells of a label, score or flag column mean."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, TypeVar

from ..errors import InputError
from ..tables import BadRow, Row, is_missing
from ..tables.values import parse_label, parse_number, quote

T = TypeVar("T")
UNKNOWN = -1


class BadCell(BadRow):
    def __init__(self, column: str, cause: str) -> None:
        super().__init__(f"in column {quote(column)}, {cause}")
        self.column, self.cause = column, cause


def read_cell(row: Row, column: str, read: Callable[[Any, str | None], T]) -> T:
    try:
        return read(row.get(column), row.decimal)
    except InputError as error:
        raise BadCell(column, str(error)) from None


class LabelReader:
    """Reads 0/1, true/false and shares of raters, or else compares with the named positive classes.

    `classes` are the names of a column of class numbers. An unknown label is never a negative one.
    """

    def __init__(
        self, positive: object = None, threshold: float = 0.5, classes: Sequence[str] | None = None
    ) -> None:
        if not 0 < threshold <= 1:
            raise InputError(f"--label-threshold is {threshold}; it must be above 0 and at most 1.")
        self._threshold = threshold
        self._classes = dict(enumerate(classes or ()))
        if len(self._classes) == 2 and positive is None:
            positive = 1
        self._named = set(map(_class_key, self._classes.values()))
        several = isinstance(positive, list | tuple | set)
        given: Any = positive if several else [positive] * (positive is not None)
        by_number: dict[Any, str] = self._classes
        names = [
            p if _class_key(p) in self._named else by_number.get(_class_key(p), p) for p in given
        ]
        self.positive = " or ".join(map(str, names)) or None
        """What the positive label is called, if it has a name."""
        self._wanted = {_class_key(name): name for name in names}
        self._seen: Counter[str | float] = Counter()

    def __call__(self, value: Any, decimal: str | None = None) -> bool:
        if self._classes:
            value = self._classes.get(value)  # -1 marks a row with no label
        if value is None or not str(value).strip():
            raise InputError("the label is empty")
        key = _class_key(value)
        if key in self._wanted:
            self._seen[key] += 1
            return True
        if is_missing(value):
            raise InputError(f"the label {quote(value)} is unknown, and so neither class")
        if self.positive is not None:
            self._seen[key] += 1
            return False
        try:
            share = parse_label(value, decimal)
        except InputError:
            share = None
        if share is None or not 0 <= share <= 1:
            raise InputError(
                f"the label {quote(value)} is not 0/1, true/false or a share of raters; if the "
                "labels are classes, name the positive one with --positive"
            )
        return share >= self._threshold

    def notes(self) -> list[str]:
        """Call after the last label. A misspelt class must not pass as a negative unseen."""
        others = [key for key, _ in self._seen.most_common() if key not in self._wanted]
        listed = ", ".join(quote(f"{k:g}" if isinstance(k, float) else k) for k in others[:8])
        for key, name in self._wanted.items():
            if others and key not in self._seen and key not in self._named:
                raise InputError(f"No label is {quote(name)}; the labels include {listed}.")
        return [f"These labels all count as negative: {listed}."] if len(others) > 1 else []


def read_score(value: Any, decimal: str | None = None) -> float:
    score = parse_number(value, decimal)
    if score is None:
        raise InputError("the score is empty or NaN")
    return score


def read_flag(value: Any, decimal: str | None = None) -> int:
    """A cell that marks an identity or an attack: 1, 0, or UNKNOWN if it is empty."""
    share = parse_label(value, decimal)
    if share is None:
        return UNKNOWN
    if not 0 <= share <= 1:
        raise InputError(f"{quote(value)} is not 0/1, true/false or a share of raters")
    return int(share >= 0.5)


def is_flagged(row: Row, column: str | None) -> bool:
    return column is not None and read_cell(row, column, read_flag) == 1


def _class_key(value: Any) -> str | float:
    """The same for "Toxic" and "toxic ", and for 2 and "2.0"."""
    text = str(value).strip().casefold()
    try:
        return float(text) if isfinite(float(text)) else text
    except ValueError:
        return text
