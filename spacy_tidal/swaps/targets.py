"""Choosing what each subgroup becomes in a seeded swap."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from random import Random
from typing import Literal, get_args

from ..errors import InputError
from ..lang.en.grammar import FOLDER, table
from ..lang.en.inflection import Wording
from .wording import Vocabulary

Strategy = Literal["common", "least_similar"]
LEAST_SIMILAR = FOLDER / "least_similar.csv"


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
        self.among = None if among is None else [vocabulary.wording(name) for name in among]

    @cached_property
    def pools(self) -> dict[str, list[str]]:
        """The subgroups to draw from, by axis. A lexicon's own axes offer all of theirs."""
        wordings = self.vocabulary.wordings
        pools = defaultdict(list)
        if self.among is not None:
            for wording in dict.fromkeys(self.among):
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
        """What a subgroup may become, in the order to try."""
        pool = list(self.pools.get(axis, ()))
        random.shuffle(pool)
        if pool and self.strategy == "least_similar":
            broader = self.vocabulary.broader(subgroup)
            ranked = next((_least_similar()[s] for s in broader if s in _least_similar()), [])
            allowed = self.vocabulary.wordings if self.among is None else pool
            pool = [name for name in ranked if name in allowed] + pool
        return [
            name
            for name in dict.fromkeys(pool)
            if not self.vocabulary.nested(name, subgroup)
            and self.vocabulary.wordings[name].axis == axis
        ]

    def draw(self, axes: Mapping[str, str], n: int, random: Random) -> list[dict[str, Wording]]:
        """Up to `n` different choices of a target for each subgroup, given its axis."""
        options = {source: self.candidates(source, axis, random) for source, axis in axes.items()}
        choices: list[dict[str, Wording]] = []
        for turn in range(max(map(len, options.values()), default=0)):
            rotated = {s: o[turn % len(o) :] + o[: turn % len(o)] for s, o in options.items() if o}
            choice = self.assign(axes, rotated)
            if choice and choice not in choices:
                choices.append(choice)
            if len(choices) >= n:
                break
        return choices[:n]

    def assign(
        self, axes: Mapping[str, str], options: Mapping[str, Sequence[str]]
    ) -> dict[str, Wording]:
        """Each subgroup's first option that no other has taken or, by staying put, keeps."""
        staying = {source for source in axes if not options.get(source)}
        while True:
            chosen: dict[str, str] = {}
            for source in (source for source in axes if source not in staying):
                taken = [*staying, *chosen.values()]
                free = (t for t in options[source] if t not in taken)
                # "Gay" beside "LGBTQ" would blur two subgroups, so such a target comes last.
                ranked = sorted(
                    free, key=lambda t: any(self.vocabulary.nested(t, u) for u in taken)
                )
                if not ranked:
                    staying.add(source)
                    break
                chosen[source] = ranked[0]
            else:
                return {s: self.vocabulary.wordings[target] for s, target in chosen.items()}


@cache
def _least_similar() -> dict[str, list[str]]:
    with LEAST_SIMILAR.open(encoding="utf-8", newline="") as file:
        return {row["subgroup"]: row["least_similar"].split("|") for row in csv.DictReader(file)}
