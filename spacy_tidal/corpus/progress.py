"""A count of finished rows on standard error."""

import sys
from collections.abc import Callable
from typing import Any


class Progress:
    """A bar on a terminal; in a log, a line now and then. A short run shows nothing.

    `share` says how much of the input has been read, which gives an estimate of an unknown `total`.
    """

    def __init__(
        self,
        share: Callable[[], float | None] | None = None,
        total: int | None = None,
        unit: str = "rows",
        *,
        is_shown: bool = True,
    ) -> None:
        self._is_shown = is_shown
        self._share, self._total, self._unit = share, total, f" {unit}"
        self._bar: Any = None
        self._read = 0

    def __enter__(self) -> "Progress":
        from tqdm import tqdm

        class Bar(tqdm):
            monitor_interval = 0  # no thread, since workers are forked

        seconds = 0.5 if sys.stderr.isatty() else 10
        self._bar = Bar(
            total=self._total,
            unit=self._unit,
            unit_scale=True,
            delay=seconds,
            mininterval=seconds,
            disable=not self._is_shown,
        )
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None:
            self._bar.total = self._bar.n
        self._bar.close()

    def read(self, rows: int) -> None:
        """Note rows that have been read but may not be done."""
        self._read += rows
        if self._share and (share := self._share()):
            self._bar.total = max(self._read, round(self._read / share))

    def done(self, rows: int) -> None:
        self._bar.update(rows)
