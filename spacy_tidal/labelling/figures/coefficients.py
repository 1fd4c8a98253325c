"""Percent agreement, Krippendorff's alpha and Gwet's AC1, with missing ratings.

Intervals come from each item's first-order effect on a coefficient, as in Gwet's handbook. They
allow for the choice of items, not of raters.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...errors import InputError
from ...stats.estimates import student_margin
from ...tables.values import quote

LEVELS = ("nominal", "ordinal", "interval", "ratio")
# What each coefficient can be, to which its interval is cut.
RANGES = {"percent": (0.0, 1.0), "alpha": (-1.0, 1.0), "ac1": (-1.0, 1.0)}
_MAX_SCALE_POINTS = 2000
_BLOCK = 2000

Interval = tuple[float, float]


@dataclass(frozen=True)
class Figures:
    """Each figure is None where the ratings leave it undefined. Intervals are at 95%."""

    percent: float | None  # the share of agreeing pairs of ratings, from 0 to 1
    alpha: float | None
    ac1: float | None
    percent_interval: Interval | None
    alpha_interval: Interval | None
    ac1_interval: Interval | None
    items: int  # those with two ratings or more

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Estimate(NamedTuple):
    value: float
    effects: np.ndarray  # how far each item moves the value; they sum to zero
    items: int

    def interval(self, lowest: float, highest: float) -> Interval | None:
        if self.items < 2:
            return None
        variance = self.items / (self.items - 1) * (self.effects @ self.effects)
        margin = student_margin(variance, self.items - 1)
        return max(lowest, self.value - margin), min(highest, self.value + margin)


def summarize(items: Sequence[Sequence[Hashable]], found: Mapping[str, Estimate]) -> Figures:
    figures: dict[str, Any] = {}
    for name, limits in RANGES.items():
        figures[name] = found[name].value if name in found else None
        figures[f"{name}_interval"] = found[name].interval(*limits) if name in found else None
    return Figures(**figures, items=sum(len(item) > 1 for item in items))


def estimate(
    items: Sequence[Sequence[Hashable]], level: str, categories: Iterable[Hashable] | None = None
) -> dict[str, Estimate]:
    """The coefficients that are defined, from the ratings of each item."""
    if level not in LEVELS:
        raise InputError(f"The level is {quote(level)}; use {', '.join(LEVELS)}.")
    counts, scale = _count(items, categories)
    sizes = counts.sum(axis=1)
    paired = sizes > 1
    if not paired.any():
        return {}
    matches = counts.multiply(counts).sum(axis=1) - sizes
    shares = matches / np.maximum(sizes * (sizes - 1), 1)
    observed, pairs = float(shares[paired].mean()), int(paired.sum())
    percent = Estimate(observed, paired * (shares - observed) / pairs, pairs)
    found = {
        "percent": percent,
        "alpha": _alpha(counts, sizes, _positions(scale, level, categories is not None), level),
        "ac1": _ac1(counts, sizes, percent),
    }
    return {name: value for name, value in found.items() if value is not None}


def _ac1(counts: csr_array, sizes: np.ndarray, percent: Estimate) -> Estimate:
    # Items with one rating say nothing of agreement, but they do say how common each label is.
    rated = sizes > 0
    weights = 1 / np.maximum(sizes, 1)
    prevalence = weights @ counts / rated.sum()
    each = weights * (counts @ (1 - prevalence)) / max(len(prevalence) - 1, 1)
    chance = float(each[rated].mean())
    value = (percent.value - chance) / (1 - chance)
    effects = percent.effects - 2 * (1 - value) * rated * (each - chance) / rated.sum()
    return Estimate(value, effects / (1 - chance), percent.items)


def _alpha(
    counts: csr_array, sizes: np.ndarray, positions: np.ndarray | None, level: str
) -> Estimate | None:
    paired = sizes > 1
    totals = paired.astype(float) @ counts
    total = totals.sum()
    if positions is None:
        within = sizes**2 - counts.multiply(counts).sum(axis=1)
        to_all = total - totals
    else:
        distances = _distances(positions, totals, level)
        blocks = (counts[start : start + _BLOCK] for start in range(0, len(sizes), _BLOCK))
        within = np.concatenate([b.multiply(b @ distances).sum(axis=1) for b in blocks])
        to_all = distances @ totals
    expected = totals @ to_all
    if expected == 0:  # every rating is the same, so that there was nothing to disagree on
        return None
    observed = within / np.maximum(sizes - 1, 1) * (total - 1) / expected
    ratio = float(observed.sum())
    effects = ratio * (2 * (counts @ to_all) / expected - sizes / total) - observed
    return Estimate(1 - ratio, paired * effects, int(paired.sum()))


def _distances(positions: np.ndarray, totals: np.ndarray, level: str) -> np.ndarray:
    if level == "ordinal":  # mid-ranks
        order = np.argsort(positions)
        positions = np.empty(len(order))
        positions[order] = totals[order].cumsum() - totals[order] / 2
    gaps = np.subtract.outer(positions, positions)
    if level == "ratio":
        sums = np.add.outer(positions, positions)
        gaps /= np.where(sums == 0, 1, sums)
    return gaps**2


def _positions(scale: list[Any], level: str, is_ordered: bool) -> np.ndarray | None:
    if level == "nominal":
        return None
    if len(scale) > _MAX_SCALE_POINTS:
        raise InputError(f"The ratings have over {_MAX_SCALE_POINTS:,} values. Round them.")
    if level == "ordinal" and is_ordered:
        return np.arange(len(scale), dtype=float)
    for value in scale:
        if not isinstance(value, Real) or not math.isfinite(value):
            advice = " List the categories in order." if level == "ordinal" else ""
            raise InputError(f"The {level} level needs numbers, not {quote(value)}.{advice}")
        if level == "ratio" and value < 0:
            raise InputError(f"The ratio level allows no rating below zero, such as {value}.")
    return np.array(scale, dtype=float)


def _count(
    items: Sequence[Sequence[Hashable]], categories: Iterable[Hashable] | None
) -> tuple[csr_array, list[Any]]:
    """How often each item got each category. Sparse, since a set of spans is a category too."""
    ratings = [rating for item in items for rating in item]
    scale = list(dict.fromkeys(ratings if categories is None else categories))
    index = {category: position for position, category in enumerate(scale)}
    try:
        columns = [index[rating] for rating in ratings]
    except KeyError as error:
        raise InputError(f"The rating {quote(error.args[0])} is not a listed category.") from None
    rows = [row for row, item in enumerate(items) for _ in item]
    shape = (len(items), len(scale))
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape), scale
