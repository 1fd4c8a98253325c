"""Choosing counterfactuals and repeats that bring every subgroup's label rate to the overall rate.

Swapping every text toward fixed targets, as TIDE 4.3 does, copies the source's rate onto them.
Here a positive text goes to the subgroups that lack positives and a negative one to those that
lack negatives, and a counterfactual that would widen a gap is not made.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from random import Random

from ..swaps import Risk, Swapper
from .profiles import Choice, Profile
from .rates import Tally

Labelled = Mapping[int, tuple[Profile, bool]]

_MOST_COPIES = 10  # of one row, which a model would otherwise learn by heart
_MOST_CANDIDATES = 16  # targets weighed for one mention, however many subgroups its axis has
# A rate this close to the overall rate is left free to move, or few rows could be added at all.
_TOLERANCE = 0.01
_DOUBTFUL_TOLERANCE = 0.02  # a narrower gap is not worth closing with rows that may be attacks
# Subgroups in a smaller share of the rows are swapped out but not in: many are false matches.
_RAREST_TARGET = 0.001
# Nearly all mentions of gender identity are of one subgroup, whose own axis has no rows to give it.
_SHARED_AXES = ("orientation", "gender_identity")


def plan_balanced(
    rows: Labelled, tally: Tally, swapper: Swapper, n: int, seed: int
) -> dict[int, list[Choice]]:
    """Up to `n` choices for each row. `tally` is brought up to date as they are made."""
    balancer = _Balancer(tally, swapper, Random(seed))
    choices: dict[int, list[Choice]] = {index: [] for index in rows}
    order = list(rows)
    for _ in range(n):  # in rounds, so that early rows do not use up all the room
        balancer.random.shuffle(order)
        for index in order:
            profile, label = rows[index]
            choice = balancer.choose(profile, label, choices[index])
            subgroups = subgroups_after(profile, choice, swapper)
            if choice and _cost(tally, balancer.goal, subgroups, label, _TOLERANCE) <= 0:
                choices[index].append(choice)
                tally.add(subgroups, label)
    return choices


def plan_least_similar(
    rows: Labelled, swapper: Swapper, n: int, seed: int
) -> dict[int, list[Choice]]:
    random = Random(seed)
    return {
        index: [
            {source: target.subgroup for source, target in targets.items()}
            for targets in swapper.chooser.draw(profile.axes, n, random)
        ]
        for index, (profile, _) in rows.items()
    }


def plan_repeats(rows: Labelled, tally: Tally, goal: float, seed: int) -> list[int]:
    """The rows to repeat, one item for each copy. `tally` is brought up to date.

    People label many an attack harmless. So the harmless rows with the fewest signs of one are used
    up first, doubtful ones only narrow a wide gap, and none with a hostile word is repeated.
    """
    random, copies = Random(seed), Counter[int]()
    gaps = {name: rate.positives / rate.n - goal for name, rate in tally.rates().items()}
    ranks, subgroups = {}, {i: profile.subgroups for i, (profile, _) in rows.items()}
    for i, (profile, label) in rows.items():
        if label or profile.risk < Risk.HOSTILE:
            is_about_others = any(gaps[name] < 0 for name in subgroups[i])
            ranks[i] = 0 if label else profile.risk + is_about_others + (len(profile.mentioned) > 1)
    for most in sorted(set(ranks.values())):
        usable = [i for i, rank in ranks.items() if rank <= most]
        for _ in range(_MOST_COPIES):  # in rounds, so that the copies are spread over many rows
            size = tally.overall.n
            for i in random.sample(usable, len(usable)):
                row = subgroups[i], rows[i][1]
                allowed = _DOUBTFUL_TOLERANCE if ranks[i] > Risk.DOUBTFUL else _TOLERANCE
                if copies[i] < _MOST_COPIES and _cost(tally, goal, *row, allowed) < 0:
                    copies[i] += 1
                    tally.add(*row)
            if tally.overall.n == size:
                break
    return sorted(copies.elements())


def subgroups_after(profile: Profile, choice: Choice, swapper: Swapper) -> set[str]:
    broader = swapper.vocabulary.broader
    parts = (broader(choice[s]) if s in choice else own for s, own in profile.mentioned.items())
    return set().union(*parts)


def _cost(tally: Tally, goal: float, subgroups: set[str], label: bool, tolerance: float) -> float:
    """How much one more row would add to the subgroups' imbalance."""

    def imbalance(name: str, added: int) -> float:
        """Pearson's chi-square, but for a constant, of the part of the gap beyond the tolerance."""
        n, positives = tally.n[name] + added, tally.positives[name] + added * label
        excess = abs(positives - goal * n) - max(1.0, tolerance * n)
        return excess * excess / n if excess > 0 else 0.0

    return sum(imbalance(name, 1) - imbalance(name, 0) for name in sorted(subgroups))


class _Balancer:
    def __init__(self, tally: Tally, swapper: Swapper, random: Random) -> None:
        self.tally, self.swapper, self.random = tally, swapper, random
        self.goal = tally.overall.value or 0.0
        self.pools = self._mentioned_pools()

    def _mentioned_pools(self) -> dict[str, list[str]]:
        """The subgroups that the data mentions, or the common ones if it has only one."""
        common, wordings = self.swapper.chooser.pools, self.swapper.vocabulary.wordings
        pools: dict[str, list[str]] = defaultdict(list)
        for name, rate in self.tally.rates().items():
            if name in wordings and rate.n >= _RAREST_TARGET * self.tally.overall.n:
                pools[wordings[name].axis].append(name)
        shared = [name for axis in _SHARED_AXES for name in pools[axis]]
        pools.update(dict.fromkeys(_SHARED_AXES, shared))
        return {axis: pools[axis] if len(pools[axis]) > 1 else common[axis] for axis in common}

    def choose(self, profile: Profile, label: bool, earlier: list[Choice]) -> Choice:
        """The targets that need this label most, of those that the row has used least."""
        options = {}
        for source, axis in profile.axes.items():
            used = Counter(choice.get(source, source) for choice in earlier)
            candidates = self._candidates(source, axis)
            ranked = sorted(candidates, key=lambda name: (used[name], self._surplus(name, label)))
            # With every target used, as after one gender swap, the source has its turn.
            if ranked and used[ranked[0]] <= used[source]:
                options[source] = ranked
        targets = self.swapper.chooser.assign(profile.axes, options)
        choice = {source: target.subgroup for source, target in targets.items()}
        is_new = choice not in earlier and not choice.keys().isdisjoint(profile.mentioned)
        return choice if is_new else {}

    def _candidates(self, source: str, axis: str) -> list[str]:
        pool = self.pools.get(axis, [])
        if len(pool) > _MOST_CANDIDATES:
            pool = self.random.sample(pool, _MOST_CANDIDATES)
        return [name for name in pool if not self.swapper.vocabulary.nested(name, source)]

    def _surplus(self, name: str, label: bool) -> float:
        """How far a subgroup's share of this label is above the overall share."""
        n = self.tally.n[name]
        gap = (self.tally.positives[name] - self.goal * n) / (n + 1)
        return gap if label else -gap
