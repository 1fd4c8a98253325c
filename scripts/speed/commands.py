"""Whole commands, from start-up to the finished file, each in a process of its own."""

import csv
import random
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy_tidal.errors import InputError

from .timing import Comparison, rate

# A child's peak memory starts at its parent's, so a small process stands between them.
_MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "spacy_tidal", *sys.argv[1:]], check=True, stdout=sys.stderr)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    rows: int
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.0f} s, {rate(self.rows, self.seconds)}, {self.megabytes:,.0f} MB"


class Commands:
    """Runs each command once on a file of each size, however many comparisons use it."""

    def __init__(self, rows: list[dict[str, Any]], folder: Path) -> None:
        self._rows = rows
        self._folder = folder
        self._runs: dict[tuple[object, ...], Run] = {}

    def jobs(self, size: int) -> Comparison:
        one, two = self._annotate(size), self._annotate(size, "--jobs", "2")
        gain = one.seconds / two.seconds
        work = f"`annotate --jobs 2`, {size:,} rows"
        result = f"{gain:.2f} times as fast"
        return Comparison(work, str(two), "`--jobs 1`", str(one), result, "1.7", gain >= 1.7)

    def growth(self, fewer: int, more: int) -> Comparison:
        small, large = self._annotate(fewer), self._annotate(more)
        slowdown = (large.seconds / more) / (small.seconds / fewer)
        return Comparison(
            f"`annotate`, {more:,} rows",
            str(large),
            f"{fewer:,} rows",
            str(small),
            f"{slowdown:.2f} times the time per row",
            "Linear (1.15); under 600 MB",
            slowdown <= 1.15 and large.megabytes < 600,
        )

    def audit(self, size: int) -> Comparison:
        annotate = self._annotate(size)
        columns = "--label-column", "label", "--score-column", "score"
        report = "-o", self._folder / "report.html", "--json", self._folder / "report.json"
        audit = self._run("audit", size, *columns, *report)
        ratio = audit.seconds / annotate.seconds
        return Comparison(
            f"`audit` with labels and scores, {size:,} rows",
            str(audit),
            "`annotate`",
            str(annotate),
            f"{ratio:.2f} times the time",
            "At most 1.5; under 2 GB",
            ratio <= 1.5 and audit.megabytes < 2000,
        )

    def _annotate(self, size: int, *flags: str) -> Run:
        return self._run("annotate", size, "-o", self._folder / "out.jsonl", *flags)

    def _run(self, command: str, size: int, *flags: Any) -> Run:
        key = (command, size, *flags)
        if key not in self._runs:
            arguments = [sys.executable, "-c", _MEASURE, command, str(self._file(size)), *flags]
            started = time.perf_counter()
            done = subprocess.run(arguments, capture_output=True, text=True)
            seconds = time.perf_counter() - started
            if done.returncode:
                raise InputError(f"`spacy-tidal {command}` failed:\n{done.stderr[-2000:]}")
            self._runs[key] = Run(size, seconds, int(done.stdout) * _BYTES_PER_UNIT / 1e6)
        return self._runs[key]

    def _file(self, size: int) -> Path:
        """The comments over and over, with their labels and a made-up score.

        Each ends in a word never seen before: repeats alone would not grow spaCy's vocabulary.
        """
        path = self._folder / f"{size}.csv"
        if not path.exists():
            noise = random.Random(0)
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["id", "text", "label", "score"])
                for number, row in enumerate(islice(cycle(self._rows), size)):
                    label = int(float(row["toxicity"]) >= 0.5)
                    score = f"{0.3 * label + 0.7 * noise.random():.6f}"
                    writer.writerow([number, f"{row['comment_text']} ref{number}", label, score])
        return path
