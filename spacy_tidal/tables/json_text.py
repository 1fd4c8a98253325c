"""Values as strict JSON."""

import base64
import json
import math
from typing import Any


def _as_json(value: Any) -> Any:
    """Values that Parquet, XLSX and numpy have and JSON lacks."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_as_json).encode


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if hasattr(value, "tolist"):
        return _finite(value.tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> str:
    """Strict JSON on one line: NaN becomes null."""
    try:
        text = _encode(value)
    except (ValueError, TypeError):  # NaN, or a key that is no string
        text = _encode(_finite(value))
    if not text.isascii():
        # JSON allows these raw, but many programs would take them for the end of the line.
        for char in "\x85\u2028\u2029":
            text = text.replace(char, f"\\u{ord(char):04x}")
    return text


def json_line(value: Any) -> bytes:
    """One line of JSONL. A lone surrogate is written as its escape, and so reads back exactly."""
    return (to_json(value) + "\n").encode("utf-8", "backslashreplace")
