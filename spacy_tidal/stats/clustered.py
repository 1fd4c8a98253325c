"""Means, slopes and rates of observations that come in units, such as a speech or its author.

Variances are the jackknife's, which leaves out one whole unit at a time. Where each unit is one
observation of equal weight, a mean has Student's interval and a difference has Welch's test.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from .estimates import Z, student_margin

_NOTHING = 1e-18


class Fit(NamedTuple):
    value: float
    units: np.ndarray
    pulls: np.ndarray
    """How far each unit moves the value. Their squares add up to its variance."""
    freedom: float

    @property
    def variance(self) -> float:
        return float((self.pulls**2).sum())

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%. It needs two units."""
        margin = student_margin(self.variance, self.freedom)
        return self.value - margin, self.value + margin

    @property
    def p(self) -> float:
        """Two-sided, that the true value is 0."""
        if self.variance <= _NOTHING:
            return float(abs(self.value) < 1e-9)
        return float(2 * special.stdtr(self.freedom, -abs(self.value) / math.sqrt(self.variance)))

    def minus(self, other: "Fit") -> "Fit":
        """The two may share units."""
        units, place = np.unique(np.concatenate([self.units, other.units]), return_inverse=True)
        pulls = np.bincount(place, np.concatenate([self.pulls, -other.pulls]))
        freedom, apart = min(self.freedom, other.freedom), self.variance + other.variance
        if len(units) == len(place) and apart > _NOTHING:
            freedom = apart**2 / sum(fit.variance**2 / fit.freedom for fit in (self, other))
        return Fit(self.value - other.value, units, pulls, freedom)


def mean(values: np.ndarray, weights: np.ndarray, units: np.ndarray) -> Fit:
    names, (w, wy) = _sums(units, weights, weights * values)
    value = float(wy.sum() / w.sum())
    without = _others(wy) / _others(w) if len(names) > 1 else np.zeros(1)
    return _jackknife(value, names, without, w)


def slope(x: np.ndarray, values: np.ndarray, weights: np.ndarray, units: np.ndarray) -> Fit | None:
    """Of the weighted least-squares line. None if it rests on one unit, or `x` does not vary."""
    if len(x) < 3:
        return None
    x = x - np.average(x, weights=weights)
    terms = 1, x, values, x * x, x * values
    names, sums = _sums(units, *(weights * term for term in terms))
    if len(names) < 3:
        return None
    w, wx, wy, wxx, wxy = map(_others, sums)
    spread, whole = wxx - wx * wx / w, sums[3].sum()
    if spread.min() <= 1e-9 * whole:
        return None
    return _jackknife(float(sums[4].sum() / whole), names, (wxy - wx * wy / w) / spread, sums[3])


def rate_interval(rate: Fit, one: float, clump: float) -> tuple[float, float]:
    """The gamma interval of a rate, at its effective count (after Korn and Graubard, 1998).

    Student's would reach below 0, and have no width for what was never seen. `one` is what one
    event adds to the rate, and `clump` how many usually come together in a unit.
    """
    if not rate.value:
        return 0.0, -math.log(0.025) * one * clump
    step = max(one, (student_margin(rate.variance, rate.freedom) / Z) ** 2 / rate.value)
    count = rate.value / step
    low, high = special.gammaincinv([count, count + 1], [0.025, 0.975]) * step
    return float(low), float(high)


def _sums(units: np.ndarray, *columns: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    names, place = np.unique(units, return_inverse=True)
    return names, [np.bincount(place, column) for column in columns]


def _others(sums: np.ndarray) -> np.ndarray:
    return np.asarray(sums.sum() - sums)


def _jackknife(value: float, units: np.ndarray, without: np.ndarray, leverage: np.ndarray) -> Fit:
    # A few units with most of the leverage are worth fewer than their number (Carter et al., 2017).
    worth = float(leverage.sum() ** 2 / (leverage**2).sum())
    pulls = (without.mean() - without) * math.sqrt(1 - 1 / len(units))
    return Fit(value, units, pulls, max(worth - 1, 1))
