"""A report as its readers take it: one model, several models or classes, each with its section."""

from collections.abc import Mapping
from typing import Any

Section = Mapping[str, Any]

COMPARED = (
    *("subgroup_auc", "false_positive_rate", "false_negative_rate", "bpsn_auc", "bnsp_auc"),
    *("false_positive_rate_gap", "false_negative_rate_gap", "flag_rate", "flip_rate"),
)


class Views:
    def __init__(self, report: Section) -> None:
        self.report = report
        self.kind = "model" if "models" in report else "class" if "classes" in report else ""
        self.all: dict[str, Section] = report.get("models") or report.get("classes") or {"": report}
        """By name. One model alone has the name ""."""
        self.baseline: str | None = report["settings"]["baseline"]
        self.comparisons = [
            one for one in report.get("comparisons", ()) if one["figure"] in ("auc", *COMPARED)
        ]

    @property
    def is_dry_run(self) -> bool:
        return bool(self.report["calls"]) and not self.report["calls"]["sent"]

    @property
    def ranked(self) -> list[str]:
        """The names, from the highest AUC down."""
        return sorted(self.all, key=lambda name: -(self.all[name]["overall"]["auc"] or 0))

    @property
    def findings(self) -> list[Section]:
        return [] if self.is_dry_run else self.report["findings"]

    @property
    def notes(self) -> list[str]:
        """The report's, and each view's own. One that all the views have is given once."""
        shared = list(self.report["notes"])
        for name, view in self.all.items():
            for note in view["notes"]:
                is_shared = all(note in other["notes"] for other in self.all.values())
                shared.append(note if is_shared else f"{name}: {note}")
        return list(dict.fromkeys(shared))

    def name_of(self, finding: Section) -> str:
        return finding.get(self.kind, "")

    def of(self, finding: Section) -> Section:
        return self.all.get(self.name_of(finding), self.report)


def about(findings: list[Section], subject: str) -> list[Section]:
    return [finding for finding in findings if finding["about"] == subject]
