"""Bytes to lines of text, in whichever encoding the file was saved."""

import codecs
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from ..errors import InputError
from .limits import MAX_RECORD
from .sources import Source

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Windows-1252 decodes nearly any bytes. These results show that the file is something else:
# whole words of accents (Cyrillic, Japanese), or capitals and signs inside a word (Mac Roman).
_NOT_WESTERN = re.compile(r"[À-ÿ]{5}|[^\x00-\x7f\xa0…–—•·]{6}|[a-z][À-ÖØ-ÞŽŸ‡ˆ‰]|[a-z][ŠŒ‚][a-z]")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a byte-order mark or the zero bytes show it."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0:2000:2].count(0), head[1:2000:2].count(0)
    if max(even, odd) > len(head[:2000]) / 5 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def preview(source: Source, encoding: str | None) -> str:
    """The start of a file as text, good enough to tell its format and delimiter."""
    encoding = encoding or wide_encoding(source.head) or "utf-8"
    return source.head.decode(encoding, "replace").lstrip("\ufeff")


class Lines:
    """The lines of a source with their endings. LF, CRLF and CR end a line, and nothing else.

    A line that cannot be decoded still comes, with its bytes escaped, and is noted in `problems`.
    """

    def __init__(self, source: Source, encoding: str | None = None) -> None:
        self.name = source.name
        self.number = 0  # of the line last given
        self.problems: dict[int, str] = {}
        self._returned: deque[str] = deque()
        self._head = source.head
        self._encoding = encoding or wide_encoding(source.head)
        codec = codecs.lookup(self._encoding or "utf-8").name
        self._by_line = codec in ("utf-8", "utf-8-sig")
        # The first accent may come a million rows in, so UTF-8 or Windows-1252 is settled line
        # by line. Latin-1 hands over the bytes unchanged.
        self._is_utf8 = bool(self._encoding) or _is_mostly_utf8(source.head)
        self._text = source.text(
            encoding="latin-1" if self._by_line else codec,
            errors="surrogatepass" if codec.startswith("utf") else "strict",
        )

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if self._returned:
            self.number += 1
            return self._returned.popleft()
        line = self.read(MAX_RECORD + 1)
        if not line:
            raise StopIteration
        if len(line) > MAX_RECORD:
            raise InputError(
                f"{self.name}, line {self.number}: longer than the limit of {MAX_RECORD:,} "
                "characters for a row. Split it, or check --format."
            )
        return line

    def read(self, size: int) -> str:
        """The next line, or about `size` characters of it. Empty at the end of the file."""
        try:
            line = self._text.readline(size)
        except UnicodeError:
            raise InputError(
                f"{self.name} is not valid {self._encoding} after line {self.number}. "
                "If the file is whole, name its encoding with --encoding."
            ) from None
        if not line:
            return line
        self.number += 1
        if line.isascii():
            return line
        if self._by_line:
            while len(line) >= size and not line[-1].isascii() and (more := self._text.read(1)):
                line += more  # do not stop inside a character
                if len(line) > MAX_RECORD:
                    break
            line = self._decode(line.encode("latin-1"))
        if self.number == 1:
            return line.lstrip("\ufeff") or "\n"
        return line

    def put_back(self, lines: list[str]) -> None:
        """Have the lines last given come again."""
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)

    def problem(self, first: int) -> str | None:
        """What was wrong with the bytes of any line from `first` to the last one given."""
        if not self.problems:
            return None
        found = [self.problems.pop(number, None) for number in range(first, self.number + 1)]
        return next(filter(None, found), None)

    def _decode(self, data: bytes) -> str:
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8", "surrogatepass")
        if self._is_utf8 or _is_mostly_utf8(data):
            problem = "it has bytes that are not UTF-8, unlike the rest of the file"
        else:
            with suppress(UnicodeDecodeError):
                if not _NOT_WESTERN.search(line := data.decode("cp1252")):
                    return line
            problem = f"it is neither UTF-8 nor clearly Windows-1252{self._guess(data)}"
        self.problems[self.number] = f"{problem}; name the encoding with --encoding"
        return data.decode("utf-8", "surrogateescape")

    def _guess(self, data: bytes) -> str:
        from charset_normalizer import from_bytes

        best = from_bytes(self._head[:20_000] + data[:20_000]).best()
        return f" (perhaps {best.encoding}, or mac_roman from an old Mac)" if best else ""


def _is_mostly_utf8(data: bytes) -> bool:
    if data.isascii():
        return False
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= broken
