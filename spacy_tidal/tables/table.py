"""The one reader: any number of files, in any format, as one stream of rows."""

import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, nullcontext
from functools import cache
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any, TypeVar

from ..errors import InputError
from . import nested
from .atomic import atomic_output, check_output
from .columns import column_key, listing, loose, matching, suggestion, text_candidates
from .delimited import read_delimited
from .formats import READERS, detect_format
from .json_text import json_line
from .options import ReadOptions
from .paths import expand, partitions, portable_names
from .rows import BadRow, Header, Record, Row
from .sources import STDIN, display_name, open_source
from .urls import is_name
from .values import printable

logger = logging.getLogger("spacy_tidal")
T = TypeVar("T")

_SAMPLE_ROWS = 100
_SIDE_FILE_FORMAT = 1


class Table:
    """Rows streamed in order. It can be read once, since it may be a pipe.

    `columns` are the header's, or for JSON the keys of the first rows. `paths` are the files read.
    """

    def __init__(self, paths: list[Path], options: ReadOptions, name: str | None = None) -> None:
        self.paths = paths
        more = f" (with {len(paths) - 1} more)" if len(paths) > 1 else ""
        self.name = name or display_name(paths[0]) + more
        self.options = options
        self.columns: list[str] = []
        self.skipped = 0
        self.types: dict[str, Any] = {}  # a Parquet input's Arrow types, for `write_rows`
        check_output(options.skip_bad, inputs=paths)
        self._sizes = [p.stat().st_size if p != STDIN and p.is_file() else 0 for p in paths]
        self._total = sum(self._sizes) if all(self._sizes) else 0
        self._reading: tuple[int, IO[bytes]] | None = None  # bytes before the open file, and it
        piece = options.piece
        self._portable = {piece.source: piece.portable_name} if piece else portable_names(paths)
        self._has_doubtful_header = False
        self._reader = rows = self._read()
        first = list(islice(rows, _SAMPLE_ROWS))
        self._sample = [row.fields for row, problem in first if not problem]
        self._first_problem = next((item for item in first if item[1]), None)
        self._rows: Iterator[tuple[Row, str | None]] | None = chain(first, rows)
        self.columns = list(dict.fromkeys(chain(self.columns, *self._sample)))

    def find(self, *names: str) -> str | None:
        """The first of `names` that is a column, in any case or spacing, as the file spells it."""
        for name in names:
            found = matching(name, self.columns) or self._nested(name)
            if len(found) > 1:
                raise InputError(
                    f'{self.name} has several columns like "{name}": {listing(found)}. '
                    "Name one exactly."
                )
            if found:
                return found[0]
        return None

    def column(self, name: str, *, flag: str | None = None) -> str:
        """As `find`, but a missing column is an error, which suggests `flag`."""
        if (found := self.find(name)) is not None:
            return found
        if not self.columns:
            self._check_readable()
            return name
        raise InputError(
            f'{self.name} has no column "{name}"; it has {listing(self.columns)}.'
            + suggestion(flag, name, self.columns)
        )

    def text_column(self, name: str | None = None) -> str:
        """The named column, or the one that obviously holds the text."""
        if name is not None and self.options.piece:
            return name
        if name is not None or not self.columns:
            return self.column(name or "text", flag="--text-column")
        if self._has_doubtful_header:
            raise InputError(
                f"{self.name} seems to have no header: it starts with {listing(self.columns, 5)}. "
                "Pass --header-row 0, or --text-column if those are the columns' names."
            )
        candidates = text_candidates(self.columns, self._sample)
        if len(candidates) == 1:
            return candidates[0]
        self._check_readable()
        among = f"the texts could be in {listing(candidates)}" if candidates else ""
        raise InputError(
            f"{self.name} has no obvious text column; {among or 'it has ' + listing(self.columns)}."
            + suggestion("--text-column", "text", candidates[:1] or self.columns)
        )

    def __iter__(self) -> Iterator[Row]:
        return self.parse(lambda row: row)

    def parse(self, function: Callable[[Row], T]) -> Generator[T, None, None]:
        """`function` of each row.

        A row that is broken, or for which `function` raises BadRow, stops the run with its number,
        or goes to the side file of --skip-bad. That file appears once the last row has been read.
        """
        side_path, first = self.options.skip_bad, ""
        writing = atomic_output(side_path, inputs=self.paths) if side_path else nullcontext()
        with writing as side, closing(self.take_rows()) as rows:
            for row, problem in rows:
                if problem is None:
                    try:
                        result = function(row)
                    except BadRow as error:
                        problem = str(error)
                    else:
                        yield result
                        continue
                if not side:
                    raise _stop(row, problem)
                self.skipped += 1
                first = first or f"{row.where}: {problem}"
                file = self._portable.get(row.source, row.source)
                place = {"file": file, "row": row.number, "line": row.line}
                note = {"format": _SIDE_FILE_FORMAT, **place, "error": problem}
                side.write(json_line({**note, "content": row.fields}))
        if self.skipped:
            logger.warning(
                f"Skipped {self.skipped:,} broken row{'s' * (self.skipped > 1)}, kept in "
                f"{printable(side_path)}. The first is {first}."
            )

    def take_rows(self) -> Generator[tuple[Row, str | None], None, None]:
        """Each row, with its problem if it is broken."""
        rows, self._rows = self._rows, None
        if rows is None:
            raise RuntimeError("A table can be read only once.")
        with closing(self._reader):
            yield from rows

    def hand_over(self, rows: Iterable[tuple[Row, str | None]] = ()) -> None:
        """Close the files, which others will read, and give `rows` in place of its own."""
        self._reader.close()
        self._rows = iter(rows)

    def share_read(self) -> float | None:
        """Roughly how much of the input has been read, from 0 to 1; None for a pipe."""
        if self._reading is None or not self._total:
            return None
        before, file = self._reading
        return 1.0 if file.closed else (before + file.tell()) / self._total

    def _nested(self, name: str) -> list[str]:
        if "." not in name:
            return []
        for fields in self._sample:
            if (keys := nested.locate(fields, name)) and ".".join(map(str, keys)) == name:
                return [name]
        return matching(name, list({k: 0 for row in self._sample for k, _ in nested.leaves(row)}))

    def _check_readable(self) -> None:
        if self._first_problem and not self.options.skip_bad:
            row, problem = self._first_problem
            raise _stop(row, str(problem))

    def _read(self) -> Generator[tuple[Row, str | None], None, None]:
        before = 0
        known = self.options.piece.columns if self.options.piece else ()
        spellings = {loose(name): name for name in known}
        for path, size in zip(self.paths, self._sizes, strict=True):
            with open_source(path, self.options.encoding) as source:
                self._reading = before, source.file
                format = detect_format(path, source, self.options)
                yield from self._rows_of(READERS[format](source, self.options), path, spellings)
            before += size

    def _rows_of(
        self, records: Iterator[Record | Header], path: Path, spellings: dict[str, str]
    ) -> Iterator[tuple[Row, str | None]]:
        # A later file's "Text" is the first file's "text".
        spell = cache(lambda key: spellings.setdefault(loose(key), key))
        name = display_name(path) if path == STDIN else str(path)
        number, is_later, shared = 0, bool(spellings), partitions(path)
        if piece := self.options.piece:
            name, number, shared = piece.source, piece.rows_before, piece.partitions
        for record in records:
            if isinstance(record, Header):
                self.columns = self.columns or list(
                    map(spell, record.names) if is_later else record.names
                )
                if piece and record.types:  # so that even a part with no rows has every column
                    self.columns = list(dict.fromkeys([*self.columns, *shared]))
                    self.types.update(dict.fromkeys(shared, "string"))
                self.types.update(record.types)
                spellings.update({loose(key): spell(key) for key in record.names})
                self._has_doubtful_header |= record.is_doubtful
                continue
            number += 1
            line, fields, problem = record
            if not problem and (is_later or number <= _SAMPLE_ROWS):
                if self.options.format == "document":
                    fields = {"file": self._portable.get(name, name), **fields}
                spelt = {spell(key): value for key, value in fields.items()}
                fields = spelt if is_later and len(spelt) == len(fields) else fields
            if shared and not problem:
                fields = {**fields, **{k: v for k, v in shared.items() if k not in fields}}
            yield Row(fields, number, name, line, self.options.decimal), problem
        if not number:
            logger.warning(f"{display_name(path)} has no rows.")


