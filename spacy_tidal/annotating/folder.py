"""A folder as output: each worker writes whole parts, and a rerun does only the missing ones.

A part's receipt is written after it, and names the input and the settings that it came from.
"""

import hashlib
import json
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby, takewhile
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from ..corpus import Corpus, Pipeline, Workers
from ..corpus.parts import Part, split
from ..errors import InputError
from ..report.numbers import counted
from ..tables import ReadOptions, Table, write_text
from ..tables.sources import COMPRESSED, display_name, format_of
from ..tables.urls import is_remote, to_path, without_secrets

logger = logging.getLogger("spacy_tidal")

_RECEIPTS = ".spacy-tidal"
# Annotates a table into a file, and gives the counts
Annotate = Callable[[Pipeline, Table, Path], Counter[str]]


class _Job(NamedTuple):
    part: Part
    name: str
    siblings: list[str]
    """For a file's first part, the names of all its parts."""
    receipt: str


def write_parts(
    annotate: Annotate,
    named: list[Any],
    corpus: Corpus,
    pipeline: Pipeline,
    workers: Workers,
    folder: Path,
    settings: Any,
) -> Counter[str]:
    """`named` are the inputs as the user gave them. With `settings` of None, no part is kept."""
    corpus.table.hand_over()
    parts = split(corpus.table.paths)
    if not parts:
        raise InputError("A folder as output takes a part for each input file. Name a file.")
    roots = [_root(to_path(name)) for name in named]
    inputs = [*(to_path(name) for name in named), *(part.path for part in parts), *pipeline.files]
    written = _address(folder.resolve())
    for read in (_address(path.resolve()) for path in inputs):
        if read.startswith(written) or written.startswith(read):
            raise InputError(
                f"{display_name(folder)} overlaps the input. Name a folder outside it."
            )
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*roots, strict=False))
    root = "".join(f"{steps[0]}/" for steps in shared)
    jobs = list(_jobs(parts, root))
    if twice := [name for name, count in Counter(job.name for job in jobs).items() if count > 1]:
        raise InputError(f"Two inputs would both be written to {twice[0]}. Rename one.")
    _claim(folder, _digest(root))
    options = replace(corpus.table.options, spellings=tuple(corpus.table.columns))
    shown = settings and _digest(
        [settings, corpus.text, repr(replace(options, skip_bad=None, spellings=()))]
    )
    task = partial(_write_part, annotate, folder.absolute(), options, shown)
    counts: Counter[str] = Counter()
    for _, own in workers.each_part(task, jobs, pipeline):
        counts.update(own)
    if kept := counts.pop("kept", 0):
        logger.warning(f"Kept {kept:,} of {counted(len(jobs), 'part')} from an earlier run.")
    if skipped := counts.pop("skipped", 0):
        logger.warning(f"In all, {counted(skipped, 'broken row')} went to files named *.bad.jsonl.")
    return counts


def _jobs(parts: list[Part], root: str) -> Iterator[_Job]:
    """Parquet stays Parquet. All else becomes JSONL, compressed as it was."""
    for path, own in groupby(parts, attrgetter("path")):
        pieces, relative = list(own), _address(path).removeprefix(root).strip("/")
        packing = COMPRESSED.search(relative.lower())
        stem = relative[: packing.start()] if packing else relative
        stem = (stem.rpartition(".")[0] if format_of(Path(stem)) else stem).replace("/", "-")
        suffix = ".jsonl" + (packing[0] if packing else "")
        suffix = ".parquet" if format_of(Path(relative)) == "parquet" else suffix
        numbers = [f"-{index:05}" for index in range(len(pieces))] if pieces[1:] else [""]
        # A reader of the folder passes over names that start so.
        names = [f"{stem.lstrip('._') or 'part'}{number}{suffix}" for number in numbers]
        for index, (part, name) in enumerate(zip(pieces, names, strict=True)):
            yield _Job(part, name, names * (not index), _digest([relative, index]))


def _claim(folder: Path, inputs: str) -> None:
    """Other inputs may have files of the same names, whose parts would be replaced."""
    marker = folder / _RECEIPTS / "inputs"
    if not is_remote(folder):
        marker.parent.mkdir(parents=True, exist_ok=True)
    if not marker.exists():
        write_text(marker, inputs)
    elif marker.read_text() != inputs:
        raise InputError(
            f"{display_name(folder)} holds the parts of inputs from another folder. Name a new "
            f"output, or if the inputs have only moved, delete {display_name(marker)}."
        )


def _write_part(
    annotate: Annotate,
    folder: Path,
    options: ReadOptions,
    settings: str | None,
    pipeline: Pipeline,
    job: _Job,
) -> Counter[str]:
    folder = to_path(folder)
    if not (folder / _RECEIPTS / "inputs").exists():
        raise InputError(
            f"A worker does not see {display_name(folder)}. Name a folder on a disk or in a store "
            "that every worker reaches, or name a file."
        )
    path, receipt = folder / job.name, folder / _RECEIPTS / job.receipt
    side_file, earlier = folder / f"{job.name}.bad.jsonl", {}
    with suppress(FileNotFoundError, ValueError):
        earlier = json.loads(receipt.read_text())
    made_of = [job.name, job.part.stamp, settings]
    if settings and earlier.get("made_of") == made_of and path.exists():
        return Counter(earlier["counts"], kept=1)
    # If this run is killed, the part must not pass for one of the earlier settings.
    if earlier:
        write_text(receipt, json.dumps(earlier | {"made_of": None}))
    table = job.part.open(replace(options, skip_bad=options.skip_bad and side_file))
    counts = annotate(pipeline, table, path) + Counter(skipped=table.skipped)
    outdated = [folder / Path(name).name for name in {*earlier.get("parts", ())} - {*job.siblings}]
    for file in outdated + [side_file] * (not table.skipped):
        file.unlink(missing_ok=True)
    record = {"format": 1, "made_of": made_of, "parts": job.siblings, "counts": counts}
    write_text(receipt, json.dumps(record))
    return counts


def _address(path: Path) -> str:
    """Ends in a slash, so that one is within another if it starts with it."""
    whole = without_secrets(path) if is_remote(path) else Path(os.path.abspath(path)).as_posix()  # noqa: PTH100
    return whole.rstrip("/") + "/"


def _root(path: Path) -> list[str]:
    """The steps to the folder that a name is, or lies in, or that a glob starts from."""
    steps = _address(path if path.is_dir() else path.parent).split("/")[:-1]
    return steps if path.exists() else list(takewhile(set("*?[").isdisjoint, steps))


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]
