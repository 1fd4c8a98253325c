"""What the summaries for a terminal share."""

import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..tables.atomic import is_stream
from ..tables.values import printable, quote


def reading_line(report: Mapping[str, Any]) -> str:
    """The first line of a summary: what was read."""
    where = f" of {report['source']}" if report.get("source") else ""
    return f"Read the column {quote(report['text_column'])}{where}."


def wrap(text: str, lead: str = "") -> list[str]:
    return textwrap.wrap(text, 100, initial_indent=lead, subsequent_indent=" " * len(lead))


def as_text(lines: Iterable[str]) -> str:
    """The lines as one text that cannot drive a terminal."""
    return "\n".join(map(printable, lines))


def takes_standard_output(*paths: Path | None) -> bool:
    """Whether a result goes there, so that all else must go to standard error."""
    return any(path is not None and is_stream(path) for path in paths)
