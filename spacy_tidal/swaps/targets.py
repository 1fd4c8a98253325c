"""Choosing what each subgroup becomes in a seeded swap."""

import csv
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from random import Random
from typing import Literal, get_args

from ..errors import InputError
from ..lang.en.grammar import FOLDER, table
from ..lang.en.inflection import Wording
from .wording import Vocabulary

Strategy = Literal["common", "least_similar"]
LEAST_SIMILAR = FOLDER / "least_similar.csv"
_MOST_CANDIDATES = 32


class Chooser:
    """Draws targets for the subgroups of a text, so that no two of them become one."""

    def __init__(
        self, vocabulary: Vocabulary, strategy: str, among: Sequence[str] | None = None
    ) -> None:
        if strategy not in get_args(Strategy):
            choices = " or ".join(get_args(Strategy))
            raise InputError(f"There is no swap strategy {strategy!r}. Use {choices}.")
        self.vocabulary = vocabulary
        self.strategy = strategy
        wordings = map(vocabulary.wording, among or ())
        self.among = None if among is None else {w.subgroup: w for w in wordings}

    @cached_property
    def pools(self) -> dict[str, list[str]]:
        """The subgroups to draw from, by axis. A lexicon's own axes offer all of theirs."""
        wordings = self.vocabulary.wordings
        pools = defaultdict(list)
        if self.among is not None:
            for wording in self.among.values():
                pools[wording.axis].append(wording.subgroup)
            return dict(pools)
        common, packaged = table("subgroups")["common"], table("subgroups")["abstract"]
        for name, wording in wordings.items():
            if wording.axis in common or wording.axis not in packaged:
                pools[wording.axis].append(name)
        for axis, names in common.items():
            known = [name for name in names if name in pools.get(axis, ())]
            if len(known) > 1:
                pools[axis] = known
        return dict(pools)

    def candidates(self, subgroup: str, axis: str, random: Random) -> list[str]:
        """What a subgroup may become, in the order to try. A large pool gives a sample."""
        pool = self.pools.get(axis, [])
        sample = random.sample(pool, min(len(pool), _MOST_CANDIDATES))
        return list(dict.fromkeys(self._options(subgroup, axis, sample)))

    def draw(self, axes: Mapping[str, str], n: int, random: Random) -> list[dict[str, Wording]]:
        """Up to `n` different choices of a target for each subgroup, given its axis.

        Each pool is shuffled into a ring, and at every turn a subgroup goes one place further
        round it. Few then want the same target, however many a text has.
        """
        pools = ((axis, self.pools.get(axis, [])) for axis in dict.fromkeys(axes.values()))
        rings = {axis: random.sample(pool, len(pool)) for axis, pool in pools}
        places = {name: i for ring in rings.values() for i, name in enumerate(ring)}
        starts = {s: places.get(s, i) + 1 for i, s in enumerate(axes)}
        turns = (len(self._farthest(s, axis)) + len(rings[axis]) for s, axis in axes.items())
        choices: dict[tuple[tuple[str, Wording], ...], None] = {}
        for turn in range(max(turns, default=0)):
            if len(choices) >= n:
                break
            options = {s: self._options(s, a, rings[a], turn, starts[s]) for s, a in axes.items()}
            if choice := self.assign(axes, options):
                choices[tuple(choice.items())] = None
        return list(map(dict, choices))

    def assign(
        self, axes: Mapping[str, str], options: Mapping[str, Iterable[str]]
    ) -> dict[str, Wording]:
        """Each subgroup's first option that no other has taken or, by staying put, keeps."""
        broader = self.vocabulary.broader
        left = {source: iter(options.get(source, ())) for source in axes}
        holders: dict[str, str] = {}
        within: set[str] = set()
        waiting = deque(sorted(axes, key=lambda source: bool(options.get(source))))
        while waiting:
            source = waiting.popleft()
            free: list[str] = []
            for name in (name for name in left[source] if name not in holders):
                # "Gay" beside "LGBTQ" would blur two subgroups, so such a target comes last.
                blurs = name in within or any(other in holders for other in broader(name))
                free.insert(len(free) if blurs else 0, name)
                if not blurs or len(free) == _MOST_CANDIDATES:
                    break
            target, *spare = free or [source]
            left[source] = chain(spare, left[source])
            if target in holders:
                waiting.appendleft(holders[target])
            holders[target] = source
            within.update(broader(target))
        chosen = {source: target for target, source in holders.items() if target != source}
        return {s: self.vocabulary.wordings[chosen[s]] for s in axes if s in chosen}

    def _options(
        self, subgroup: str, axis: str, ring: list[str], turn: int = 0, start: int = 0
    ) -> Iterator[str]:
        farthest = self._farthest(subgroup, axis)
        start += max(turn - len(farthest), 0)
        around = (ring[(start + i) % len(ring)] for i in range(len(ring)))
        names = chain(farthest[turn:], around)
        return (name for name in names if not self.vocabulary.nested(name, subgroup))

    def _farthest(self, subgroup: str, axis: str) -> list[str]:
        """The paper's targets, which come before the pool's."""
        if self.strategy != "least_similar" or not self.pools.get(axis):
            return []
        ranked = filter(None, map(_least_similar().get, self.vocabulary.broader(subgroup)))
        wordings = self.vocabulary.wordings if self.among is None else self.among
        return [n for n in next(ranked, []) if n in wordings and wordings[n].axis == axis]


@cache
def _least_similar() -> dict[str, list[str]]:
    with LEAST_SIMILAR.open(encoding="utf-8", newline="") as file:
        return {row["subgroup"]: row["least_similar"].split("|") for row in csv.DictReader(file)}
