"""From what the user named (files, folders, globs, "-") to open byte streams and their formats."""

import bz2
import glob
import gzip
import io
import logging
import lzma
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

logger = logging.getLogger("spacy_tidal")

STDIN = Path("-")
SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".txt": "text",
    ".spacy": "docbin",
    ".docbin": "docbin",
}
_HEAD_SIZE = 1 << 18
_COMPRESSED: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def format_of(path: Path) -> str | None:
    """The format that a file's name promises."""
    name = re.sub(r"\.(gz|bz2|xz)$", "", path.name.lower())
    return SUFFIXES.get(Path(name).suffix)


def expand(sources: Iterable[str | Path]) -> list[Path]:
    """The files behind each name, in order. Folders and globs sort with part-2 before part-10."""
    paths: list[Path] = []
    for source in sources:
        path = Path(source).expanduser()
        if path == STDIN or (path.exists() and not path.is_dir()):
            paths.append(path)
        elif path.is_dir():
            paths += _files_in(path)
        elif found := glob.glob(str(path), recursive=True):  # noqa: PTH207 (may be absolute)
            matches = sorted(map(Path, found), key=_natural)
            nested = (_files_in(match) if match.is_dir() else [match] for match in matches)
            paths += dict.fromkeys(file for files in nested for file in files)
        else:
            raise InputError(f"{source}: no such file or folder.")
    return paths


def _files_in(folder: Path) -> list[Path]:
    # Names that start so are other programs' own: .DS_Store, _SUCCESS, Excel's ~$ lock.
    files = [
        path
        for path in sorted(folder.rglob("*"), key=_natural)
        if path.is_file()
        and not any(part.startswith((".", "_", "~$")) for part in path.relative_to(folder).parts)
    ]
    known = [path for path in files if format_of(path)]
    if not known:
        raise InputError(f"{folder} holds no file that ends in {', '.join(SUFFIXES)}.")
    if others := [path for path in files if not format_of(path)]:
        logger.warning(f"Left out {len(others)} file(s) of no known format, such as {others[0]}.")
    return known


def _natural(path: Path) -> list[Any]:
    parts = re.split(r"([0-9]+)", str(path))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


@dataclass
class Source:
    """An open input, already decompressed."""

    name: str
    stream: IO[bytes]
    head: bytes  # the first bytes, which `stream` will also give
    raw: IO[bytes]  # the file as it is on disk
    _closer: ExitStack

    def text(self, encoding: str, errors: str) -> IO[str]:
        """The stream as text, with its line endings as they are."""
        wrapper = io.TextIOWrapper(self.stream, encoding, errors, newline="")
        return self._closer.enter_context(wrapper)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes with random access, which Parquet and XLSX need."""
        if self.stream is self.raw:
            yield self.raw
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy

    def position(self) -> int:
        """How many bytes of the file on disk have been read; 0 for a pipe."""
        if self.raw.closed or not self.raw.seekable():
            return 0
        return self.raw.tell()


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    """Open a file or standard input. Compression is told from the bytes, whatever the name."""
    with ExitStack() as stack:
        if path == STDIN:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("No input: name a file, or pipe one to standard input.")
            name, raw = "standard input", sys.stdin.buffer
        else:
            name, raw = os.fspath(path), stack.enter_context(path.open("rb"))
        head = raw.read(_HEAD_SIZE)
        stream: IO[bytes] = raw
        if path != STDIN and raw.seekable():
            raw.seek(0)
        else:
            stream = io.BufferedReader(_Rewound(head, raw))
        for magic, decompress in _COMPRESSED.items():
            if re.match(magic, head):
                inner = stack.enter_context(decompress(stream))
                head = inner.read(_HEAD_SIZE)
                stream = io.BufferedReader(_Rewound(head, inner), _HEAD_SIZE)
                break
        yield Source(name, stream, head, raw, stack)


class _Rewound(io.RawIOBase):
    """A stream that cannot seek, with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
