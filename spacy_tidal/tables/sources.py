"""An open input: its bytes, decompressed, and its lines of text."""

import codecs
import io
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .limits import MAX_RECORD
from .urls import open_bytes, without_secrets
from .values import printable, without_surrogates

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
COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_HEAD_SIZE = 1 << 18
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_ENCODING_HINT = "name the file's encoding with --encoding (cp1252 is the usual one from Windows)"


def format_of(path: Path) -> str | None:
    """The format that a file's name promises."""
    return SUFFIXES.get(Path(COMPRESSED.sub("", path.name.lower())).suffix)


class Source:
    """A file to read once, as `stream` or as `text`. `head` and `start` preview each."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        from xopen import xopen

        self.file, self.name = file, name
        packed = io.BufferedReader(_Bytes(file, name), _HEAD_SIZE)
        unpacked = xopen(packed, "rb", threads=0)
        self._is_plain = unpacked is packed and file.seekable()
        self.stream = (
            packed if unpacked is packed else io.BufferedReader(_Bytes(unpacked, name), _HEAD_SIZE)
        )
        self.head = self.stream.peek(_HEAD_SIZE)
        marked = (codec for mark, codec in _MARKS.items() if self.head.startswith(mark))
        codec = codecs.lookup(next(marked, encoding or "utf-8")).name
        self.start = self.head.decode(codec, "replace")
        self._encoding = codec.removesuffix("-sig").upper()
        # Bytes that do not decode come through escaped, so that they break only their own row.
        is_wide = codec.startswith(("utf-16", "utf-32"))
        self._errors = "surrogatepass" if is_wide else "surrogateescape"
        self.text = io.TextIOWrapper(self.stream, codec, self._errors, newline="")

    def lines(self) -> Iterator[str]:
        """The lines with their endings. LF, CRLF and CR end a line, and nothing else."""
        for number, line in enumerate(iter(partial(self.text.readline, MAX_RECORD + 1), ""), 1):
            if len(line) > MAX_RECORD:
                raise InputError(
                    f"{self.name}, line {number}: longer than the limit of {MAX_RECORD:,} "
                    "characters for a row. Split it, or check --format."
                )
            yield line

    def problem(self, text: str) -> str | None:
        """What is wrong with the bytes behind a piece of `text`."""
        if text.isascii() or without_surrogates(text) is text or self._errors == "surrogatepass":
            return None
        return f"it has bytes that are not {self._encoding}; {_ENCODING_HINT}"

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes with random access, which Parquet and XLSX need."""
        with nullcontext(self.file) if self._is_plain else tempfile.TemporaryFile() as file:
            if not self._is_plain:
                shutil.copyfileobj(self.stream, file)
            file.seek(0)
            yield file


@contextmanager
def open_source(path: Path, encoding: str | None = None) -> Iterator[Source]:
    """Open a file or standard input. Compression is told from the bytes, whatever the name."""
    if path == STDIN and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("No input: name a file, or pipe one to standard input.")
    name = display_name(path)
    seeks = format_of(path) in ("parquet", "xlsx", None)
    with nullcontext(sys.stdin.buffer) if path == STDIN else open_bytes(path, seeks=seeks) as file:
        try:
            yield Source(file, name, encoding)
        except UnicodeError as error:
            raise InputError(f"{name} is cut short ({error}), or else {_ENCODING_HINT}.") from None


def display_name(path: Path) -> str:
    return "standard input" if path == STDIN else printable(without_secrets(path))


class _Bytes(io.RawIOBase):
    """A stream that its readers cannot close or judge by name, and that says when it is damaged."""

    def __init__(self, file: Any, name: str) -> None:
        self._file, self._name = file, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto(buffer)
        except Exception as error:  # each decompressor has errors of its own
            raise InputError(f"{self._name} is damaged or cut short ({error}).") from None
