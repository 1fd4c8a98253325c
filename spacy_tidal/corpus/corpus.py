"""One kind of input for every task, whether it came as files or from Python."""

import os
import re
from collections.abc import Callable, Generator, Iterable, Mapping, Sized
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from ..errors import InputError
from ..tables import ReadOptions, Row, Table, check_output, read_table
from ..tables.atomic import is_stream
from ..tables.columns import unique_names
from ..tables.sources import format_of
from ..tables.urls import is_name, is_path, to_path
from ..tables.values import quote
from .cells import BadCell
from .language import LanguageSample
from .loading import Pipeline
from .memory import (
    MemoryTable,
    aligned,
    categories_of,
    class_names,
    index_levels,
    index_of,
    own_name,
    require_one_index,
)
from .progress import Progress

T = TypeVar("T")

Texts = Any
"""A list or Series of texts; a data frame, data set, or list of dicts; or files, folders and globs:
one as a string, or several as Paths."""
Column = str | Iterable[Any] | None
"""The name of a column, or a value for each row."""
Output = str | PathLike[str] | None

_EARLY_LANGUAGE_CHECK = 10_000  # rows, so that a large job does not run to its end first


class Reading(TypedDict, total=False):
    """How to read a file. Each is the flag of the same name."""

    format: str | None
    encoding: str | None
    delimiter: str | None
    header_row: int | None
    sheet: str | None
    decimal: str | None
    skip_bad: bool


def as_path(output: Output) -> Path | None:
    return None if output is None else to_path(output)


def open_table(
    data: Texts,
    reading: Reading | None = None,
    *,
    outputs: Iterable[Path | None] = (),
    also_read: Iterable[str | Path] = (),
) -> Table:
    """`data` as a table, having checked that `outputs` can be written and replace no input."""
    if isinstance(data, Table):
        return data
    settings: dict[str, Any] = {**(reading or {})}
    if unknown := settings.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    outputs = list(outputs)
    named = next((path for path in outputs if not is_stream(path)), "spacy-tidal")
    side_file = to_path(f"{named}.bad.jsonl") if settings.pop("skip_bad", False) else None
    options = ReadOptions(**settings, skip_bad=side_file)
    table = read_table(data, options) if _names_files(data) else MemoryTable(data, options)
    check_output(*outputs, side_file, inputs=[*table.paths, *also_read])
    return table


def _names_files(data: Texts) -> bool:
    is_prose = isinstance(data, str) and " " in data and not re.match(r"\w+://|.*\*", data, re.S)
    if is_prose and not os.path.lexists(data):
        raise InputError(f"{quote(data)}: no such file or folder. Otherwise, texts must be a list.")
    if isinstance(data, list | tuple) and data:
        if all(map(_is_file_name, data)):
            raise InputError(f"{quote(data[0])} is a file. To read several, pass a list of Paths.")
        return all(map(is_path, data))
    return is_name(data)


def _is_file_name(text: Any) -> bool:
    is_short = isinstance(text, str) and len(text) < 200
    return is_short and bool(format_of(Path(text))) and Path(text).is_file()


