"""Reading a user's lexicon in any layout: our CSV, TIDAL's flat CSV, or LMF XML."""

import gzip
import logging
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..tables import read_small_csv
from ..tables.columns import listing
from ..tables.sources import Source, open_source
from ..tables.values import quote
from . import lmf, tidal
from .files import COLUMNS, FORMAT, entry_from_row, unguarded
from .schema import Entry
from .tidal import TidalSense

if TYPE_CHECKING:
    from .lexicon import Lexicon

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
            raise InputError(f"{self.path}, {place}: {cause}.{rest}")
        return [entry for _, entry in self.entries]


def read_file(path: Path, reference: Callable[[], "Lexicon"]) -> Reading:
    """`reference` gives the lexicon onto whose subgroups TIDAL's are mapped, if it is needed."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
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
            f"{path} has no terms. A CSV needs a header such as term,group and a row; "
            "XML needs a LexicalEntry with a Sense that has a Group."
        )
    if empty:
        logger.warning(f"{path}: left out {len(empty):,} with no Group, such as {empty[0]}.")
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
    try:
        with open_source(path) as source:
            if _is_xml(source):
                for number, element in enumerate(lmf.stream_entries(source.stream, str(path)), 1):
                    yield f"entry {number}", partial(lmf.read_entry, element)
                return
        rows = read_small_csv(path)
    except (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError) as error:
        raise InputError(f"{path} is damaged or cut short ({error}).") from None
    if rows:
        header = list(rows[0][1])
        names = None if tidal.is_flat(header) else _column_names(path, header)
        yield from ((f"line {line}", partial(_read_row, cells, names)) for line, cells in rows)


def _is_xml(source: Source) -> bool:
    # Without its zero bytes and byte order mark, UTF-16 starts as UTF-8 does.
    return bool(re.match(rb"[\xef\xbb\xbf\xfe\xff\s]*<", source.head[:400].replace(b"\0", b"")))


def _read_row(cells: dict[str, str], names: dict[str, str] | None) -> list[Entry | TidalSense]:
    if names is None:
        return [tidal.sense_from_row(cells)]
    if (version := cells.get("format") or str(FORMAT)).removesuffix(".0") != str(FORMAT):
        raise InputError(f"this spacy_tidal reads format {FORMAT}, not {quote(version)}")
    return [entry_from_row({names[k]: unguarded(v) for k, v in cells.items() if k in names})]


def _column_names(path: Path, header: list[str]) -> dict[str, str]:
    """Our name for each column that we know, allowing "subgroup" for "subgroups" and so on."""
    ours = {_stem(column): column for column in COLUMNS}
    names = {name: ours[_stem(name)] for name in header if _stem(name) in ours}
    if missing := [name for name in ("term", "group") if name not in names.values()]:
        raise InputError(
            f'{path} has no column "{missing[0]}"; it has {listing(header)}. '
            "A lexicon needs term and group."
        )
    for name in header:
        if same := [other for other in names if other != name and names[other] == names.get(name)]:
            raise InputError(f'{path} has both "{name}" and "{same[0]}". Keep one.')
        if name not in names and name != "format":
            if close := get_close_matches(name, COLUMNS, n=1, cutoff=0.8):
                raise InputError(f'{path} has a column {quote(name)}. Did you mean "{close[0]}"?')
            logger.warning(f"{path}: a lexicon has no use for the column {quote(name)}.")
    return names


def _stem(name: str) -> str:
    return name.replace("_", "").removesuffix("s")