def _stop(row: Row, problem: str) -> InputError:
    return InputError(
        f"{row.where}: {problem}. Fix the row, or pass --skip-bad to set such rows aside."
    )


def read_table(sources: Any, options: ReadOptions | None = None) -> Table:
    """Open files, folders, globs or URLs as one table. "-", or no source, is standard input."""
    names: list[Any] = [sources] if is_name(sources) else list(sources)
    options = options or ReadOptions()
    return Table(expand(names or ["-"], options.format), options)


def read_lines(path: str | PathLike[str]) -> list[str]:
    """The entries of a user's list, one on each line."""
    table = read_table(Path(path), ReadOptions(format="text"))
    return list(table.parse(lambda row: row.text(table.columns[0])))


def read_small_csv(path: str | Path) -> list[tuple[int, dict[str, str]]]:
    """A CSV that a person edits, such as a lexicon, as (line number, cells) for each row.

    Keys are as `column_key` gives them, cells are stripped, and a row may end early.
    """
    if not Path(path).is_file():
        raise InputError(f"{printable(path)}: no such file.")
    rows = []
    options = ReadOptions()
    with open_source(Path(path)) as source:
        is_workbook = detect_format(Path(path), source, options) == "xlsx"
        records: Iterator[Any] = (
            READERS["xlsx"](source, options)
            if is_workbook
            else read_delimited(source, options, pad=True)
        )
        for line, cells, problem in islice(records, 1, None):
            if problem:
                # The flags that the message goes on to name apply to inputs, not to this file.
                cause = problem.partition("; ")[0]
                raise InputError(
                    f"{source.name}, line {line}: {cause}. Fix it, and save as UTF-8 CSV."
                )
            rows.append((line, {column_key(k): str(v).strip() for k, v in cells.items()}))
    return rows
