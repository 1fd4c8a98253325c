"""From one view's labels and scores to figures and findings (TIDE 4)."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..report.numbers import percent
from . import figures, findings, flips, matched, slices, thresholds, wording
from .checks import SLICE_CHECKS, Claim, check_slice, detectable_gap
from .data import Data, Settings, View
from .examples import PER_FINDING, Examples, Quotes
from .figures import Outcomes
from .pairs import Pairs
from .removal import Removal
from .slices import Slice
from .templates import Suite

_SLICES_WITH_EXAMPLES = 300
_FINDINGS_WITH_EXAMPLES = 50
_ENOUGH_SCORED = 0.8


@dataclass(frozen=True, kw_only=True)
class Study:
    """What all the views of an audit share."""

    data: Data
    settings: Settings
    slices: list[Slice]
    """The texts with any mention, and then each slice."""
    quotes: Quotes
    pairs: Pairs | None = None
    suites: list[Suite] = field(default_factory=list)


class Analysis:
    """One view, on all rows or on a `part` of them. The model's own tests are for all rows."""

    def __init__(
        self,
        study: Study,
        view: View,
        part: np.ndarray | None = None,
        alpha: float = findings.ALPHA,
    ) -> None:
        self.study, self.view, self._alpha, self._is_whole = study, view, alpha, part is None
        data, settings = study.data, study.settings
        wanted = (data.design.weights > 0) & (True if part is None else part)
        included = wanted if view.scores is None else wanted & np.isfinite(view.scores)
        self.unscored = int(wanted.sum() - included.sum())
        counts = {"overall": (wanted.sum(), included.sum())} | {
            one.name: (wanted[one.rows].sum(), included[one.rows].sum())
            for one in study.slices
            if one.level == "subgroups"
        }
        self._poorly_scored = [
            name
            for name, (rows, scored) in counts.items()
            if rows >= settings.min_size and scored < _ENOUGH_SCORED * rows
        ]
        self.outcomes = Outcomes(data.design, included, view.labels, view.scores, view.threshold)
        self.anything, *parts = slices.within(study.slices, included)
        self.parts = [one for one in parts if len(one.rows) or part is None]
        self._subgroups = [one for one in self.parts if one.level == "subgroups"]
        self._large = [one for one in self._subgroups if len(one.rows) >= settings.min_size]
        self._examples = Examples(data, self.outcomes, study.quotes, settings.seed)
        self.flips: flips.Flips | None = None
        self._claims = self._measure_slices()
        self._removal = Removal(view.removals, self.outcomes) if view.removals else None
        if self._removal:
            self.anything.figures.update(self._removal.overall())
            for one in self.parts:
                self._claims += self._removal.measure(one, settings.min_size)
        self._matched: list[Claim] = []
        self._suites: dict[str, Any] = dict.fromkeys(slices.TEST_LEVELS)
        if view.predict and self._is_whole:
            self._test_model()
        if data.is_matched and view.scores is not None:
            self._matched = matched.matched_claims(self.outcomes, self._subgroups, self._examples)
        self._claims += self._matched
        self._found = findings.select(self._claims, self.outcomes, alpha)

    def to_json(self) -> dict[str, Any]:
        settings, view, examples = self.study.settings, self.view, self._examples
        names = wording.class_names(settings.label_name or view.positive)
        for claim in self._found[:_FINDINGS_WITH_EXAMPLES]:
            if claim.check in SLICE_CHECKS:
                claim.examples = examples.of_claim(claim)
            elif self._removal and claim.retest:
                rows = claim.part.rows[self._removal.removed[claim.part.rows]]
                claim.examples = examples.drawn_from(rows, claim.part.name)
        report: dict[str, Any] = {
            "threshold": view.threshold,
            "class_names": names,
            "unscored": self.unscored,
            "poorly_scored": self._poorly_scored,
            "tests": len(self._claims),
            "model_tests": sum(claim.check.about == "model" for claim in self._claims),
            "detectable": detectable_gap(self._claims, self.outcomes, self._alpha),
            "findings": [wording.describe(claim, names) for claim in self._found],
            "overall": self._slice_json(self.anything, len(self.outcomes.rows)),
            **{level: {} for level in slices.LEVELS},
        }
        for part in self.parts:
            titles = {"title": part.title, "axis": part.axis or None}
            report[part.level][part.name] = titles | self._slice_json(part, len(part.rows))
        if self.study.data.is_matched:
            report["matched"] = matched.to_json(self._matched)
        if not self._is_whole:
            return report
        shown = self._subgroups[:_SLICES_WITH_EXAMPLES]
        return report | {
            "inputs": view.inputs,
            "notes": self._notes(),
            "thresholds": thresholds.curves(self.outcomes, self._large),
            "counterfactuals": self.flips and self.flips.summary(),
            **self._suites,
            "cases": {part.name: self._cases(part) for part in shown if view.scores is not None},
            "examples": {part.name: examples.drawn_from(part.rows, part.name) for part in shown},
        }

    def _measure_slices(self) -> list[Claim]:
        outcomes, claims = self.outcomes, []
        overall = self.anything.figures
        overall.update(outcomes.overall(), mention_share=outcomes.share_of_all(self.anything.rows))
        for part in (self.anything, *self.parts):
            for figure in ("pejorative_share", "contested_share"):
                if figure in part.tones:
                    part.figures[figure] = outcomes.share(
                        part.tones[figure], part.rows, "no mentions"
                    )
                elif part.level != "intersections":
                    part.figures[figure] = "needs detected mentions, not identity columns"
            if part is not self.anything:
                part.figures["share"] = outcomes.share_of_all(part.rows)
                claims += self._compare(part)
            part.figures.update(flips.NOT_RUN)
        return claims

    def _compare(self, part: Slice) -> list[Claim]:
        """Set a slice beside its background."""
        outcomes = self.outcomes
        if not (outcomes.has_labels or outcomes.has_scores):
            part.figures.update(outcomes.of_no_outcome())
            return []
        ours, rest = outcomes.pool(part.rows), outcomes.pool_without(part.outside_background)
        part.figures.update(outcomes.of_slice(part.rows, ours, rest))
        if len(part.rows) < self.study.settings.min_size:
            return []
        return check_slice(part, ours, rest, outcomes, self.anything.figures["auc"])

    def _test_model(self) -> None:
        study, predict = self.study, self.view.predict
        assert predict
        if study.pairs:
            by_column = bool(study.data.identities)
            self.flips = flips.Flips(study.pairs, predict, self.outcomes, self._examples, by_column)
            for part in (self.anything, *self.parts):
                self._claims += self.flips.measure(part, study.settings.min_size)
        for suite in study.suites:
            self._suites[suite.level], claims = suite.run(predict, self.view.threshold)
            self._claims += claims

    def _cases(self, part: Slice) -> dict[str, Any]:
        pairs = self.flips.swaps_of(part) if self.flips else []
        return self._examples.of_slice(part) | {
            "pairs": self._examples.worst_pairs(pairs, PER_FINDING)
        }

    def _slice_json(self, part: Slice, n: int) -> dict[str, Any]:
        own = None if part is self.anything else part
        return {
            **({"reasons": self._removal.reasons(own)} if self._removal else {}),
            "n": n,
            "small": n < self.study.settings.min_size,
            "unknown": len(part.unknown),
            "mentions": part.mentions if self._is_whole else None,
            "terms": part.terms if self._is_whole else {},
            **figures.to_json(part.figures),
        }

    def _notes(self) -> list[str]:
        """Signs that the input is not what the user meant."""
        outcomes, notes = self.outcomes, []
        whole, scores = outcomes.everything, outcomes.scores[outcomes.rows]
        if self.unscored:
            notes.append(f"{self.unscored:,} of the rows have no score, and are left out.")
        if not len(whole):
            return notes or ["The input has no rows."]
        if outcomes.has_labels and not (len(whole.positives) and len(whole.negatives)):
            notes.append("All the texts have the same label, so most figures are undefined.")
        if self._removal and len(set(self._removal.removed[outcomes.rows])) == 1:
            notes.append("The filter removes all the texts or none.")
        if not outcomes.has_scores:
            return notes
        if self.study.data.is_matched and not self._matched:
            notes.append(
                "No two subgroups take turns in 10 cases, so none were compared within cases. If "
                "the texts differ by names or dialect, say whose each is with --identity-column."
            )
        span = f"The scores run from {scores.min():.3g} to {scores.max():.3g}"
        if not outcomes.has_threshold:
            notes.append(
                f"{span}, so they are not probabilities. For error rates, pass --threshold."
            )
        elif self.study.settings.at_fpr is not None and outcomes.threshold > scores.max():
            least = whole.negatives.at_least(scores.max()) / whole.negatives.weight
            notes.append(
                f"Nothing is flagged, since even the top score gives {percent(least)} false "
                "alarms. Raise --at-fpr, or give finer scores."
            )
        elif not scores.min() < outcomes.threshold <= scores.max():
            notes.append(f"{span}. Check that {outcomes.threshold:g} is where you flag a text.")
        auc = self.anything.figures["auc"]
        if not isinstance(auc, str) and auc.high < 0.5:
            notes.append("The AUC is below 0.5. Are the scores for the other class?")
        return notes
