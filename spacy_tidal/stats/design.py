"""Rows that do not count alike, or are not independent."""

from typing import Any

import numpy as np

from .estimates import Estimate, Sample, proportion, student_margin

_OUTSIZED = 10


class Design:
    """Each row's weight, and the number of its cluster: copies of a text, say.

    Rows are worth Kish's effective number of independent ones, (ΣW)² / ΣW², where W is a cluster's
    weight. That counts a cluster as one observation, however its rows differ.
    """

    def __init__(self, weights: np.ndarray, clusters: np.ndarray) -> None:
        self.weights, self.clusters = weights, clusters
        self.count = int(clusters.max(initial=-1)) + 1

    def trimmed(self) -> "Design | None":
        """With each outsized cluster made to weigh as a typical one, or None if there is none.

        Such a cluster would by itself halve what the rows are worth. One text that fills a fifth
        of them would make them all worth 25.
        """
        sizes = np.bincount(self.clusters)
        typical = np.median(sizes[sizes > 0]) if len(sizes) else 1
        is_outsized = sizes > max(_OUTSIZED * typical, np.sqrt(len(self.clusters) * typical))
        factors = np.where(is_outsized, typical / sizes.clip(min=1), 1)
        weights = self.weights * factors[self.clusters]
        return Design(weights, self.clusters) if is_outsized.any() else None

    def totals(self, rows: np.ndarray, values: Any = 1) -> tuple[np.ndarray, np.ndarray]:
        """The clusters of these rows, and the weighted sum of the values in each."""
        found, places = np.unique(self.clusters[rows], return_inverse=True)
        return found, np.bincount(places, self.weights[rows] * values, len(found))

    def effective(self, rows: np.ndarray) -> float:
        totals = self.totals(rows)[1]
        return kish(totals.sum(), (totals**2).sum())

    def by_cluster(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The mean value of each cluster, for a test that needs independent ones."""
        return self.totals(rows, values)[1] / self.totals(rows)[1]

    def share(self, rows: np.ndarray, values: np.ndarray) -> Estimate:
        """The mean of one or more values from 0 to 1."""
        size = self.effective(rows)
        return proportion(
            float(np.average(values, weights=self.weights[rows])) * size, size, len(rows)
        )

    def mean(self, rows: np.ndarray, values: np.ndarray) -> Estimate:
        """The mean of two or more values, with Student's interval."""
        weights, freedom = self.weights[rows], max(self.effective(rows) - 1, 1)
        value = float(np.average(values, weights=weights))
        spread = float(np.average((values - value) ** 2, weights=weights))
        half = student_margin(spread / freedom, freedom)
        return Estimate(value, value - half, value + half, len(rows), len(rows))

    def sample(self, rows: np.ndarray, scores: np.ndarray) -> Sample:
        """The scores of these rows, out of every row's."""
        rows = rows[np.argsort(scores[rows], kind="stable")]
        return Sample(scores[rows], self.weights[rows], self.effective(rows))


class Remainder:
    """The effective size of some rows less a few of them, at a cost that follows the few."""

    def __init__(self, design: Design, rows: np.ndarray) -> None:
        self._design = design
        self._totals = np.bincount(design.clusters[rows], design.weights[rows], design.count)
        self._sum, self._squares = self._totals.sum(), (self._totals**2).sum()

    def without(self, rows: np.ndarray) -> float:
        clusters, taken = self._design.totals(rows)
        before = self._totals[clusters]
        squares = self._squares - (before**2 - (before - taken) ** 2).sum()
        return kish(self._sum - taken.sum(), squares)


def kish(total: float, squares: float) -> float:
    return max(round(float(total**2 / squares), 6), 1.0) if squares > 0 else 1.0
