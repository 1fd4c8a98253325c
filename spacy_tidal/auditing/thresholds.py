"""Where a model flags a text, and how each subgroup would fare elsewhere."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from .data import DEFAULT_THRESHOLD, Data, Settings, View
from .figures import FEWEST, Outcomes, Pool
from .slices import Slice

_ROUNDING = 1e-6
_STEPS = 20
_CURVES = 60


def are_probabilities(scores: np.ndarray) -> bool:
    return not ((scores < -_ROUNDING) | (scores > 1 + _ROUNDING)).any()


def choose_threshold(view: View, data: Data, settings: Settings) -> float | None:
    """The default suits probabilities only. Other scores have none, rather than a wrong one."""
    if settings.threshold is not None or view.scores is None:
        return DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold
    if settings.at_fpr is None:
        return DEFAULT_THRESHOLD if are_probabilities(view.scores) else None
    assert view.labels is not None
    is_scored = np.isfinite(view.scores) & (data.design.weights > 0)
    negatives = data.design.sample(np.flatnonzero(is_scored & ~view.labels), view.scores)
    if not len(negatives):
        raise InputError(f"--at-fpr needs texts with the negative label that {view.name} scored.")
    scores = np.unique(view.scores[is_scored])
    rates = 1 - negatives.below(scores) / negatives.weight
    lowest = scores[rates <= settings.at_fpr + 1e-12][:1]
    return float(lowest[0] if len(lowest) else np.nextafter(scores[-1], np.inf))


def ask_for_threshold(view: View, scores: np.ndarray) -> InputError:
    return InputError(
        f"The scores of {view.name} run from {np.nanmin(scores):.4g} to {np.nanmax(scores):.4g}, "
        "so they are not probabilities, and 0.5 may not be where they flag a text. Pass "
        "--threshold with the score that is: often 50 for percentages and 0 for logits."
    )


def curves(outcomes: Outcomes, parts: list[Slice]) -> dict[str, Any] | None:
    """Each rate at thresholds that flag from all texts to hardly any, overall and by subgroup."""
    if not outcomes.has_scores or not len(outcomes.rows):
        return None
    shares = np.append(np.arange(_STEPS) / _STEPS, [0.975, 0.99])
    steps = np.quantile(outcomes.scores[outcomes.rows], shares, method="higher")
    values = np.unique([*steps, *[outcomes.threshold] * outcomes.has_threshold]).tolist()
    rates = ("false_positive_rate", "false_negative_rate") * outcomes.has_labels

    def curve(pool: Pool) -> dict[str, list[float] | None]:
        counts = {
            rate: [replace(pool, threshold=value).count(rate) for value in values]
            for rate in (*rates, "flag_rate")
        }
        return {
            rate: [round(c.hits / c.size, 4) for c in own] if own[0].rows >= FEWEST else None
            for rate, own in counts.items()
        }

    subgroups = {part.name: curve(outcomes.pool(part.rows)) for part in parts[:_CURVES]}
    return {"values": values, "overall": curve(outcomes.everything), "subgroups": subgroups}
