"""From scored mentions to the report: a point for each subgroup, and for each part of a corpus."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..lexicon import Lexicon
from ..lexicon.subgroups import describe_subgroups
from ..stats.moments import Moments, welch
from ..stats.significance import holm
from ..tables.values import quote
from .scoring import Scored
from .tally import DIMENSIONS, FIGURES, Tally, rounded

FORMAT = 1
MAX_VALUES = 200
ALPHA = 0.05
# On the scale of -1 to 1. A large corpus makes any gap significant, but not worth reading about.
MIN_GAP = 0.05

COLUMNS = (
    *("subgroup", "by", "n", "mentions", "small"),
    *(f"{figure}{end}" for figure in FIGURES for end in ("", "_low", "_high")),
)


class Survey:
    """Takes a corpus a text at a time. `by` names the column whose values are compared."""

    def __init__(self, *, by: str | None = None, min_size: int = 30) -> None:
        self._by, self._min_size = by, min_size
        self._rows: Counter[str] = Counter()
        self._overall = Tally()
        self._subgroups: dict[str, Tally] = defaultdict(Tally)
        self._parts: dict[str, dict[str, Tally]] = defaultdict(lambda: defaultdict(Tally))

    def add(self, row: int, mentions: Sequence[Scored], value: str = "") -> None:
        self._rows[value] += 1
        if len(self._rows) > MAX_VALUES:
            raise InputError(
                f"The column {quote(self._by)} has more than {MAX_VALUES} different values by row "
                f"{row:,}. --by compares a few kinds of text, such as sources, years or labels: "
                "group the values first."
            )
        if mentions:
            self._overall.add(row, mentions)
        own = defaultdict(list)
        for one in mentions:
            for name in one.subgroups:
                own[name].append(one)
        for name, found in own.items():
            self._subgroups[name].add(row, found)
            if self._by is not None:
                self._parts[name][value].add(row, found)

    def report(self, lexicon: Lexicon) -> dict[str, Any]:
        """Everything, as plain values fit for JSON. docs/portray.md describes the fields."""
        known, subgroups = describe_subgroups(lexicon), {}
        values = sorted(self._rows, key=_natural) if self._by is not None else []
        for name, tally in sorted(self._subgroups.items(), key=lambda item: (-item[1].n, item[0])):
            title, axis = known.get(name, (name.replace("_", " "), ""))
            parts = self._parts[name]
            subgroups[name] = {
                "title": title,
                "axis": axis,
                **self._point(tally),
                "by": {value: self._point(parts[value]) for value in values if value in parts},
            }
        return {
            "format": FORMAT,
            "rows": self._rows.total(),
            "min_size": self._min_size,
            "overall": self._overall.figures(self._min_size) if self._overall.n else None,
            "subgroups": subgroups,
            "by": self._by,
            "values": {value: self._rows[value] for value in values},
            "differences": self._differences(),
            "contrast": self._contrast(),
        }

    def _point(self, tally: Tally) -> dict[str, Any]:
        return {**tally.figures(self._min_size), "examples": tally.examples()}

    def _contrast(self) -> dict[str, Any] | None:
        """The two subgroups furthest apart in agency, and whether chance could so part any pair."""
        large = {
            name: tally.moments["agency"]
            for name, tally in sorted(self._subgroups.items())
            if tally.n >= max(self._min_size, 2)
        }
        if len(large) < 2:
            return None
        high = max(large, key=lambda name: large[name].mean - large[name].margin)
        low = min(large, key=lambda name: large[name].mean + large[name].margin)
        gap, _, p = welch(large[high], large[low])
        holds = bool(gap > MIN_GAP) and p * math.comb(len(large), 2) < ALPHA
        return {"high": high, "low": low, "gap": rounded(gap), "holds": holds}

    def _differences(self) -> list[dict[str, Any]]:
        """Where one value's texts portray a subgroup unlike the rest, after Holm's correction."""
        tested: list[dict[str, Any]] = []
        fewest = max(self._min_size, 2)
        for name, parts in self._parts.items():
            # Of two values, each is the other's "rest".
            for value in sorted(parts, key=_natural)[len(parts) == 2 :]:
                for figure in DIMENSIONS:
                    ours = parts[value].moments[figure]
                    rest = self._subgroups[name].moments[figure].without(ours)
                    if min(ours.n, rest.n) >= fewest:
                        tested.append(
                            {"subgroup": name, "value": value, "dimension": figure}
                            | _welch(ours, rest)
                        )
        adjusted = holm([test["p"] for test in tested])
        found = [
            test | {"p": float(f"{p:.2g}")}
            for test, p in zip(tested, adjusted, strict=True)
            if p < ALPHA and abs(test["gap"]) >= MIN_GAP
        ]
        return sorted(found, key=lambda test: -abs(test["gap"]))


def flat_rows(report: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """A row of `COLUMNS` for each point. `by` is empty in the row for all of a subgroup's texts."""
    for name, subgroup in report["subgroups"].items():
        for value, point in ((None, subgroup), *subgroup["by"].items()):
            cells = [name, value, point["n"], point["mentions"], point["small"]]
            for figure in FIGURES:
                cells += [point[figure], *(point[f"{figure}_interval"] or (None, None))]
            yield dict(zip(COLUMNS, cells, strict=True))


def _welch(ours: Moments, rest: Moments) -> dict[str, Any]:
    gap, margin, p = welch(ours, rest)
    return {
        "mean": rounded(ours.mean),
        "n": ours.n,
        "rest_mean": rounded(rest.mean),
        "rest_n": rest.n,
        "gap": rounded(gap),
        "gap_interval": [rounded(gap - margin), rounded(gap + margin)],
        "p": p,
    }


def _natural(value: str) -> tuple[int, float, str]:
    """Numbers in order of size, and then words."""
    is_number = re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value)
    return (0, float(value), value) if is_number else (1, 0, value)
