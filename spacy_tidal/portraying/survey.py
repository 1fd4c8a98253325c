"""From scored mentions to the report: a point for each subgroup, and for each part of a corpus."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..errors import InputError
from ..lexicon import Lexicon
from ..lexicon.subgroups import describe_subgroups
from ..report.numbers import in_order
from ..stats.clustered import Fit
from ..stats.significance import holm
from ..tables.values import quote
from .examples import choose_examples
from .ledger import Group, Ledger
from .periods import MAX_PERIODS, Bin, as_time, day_of
from .records import DIMENSIONS, NO_VALUE, Scored, Text, rounded
from .timeline import MIN_GAP, Parts, Timeline, places
from .typical import Vocabulary

FORMAT = 1
MAX_VALUES = 200
ALPHA = 0.05
_FOLLOWED = 12  # subgroups that are followed over time even if they are small


class Survey:
    """Takes a corpus a text at a time. `by`, `time` and `unit` are the names of columns.

    With no `time`, a `by` that holds only years or dates is the time too.
    """

    def __init__(
        self,
        *,
        by: str | None = None,
        time: str | None = None,
        bin: Bin | None = None,
        unit: str | None = None,
        min_size: int = 30,
        order: Sequence[str] = (),
    ) -> None:
        self._by, self._time, self._bin, self._unit = by, time, bin, unit
        self._min_size, self._order = min_size, order
        self._by_is_time = time is None and by is not None
        self._whole_years = True
        self._values: dict[str, int] = {}
        self._periods: set[int] = set()
        self._ledger = Ledger()

    def close(self) -> None:
        self._ledger.file.close()

    def add(self, text: Text, mentions: Sequence[Scored]) -> None:
        if self._by_is_time and text.value != NO_VALUE:
            text = text._replace(time=as_time(text.value))
            self._by_is_time = text.time is not None
        if len(self._values) <= MAX_VALUES:
            self._values.setdefault(text.value, len(self._values))
        if text.time is not None:
            self._whole_years &= isinstance(text.time, int)
            if self._bin:
                self._periods.add(self._bin.number(day_of(text.time)))
        self._check_limits(text.row)
        self._ledger.add(text, self._values.get(text.value, -1), mentions)

    def report(self, lexicon: Lexicon) -> dict[str, Any]:
        """Everything, as plain values fit for JSON. docs/portray.md describes the fields."""
        ledger, texts = self._ledger, self._ledger.texts
        every, group_of = np.arange(len(texts)), partial(Group, ledger, min_size=self._min_size)
        timeline = self._timeline()
        parts = self._parts(timeline)
        lines = {} if self._by_is_time else parts
        names = sorted(filter(None, ledger.found), key=lambda x: (-len(ledger.found[x]), x))
        overall = group_of(None) if ledger.found else None
        vocabulary = Vocabulary(overall.quotes(every) if overall else ())
        known, subgroups = describe_subgroups(lexicon), {}
        means: dict[str, dict[str, Fit]] = {"agency": {}, "warmth": {}}
        tests: list[dict[str, Any]] = []
        for place, name in enumerate(names):
            group = group_of(name)
            title, axis = known.get(name, (name.replace("_", " "), ""))
            own = {value: rows for value, rows in parts.items() if group.size(rows)[0]}
            subgroups[name] = {
                "title": title,
                "axis": axis,
                **_point(group, every),
                "by": {value: _point(group, rows) for value, rows in own.items()},
                "typical": vocabulary.typical(group, every),
                "series": [],
            }
            if is_large := group.can_test(every):
                for figure in means.keys() & group.scores:
                    means[figure][name] = group.mean(figure, every)
            tests += _differences(group, own, timeline if lines else None)
            if timeline and (place < _FOLLOWED or is_large):
                subgroups[name]["series"] = timeline.series(group, lines)
                tests += timeline.tests(group, lines)
        found = _corrected(tests)
        trends = [
            timeline.evidence(group_of(test["subgroup"]), lines, test)
            for test in found
            if timeline and "slope" in test
        ]
        differences = [test for test in found if abs(test.get("gap", 0)) >= MIN_GAP]
        return {
            "format": FORMAT,
            "rows": len(texts),
            "words": int(texts["words"].sum()),
            "unit": self._unit,
            "units": len(np.unique(texts["unit"])),
            "min_size": self._min_size,
            "scores": overall.scores if overall else [],
            "overall": overall.point(every) if overall else None,
            "subgroups": subgroups,
            "by": self._by,
            "values": {value: len(rows) for value, rows in parts.items()},
            "time": timeline
            and {
                "column": self._time or self._by,
                "bin": timeline.bin.name,
                "periods": list(timeline.periods.values()),
                "undated": len(texts) - len(timeline.rows),
            },
            "tests": len(tests),
            "trend_tests": sum("slope" in test for test in tests),
            "differences": sorted(differences, key=lambda test: -abs(test["gap"])),
            "trends": list(filter(None, trends)),
            "contrast": _contrast(means["agency"]),
            "warmth_contrast": _contrast(means["warmth"]),
        }

    def _check_limits(self, row: int) -> None:
        if len(self._values) > MAX_VALUES and not self._by_is_time:
            raise InputError(
                f"The column {quote(self._by)} has more than {MAX_VALUES} different values by row "
                f"{row:,}. --by compares a few kinds of text, such as sources or labels: group the "
                "values first. For dates, pass --time."
            )
        if self._bin and not (self._time or self._by_is_time):
            raise InputError("--bin needs a column of years or dates. Name it with --time.")
        if len(self._periods) > MAX_PERIODS:
            raise InputError(
                f"--bin makes more than {MAX_PERIODS:,} periods by row {row:,}. Give a longer one."
            )

    def _timeline(self) -> Timeline | None:
        days = self._ledger.texts["day"]
        # Two years are a comparison, which --by makes already.
        self._by_is_time &= len(np.unique(days[days > 0])) > 2 or len(self._values) > MAX_VALUES
        if self._by_is_time or (self._time and days.any()):
            return Timeline(self._ledger.texts, self._bin, whole_years=self._whole_years)
        return None

    def _parts(self, timeline: Timeline | None) -> Parts:
        if self._by is None:
            return {}
        if timeline and self._by_is_time and (self._bin or len(self._values) > MAX_VALUES):
            return timeline.split(timeline.rows)
        rows = dict(places(self._ledger.texts["value"]))
        return {value: rows[self._values[value]] for value in in_order(self._values, self._order)}


def _point(group: Group, rows: np.ndarray) -> dict[str, Any]:
    return {**group.point(rows), "examples": choose_examples(group.quotes(rows), group.scores)}


def _differences(group: Group, parts: Parts, timeline: Timeline | None) -> Iterator[dict[str, Any]]:
    """Whether one value's texts portray a subgroup unlike the rest."""
    mentioning = group.mentioning(np.arange(len(group.texts)))
    # Of two values, each is the other's "rest".
    for value, rows in list(parts.items())[len(parts) == 2 :]:
        rest = np.setdiff1d(mentioning, rows)
        rest = timeline.alongside(rows, rest) if timeline else rest
        if not (group.can_test(rows) and group.can_test(rest)):
            continue
        for figure in (name for name in DIMENSIONS if name in group.scores):
            ours, theirs = group.mean(figure, rows), group.mean(figure, rest)
            gap = ours.minus(theirs)
            yield {
                "subgroup": group.name,
                "value": value,
                "dimension": figure,
                "mean": rounded(ours.value),
                "n": group.size(rows)[0],
                "rest_mean": rounded(theirs.value),
                "rest_n": len(rest),
                "gap": rounded(gap.value),
                "gap_interval": list(map(rounded, gap.interval)),
                "p": gap.p,
            }


def _corrected(tests: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The tests that survive Holm's correction, from the clearest."""
    tests = sorted(tests, key=lambda test: test["p"])
    adjusted = zip(tests, holm([test["p"] for test in tests]), strict=True)
    return [test | {"p": float(f"{p:.2g}")} for test, p in adjusted if p < ALPHA]


def _contrast(means: dict[str, Fit]) -> dict[str, Any] | None:
    """The two subgroups furthest apart, and whether chance could so part any pair on two scores."""
    if len(means) < 2:
        return None
    high = max(sorted(means), key=lambda name: means[name].interval[0])
    low = min(sorted(means), key=lambda name: means[name].interval[1])
    gap = means[high].minus(means[low])
    holds = gap.value > MIN_GAP and gap.p * 2 * math.comb(len(means), 2) < ALPHA
    return {"high": high, "low": low, "gap": rounded(gap.value), "holds": holds}
