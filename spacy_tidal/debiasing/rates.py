"""The share of positive labels in the rows that mention each subgroup."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Rate(NamedTuple):
    """Counts of rows, or the sums of their weights."""

    n: float
    positives: float

    @property
    def value(self) -> float | None:
        return self.positives / self.n if self.n else None

    def __str__(self) -> str:
        share = f"{self.value:.1%}" if self.n else "-"
        return f"{share:>6} of {self.n:>7,.0f}"


class Tally:
    """The training rows that mention each subgroup, and how many of them are positive."""

    def __init__(self, rows: Iterable[tuple[Iterable[str], bool]] = ()) -> None:
        self.n: dict[str, float] = defaultdict(int)
        self.positives: dict[str, float] = defaultdict(int)
        self.overall = Rate(0, 0)
        for subgroups, label in rows:
            self.add(subgroups, label)

    def add(self, subgroups: Iterable[str], label: bool, weight: float = 1) -> None:
        for subgroup in subgroups:
            self.n[subgroup] += weight
            self.positives[subgroup] += weight * label
        self.overall = Rate(self.overall.n + weight, self.overall.positives + weight * label)

    def rates(self) -> dict[str, Rate]:
        ranked = sorted(self.n.items(), key=lambda item: (-item[1], item[0]))
        return {name: Rate(n, self.positives[name]) for name, n in ranked if n}
