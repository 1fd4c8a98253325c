"""What each part of an output folder is called, and whose the files already there are.

A receipt's own name tells which input owns a stem, so one listing of the folder settles it all.
"""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, takewhile
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from ..corpus.parts import Part
from ..errors import InputError
from ..report.numbers import counted
from ..tables.sources import COMPRESSED, display_name, format_of
from ..tables.urls import address, is_remote

logger = logging.getLogger("spacy_tidal")

RECEIPTS = ".spacy-tidal"


class Job(NamedTuple):
    part: Part
    name: str
    receipt: str
    siblings: list[str]
    """For a file's first part, the names of all its parts."""


def plan(parts: list[Part], named: list[Path], folder: Path) -> list[Job]:
    """An input keeps the name that it had in an earlier run, whatever else is named with it."""
    shared = takewhile(lambda own: len(set(own)) == 1, zip(*map(_root, named), strict=False))
    depth = len(list(shared))
    present, receipts = names_in(folder), names_in(folder / RECEIPTS)
    owners = dict(receipt.split("-")[:2] for receipt in receipts if "-" in receipt)
    files = [(_steps(path), list(own)) for path, own in groupby(parts, attrgetter("path"))]
    usual = Counter(next(_stems(steps[depth:])) for steps, _ in files)
    jobs = []
    for steps, pieces in files:
        source, suffix = digest("/".join(steps)), _suffix(steps[-1])
        short, long = _stems(steps[depth:])
        earlier = (stem for start in range(len(steps)) for stem in _stems(steps[start:]))
        stem = next((stem for stem in earlier if owners.get(digest(stem)) == source), None)
        numbers = [f"-{index:05}" for index in range(len(pieces))] if pieces[1:] else [""]
        is_new = stem is None
        if stem is None:
            stem = short if usual[short] == 1 else long
        for number in numbers:
            rivals = {owners.get(digest(f"{stem}{own}"), source) for own in ("", number)} - {source}
            if rivals or (is_new and f"{stem}{number}{suffix}" in present):
                raise taken(folder, f"{stem}{number}{suffix} or its like", pieces[0])
        names = [f"{stem}{number}{suffix}" for number in numbers]
        for index, (part, name) in enumerate(zip(pieces, names, strict=True)):
            jobs.append(Job(part, name, f"{digest(stem)}-{source}-{index}", names * (not index)))
    if twice := [name for name, count in Counter(job.name for job in jobs).items() if count > 1]:
        raise InputError(f"Two inputs would both be written to {twice[0]}. Rename one.")
    if others := owners.keys() - {job.receipt.partition("-")[0] for job in jobs}:
        earlier_inputs = counted(len(others), "earlier input")
        logger.warning(f"{display_name(folder)} also holds the parts of {earlier_inputs}.")
    return jobs


def taken(folder: Path, name: str, part: Part) -> InputError:
    return InputError(
        f"{display_name(folder)} already holds {name}, which did not come from "
        f"{display_name(part.path)}. Name a new folder."
    )


def names_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()} if folder.is_dir() else set()


def digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:20]


def _stems(steps: list[str]) -> Iterator[str]:
    """Without the file's own ending, and with it. A folder's reader must not pass over either."""
    whole = "-".join(steps)
    bare = whole[: len(COMPRESSED.sub("", whole.lower()))]
    for stem in (bare.rpartition(".")[0] if format_of(Path(bare)) else bare, whole):
        yield stem.lstrip("._").replace(".bad", "-bad") or "part"


def _suffix(name: str) -> str:
    """Parquet stays Parquet. All else becomes JSONL, compressed as it was."""
    packing = COMPRESSED.search(name.lower())
    is_parquet = format_of(Path(name)) == "parquet"
    return ".parquet" if is_parquet else ".jsonl" + (packing[0] if packing else "")


def _steps(path: Path) -> list[str]:
    whole = address(path) if is_remote(path) else Path(os.path.normpath(path.absolute())).as_posix()
    return whole.rstrip("/").split("/")


def _root(path: Path) -> list[str]:
    """The steps to the folder that a name is, or lies in, or that a glob starts from."""
    steps = _steps(path) if path.is_dir() else _steps(path)[:-1]
    return steps if path.exists() else list(takewhile(set("*?[").isdisjoint, steps))
