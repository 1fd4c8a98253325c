"""Lexicon files: our CSV, and the rows that a saved pipeline keeps."""

import csv
import dataclasses
import logging
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import InputError
from .folding import slug
from .schema import Entry

logger = logging.getLogger("spacy_tidal")

FORMAT = 1
COLUMNS = tuple(field.name for field in dataclasses.fields(Entry))
_LISTS = {"subgroups", "connotations", "pos", "variants", "other_meanings"}
_UPPER = {"group", "connotations"}
_LOWER = {"axis", "pos", "number", "other_meanings", "identity_use"}


def entry_from_row(row: Mapping[str, str]) -> Entry:
    """An entry from the cells of a row, by column name. Empty cells take their defaults."""
    values: dict[str, Any] = {"term": "", "group": ""}
    for name, cell in row.items():
        if not (cell := cell.strip()):
            continue
        cell = cell.upper() if name in _UPPER else cell.lower() if name in _LOWER else cell
        if name in _LISTS:
            items = (slug(i) if name == "subgroups" else i.strip() for i in cell.split("|"))
            values[name] = tuple(item for item in items if item)
        else:
            values[name] = cell
    return Entry(**values)


def entry_to_row(entry: Entry) -> dict[str, str]:
    values = ((name, getattr(entry, name)) for name in COLUMNS)
    return {name: "|".join(value) if name in _LISTS else value for name, value in values}


def read_packaged(path: Path) -> Iterator[Entry]:
    """Our own files are clean, so they skip the forgiving reader and its start-up time."""
    with path.open(encoding="utf-8", newline="") as file:
        yield from map(entry_from_row, csv.DictReader(file))


def read_entries(path: Path) -> list[Entry]:
    """A user's lexicon. One bad row refuses the whole file, with its line and cause."""
    from ..tables import read_small_csv

    rows = read_small_csv(path)
    if not rows:
        raise InputError(f"{path} has no terms. It needs a header such as term,group and a row.")
    names = _column_names(path, list(rows[0][1]))
    entries = []
    for line, cells in rows:
        try:
            if (version := cells.get("format") or str(FORMAT)) != str(FORMAT):
                raise InputError(f"this spacy_tidal reads format {FORMAT}, not {version}")
            entries.append(entry_from_row({names[k]: v for k, v in cells.items() if k in names}))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}.") from None
    return entries


def _column_names(path: Path, header: list[str]) -> dict[str, str]:
    """Our name for each column that we know, allowing "subgroup" for "subgroups" and so on."""
    ours = {column.removesuffix("s"): column for column in COLUMNS}
    names = {
        name: ours[name.removesuffix("s")] for name in header if name.removesuffix("s") in ours
    }
    if missing := [name for name in ("term", "group") if name not in names.values()]:
        raise InputError(
            f'{path} has no column "{missing[0]}"; it has {", ".join(header)}. '
            "A lexicon needs term and group."
        )
    for name in header:
        if name not in names and name != "format":
            if close := get_close_matches(name, COLUMNS, n=1, cutoff=0.8):
                raise InputError(f'{path} has a column "{name}". Did you mean "{close[0]}"?')
            logger.warning(f'{path}: a lexicon has no use for the column "{name}"; it is not read.')
    return names


def to_stored(entries: Iterable[Entry]) -> dict[str, Any]:
    rows = [{k: v for k, v in entry_to_row(entry).items() if v} for entry in entries]
    return {"format": FORMAT, "entries": rows}


def from_stored(stored: Mapping[str, Any]) -> list[Entry]:
    if stored["format"] > FORMAT:
        raise InputError(
            f"The stored lexicon has format {stored['format']}, and this spacy_tidal reads up to "
            f"{FORMAT}. Upgrade spacy_tidal."
        )
    return [entry_from_row(row) for row in stored["entries"]]
