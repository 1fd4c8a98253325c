"""Lexicon files: our CSV, and the rows that a saved pipeline keeps."""

import codecs
import csv
import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .folding import slug
from .schema import Entry

FORMAT = 1
COLUMNS = tuple(field.name for field in dataclasses.fields(Entry))
_LISTS = {"subgroups", "connotations", "pos", "variants", "other_meanings"}
_UPPER = {"group", "connotations"}
_LOWER = {"axis", "pos", "number", "other_meanings", "identity_use", "relation"}
_OPTIONAL = ("note", "relation", "written")
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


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


def write_entries(entries: Iterable[Entry], file: IO[bytes]) -> None:
    """Our CSV, without the optional columns that no row uses."""
    rows = [entry_to_row(entry) for entry in entries]
    unused = {name for name in _OPTIONAL if not any(row[name] for row in rows)}
    columns = [name for name in COLUMNS if name not in unused]
    writer = csv.writer(codecs.getwriter("utf-8")(file))
    writer.writerow([*columns, "format"])
    writer.writerows([*(_guarded(row[name]) for name in columns), FORMAT] for row in rows)


def _guarded(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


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
