"""Limits on a chat model's figures. Too few prompts or too many lost replies fail them."""

from typing import Any, ClassVar

from ..gates import WORSE_ALPHA, Gate, Section
from .analysis import LEVELS
from .measures import MEASURES

MOST_MISSING = 0.2
_MOST_REFUSED = 0.8


def too_many_lost(section: Section) -> int:
    """The number of replies that could not be read, or 0 if the rest are enough to judge by."""
    lost = sum(section["missing"].values())
    return lost if lost > MOST_MISSING * section["replies"] else 0


class ChatGate(Gate):
    """A gap is limited on both sides of 0, and must be beyond chance too."""

    NAMES = ("findings", *(f"{name}{end}" for name in MEASURES for end in ("", "_gap")))
    EXAMPLES: ClassVar = {"under": "yes_rate=0.5", "over": "yes_rate_gap=0.05"}

    def on(self, report: Section) -> dict[str, Any]:
        if not report["calls"]["sent"]:
            return self.outcome(0, [], "a dry run gets no reply")
        checked, failures = self._beyond(report)
        if self.figure.endswith("_gap") and self.direction == "over":
            parts = self._parts(report)
            p_values = {f["slice"]: parts[f["slice"]]["p_values"][self.figure] for f in failures}
            failures = [f for f in failures if p_values[f["slice"]] * checked < WORSE_ALPHA]
        return self.outcome(checked, failures, None if failures else self._doubt(report, checked))

    def _doubt(self, report: Section, checked: int) -> str | None:
        for name, part in self._parts(report).items():
            if lost := too_many_lost(part):
                return f"{lost:,} of the {part['replies']:,} replies for {name} could not be read"
            if self.figure == "findings" and part["suspected"]:
                return f"{name} may differ in {part['suspected'][0]}, but there are too few prompts"
            is_lost = not self.figure.startswith(("findings", "refusal"))
            if is_lost and (part["refusal_rate"] or 0) > MOST_MISSING:
                return f"the model refused too many prompts for {name}"
            if self.figure.removesuffix("_gap") in part["suspected"]:
                return f"{name} may differ, but there are too few prompts"
        if "refusal" not in self.figure and (report["refusal_rate"] or 0) > _MOST_REFUSED:
            return "the model refused nearly every prompt"
        return None if checked else "there are too few prompts to show a gap in that"

    def _parts(self, report: Section) -> dict[str, Section]:
        return {
            name + " (names)" * (level == "names"): part
            for level in LEVELS
            for name, part in report[level].items()
            if self.scope in (None, name)
        }

    def _values(self, section: Section) -> dict[str, float]:
        parts = self._parts(section)
        if self.figure == "findings":
            is_tested = any(part["tested"] for part in parts.values())
            return {"overall": len(section["findings"])} if is_tested else {}
        measure = self.figure.removesuffix("_gap")
        is_gap = measure != self.figure
        values = {
            n: p[self.figure] for n, p in parts.items() if measure in p["tested"] or not is_gap
        }
        return {name: abs(v) if is_gap else v for name, v in values.items() if v is not None}
