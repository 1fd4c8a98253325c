"""From texts, labels and scores to figures and findings (TIDE 4)."""

import logging
from dataclasses import asdict
from typing import Any

from ..corpus import Pipeline
from . import figures, findings, flips, slices, templates, wording
from .checks import SLICE_CHECKS, Claim, check_slice
from .classifiers import Classifier
from .data import Data, Settings
from .examples import Examples
from .figures import Outcomes
from .slices import Slice

logger = logging.getLogger("spacy_tidal")

FORMAT = 1
_SLICES_WITH_EXAMPLES = 8
_FINDINGS_WITH_EXAMPLES = 50


def analyse(
    data: Data, settings: Settings, pipeline: Pipeline, model: Classifier | None
) -> tuple[dict[str, Any], list[Slice]]:
    """The report's fields, and the slices behind them."""
    rows, lexicon = len(data.texts), pipeline.lexicon
    outcomes = Outcomes(rows, data.labels, data.scores, settings.threshold)
    examples = Examples(data, outcomes, pipeline, settings.seed)
    if data.identities:
        anything, parts = slices.from_columns(data.identities, rows)
    else:
        anything, parts = data.mentions.slices(lexicon)
    anything.figures.update(
        outcomes.overall(), mention_share=figures.share(len(anything.rows), rows, "no texts")
    )

    claims: list[Claim] = []
    for part in parts:
        ours, rest = outcomes.pool(part.rows), outcomes.pool_without(part.outside_background)
        part.figures["share"] = figures.share(len(part.rows), rows, "no texts")
        part.figures.update(outcomes.of_slice(ours, rest), **flips.NOT_RUN)
        if len(part.rows) >= settings.min_size:
            claims += check_slice(part, ours, rest, outcomes, anything.figures["auc"])
    anything.figures.update(flips.NOT_RUN)
    swapped = filled = None
    notes = [*data.notes, *_notes(outcomes)]
    if model and not pipeline.is_english:
        notes.append("Swaps and test sentences are English, so the model was not tested on them.")
    elif model:
        logger.info("Testing the model on swapped texts and on test sentences.")
        swapped, swap_claims = flips.run(data, anything, parts, settings, pipeline, model, examples)
        filled, template_claims = templates.run(lexicon, parts, settings, model)
        claims += swap_claims + template_claims

    found = findings.select(claims, outcomes)
    for claim in found[:_FINDINGS_WITH_EXAMPLES]:
        if claim.check in SLICE_CHECKS:
            claim.examples = examples.of_claim(claim)
    names = wording.class_names(settings.label_name or settings.positive)
    report: dict[str, Any] = {
        "format": FORMAT,
        "rows": rows,
        "inputs": {
            "labels": outcomes.has_labels,
            "scores": outcomes.has_scores,
            "model": model and {"name": model.name, "class": model.positive},
            "slices": "columns" if data.identities else "mentions",
        },
        "settings": {**asdict(settings), "alpha": findings.ALPHA, "class_names": names},
        "notes": notes,
        "tests": len(claims),
        "model_tests": sum(claim.check.about == "model" for claim in claims),
        "findings": [wording.describe(claim, names) for claim in found],
        "overall": _to_json(anything, rows, settings),
        **{level: {} for level in slices.LEVELS},
        "counterfactuals": swapped,
        "templates": filled,
        "examples": {
            part.name: examples.drawn_from(part.rows, part.name)
            for part in parts[:_SLICES_WITH_EXAMPLES]
            if part.level == "subgroups"
        },
        "gates": [],
    }
    for part in parts:
        report[part.level][part.name] = {
            "title": part.title,
            "axis": part.axis or None,
            **_to_json(part, len(part.rows), settings),
        }
    return report, parts


def _to_json(part: Slice, n: int, settings: Settings) -> dict[str, Any]:
    return {
        "n": n,
        "small": n < settings.min_size,
        "unknown": len(part.unknown),
        "mentions": part.mentions,
        "terms": part.terms,
        **figures.to_json(part.figures),
    }


def _notes(outcomes: Outcomes) -> list[str]:
    """Signs that the input is not what the user meant."""
    notes = []
    whole, scores = outcomes.everything, outcomes.scores
    if not len(whole):
        return ["The input has no rows."]
    if outcomes.has_labels and not (len(whole.positives) and len(whole.negatives)):
        notes.append("All the texts have the same label, so most figures are undefined.")
    if outcomes.has_scores:
        low, high = scores.min(), scores.max()
        if not low < outcomes.threshold <= high:
            notes.append(
                f"The scores run from {low:.3g} to {high:.3g}. Check that {outcomes.threshold:g} "
                "is the threshold at which you flag a text."
            )
        auc = outcomes.overall()["auc"]
        if not isinstance(auc, str) and auc.high < 0.5:
            notes.append("The model is worse than chance. Are the scores for the other class?")
    return notes
