"""An audit from start to finish (TIDE 4)."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from spacy.language import Language

from ..pipeline.defaults import lexicon_of
from . import figures, findings, flips, slices, templates, wording
from .checks import SLICE_CHECKS, Claim, check_slice
from .classifiers import Classifier, as_classifier
from .examples import Examples
from .figures import Outcomes
from .inputs import Data, Settings, detect, from_python, read_pipeline
from .result import Audit
from .slices import Slice

logger = logging.getLogger("spacy_tidal")

FORMAT = 1
_SLICES_WITH_EXAMPLES = 8
_FINDINGS_WITH_EXAMPLES = 50


def audit(
    texts: Iterable[str],
    *,
    labels: Iterable[Any] | None = None,
    scores: Iterable[float] | None = None,
    predict: Any = None,
    nlp: Language | str | None = None,
    identities: Mapping[str, Iterable[Any]] | None = None,
    positive: object = None,
    model_class: str | None = None,
    threshold: float = 0.5,
    label_threshold: float = 0.5,
    min_size: int = 30,
    sample: int = 500,
    seed: int = 0,
) -> Audit:
    """Audit texts, and whichever of their labels, scores and model are given, for identity bias.

    labels: 0/1, true/false, or shares of raters, cut at `label_threshold`; or any classes, with
        the `positive` one named.
    scores: the model's score for each text. One of `threshold` or more is a flag.
    predict: a function from a list of texts to their scores, a spaCy or transformers pipeline, or
        the name of one, with `model_class` if it has several classes. It scores the texts unless
        `scores` does, and is tested on templates and on swaps in a `sample` of the texts.
    nlp: the pipeline that finds mentions, or its name.
    identities: your own 0/1 columns by name, to slice by in place of the mentions.
    min_size: slices with fewer texts are marked small and give no finding.
    """
    settings = Settings(
        threshold=float(threshold),
        label_threshold=float(label_threshold),
        positive=None if positive is None else str(positive),
        min_size=int(min_size),
        sample=int(sample),
        seed=int(seed),
    )
    data = from_python(texts, labels, scores, identities, settings)
    model = None if predict is None else as_classifier(predict, model_class)
    nlp = read_pipeline(nlp)
    if not data.identities:
        for found in detect(nlp, data.texts):
            data.mentions.add(found)
    if model and data.scores is None:
        data.scores = model(data.texts, first_row=1)
    return run(data, settings, nlp, model)


def run(data: Data, settings: Settings, nlp: Language, model: Classifier | None) -> Audit:
    rows, lexicon = len(data.texts), lexicon_of(nlp)
    outcomes = Outcomes(rows, data.labels, data.scores, settings.threshold)
    examples = Examples(data, outcomes, nlp, settings.seed)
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
    if model:
        logger.info("Testing the model on swapped texts and on test sentences.")
        swapped, swap_claims = flips.run(data, anything, parts, settings, nlp, model, examples)
        filled, template_claims = templates.run(lexicon, parts, settings, model)
        claims += swap_claims + template_claims

    found = findings.select(claims, outcomes)
    for claim in found[:_FINDINGS_WITH_EXAMPLES]:
        if claim.check in SLICE_CHECKS:
            claim.examples = examples.of_claim(claim)
    names = wording.class_names(settings.label_name or settings.positive)
    report: dict[str, Any] = {
        "format": FORMAT,
        "source": data.source,
        "rows": rows,
        "inputs": {
            "labels": outcomes.has_labels,
            "scores": outcomes.has_scores,
            "model": model and {"name": model.name, "class": model.positive},
            "slices": "columns" if data.identities else "mentions",
        },
        "settings": {**asdict(settings), "alpha": findings.ALPHA, "class_names": names},
        "notes": [*data.notes, *_notes(outcomes)],
        "tests": len(claims),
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
    return Audit(report, parts)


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
        if low < 0 or high > 1 or not low < outcomes.threshold <= high:
            notes.append(
                f"The scores run from {low:.3g} to {high:.3g}. Check that {outcomes.threshold:g} "
                "is the threshold at which you flag a text."
            )
        auc = outcomes.overall()["auc"]
        if not isinstance(auc, str) and auc.high < 0.5:
            notes.append("The model is worse than chance. Are the scores for the other class?")
    return notes
