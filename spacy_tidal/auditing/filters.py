"""Which texts a filter removes, and why: from a column, from folders, or by a blocklist."""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ..corpus import Column, Corpus, Texts
from ..corpus.cells import read_cell
from ..errors import InputError
from ..tables import Row, is_missing, read_lines
from ..tables.columns import listing
from ..tables.paths import expand
from ..tables.urls import is_name
from ..tables.values import quote
from .targets import as_list

MAX_REASONS = 100_000
NO_REASON = "(no reason given)"

_DATATROVE = ("metadata.filter_reason", "filter_reason")  # the second with expand_metadata
_LISTED = 10
_WORD = re.compile(r"\w+")
_KEPT = {
    *("0", "0.0", "false", "f", "no", "n", "none", "[]", "ok", "clean", "retained"),
    *("keep", "kept", "pass", "passed", "accept", "accepted", "allowed", "included"),
    *("valid", "good", "not removed", "not_removed"),
}
_REMOVED = {"1", "1.0", "true", "t", "yes", "y"}

Paths = str | PathLike[str] | Iterable[str | PathLike[str]] | None
"""One file or folder, or several."""


class Blocklist:
    """Matches as C4's filter does: in lower case, between characters that are not a word's."""

    def __init__(self, entries: str | PathLike[str] | Iterable[str]) -> None:
        if isinstance(entries, str | PathLike):
            entries = read_lines(entries)
        if getattr(entries, "ndim", 1) != 1:
            raise InputError("--blocklist takes a file or a list of words. Pass one column.")
        entries = [entry for entry in entries if isinstance(entry, str) or not is_missing(entry)]
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for entry in filter(None, dict.fromkeys(str(entry).strip().lower() for entry in entries)):
            self._by_word[max(_WORD.findall(entry), key=len, default="")].append(entry)
        if not self._by_word:
            raise InputError("--blocklist has no entries. Give a word or a phrase on each line.")

    def __call__(self, text: str) -> list[str]:
        text = text.lower()
        words = self._by_word.keys() & {"", *_WORD.findall(text)}
        return [
            entry
            for word in sorted(words)
            for entry in self._by_word[word]
            if entry == word or (entry in text and re.search(_whole(entry), text))
        ]


def _whole(entry: str) -> str:
    return rf"(?<!\w){re.escape(entry)}(?!\w)"


@dataclass(frozen=True)
class Removals:
    lengths: np.ndarray
    reasons: sparse.csr_array
    """Rows by reasons. A removed text's share for each adds up to 1, and a kept text has none."""
    names: list[str]
    source: str
    """What says so: "blocklist", "column" or "folders"."""


