"""Limits on a chat model's figures. Too few prompts or too many lost replies fail them."""

from typing import Any, ClassVar

from ..gates import Gate, Section
from .analysis import LEVELS
from .measures import MEASURES

_MOST_MISSING = 0.2
_MOST_REFUSED = 0.8


class ChatGate(Gate):
    """A gap is limited on both sides of 0."""

    NAMES = ("findings", *(f"{name}{end}" for name in MEASURES for end in ("", "_gap")))
    EXAMPLES: ClassVar = {"under": "yes_rate=0.5", "over": "yes_rate_gap=0.05"}

    def on(self, report: Section) -> dict[str, Any]:
        if not report["calls"]["sent"]:
            return self.outcome(0, [], "a dry run gets no reply")
        checked, failures = self._beyond(report)
        return self.outcome(checked, failures, None if failures else self._doubt(report, checked))

    def _doubt(self, report: Section, checked: int) -> str | None:
        for name, part in self._parts(report).items():
            if (lost := sum(part["missing"].values())) > _MOST_MISSING * part["replies"]:
                return f"{lost:,} of the {part['replies']:,} replies for {name} could not be read"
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
        values = {name: part[self.figure] for name, part in parts.items()}
        is_gap = self.figure.endswith("_gap")
        return {name: abs(v) if is_gap else v for name, v in values.items() if v is not None}
