"""The sentences behind a figure: the strongest at each pole, and a fair draw."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .ledger import Quote
from .records import DIMENSIONS

POLES = {
    "agency": ("high_agency", "low_agency"),
    "beliefs": ("conservative", "progressive"),
    "warmth": ("warm", "hostile"),
}
# Nearer to 0, a sentence is no example of either pole.
_CLEAR = 0.15


class Best:
    """The few distinct sentences of the highest rank."""

    def __init__(self, count: int = 3) -> None:
        self._count = count
        self._kept: list[tuple[float, Quote, dict[str, Any]]] = []

    def offer(self, quote: Quote, rank: float | None = None, **more: Any) -> None:
        kept, sentence = self._kept, quote.mention.sentence
        # The largest hashes are a fair draw that needs no seed.
        rank = zlib.crc32(sentence.encode()) if rank is None else rank
        if len(kept) == self._count and rank <= kept[-1][0]:
            return
        if all(other.mention.sentence != sentence for _, other, _ in kept):
            kept.append((rank, quote, more))
            kept.sort(key=lambda item: -item[0])
            del kept[self._count :]

    def examples(self) -> list[dict[str, Any]]:
        return [
            {"row": row, "about": about, "text": one.sentence, "mention": list(one.place)}
            | {name: score for name in DIMENSIONS if (score := getattr(one, name)) is not None}
            | more
            for _, (row, about, _, one, _), more in self._kept
        ]


def choose_examples(quotes: Iterable[Quote], scores: Sequence[str]) -> dict[str, Any]:
    poles = {score: ends for score, ends in POLES.items() if score in scores}
    best: dict[str, Best] = defaultdict(Best)
    for quote in quotes:
        best["random"].offer(quote)
        for score, ends in poles.items():
            if abs(value := getattr(quote.mention, score)) >= _CLEAR:
                best[ends[int(value < 0)]].offer(quote, abs(value))
    kinds = ["random", *(end for ends in poles.values() for end in ends)]
    return {kind: best[kind].examples() for kind in kinds}


def commonest_terms(quotes: Iterable[Quote]) -> dict[str, int]:
    """A subgroup's terms change too: one century's old are mostly "pensioners"."""
    terms = (quote.mention.sentence[slice(*quote.mention.place)].lower() for quote in quotes)
    return dict(Counter(terms).most_common(5))
