"""Filling each subgroup's deficit of negative rows from a pool of harmless text (Dixon et al.)."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np

from .rates import Tally

_LENGTH_BANDS = 4
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"“])|\s*\n\s*")


class Passage(NamedTuple):
    text: str
    origin: int


class Seen(NamedTuple):
    """A training row, as sourcing sees it."""

    length: int
    label: bool
    subgroups: set[str]


def cut_passages(pool: Iterable[str], lengths: Sequence[int], random: Random) -> Iterator[Passage]:
    """The pool's texts. One longer than any row is cut, at sentence ends, to the rows' lengths."""
    longest = max(lengths)
    for origin, text in enumerate(pool):
        if len(text) <= longest:
            yield Passage(text, origin)
            continue
        start, wanted = 0, random.choice(lengths)
        ends = [*(gap.span() for gap in _SENTENCE_END.finditer(text)), (len(text), len(text))]
        for (end, next_start), (next_end, _) in zip(ends, [*ends[1:], (None, None)], strict=True):
            if next_end is None or wanted - (end - start) < (next_end - start) - wanted:
                if 0 < end - start <= longest:
                    yield Passage(text[start:end], origin)
                start, wanted = next_start, random.choice(lengths)


def fill_deficits(
    rows: Sequence[Seen], offers: Sequence[Seen], random: Random
) -> tuple[list[int], dict[str, int]]:
    """The offers to take, and how many rows each subgroup then still lacks.

    A subgroup's deficit is the number of negatives that brings it down to the overall rate. They
    are taken at the lengths of its positive rows, or length would give the label away instead.
    """
    shares = np.arange(1, _LENGTH_BANDS) / _LENGTH_BANDS
    edges = np.quantile([row.length for row in rows], shares).tolist()
    needed = _deficits(rows, edges)
    stock = defaultdict(list)
    for index in random.sample(range(len(offers)), len(offers)):
        for name in offers[index].subgroups:
            stock[name, bisect_left(edges, offers[index].length)].append(index)
    taken: set[int] = set()
    for name, band in sorted(needed, key=lambda key: (-needed[key], key)):
        # Offers that would also add to a subgroup with no deficit come last.
        ranked = sorted(
            stock[name, band],
            key=lambda index: sum(needed[other, band] <= 0 for other in offers[index].subgroups),
        )
        for index in ranked:
            if needed[name, band] > 0 and index not in taken:
                taken.add(index)
                needed.subtract((other, band) for other in offers[index].subgroups)
    lacking: Counter[str] = Counter()
    for (name, _), count in sorted(needed.items()):
        lacking[name] += count
    return sorted(taken), dict((+lacking).most_common())


def _deficits(rows: Sequence[Seen], edges: list[float]) -> Counter[tuple[str, int]]:
    tally = Tally((row.subgroups, row.label) for row in rows)
    bands = defaultdict(list)
    for row in rows:
        for name in row.subgroups if row.label else ():
            bands[name].append(bisect_left(edges, row.length))
    needed: Counter[tuple[str, int]] = Counter()
    for name, own in bands.items():
        deficit = ceil(len(own) * tally.overall.n / tally.overall.positives) - int(tally.n[name])
        own.sort()
        needed.update((name, own[(2 * i + 1) * len(own) // (2 * deficit)]) for i in range(deficit))
    return needed
