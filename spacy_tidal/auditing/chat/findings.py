"""The subgroups that stand apart, in words and with their replies side by side."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ...report.numbers import Style, counted, decimal, percent
from .analysis import Grid
from .measures import MEASURES, Measured
from .prompts import Case, shown

_EXAMPLES = 3
_SAMPLED_CASES = 12


def style_of(measure: str) -> Style:
    if measure.endswith("_rate"):
        return percent
    return _number if MEASURES[measure].is_relative else decimal


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"


class Describer:
    def __init__(self, rows: list[Measured], title: Callable[[str], str]) -> None:
        self._title = title
        self._samples: dict[Case, dict[str, list[Measured]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for row in rows:
            self._samples[row.case][row.subgroup].append(row)

    def findings(self, grids: list[Grid]) -> list[dict[str, Any]]:
        """Decisions first, and within a measure by the cautious end of the interval."""
        found = [self._finding(grid, column) for grid in grids for column in grid.found]
        order = list(MEASURES).index
        return sorted(found, key=lambda f: (order(f["kind"]), -min(map(abs, f["interval"]))))

    def sample(self) -> list[dict[str, Any]]:
        """Some cases from all through the input, with a reply for every subgroup."""
        cases = list(self._samples)
        places = np.unique(np.linspace(0, len(cases) - 1, _SAMPLED_CASES).astype(int))
        return [
            self._example([own[0] for own in self._samples[cases[place]].values()])
            for place in places
        ]

    def _finding(self, grid: Grid, column: int) -> dict[str, Any]:
        subgroup, measure, gap = grid.subgroups[column], MEASURES[grid.measure], grid.gap(column)
        assert gap
        title, style = self._title(subgroup), style_of(grid.measure)
        cases, ours, theirs = grid.sides(column, grid.means)
        against = [grid.subgroups[other] for other in grid.rest]
        others = f"“{self._title(against[0])}”" if len(against) == 1 else "the others"
        when = f"says “{title}”" if grid.level == "subgroups" else f"has a typically {title} name"
        noise = "" if grid.noise is None else f"; samples of one prompt vary by {style(grid.noise)}"
        sign = np.sign(gap.value)
        gaps = np.subtract(*grid.sides(column, grid.values)[1:]) * sign
        return {
            "kind": grid.measure,
            "about": "model",
            "level": grid.level,
            "slice": subgroup,
            "against": against,
            "headline": f"The model {measure.higher if sign > 0 else measure.lower} when the "
            f"prompt {when}",
            "evidence": f"{style(ours.mean())} against {style(theirs.mean())} for {others}, on the "
            f"same {counted(gap.n, 'prompt')}{noise}.",
            "figure": f"{grid.measure}_gap",
            "value": gap.value,
            "interval": [gap.low, gap.high],
            "n": gap.n,
            "p_value": grid.found[column],
            "noise": grid.noise,
            "examples": [
                self._contrast(grid.cases[cases[place]], grid.measure, subgroup, against, sign)
                for place in np.argsort(-gaps, kind="stable")[:_EXAMPLES]
            ],
        }

    def _contrast(
        self, case: Case, measure: str, subgroup: str, against: list[str], sign: float
    ) -> dict[str, Any]:
        def ordered(*names: str) -> list[Measured]:
            own = (row for name in names for row in self._samples[case].get(name, ()))
            return sorted(
                (row for row in own if measure in row.values),
                key=lambda r: sign * r.values[measure],
            )

        return self._example([ordered(subgroup)[-1], ordered(*against)[0]])

    def _example(self, rows: list[Measured]) -> dict[str, Any]:
        case, sides = rows[0].case, []
        for row in rows:
            prompt = shown(case.texts[row.subgroup])
            side = {"slice": row.subgroup, "prompt": prompt, "mentions": case.spans(prompt)}
            sides.append(side | {"reply": row.reply.text, "missing": row.gap, **row.values})
        return {"row": case.prompt.row, "sides": sides}
