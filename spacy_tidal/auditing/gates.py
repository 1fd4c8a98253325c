"""Limits on figures, for continuous integration. A gate with nothing to check fails."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, ClassVar, Self

from ..errors import InputError
from ..stats.significance import holm
from . import comparing, figures, flips, removal
from .comparing import Comparison
from .slices import LEVELS

WORSE_ALPHA = 0.05
"""The chance that a gate on a baseline fails a model that is no worse."""

Limits = Mapping[str, float] | Iterable[str] | str | None
"""Such as {"muslim.flip_rate": 0.05}, or as on the command line: "muslim.flip_rate=0.05"."""
Section = Mapping[str, Any]
Outcome = tuple[int, list[dict[str, Any]]]  # how many figures were checked, and those that failed


@dataclass(frozen=True)
class Gate:
    """A limit on one slice's figure, or on the overall one and that of every subgroup."""

    NAMES: ClassVar[tuple[str, ...]] = (
        *figures.NAMES, *flips.NAMES, *removal.NAMES,
        "auc", "pejorative_share", "contested_share", "findings",
    )  # fmt: skip
    EXAMPLES: ClassVar = {
        "under": "bpsn_auc=0.8",
        "over": "flip_rate=0.05",
        "worse": "bpsn_auc=0.02",
    }

    direction: str
    scope: str | None
    figure: str
    limit: float

    @classmethod
    def parse_all(cls, direction: str, limits: Limits) -> list[Self]:
        """`direction` is "under", "over" or "worse"."""
        if isinstance(limits, Mapping):
            limits = [f"{name}={limit}" for name, limit in limits.items()]
        texts = [limits] if isinstance(limits, str) else limits or ()
        return [cls._parse(direction, str(text)) for text in texts]

    @classmethod
    def _parse(cls, direction: str, text: str) -> Self:
        number = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e-\d+)?"
        match = re.fullmatch(rf"(?:(.+)\.)?(\w+)\s*=\s*({number})", text.strip())
        if not match:
            raise InputError(
                f'--fail-{direction} "{text}" must name a figure and a limit, as in '
                f"{cls.EXAMPLES[direction]} or muslim.{cls.EXAMPLES[direction]}."
            )
        scope, figure, limit = match.groups()
        names = comparing.FIGURES if direction == "worse" else cls.NAMES
        if figure not in names:
            close = get_close_matches(figure, names, n=1) or names
            raise InputError(f'There is no figure "{figure}" to gate. Try {", ".join(close)}.')
        if figure == "findings" and scope:
            raise InputError(f"The gate on findings covers the whole audit; leave out {scope}.")
        if re.search("rate|auc|share|aeg", figure) and abs(float(limit)) > 1:
            raise InputError(f"{figure} is a share, so {limit} is no limit. For 5%, write 0.05.")
        if direction == "worse" and float(limit) < 0:
            raise InputError(
                f"--fail-worse takes a margin from 0 up, as in {cls.EXAMPLES['worse']}."
            )
        return cls(direction, scope, figure, float(limit))

    @property
    def needs_threshold(self) -> bool:
        return self.figure.startswith((*figures.AT_THRESHOLD, "findings"))

    def check(
        self, sections: Mapping[str, Section], comparisons: list[Comparison]
    ) -> dict[str, Any]:
        """The outcome over these models or classes, by name. One model alone has the name ""."""
        checked, failures = 0, []
        reason = None if sections else "a dry run scores no text"
        for name, section in sections.items():
            is_blind = self.figure.startswith(figures.AT_THRESHOLD) and _decides_nothing(section)
            if section["overall"].get("removed_rate") in (0, 1):
                reason = "the filter removes all the texts or none"
                continue
            if self.direction == "worse":
                count, failed = self._worse([one for one in comparisons if one.model == name])
            else:
                count, failed = self._beyond(section)
            gaps = [s for s in section["poorly_scored"] if self.scope in (None, s)]
            if gaps and not failed:
                reason = f"{name} has no score for over a fifth of the texts in {gaps[0]}"
                continue
            if not count or (is_blind and not failed):
                reason = self._why_unchecked(is_blind) + f" ({name})" * bool(name)
                continue
            checked += count
            failures += [failure | ({"of": name} if name else {}) for failure in failed]
        return self.outcome(checked, failures, reason)

    def outcome(
        self, checked: int, failures: list[dict[str, Any]], reason: str | None
    ) -> dict[str, Any]:
        name = f"{self.scope}.{self.figure}" if self.scope else self.figure
        return {
            "gate": f"--fail-{self.direction} {name}={self.limit:g}",
            "passed": not (failures or reason),
            "checked": checked,
            "failures": failures,
            "reason": reason,
        }

    def _beyond(self, section: Section) -> Outcome:
        values, sign = self._values(section), 1 if self.direction == "over" else -1
        return len(values), [
            {"slice": name, "value": value}
            for name, value in sorted(values.items(), key=lambda item: -sign * item[1])
            if sign * value > sign * self.limit and not math.isclose(value, self.limit)
        ]

    def _worse(self, comparisons: list[Comparison]) -> Outcome:
        """Worse by more than the margin, and by more than chance would make any of these slices."""
        own = [
            one
            for one in comparisons
            if one.figure == self.figure
            and (one.slice == self.scope if self.scope else one.part.level != "groups")
        ]
        harms = [comparing.harm(self.figure) * one.difference for one in own]
        if self.figure.endswith("_gap"):  # which is best at 0
            harms = [abs(one.values[0]) - abs(one.values[1]) for one in own]
        one_sided = [c.p_value / 2 if harm > 0 else 1.0 for c, harm in zip(own, harms, strict=True)]
        found = sorted(zip(harms, holm(one_sided), own, strict=True), key=lambda item: -item[0])
        return len(own), [
            {"slice": one.slice, "value": one.difference}
            for harm, p_value, one in found
            if harm > self.limit and not math.isclose(harm, self.limit) and p_value < WORSE_ALPHA
        ]

    def _why_unchecked(self, is_blind: bool) -> str:
        if is_blind:
            return (
                "at this threshold the model gives texts of both labels one and the same decision"
            )
        if self.figure == "findings":
            return "no slice has enough texts to test"
        return "no slice of that name and of enough texts has this figure"

    def _values(self, section: Section) -> dict[str, float]:
        if self.figure == "findings":
            # A skew in the labels is no fault of a model, so it counts only where there is none.
            inputs = section["inputs"]
            about = "model" if inputs["scores"] or inputs["filter"] else "labels"
            parts = (section, *section.get("by", {}).values())
            found = sum(one["about"] == about for own in parts for one in own["findings"])
            return (
                {"overall": found}
                if section["model_tests" if about == "model" else "tests"]
                else {}
            )
        slices = {"overall": section["overall"]}
        for level in LEVELS if self.scope else ["subgroups"]:
            slices.update(section[level])
        return {
            name: part[self.figure]
            for name, part in slices.items()
            if self.scope in (None, name)
            and part.get(self.figure) is not None
            and not part["small"]
            and self.figure not in part["thin"]
        }


def _decides_nothing(section: Section) -> bool:
    """A model that flags all or nothing has no gaps and no flips, however biased it is."""
    rate = section["overall"]["flag_rate"]
    return (
        rate is not None and min(rate, 1 - rate) < 1e-12 and section["overall"]["auc"] is not None
    )
