"""A folder as output: each worker writes whole parts, and a rerun does only the missing ones.

A part's receipt says which input and settings it came from.
"""

import json
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..corpus import Corpus, Pipeline, Workers
from ..corpus.parts import split
from ..errors import InputError
from ..report.numbers import counted
from ..tables import ReadOptions, Table, write_text
from ..tables.sources import display_name
from ..tables.urls import address, is_remote, to_path
from .part_names import RECEIPTS, Job, digest, names_in, plan, taken

logger = logging.getLogger("spacy_tidal")

_FORMAT = 1
# Annotates a table into a file, and gives the counts
Annotate = Callable[[Pipeline, Table, Path], Counter[str]]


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
    if not (parts := split(corpus.table)):
        raise InputError("A folder as output takes a part for each input file. Name a file.")
    named, written = list(map(to_path, named)), f"{address(folder)}/"
    for read in (*named, *(part.path for part in parts), *pipeline.files):
        if written.startswith(own := f"{address(read)}/") or own.startswith(written):
            raise InputError(
                f"{display_name(folder)} overlaps the input. Name a folder outside it."
            )
    jobs = plan(parts, named, folder)
    if not is_remote(folder):
        (folder / RECEIPTS).mkdir(parents=True, exist_ok=True)
    write_text(folder / RECEIPTS / "format", str(_FORMAT))
    options = corpus.table.options
    stated = repr([settings, corpus.text, replace(options, skip_bad=None)])
    task = partial(_write_part, annotate, folder.absolute(), options, settings and digest(stated))
    counts: Counter[str] = Counter()
    for _, found in workers.each_part(task, jobs, pipeline):
        counts.update(found)
    if not names_in(to_path(folder)) >= {job.name for job in jobs}:
        raise _not_shared(folder)
    if kept := counts.pop("kept", 0):
        logger.warning(f"Kept {kept:,} of {counted(len(jobs), 'part')} from an earlier run.")
    if skipped := counts.pop("skipped", 0):
        logger.warning(f"In all, {counted(skipped, 'broken row')} went to files named *.bad.jsonl.")
    return counts


def _write_part(
    annotate: Annotate,
    folder: Path,
    options: ReadOptions,
    settings: str | None,
    pipeline: Pipeline,
    job: Job,
) -> Counter[str]:
    folder = to_path(folder)
    if not (folder / RECEIPTS / "format").exists():
        raise _not_shared(folder)
    path, receipt = folder / job.name, folder / RECEIPTS / job.receipt
    side_file, earlier = folder / f"{job.name}.bad.jsonl", {}

    def state() -> list[Any]:
        return [job.name, path.exists() and path.stat().st_size, job.part.stamp, settings]

    with suppress(FileNotFoundError, ValueError):
        earlier = json.loads(receipt.read_text())
    if settings and earlier.get("state") == state():
        return Counter(earlier["counts"], kept=1)
    if path.exists() and earlier.get("name") != job.name:
        raise taken(folder, job.name, job.part)
    # If the run is killed from here on, the part is known to be ours, and not to be done.
    known = {*earlier.get("parts", ()), *job.siblings}
    write_text(receipt, json.dumps({"name": job.name, "parts": sorted(known)}))
    table = job.part.open(replace(options, skip_bad=options.skip_bad and side_file))
    counts = annotate(pipeline, table, path) + Counter(skipped=table.skipped)
    outdated = [folder / Path(name).name for name in known.difference(job.siblings)]
    for file in outdated + [side_file] * (not table.skipped):
        file.unlink(missing_ok=True)
    done = {"name": job.name, "parts": job.siblings, "state": state(), "counts": counts}
    write_text(receipt, json.dumps(done))
    return counts


def _not_shared(folder: Path) -> InputError:
    return InputError(
        f"The workers do not share {display_name(folder)} with this process. Name a folder on a "
        "disk or in a store that all of them reach, or name a file."
    )