class Corpus:
    """A table with its column of texts, which is read once, by `parse`."""

    def __init__(
        self,
        texts: Texts,
        pipeline: Pipeline,
        text_column: str | None = None,
        reading: Reading | None = None,
        *,
        outputs: Iterable[Path | None] = (),
        also_read: Iterable[str | Path] = (),
    ) -> None:
        also_read = [*pipeline.files, *also_read]
        self.table = open_table(texts, reading, outputs=outputs, also_read=also_read)
        self.text = self.table.text_column(text_column)
        self.index = index_of(texts)
        """A frame's or a Series' own."""
        self.categories = categories_of(texts)
        self.categories.pop(self.text, None)
        self.number = 0
        """The place in the whole input, from 1, of the row that `parse` is at."""
        self.classes: dict[str, list[str]] = {}
        """What the numbers in a `ClassLabel` column stand for, once `column` has given it."""
        self._data, self._pipeline = texts, pipeline
        self._arguments: dict[str, Any] = {"texts": texts}
        levels = index_levels(texts).items()
        self._given = {name: (name, own) for name, own in levels if name not in self.table.columns}
        self._levels = list(self._given)
        self._given_categories: dict[str, Any] = {}

    @cached_property
    def facts(self) -> dict[str, Any]:
        """What every result says of its input. A folder's name stays on the user's machine."""
        name = Path(self.table.name).name if self.table.paths else None
        return {"source": name, "text_column": self.text}

    @property
    def columns(self) -> list[str]:
        return [*self.table.columns, *self._given]

    @property
    def index_places(self) -> list[int]:
        """Which of the columns are the named levels of the index."""
        return list(map(self.columns.index, self._levels))

    def column(self, given: Column, argument: str, flag: str, name: str = "") -> str | None:
        """The column that an argument names. Values become one, by default called as its flag."""
        if given is None:
            return None
        given = own_name(self._data, given) or given
        if isinstance(given, str):
            name = given if given in self._levels else self.table.column(given, flag=flag)
            classes = class_names(self._data, name)
        else:
            self._arguments[argument] = given
            require_one_index(self._arguments)
            (values,) = aligned({argument: given})
            name = name or flag.removeprefix("--").removesuffix("-column")
            name = unique_names([*self.columns, name])[-1]
            self._given[name] = argument, values
            classes = class_names(given)
            if getattr(dtype := getattr(given, "dtype", None), "ordered", False):
                self._given_categories[name] = dtype
            if self._size is not None:
                self._check_lengths(self._size)
        if classes:
            self.classes[name] = classes
        return name

    def order(self, column: str | None) -> list[str]:
        """The values of an ordered categorical column, from the lowest."""
        dtype = (self.categories | self._given_categories).get(column or "")
        values = dtype.categories if dtype is not None and dtype.ordered else ()
        return [str(value).removesuffix(".0") for value in values]

    def parse(self, function: Callable[[Row, str], T]) -> Generator[T, None, None]:
        """`function` of each row and its text, as `Table.parse` gives it."""
        table, sample, read = self.table, LanguageSample(), 0

        def parse(row: Row) -> T:
            self.number = read + table.skipped + 1
            if self._given:
                row = replace(row, fields={**row.fields, **self._cells(self.number)})
            text = row.text(self.text)
            try:
                result = function(row, text)
            except BadCell as error:
                if error.column not in self._given or table.options.skip_bad:
                    raise
                place = f"{self._given[error.column][0]}[{self.number - 1}] (row {self.number})"
                raise InputError(f"{place}: {error.cause}.") from None
            sample.add(text)
            return result

        for result in table.parse(parse):
            if (read := read + 1) == _EARLY_LANGUAGE_CHECK:
                self._check_language(sample)
            yield result
        self._check_lengths(read + table.skipped)
        self._check_language(sample)

    def progress(self) -> Progress:
        return Progress(self.table.share_read, total=self._size)

    @property
    def _size(self) -> int | None:
        is_rows = isinstance(self._data, Sized) and not isinstance(self._data, Mapping)
        return len(self._data) if is_rows and not self.table.paths else None

    def _cells(self, number: int) -> dict[str, Any]:
        for argument, values in self._given.values():
            if number > len(values):
                raise InputError(f"{argument} has {len(values):,} items but texts has more.")
        return {name: values[number - 1] for name, (_, values) in self._given.items()}

    def _check_lengths(self, rows: int) -> None:
        for argument, values in self._given.values():
            if len(values) != rows:
                raise InputError(f"{argument} has {len(values):,} items but texts has {rows:,}.")

    def _check_language(self, sample: LanguageSample) -> None:
        if self._pipeline.stated_language is None and self._pipeline.is_english:
            sample.require_english(self.table.name)