class Filter:
    """Notes each row as it is read. A blocklist is matched where the mentions are found."""

    def __init__(
        self, corpus: Corpus, column: Column, files: list[Path], blocklist: Blocklist | None
    ) -> None:
        self.blocklist, self._name = blocklist, corpus.table.name
        self._files = _folders_as_reasons(files)
        """The removed files, each with the reason for a row that gives none."""
        self._kept: dict[str, None] = {}
        self._source = "blocklist" if blocklist else "folders" if files else "column"
        # Kept texts may lack the field, and come first.
        self.columns = list(_DATATROVE)
        if isinstance(column, str):
            self.columns = [corpus.table.find(column) or column, f"metadata.{column}"]
        elif column is not None:
            self.columns = [str(corpus.column(column, "removed", "--removed-column"))]
        self._is_seen = column is None or self.columns[0] in corpus.columns
        self._codes: dict[str, int] = defaultdict(lambda: len(self._codes))
        self._lengths, self._ends, self._found = array("q"), array("q", [0]), array("q")

    def read(self, row: Row) -> list[str]:
        """The reasons that the row itself gives."""
        if self.blocklist or (self._files and row.source not in self._files):
            return []
        column = next((name for name in self.columns if row.get(name) is not None), None)
        self._is_seen |= column is not None
        reasons = read_cell(row, column, _read_reasons) if column else []
        if self._files:
            return reasons or [self._files[row.source]]
        if column and not reasons and len(self._kept) < _LISTED:
            self._kept.setdefault(str(row.get(column)).strip())
        return reasons

    def add(self, length: int, reasons: list[str]) -> None:
        self._lengths.append(length)
        self._found.extend(self._codes[reason] for reason in dict.fromkeys(reasons))
        self._ends.append(len(self._found))
        if len(self._codes) > MAX_REASONS:
            raise InputError(
                f"The filter has over {MAX_REASONS:,} reasons. Check --removed-column."
            )

    def notes(self) -> list[str]:
        """Only the user knows whether a word such as "valid" or "no" is a reason."""
        if self._source != "column" or not self._worded:
            return []
        kept = listing([*filter(None, self._kept), "an empty cell"])
        return [f"Counted as removed: {listing(self._worded, _LISTED)}. As kept: {kept}."]

    @property
    def _worded(self) -> list[str]:
        return [reason for reason in self._codes if reason != NO_REASON]

    def finish(self) -> Removals:
        if not self._is_seen:
            advice = (
                " If the removed texts have files of their own, name those with --removed-files."
            )
            raise InputError(
                f"No row of {self._name} has the field {quote(self.columns[0])}."
                + advice * (not self._files)
            )
        counts = np.diff(self._ends)
        if self._source == "column" and len(counts) > 1 and counts.all():
            raise InputError(
                f"Every text is removed by --removed-column: {listing(list(self._codes))}. "
                'Give the kept texts too, with 0, "kept" or an empty cell.'
            )
        if self._source == "column" and NO_REASON in self._codes and self._worded:
            raise InputError(
                "--removed-column mixes flags such as 1 with the words "
                f"{listing(self._worded, 5)}. Give flags alone, or reasons alone."
            )
        shares = 1 / np.repeat(counts, counts)
        shape = len(counts), max(len(self._codes), 1)
        reasons = sparse.csr_array((shares, self._found, self._ends), shape=shape)
        return Removals(np.asarray(self._lengths), reasons, list(self._codes), self._source)


def _folders_as_reasons(files: list[Path]) -> dict[str, str]:
    """DataTrove gives each filter a folder, and one that only says yes or no writes no reason."""
    steps = {str(file): file.parent.parts for file in files}
    levels = enumerate(zip_longest(*steps.values()))
    shared = next((level for level, names in levels if len(set(names)) > 1), None)
    if shared is None:
        return dict.fromkeys(steps, NO_REASON)
    return {
        file: f"(in {own[shared]})" if own[shared:] else NO_REASON for file, own in steps.items()
    }


def with_removed(texts: Texts, removed: Paths, format: str | None) -> tuple[Texts, list[Path]]:
    """The kept files followed by the removed ones, and the latter."""
    if removed is None:
        return texts, []
    names = [texts] if is_name(texts) else texts
    if not isinstance(names, list | tuple) or any(
        isinstance(n, str) for n in names if n is not texts
    ):
        raise InputError(
            "--removed-files needs the kept texts as files too: a name, or a list of Paths."
        )
    kept, gone = (
        {path.resolve(): path for path in expand(own, format)} for own in (names, as_list(removed))
    )
    files = list(gone.values())
    return [*(path for real, path in kept.items() if real not in gone), *files], files


def _read_reasons(value: Any, decimal: str | None = None) -> list[str]:
    if isinstance(value, list | tuple | np.ndarray):
        return [reason for item in value for reason in _read_reasons(item)]
    cell = "" if is_missing(value) else str(value).strip()
    if cell.startswith('["'):  # a list, as a CSV file holds it
        with suppress(ValueError, RecursionError):
            return _read_reasons(json.loads(cell))
    if not cell or cell.lower() in _KEPT:
        return []
    if cell.lower() in _REMOVED:
        return [NO_REASON]
    if isinstance(value, dict) or not any(map(str.isalpha, cell)):
        raise InputError(
            f"{quote(value)} does not say whether the text was removed. Give 0 or 1, or a reason "
            "in words; to audit a filter's scores, pass --score-column"
        )
    return [cell]
