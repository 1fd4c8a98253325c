"""Whole tasks on a corpus. Each runs once in a new process, so that every cache starts empty."""

import json
import multiprocessing
import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import spacy_tidal

from ..common.corpora import locate, read_rows
from .timing import Comparison, rate

_WEB, _FILES, _ROUNDS = "text/web.jsonl", 40, 5


class _Cost(NamedTuple):
    seconds: float
    own_cpu: float
    workers_cpu: float


def web(data: Path, folder: Path, task: str) -> Comparison:
    """The task reads the file and writes its output. The tokenizer is handed the texts."""
    texts = [row["text"] for row in read_rows(data, _WEB)]
    output = {"output": folder / ("web.jsonl" if task == "annotate" else "web.html")}
    rounds = [
        (_apart(_task, task, locate(data, _WEB), output).own_cpu, _apart(_tokenize, texts).own_cpu)
        for _ in range(_ROUNDS)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    words = sum(len(text.split()) for text in texts)
    return Comparison(
        f"`{task}` on web pages, by CPU time",
        f"{words / ours:,.0f} words/s",
        "The bare tokenizer",
        f"{words / theirs:,.0f} words/s",
        f"{theirs / ours:.1f} times as fast",
        "3; aim for 5",
        theirs / ours >= 3,
    )


def parts(comments: list[str], size: int, folder: Path) -> Comparison:
    """Each text ends in a word never seen before, as the rows of `commands` do."""
    (source := folder / "parts").mkdir()
    rows = ({"text": f"{text} ref{number}"} for number, text in enumerate(cycle(comments)))
    for index in range(_FILES):
        lines = (json.dumps(row) + "\n" for row in islice(rows, -(-size // _FILES)))
        (source / f"{index}.jsonl").write_text("".join(lines), "utf-8")
    one, two = (
        _apart(_task, "annotate", source, {"output": f"{folder}/parts_{jobs}/", "jobs": jobs})
        for jobs in (1, 2)
    )
    gain, share = one.seconds / two.seconds, two.own_cpu / (two.own_cpu + two.workers_cpu)
    return Comparison(
        f"`annotate --jobs 2` into a folder, {size:,} rows in {_FILES} files",
        rate(size, two.seconds),
        "`--jobs 1`",
        rate(size, one.seconds),
        f"{gain:.2f} times as fast; {share:.1%} of the CPU in the client",
        "1.8; 2%",
        gain >= 1.8 and share < 0.02,
    )


def _apart(function: Callable[..., _Cost], *arguments: Any) -> _Cost:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _task(name: str, source: Path, arguments: dict[str, Any]) -> _Cost:
    task = getattr(spacy_tidal, name)
    task(["Black women spoke."])  # the imports, the lexicon and the weights
    return _timed(lambda: task(source, **arguments))


def _tokenize(texts: list[str]) -> _Cost:
    import spacy

    tokenizer: Any = spacy.blank("en").tokenizer
    return _timed(lambda: deque(tokenizer.pipe(texts), maxlen=0))


def _timed(work: Callable[[], object]) -> _Cost:
    def read() -> tuple[float, ...]:
        return time.perf_counter(), time.process_time(), sum(os.times()[2:4])

    before = read()
    work()
    return _Cost(*(after - start for after, start in zip(read(), before, strict=True)))
