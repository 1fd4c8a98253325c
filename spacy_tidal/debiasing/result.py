"""What debiasing added, and the label rates before and after."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

_REASONS = {
    "held_out": "in a validation or test split",
    "slur": "with a slur",
    "attack": "labelled as identity attacks",
}


class Added(NamedTuple):
    """A new row. `origin` is the index of the text it was made from: the input's, or the pool's."""

    text: str
    label: bool
    origin: int
    strategy: str


class Rate(NamedTuple):
    n: int
    positives: int

    @property
    def value(self) -> float | None:
        return self.positives / self.n if self.n else None

    def __str__(self) -> str:
        share = f"{self.value:.1%}" if self.n else "-"
        return f"{share:>6} of {self.n:>7,}"


class Tally:
    """The training rows that mention each subgroup, and how many of them are positive."""

    def __init__(self, rows: Iterable[tuple[Iterable[str], bool]] = ()) -> None:
        self.n: Counter[str] = Counter()
        self.positives: Counter[str] = Counter()
        self.overall = Rate(0, 0)
        for subgroups, label in rows:
            self.add(subgroups, label)

    def add(self, subgroups: Iterable[str], label: bool) -> None:
        for subgroup in subgroups:
            self.n[subgroup] += 1
            self.positives[subgroup] += label
        self.overall = Rate(self.overall.n + 1, self.overall.positives + label)

    def rates(self) -> dict[str, Rate]:
        ranked = sorted(self.n.items(), key=lambda item: (-item[1], item[0]))
        return {name: Rate(n, self.positives[name]) for name, n in ranked}


@dataclass(frozen=True, kw_only=True)
class Debiased:
    """`texts` and `labels` are the input's, in order, and then the added rows'."""

    texts: list[str] = field(repr=False)
    labels: list[bool | None] = field(repr=False)
    added: list[Added] = field(repr=False)
    before: dict[str, Rate] = field(repr=False)
    after: dict[str, Rate] = field(repr=False)
    overall: tuple[Rate, Rate]
    left_out: dict[str, int]
    shortfall: dict[str, int] = field(repr=False)
    """The rows that each subgroup still lacks because the pool ran short."""

    def summary(self, limit: int = 20) -> str:
        """The rates of the most mentioned subgroups, and anything that fell short."""
        rows = [("all training rows", *self.overall)]
        rows += [(name, rate, self.after[name]) for name, rate in self.before.items()][:limit]
        width = max(len(name) for name, _, _ in rows)
        lines = [f"{'Positive labels':<{width}}  {'before':>17}  {'after':>17}"]
        lines += [f"{name:<{width}}  {before}  {after}" for name, before, after in rows]
        if len(self.before) > limit:
            lines.append(f"and {len(self.before) - limit:,} less mentioned subgroups")
        kept = len(self.texts) - len(self.added)
        lines.append(f"Kept all {kept:,} row(s) and added {len(self.added):,}.")
        if self.left_out:
            reasons = (f"{count:,} {_REASONS[key]}" for key, count in self.left_out.items())
            lines.append(f"Nothing was made from rows: {', '.join(reasons)}.")
        if self.shortfall:
            worst = list(self.shortfall.items())[:5]
            more = len(self.shortfall) - len(worst)
            lines.append(
                "The pool ran short. Rows still needed: "
                + ", ".join(f"{name} {count:,}" for name, count in worst)
                + (f", and some for {more:,} more." if more else ".")
            )
        return "\n".join(lines)
