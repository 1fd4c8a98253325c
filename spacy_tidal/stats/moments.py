"""Means of streams, in constant memory, and Welch's test of two."""

import math
from typing import NamedTuple

from scipy import special

from .estimates import student_margin


class Moments(NamedTuple):
    n: int = 0
    total: float = 0.0
    squares: float = 0.0

    def plus(self, value: float) -> "Moments":
        return Moments(self.n + 1, self.total + value, self.squares + value**2)

    def without(self, part: "Moments") -> "Moments":
        return Moments(self.n - part.n, self.total - part.total, self.squares - part.squares)

    @property
    def mean(self) -> float:
        return self.total / self.n

    @property
    def variance(self) -> float:
        """Of the mean. It needs two values."""
        return max(self.squares - self.total * self.mean, 0) / (self.n - 1) / self.n

    @property
    def margin(self) -> float:
        return student_margin(self.variance, self.n - 1)


class Difference(NamedTuple):
    gap: float
    margin: float
    p: float
    """Two-sided."""


def welch(ours: Moments, theirs: Moments) -> Difference:
    gap, variance = ours.mean - theirs.mean, ours.variance + theirs.variance
    if variance <= 1e-12:
        return Difference(gap, 0.0, float(abs(gap) < 1e-9))
    freedom = variance**2 / sum(part.variance**2 / (part.n - 1) for part in (ours, theirs))
    p = 2 * special.stdtr(freedom, -abs(gap) / math.sqrt(variance))
    return Difference(gap, student_margin(variance, freedom), float(p))
