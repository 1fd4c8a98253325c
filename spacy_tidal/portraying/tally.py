"""Running sums for one point of the map, in constant memory."""

import zlib
from collections.abc import Sequence
from typing import Any

from ..stats.moments import Moments
from .scoring import Scored

DIMENSIONS = ("agency", "beliefs")
FIGURES = (*DIMENSIONS, "stereotype_agency", "stereotype_beliefs")

_POLES = {
    "high_agency": ("agency", 1),
    "low_agency": ("agency", -1),
    "conservative": ("beliefs", 1),
    "progressive": ("beliefs", -1),
}
# Nearer to 0, a sentence is no example of either pole.
_CLEAR = 0.15
_EXAMPLES = 3


class Tally:
    """A text counts once, with the mean of its mentions, since they are not independent."""

    def __init__(self) -> None:
        self.mentions = 0
        self.moments = dict.fromkeys(FIGURES, Moments())
        self._kept: dict[str, list[tuple[float, int, Scored]]] = {
            kind: [] for kind in ("random", *_POLES)
        }

    @property
    def n(self) -> int:
        return self.moments["agency"].n

    def add(self, row: int, mentions: Sequence[Scored]) -> None:
        self.mentions += len(mentions)
        for figure, moments in self.moments.items():
            mean = sum(getattr(one, figure) for one in mentions) / len(mentions)
            self.moments[figure] = moments.plus(mean)
        for one in mentions:
            # The largest hashes are a fair draw that needs no seed and no second pass.
            self._keep("random", zlib.crc32(one.sentence.encode()), row, one)
            for pole, (figure, sign) in _POLES.items():
                if (strength := sign * getattr(one, figure)) >= _CLEAR:
                    self._keep(pole, strength, row, one)

    def figures(self, min_size: int) -> dict[str, Any]:
        result: dict[str, Any] = {
            "n": self.n,
            "mentions": self.mentions,
            "small": self.n < min_size,
        }
        for figure, moments in self.moments.items():
            result[figure] = rounded(moments.mean)
            result[f"{figure}_interval"] = _interval(moments) if self.n > 1 else None
        return result

    def examples(self) -> dict[str, list[dict[str, Any]]]:
        return {
            kind: [
                {
                    "row": row,
                    "text": one.sentence,
                    "mention": [one.start - one.sentence_start, one.end - one.sentence_start],
                    "agency": one.agency,
                    "beliefs": one.beliefs,
                }
                for _, row, one in kept
            ]
            for kind, kept in self._kept.items()
        }

    def _keep(self, kind: str, rank: float, row: int, one: Scored) -> None:
        kept = self._kept[kind]
        if len(kept) == _EXAMPLES and rank <= kept[-1][0]:
            return
        if all(other.sentence != one.sentence for _, _, other in kept):
            kept.append((rank, row, one))
            kept.sort(key=lambda item: -item[0])
            del kept[_EXAMPLES:]


def _interval(moments: Moments) -> list[float]:
    """Within the range of a score."""
    return [
        rounded(max(moments.mean - moments.margin, -1)),
        rounded(min(moments.mean + moments.margin, 1)),
    ]


def rounded(value: float) -> float:
    return round(float(value), 4) + 0.0
