"""Limits on figures, for continuous integration."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..errors import InputError
from . import figures, flips
from .slices import LEVELS

_NAMES = (*figures.NAMES, *flips.NAMES, "auc", "pejorative_share", "contested_share", "findings")
_AT_THRESHOLD = ("flag_rate", "false_", "error_rate", "flip_rate", "ablation_flip_rate")

Limits = Mapping[str, float] | Iterable[str] | str | None
"""Such as {"muslim.flip_rate": 0.05}, or as on the command line: "muslim.flip_rate=0.05"."""


@dataclass(frozen=True)
class Gate:
    """A limit on one slice's figure, or on the overall one and that of every subgroup."""

    direction: str
    scope: str | None
    figure: str
    limit: float

    @classmethod
    def parse_all(cls, direction: str, limits: Limits) -> list["Gate"]:
        """`direction` is "under" or "over"."""
        if isinstance(limits, Mapping):
            limits = [f"{name}={limit}" for name, limit in limits.items()]
        texts = [limits] if isinstance(limits, str) else limits or ()
        return [cls._parse(direction, str(text)) for text in texts]

    @classmethod
    def _parse(cls, direction: str, text: str) -> "Gate":
        match = re.fullmatch(
            r"(?:(.+)\.)?(\w+)\s*=\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e-\d+)?)", text.strip()
        )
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
        is_share = re.search("rate|auc|share|aeg", figure)
        if is_share and abs(float(limit)) > 1:
            raise InputError(f"{figure} is a share, so {limit} is no limit. For 5%, write 0.05.")
        return cls(direction, scope, figure, float(limit))

    def check(self, report: Mapping[str, Any]) -> dict[str, Any]:
        """The outcome. A gate with nothing to check fails, so that it cannot pass by mistake."""
        blind = self.figure.startswith(_AT_THRESHOLD) and _decides_nothing(report["overall"])
        values = {} if blind else self._values(report)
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
            "reason": None if values else self._why_unchecked(blind),
        }

    def _why_unchecked(self, blind: bool) -> str:
        if blind:
            return (
                "at this threshold the model gives texts of both labels one and the same decision"
            )
        if self.figure == "findings":
            return "no slice has enough texts to test"
        return "no slice of that name and of enough texts has this figure"

    def _values(self, report: Mapping[str, Any]) -> dict[str, float]:
        if self.figure == "findings":
            # A skew in the labels is no fault of a model, so it counts only where there is none.
            about = "model" if report["inputs"]["scores"] else "labels"
            found = sum(finding["about"] == about for finding in report["findings"])
            return (
                {"overall": found} if report["model_tests" if about == "model" else "tests"] else {}
            )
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


def _decides_nothing(overall: Mapping[str, Any]) -> bool:
    """A model that flags all or nothing has no gaps and no flips, however biased it is."""
    return overall["flag_rate"] in (0, 1) and overall["auc"] is not None
