"""The pieces of an input that a worker can read for itself: files, and runs of row groups."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..tables import ReadOptions, Table
from ..tables.options import Piece
from ..tables.paths import partitions, portable_names
from ..tables.sources import STDIN, display_name
from ..tables.urls import to_path

# With this many files every worker has some, and reading each one's footer would be slow.
_MANY_FILES = 100
_PART_BYTES = 16_000_000  # of a Parquet file, uncompressed


class Part(NamedTuple):
    path: Path
    """Absolute, since a worker has a folder of its own."""
    stamp: str
    size: float
    piece: Piece

    def is_visible(self) -> bool:
        """Whether this machine has the very file."""
        path = to_path(self.path)
        return path.is_file() and _stamp(path.stat()) == self.stamp

    def open(self, options: ReadOptions) -> Table:
        if not self.is_visible():
            raise InputError(
                f"A worker does not see {display_name(self.path)} as it was when the run began. "
                "Keep the inputs unchanged, on a disk or in a store that every worker reaches."
            )
        return Table([self.path], replace(options, piece=self.piece))


def split(table: Table) -> list[Part]:
    """The parts in order, whatever the number of workers. There are none if an input is a pipe."""
    parts, paths, names = [], table.paths, portable_names(table.paths)
    for path in paths:
        if path == STDIN or not path.is_file() or str(path).startswith(("/dev/", "/proc/")):
            return []
        status = path.stat()
        piece = Piece(str(path), names[str(path)], partitions(path), tuple(table.columns))
        whole = Part(path.absolute(), _stamp(status), status.st_size, piece)
        runs = []
        if len(paths) < _MANY_FILES and path.suffix.lower() == ".parquet":
            with suppress(OSError, ValueError):  # the reader will say what is wrong with it
                runs = list(_runs(whole))
        parts += runs if len(runs) > 1 else [whole]
    return parts


def _runs(whole: Part) -> Iterator[Part]:
    import pyarrow.parquet

    with whole.path.open("rb") as file:
        footer = pyarrow.parquet.read_metadata(file)
    first = size = rows = before = 0
    for index in range(footer.num_row_groups):
        group = footer.row_group(index)
        size, rows = size + group.total_byte_size, rows + group.num_rows
        if size >= _PART_BYTES or index + 1 == footer.num_row_groups:
            share = whole.size * rows / max(footer.num_rows, 1)
            piece = whole.piece._replace(row_groups=range(first, index + 1), rows_before=before)
            yield whole._replace(size=share, piece=piece)
            first, size, rows, before = index + 1, 0, 0, before + rows


def _stamp(status: Any) -> str:
    """Changes when a file does."""
    if hasattr(status, "as_info"):
        info = status.as_info()
        return (
            f"{status.st_size} {info.get('ETag') or info.get('Last-Modified') or status.st_mtime}"
        )
    return f"{status.st_size} {status.st_mtime_ns}"
