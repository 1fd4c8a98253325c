"""What labels cost, in time and in judgements (TIDE 3.2.4)."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np


def interquartile_mean(values: Sequence[float]) -> float | None:
    """The mean of the middle half. A value that a quartile cuts through counts in part."""
    if not values:
        return None
    edges = np.clip(np.arange(len(values) + 1), len(values) / 4, 3 * len(values) / 4)
    return float(np.average(np.sort(values), weights=np.diff(edges)))


def judgements_needed(
    items: Iterable[Sequence[Hashable]], threshold: float, minimum: int
) -> dict[str, int]:
    """Replay each item's ratings, from `minimum` on, until one answer has the `threshold` share.

    An item that never gets there costs all its ratings and is counted as unresolved.
    """
    total = unresolved = 0
    for ratings, count in Counter(map(tuple, filter(None, items))).items():
        votes: Counter[Hashable] = Counter()
        least = max(2, min(minimum, len(ratings)))
        for used, rating in enumerate(ratings, 1):
            votes[rating] += 1
            if used >= least and max(votes.values()) / used >= threshold:
                break
        else:
            unresolved += count
        total += count * votes.total()
    return {"total": total, "unresolved": unresolved}
