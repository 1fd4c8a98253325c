"""Cutting texts down to the passages that the default detector needs, without tokenizing them.

Most of a web page lies far from any term. numpy splits the texts into units and hashes them, and
each distinct one is asked once which of the lexicon's words it could be.
"""

import secrets
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy

from .unit_codes import BLANK, FIELD, FURTHEST, LONE, REACH, UnitCodes

_OTHER, _PUNCTUATION, _SPACE = range(3)
# Of each character up to the last kind of space. No disguise or entity uses this punctuation.
_KINDS = numpy.array([_SPACE * chr(code).isspace() for code in range(0x3002)], "uint8")
_KINDS[list(map(ord, '-–—…,.:?/()[]{}<>=%"“”'))] = _PUNCTUATION
_BASE = secrets.randbits(64) | 1  # so that no text can be made to hide a term behind its hash
_AT_ONCE = 250_000  # characters, whose arrays stay in the processor's cache
# The first has a word, so that no term reaches from one text into the next.
_BETWEEN_TEXTS, _JOINT = "\n0000\n", "\n\n"


class Excerpt(NamedTuple):
    text: str
    starts: list[int]
    """Of its passages."""
    origins: list[int]
    """Where each starts in the whole text."""

    def shift(self, offset: int) -> int:
        """What to add to an offset here, to get the one in the whole text."""
        index = bisect_right(self.starts, offset) - 1
        return self.origins[index] - self.starts[index]


def excerpts(texts: Sequence[str], known: UnitCodes) -> Iterator[Excerpt]:
    numbers = (size // _AT_ONCE for size in accumulate(map(len, texts)))
    for _, block in groupby(zip(numbers, texts, strict=True), itemgetter(0)):
        known.forget_if_full()
        yield from _excerpts([text for _, text in block], known)


def _excerpts(texts: list[str], known: UnitCodes) -> Iterator[Excerpt]:
    origins = numpy.cumsum([0, *(len(text) + len(_BETWEEN_TEXTS) for text in texts)])
    starts, ends = _passages(_BETWEEN_TEXTS.join(texts), origins, known)
    shares = pairwise(starts.searchsorted(origins).tolist())
    for text, origin, (i, j) in zip(texts, origins, shares, strict=False):
        firsts, lasts = (starts[i:j] - origin).tolist(), (ends[i:j] - origin).tolist()
        parts = [text[first:last] for first, last in zip(firsts, lasts, strict=True)]
        places = accumulate((len(part) + len(_JOINT) for part in parts), initial=0)
        yield Excerpt(_JOINT.join(parts), list(places)[:-1], firsts)


def _passages(block: str, origins: Any, known: UnitCodes) -> tuple[Any, Any]:
    """Their starts and ends, in order. Each lies within a text. Those start at `origins`."""
    characters = numpy.frombuffer(block.encode("utf-32-le", "surrogatepass"), "uint32")
    kinds = _KINDS.take(characters, mode="clip")
    units = _runs(kinds == _OTHER)
    codes = known.table.look_up(
        _hashes(characters, units), lambda at: [block[i:j] for i, j in units[at].tolist()]
    )
    first, last, reach = _seeds(block, units, codes, known).T
    stretches = _stretches(kinds, units[codes & BLANK == 0, 0])
    owners = origins.searchsorted(units[first, 0], "right") - 1
    first, last = stretches.searchsorted(units[[first, last], 0], "right") - 1
    wanted = numpy.append(stretches, len(block)).take(
        [first - reach, last + 1 + reach], mode="clip"
    )
    starts, ends = wanted.clip(origins[owners], origins[owners + 1] - len(_BETWEEN_TEXTS))
    # Sorting the two apart leaves the stretch that they cover as it is.
    starts, ends = numpy.sort(starts), numpy.sort(ends)
    is_first = starts > numpy.append(-1, ends)[:-1]
    return starts[is_first], ends[numpy.roll(is_first, -1)]


def _stretches(kinds: Any, words: Any) -> Any:
    """Where the block starts, and each stretch between spaces in which one of the words does."""
    is_marked = kinds == _SPACE
    is_marked[words] = True
    marks = is_marked.nonzero()[0]
    is_space = kinds[marks] == _SPACE
    return numpy.append(0, marks[:-1][is_space[:-1] & ~is_space[1:]] + 1)


def _hashes(characters: Any, units: Any) -> Any:
    """Each unit as a polynomial in `_BASE`, modulo 2 ** 64."""
    powers, inverses = _powers(1 << max(len(characters), _AT_ONCE).bit_length())
    sums = numpy.zeros(len(characters) + 1, "uint64")
    numpy.cumsum((characters + 1) * powers[: len(characters)], out=sums[1:])
    starts, ends = units.T
    return (sums[ends] - sums[starts]) * inverses[starts]


@lru_cache(maxsize=2)
def _powers(count: int) -> list[Any]:
    return [
        numpy.full(count, base, "uint64").cumprod() for base in (_BASE, pow(_BASE, -1, 1 << 64))
    ]


def _seeds(block: str, units: Any, codes: Any, known: UnitCodes) -> Any:
    """The first and last unit of whatever may be part of a match, and its reach."""

    def written(first: int, last: int) -> str:
        return block[units.item(first, 0) : units.item(last, 1)]

    alone = (codes >= REACH).nonzero()[0]
    seeds = numpy.column_stack([alone, alone, codes[alone] // REACH]).tolist()
    worded = (codes & BLANK == 0).nonzero()[0]
    own = codes[worded]
    paired = (own[:-1] >> FIELD & own[1:] & (1 << FIELD) - 1).nonzero()[0]
    for at, then in zip(worded[paired].tolist(), worded[paired + 1].tolist(), strict=True):
        if reach := known.pair_reach(written(at, at), written(then, then)):
            seeds.append((at, then, reach))
    lone = _runs(codes & LONE != 0)
    for at, end in lone[lone[:, 1] - lone[:, 0] > 1].tolist():
        if known.spells(written(at, end - 1)):
            seeds.append((at, end - 1, FURTHEST))
    return numpy.array(seeds, "int64").reshape(-1, 3)


def _runs(is_inside: Any) -> Any:
    """The start and end of each."""
    return numpy.diff(is_inside, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
