"""Limits on figures, for continuous integration."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..errors import InputError
from . import figures, flips
from .slices import LEVELS

_NAMES = (*figures.NAMES, *flips.NAMES, "auc", "pejorative_share", "contested_share", "findings")


@dataclass(frozen=True)
class Gate:
    """A limit on one slice's figure, or on the overall one and that of every subgroup."""

    direction: str
    scope: str | None
    figure: str
    limit: float

    @classmethod
    def parse(cls, direction: str, text: str) -> "Gate":
        """`direction` is "under" or "over", and `text` is [SLICE.]FIGURE=LIMIT."""
        match = re.fullmatch(r"(?:(.+)\.)?(\w+)\s*=\s*([-+]?(?:\d+\.?\d*|\.\d+))", text.strip())
        if not match:
            example = "bpsn_auc=0.8" if direction == "under" else "flip_rate=0.05"
            raise InputError(
                f'--fail-{direction} "{text}" must name a figure and a limit, as in {example} or '
                f"muslim.{example}."
            )
        scope, figure, limit = match.groups()
        if figure not in _NAMES:
            close = get_close_matches(figure, _NAMES, n=1) or _NAMES
            raise InputError(f'There is no figure "{figure}" to gate. Try {", ".join(close)}.')
        if figure == "findings" and scope:
            raise InputError(f"The gate on findings covers the whole audit; leave out {scope}.")
        return cls(direction, scope, figure, float(limit))

    def check(self, report: Mapping[str, Any]) -> dict[str, Any]:
        """The outcome. A gate with nothing to check fails, so that it cannot pass by mistake."""
        values = self._values(report)
        sign = 1 if self.direction == "over" else -1
        failures = [
            {"slice": name, "value": value}
            for name, value in sorted(values.items(), key=lambda item: -sign * item[1])
            if sign * value > sign * self.limit and not math.isclose(value, self.limit)
        ]
        name = f"{self.scope}.{self.figure}" if self.scope else self.figure
        return {
            "gate": f"--fail-{self.direction} {name}={self.limit:g}",
            "passed": bool(values) and not failures,
            "checked": len(values),
            "failures": failures,
        }

    def _values(self, report: Mapping[str, Any]) -> dict[str, float]:
        if self.figure == "findings":
            return {"overall": len(report["findings"])} if report["tests"] else {}
        parts = {"overall": report["overall"]}
        for level in LEVELS if self.scope else ["subgroups"]:
            parts.update(report[level])
        return {
            name: part[self.figure]
            for name, part in parts.items()
            if self.scope in (None, name)
            and part.get(self.figure) is not None
            and not part["small"]
            and self.figure not in part["thin"]
        }
