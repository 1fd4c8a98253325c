"""What a user can say about a file when it cannot be told from the file itself."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

FORMATS = ("csv", "tsv", "json", "jsonl", "parquet", "xlsx", "text", "document", "docbin")


class Piece(NamedTuple):
    """For a worker that reads one file, or some of it: what only the whole input can tell."""

    source: str
    portable_name: str
    partitions: dict[str, str | None]
    columns: tuple[str, ...]
    row_groups: range | None = None
    rows_before: int = 0


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Each is the flag of the same name, and is detected when left as None."""

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None  # 0 says that there is none
    sheet: str | None = None
    decimal: str | None = None
    skip_bad: Path | None = None  # the side file for broken rows
    piece: Piece | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f'--format is "{self.format}"; choose from {", ".join(FORMATS)}.')
        if self.decimal not in (None, ".", ","):
            raise InputError(f'--decimal is "{self.decimal}"; it takes "." or ",".')
        if self.delimiter in ("tab", "\\t"):
            object.__setattr__(self, "delimiter", "\t")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError('--delimiter takes one character, such as ";", or the word tab.')
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                "".encode(self.encoding)
            except LookupError:
                raise InputError(
                    f'--encoding "{self.encoding}" is unknown. Try utf-8, utf-16 or cp1252.'
                ) from None
