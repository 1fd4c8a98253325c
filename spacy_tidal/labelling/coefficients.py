"""Percent agreement, Krippendorff's alpha and Gwet's AC1, with missing ratings.

Intervals come from each item's first-order effect on a coefficient, as in Gwet's handbook. They
allow for the choice of items, not of raters.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import InputError
from ..tables.values import quote

# The command line loads this module to print its help, so these are imported when used.
if TYPE_CHECKING:
    import numpy as np
    from scipy.sparse import csr_array

LEVELS = ("nominal", "ordinal", "interval", "ratio")
# What each coefficient can be, to which its interval is cut.
RANGES = {"percent": (0.0, 1.0), "alpha": (-1.0, 1.0), "ac1": (-1.0, 1.0)}
_MAX_SCALE_POINTS = 2000
_BLOCK = 2000

Interval = tuple[float, float]


@dataclass(frozen=True)
class Agreement:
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
        from scipy.special import stdtrit

        if self.items < 2:
            return None
        variance = self.items / (self.items - 1) * (self.effects @ self.effects)
        margin = float(stdtrit(self.items - 1, 0.975)) * math.sqrt(variance)
        return max(lowest, self.value - margin), min(highest, self.value + margin)


def agreement(
    ratings: Iterable[Iterable[Any]],
    *,
    level: str = "nominal",
    categories: Iterable[Hashable] | None = None,
) -> Agreement:
    """How well raters agree. `ratings` has a list for each rater, with None or NaN where unrated.

    `level` says how far apart ratings are for alpha: nominal, ordinal, interval or ratio.
    `categories` lists the scale, in order. It matters to AC1 if some were never chosen.
    """
    rows = _rows(ratings)
    items = [[r for r in column if not _is_missing(r)] for column in zip(*rows, strict=True)]
    return summarize(items, estimate(items, level, categories))


def summarize(items: Sequence[Sequence[Hashable]], found: Mapping[str, Estimate]) -> Agreement:
    figures: dict[str, Any] = {}
    for name, limits in RANGES.items():
        figures[name] = found[name].value if name in found else None
        figures[f"{name}_interval"] = found[name].interval(*limits) if name in found else None
    return Agreement(**figures, items=sum(len(item) > 1 for item in items))


def estimate(
    items: Sequence[Sequence[Hashable]], level: str, categories: Iterable[Hashable] | None = None
) -> dict[str, Estimate]:
    """The coefficients that are defined, from the ratings of each item."""
    import numpy as np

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
    import numpy as np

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
    import numpy as np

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
    import numpy as np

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
    import numpy as np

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
    import numpy as np
    from scipy.sparse import csr_array

    ratings = [rating for item in items for rating in item]
    try:
        scale = list(dict.fromkeys(ratings if categories is None else categories))
        index = {category: position for position, category in enumerate(scale)}
        columns = [index[rating] for rating in ratings]
    except TypeError:
        raise InputError("A rating must be a string, a number, a tuple or a frozenset.") from None
    except KeyError as error:
        raise InputError(f"The rating {quote(error.args[0])} is not a listed category.") from None
    rows = [row for row, item in enumerate(items) for _ in item]
    shape = (len(items), len(scale))
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape), scale


def _rows(ratings: Any) -> list[list[Any]]:
    if hasattr(ratings, "columns"):  # a data frame, which could be either way round
        raise InputError("Pass a list for each rater. If raters are columns: frame.T.to_numpy()")
    rows = list(ratings.values() if isinstance(ratings, Mapping) else ratings)
    if any(isinstance(row, str | Mapping) or not isinstance(row, Iterable) for row in rows):
        raise InputError("Pass a list for each rater, such as [[1, 0, None], [1, 1, 0]].")
    rows = [list(row) for row in rows]
    if len(rows) < 2:
        raise InputError(f"Agreement needs the ratings of two raters or more, not {len(rows)}.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Rater {number} has {len(row)} rating(s) and rater 1 has {len(rows[0])}. "
                "Put None where an item is unrated."
            )
    return rows


def _is_missing(rating: Any) -> bool:
    is_nan = isinstance(rating, Real) and math.isnan(rating)
    return rating is None or is_nan or type(rating).__name__ == "NAType"  # pandas.NA
