"""From what the user named (files, folders, globs, "-") to files, and what their paths say."""

import glob
import logging
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import InputError
from .sources import STDIN, SUFFIXES, display_name, format_of
from .urls import is_remote, reaching, to_path, without_secrets
from .values import printable

logger = logging.getLogger("spacy_tidal")

_ABOUT_DATA = re.compile(
    r"(readme|licen[cs]e|copying|notice|changelog|citation)(\.(txt|md|rst|cff))?"
    r"|dataset_(infos?|dict)\.json|.*\.bad\.jsonl",
    re.IGNORECASE,
)
_PARTITION = re.compile(r"(\w[\w .-]*)=(.*)")


def expand(sources: Iterable[str | Path], format: str | None = None) -> list[Path]:
    """The files behind each name, in order. Folders and globs sort with part-2 before part-10."""
    paths: list[Path] = []
    for source in sources:
        path = to_path(source)
        with reaching(path) if is_remote(path) else nullcontext():
            paths += _behind(path, format)
    once = {path if is_remote(path) else path.parent.resolve() / path.name: path for path in paths}
    if len(once) < len(paths):
        logger.warning(f"{len(paths) - len(once):,} file(s) were named again, and are read once.")
    return list(once.values())


def _behind(path: Path, format: str | None) -> list[Path]:
    if path == STDIN or path.exists():
        return _files_in(path, format) if path != STDIN and path.is_dir() else [path]
    if not (matches := sorted(_matching(path), key=_natural)):
        cause = "no such file or folder" + ", or no access to it" * is_remote(path)
        raise InputError(f"{display_name(path)}: {cause}.")
    matches = [m for m in matches if not _ABOUT_DATA.fullmatch(m.name)] or matches
    nested = (_files_in(m, format) if m.is_dir() else [m] for m in matches)
    return list(dict.fromkeys(file for files in nested for file in files))


def _matching(pattern: Any) -> list[Path]:
    if not is_remote(pattern):
        return list(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207
    names = map(pattern.fs.unstrip_protocol, pattern.fs.glob(pattern.path))
    return list(map(pattern.with_segments, names))


def _files_in(folder: Path, format: str | None) -> list[Path]:
    # Names that start so are other programs' own: .DS_Store, _SUCCESS, Excel's ~$ lock.
    files = [
        path
        for path in sorted(folder.rglob("*"), key=_natural)
        if path.is_file()
        and not any(part.startswith((".", "_", "~$")) for part in path.relative_to(folder).parts)
    ]
    data = [path for path in files if format_of(path) and not _ABOUT_DATA.fullmatch(path.name)]
    if format is None:  # plain text beside tables is a note about them
        data = [path for path in data if format_of(path) != "text"] or data
    if not data:
        raise InputError(
            f"{display_name(folder)} holds no data that ends in {', '.join(SUFFIXES)}."
        )
    if others := set(files).difference(data):
        logger.warning(
            f"Left out {len(others)} file(s) that do not look like data, such as "
            f"{printable(min(others))}. Name a file to have it read."
        )
    return data


def _natural(path: Path) -> list[int | str]:
    parts = re.split(r"([0-9]+)", str(path))
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def partitions(path: Path) -> dict[str, str | None]:
    """The columns that Hive's folders hold: "split=test/part-0.parquet" has a split of "test"."""
    around = takewhile(_PARTITION.fullmatch, reversed(path.absolute().parent.parts))
    found = map(_PARTITION.fullmatch, [*path.parent.parts, *reversed(list(around))])
    return {
        match[1]: None if match[2] == "__HIVE_DEFAULT_PARTITION__" else unquote(match[2])
        for match in found
        if match and path != STDIN
    }


def portable_names(paths: Sequence[Path]) -> dict[str, str]:
    """A name to write for each path. Absolute ones lose the folder that they share."""
    names = {str(path): without_secrets(path) for path in paths}
    absolute = [path for path in paths if path.is_absolute() and not is_remote(path)]
    if len({path.parts[:2] for path in absolute}) != 1:
        return names | {str(path): path.name for path in absolute}
    root = os.path.commonpath([path.parent for path in absolute])
    return names | {str(path): path.relative_to(root).as_posix() for path in absolute}
