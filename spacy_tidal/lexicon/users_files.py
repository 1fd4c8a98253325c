"""Reading a user's lexicon in any layout: our CSV, TIDAL's flat CSV, or LMF XML."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..tables import read_small_csv
from ..tables.columns import listing
from ..tables.sources import open_source
from ..tables.values import printable, quote
from . import lmf, tidal
from .files import COLUMNS, FORMAT, entry_from_row, unguarded
from .schema import Entry, Reference
from .tidal import TidalSense

logger = logging.getLogger("spacy_tidal")

# A place in the file, such as "line 3", and a function that reads what is there.
_Part = tuple[str, Callable[[], list[Entry | TidalSense]]]


@dataclass
class Reading:
    """What a file holds. Entries and problems each come with their place in it."""

    path: Path
    entries: list[tuple[str, Entry]] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)

    def whole(self) -> list[Entry]:
        """The entries. One bad row refuses the file, with its place and cause."""
        if self.problems:
            place, cause = self.problems[0]
            more = len(self.problems) - 1
            rest = f" `spacy-tidal lexicon check` lists {more:,} more." if more else ""
            raise InputError(f"{printable(self.path)}, {place}: {cause}.{rest}")
        return [entry for _, entry in self.entries]


def read_file(path: Path, reference: Callable[[], Reference]) -> Reading:
    """`reference` gives the lexicon onto whose subgroups TIDAL's are mapped, if it is needed."""
    if not path.is_file():
        raise InputError(f"{printable(path)}: no such file.")
    reading = Reading(path)
    found: list[tuple[str, Entry | TidalSense]] = []
    empty = []
    for place, read in _parts(path):
        try:
            items = read()
        except InputError as error:
            reading.problems.append((place, str(error)))
        else:
            found += [(place, item) for item in items]
            empty += [] if items else [place]
    if not found and not reading.problems:
        raise InputError(
            f"{printable(path)} has no terms. A CSV needs a header such as term,group and a row; "
            "XML needs a LexicalEntry with a Sense that has a Group."
        )
    if empty:
        logger.warning(
            f"{printable(path)}: left out {len(empty):,} with no Group, such as {empty[0]}."
        )
    senses = [item for _, item in found if isinstance(item, TidalSense)]
    translate = tidal.Translator(senses, reference()) if senses else None
    for place, item in found:
        try:
            if isinstance(item, Entry):
                reading.entries.append((place, item))
            elif translate:
                reading.entries.append((place, translate(item)))
        except InputError as error:
            reading.problems.append((place, str(error)))
    return reading


def _parts(path: Path) -> Iterator[_Part]:
    with open_source(path) as source:
        if source.start.lstrip("\0 \t\r\n").startswith("<"):
            for number, element in enumerate(lmf.stream_entries(source.stream, source.name), 1):
                yield f"entry {number}", partial(lmf.read_entry, element)
            return
    if rows := read_small_csv(path):
        header = list(rows[0][1])
        names = None if tidal.is_flat(header) else _column_names(source.name, header)
        yield from ((f"line {line}", partial(_read_row, cells, names)) for line, cells in rows)


def _read_row(cells: dict[str, str], names: dict[str, str] | None) -> list[Entry | TidalSense]:
    if names is None:
        return [tidal.sense_from_row(cells)]
    if (version := cells.get("format") or str(FORMAT)).removesuffix(".0") != str(FORMAT):
        raise InputError(f"this spacy_tidal reads format {FORMAT}, not {quote(version)}")
    return [entry_from_row({names[k]: unguarded(v) for k, v in cells.items() if k in names})]


def _column_names(path: str, header: list[str]) -> dict[str, str]:
    """Our name for each column that we know, allowing "subgroup" for "subgroups" and so on."""
    ours = {_stem(column): column for column in COLUMNS}
    names = {name: ours[_stem(name)] for name in header if _stem(name) in ours}
    if missing := [name for name in ("term", "group") if name not in names.values()]:
        raise InputError(
            f'{path} has no column "{missing[0]}"; it has {listing(header)}. '
            "A lexicon needs term and group."
        )
    first: dict[str, str] = {}
    for name, column in names.items():
        if (other := first.setdefault(column, name)) != name:
            raise InputError(f"{path} has both {quote(other)} and {quote(name)}. Keep one.")
    unused = [name for name in header if name not in names and name != "format"]
    for name in unused:
        if close := get_close_matches(name, COLUMNS, n=1, cutoff=0.8):
            raise InputError(f'{path} has a column {quote(name)}. Did you mean "{close[0]}"?')
    if unused:
        logger.warning(f"{path}: a lexicon has no use for the column(s) {listing(unused)}.")
    return names


def _stem(name: str) -> str:
    return name.replace("_", "").removesuffix("s")
