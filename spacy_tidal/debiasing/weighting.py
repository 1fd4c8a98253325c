"""Row weights under which every subgroup has the overall label rate, found by raking."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

_PASSES = 25
_HEAVIEST = 10.0  # beyond this, a few rows would steer the training


def rake(rows: Sequence[tuple[set[str], bool]]) -> list[float]:
    """A weight for each row. They average 1, and each class keeps its total."""
    places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for i, (subgroups, label) in enumerate(rows):
        for name in subgroups:
            places[name][label].append(i)
    labels = np.array([label for _, label in rows])
    shares, weights = (1 - labels.mean(), labels.mean()), np.ones(len(rows))
    # Where subgroups share rows, the largest come last and so fit best.
    ranked = sorted(places, key=lambda name: (sum(map(len, places[name])), name))
    classes = [list(map(np.array, places[name])) for name in ranked if all(places[name])]
    for _ in range(_PASSES):
        for own in classes:
            size = sum(weights[part].sum() for part in own)
            for part, share in zip(own, shares, strict=True):
                scaled = weights[part] * (size * share / weights[part].sum())
                weights[part] = scaled.clip(1 / _HEAVIEST, _HEAVIEST)
        for part in (labels, ~labels):
            weights[part] /= weights[part].mean()
    return list(weights.round(4).tolist())
