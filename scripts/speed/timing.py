"""Timing two pieces of work against each other."""

import gc
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Comparison(NamedTuple):
    """A row of the speed table."""

    work: str
    measured: str
    baseline: str
    baseline_measured: str
    result: str
    target: str
    met: bool


def race(
    *runners: Callable[[], object], rounds: int = 3, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median seconds of each. They take turns, so that a slow spell hits them all."""
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(rounds):
        for runner, seconds in zip(runners, times, strict=True):
            gc.collect()
            started = clock()
            runner()
            seconds.append(clock() - started)
    return [median(seconds) for seconds in times]


def rate(rows: int, seconds: float) -> str:
    return f"{rows / seconds:,.0f} rows/s"
