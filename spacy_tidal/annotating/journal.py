"""Results kept beside an output, so that a run that was stopped does not start from nothing.

The journal holds each chunk's result under a hash of its texts. The next run reads the input from
the top and writes the whole output again, taking results from the journal for as long as the
hashes agree. So no row can be lost or doubled, whatever the format and wherever the run died.
"""

import hashlib
import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..tables.atomic import beside, open_working_file

logger = logging.getLogger("spacy_tidal")

_FORMAT = 1
_WORTH_KEEPING_SECONDS = 5


class Journal:
    """For results that JSON holds. `settings` is all else that they depend on."""

    def __init__(self, output: Path, settings: Any) -> None:
        self.path = beside(output, "resume")
        self._header = json.dumps({"format": _FORMAT, "settings": settings}).encode() + b"\n"
        self._started = time.monotonic()
        self._replayed = 0
        self._recorded = 0

    def __enter__(self) -> "Journal":
        self._file = open_working_file(self.path)
        self._replaying = self._had_results = self._file.readline() == self._header
        if not self._replaying:
            self._file.seek(0)
            self._file.truncate()
            self._file.write(self._header)
            self._file.flush()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with suppress(OSError):  # the disk may be full
            self._file.close()
        took_long = time.monotonic() - self._started > _WORTH_KEEPING_SECONDS
        if error and (self._had_results or (self._recorded and took_long)):
            logger.warning(f"The work so far is kept in {self.path}; run again to resume.")
            return
        self.path.unlink(missing_ok=True)

    def replay(self, items: list[Any]) -> Any:
        """The saved result for the next chunk, or None from the first that has none."""
        if not self._replaying:
            return None
        start = self._file.tell()
        line = self._file.readline()
        with suppress(ValueError, TypeError):  # a kill can leave half a line
            digest, result = json.loads(line)
            if digest == _digest(items) and line.endswith(b"\n"):
                self._replayed += len(items)
                return result
        self._replaying = False
        self._file.seek(start)
        self._file.truncate()
        if self._replayed:
            logger.warning(f"Resuming after row {self._replayed:,}.")
        return None

    def record(self, items: list[Any], result: Any) -> None:
        """Save the result of the next chunk."""
        self._file.write(json.dumps([_digest(items), result]).encode() + b"\n")
        self._file.flush()
        self._recorded += 1


def _digest(items: list[Any]) -> str:
    return hashlib.sha256(json.dumps(items).encode()).hexdigest()
