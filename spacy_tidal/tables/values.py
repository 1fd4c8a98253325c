"""Numbers, labels and text, as people write them in a cell."""

import math
import re
from decimal import Decimal
from typing import Any

from ..errors import InputError

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_NO_NUMBER = _MISSING | {"none", "-"}  # these two may be the name of a class
_TRUTH = {"true": 1.0, "t": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "f": 0.0, "no": 0.0, "n": 0.0}
_PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_missing(value: Any) -> bool:
    """Whether a cell says "unknown": None, NaN, pandas' NA and NaT, "", "NA", "N/A" or "null"."""
    if isinstance(value, str):
        return value.strip().lower() in _MISSING
    if value is None or type(value).__name__ == "NAType":
        return True
    return not hasattr(value, "__len__") and bool(value != value)


def parse_number(value: Any, decimal: str | None = None) -> float | None:
    """A cell as a finite number: 0.5, "0,5" or "50%". None when it is empty or marked missing."""
    if isinstance(value, str):
        number = _read_number(value, decimal)
    elif isinstance(value, int | float | Decimal):
        number = float(Decimal(value)) if isinstance(value, int) else float(value)
    elif is_missing(value):
        return None
    else:
        raise InputError(f"{quote(value)} is not a number")
    if math.isinf(number):
        raise InputError(f"{quote(value)} is not a finite number")
    return None if math.isnan(number) else number


def parse_label(value: Any, decimal: str | None = None) -> float | None:
    """As `parse_number`, with true and yes as 1, and false and no as 0."""
    if isinstance(value, str) and (truth := _TRUTH.get(value.strip().lower())) is not None:
        return truth
    return parse_number(value, decimal)


def _read_number(cell: str, decimal: str | None) -> float:
    if _PLAIN.fullmatch(cell) and decimal != ",":
        return float(cell)
    # The apostrophe is a spreadsheet's mark for a number that is stored as text.
    text = "".join(cell.split()).lower().replace("−", "-").removeprefix("'")
    if text in _NO_NUMBER:
        return math.nan
    digits = text.removesuffix("%")
    if decimal is None and _MAYBE_THOUSANDS.fullmatch(digits):
        raise InputError(
            f"{quote(cell)} has a comma for decimals or for thousands; say which is the decimal "
            'mark with --decimal "," or --decimal "."'
        )
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?", digits) and (
        decimal == "," or "," in digits
    ):
        digits = digits.replace(".", "")
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) and decimal != ",":
        digits = digits.replace(",", "")
    if decimal != ".":
        digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits) or re.search(r"\d\s+\d(?!\d\d\b)", cell):
        raise InputError(f"{quote(cell)} is not a number")
    return float(digits) / 100 if text.endswith("%") else float(digits)


def without_surrogates(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which UTF-8 cannot hold. Offsets stay."""
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def printable(text: object) -> str:
    """The text with control characters spelt out, so that it cannot drive a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def quote(value: Any, limit: int = 40) -> str:
    """A value from a user's file, fit for a message."""
    text = str(value)
    return f'"{printable(text[:limit])}{"…" if len(text) > limit else ""}"'
