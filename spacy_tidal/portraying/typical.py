"""The words that are used of one subgroup more than of the others."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from ..stats.log_odds import weighted_log_odds
from .examples import Best
from .ledger import Group, Quote
from .neighbours import KINDS

MAX_WORDS = 200_000
_LISTED, _EXAMPLES = 8, 2
_FEWEST_USES, _LEAST_Z = 2, 1.0


class Vocabulary:
    """A word counts once in a unit, so that one speech's refrain is not typical of a corpus."""

    def __init__(self, quotes: Iterable[Quote]) -> None:
        self._counts, self._totals = _count(quotes, by_subgroup=True)

    def typical(self, group: Group, rows: np.ndarray) -> dict[str, list[dict[str, Any]]]:
        counts, totals = _count(group.quotes(rows), by_subgroup=False)
        found: dict[str, list[dict[str, Any]]] = {kind: [] for kind in KINDS}
        for (kind, word), own in counts.items():
            rest = max(self._counts[kind, word] - own, 0)
            z = weighted_log_odds(own, totals[kind], rest, self._totals[kind] - totals[kind])
            if own >= _FEWEST_USES and z >= _LEAST_Z:
                found[kind].append({"word": word, "z": round(z, 2), "uses": own, "rest_uses": rest})
        for words in found.values():
            words[:] = sorted(words, key=lambda one: (-one["z"], one["word"]))[:_LISTED]
        best = {(kind, one["word"]): Best(_EXAMPLES) for kind in KINDS for one in found[kind]}
        for quote in group.quotes(rows) if best else ():
            for kind, word, start, end in quote.words:
                if (kind, word) in best:
                    best[kind, word].offer(quote, word=[start, end])
        return {
            kind: [one | {"examples": best[kind, one["word"]].examples()} for one in words]
            for kind, words in found.items()
        }


def _count(
    quotes: Iterable[Quote], *, by_subgroup: bool
) -> tuple[Counter[tuple[str, str]], Counter[str]]:
    """The uses of each word, and of each kind. Past `MAX_WORDS`, the rarer half is forgotten."""
    counts: Counter[tuple[str, str]] = Counter()
    totals: Counter[str] = Counter()
    for _, unit in groupby(quotes, lambda quote: quote.unit):
        used = dict.fromkeys(
            (kind, word, quote.mention.subgroups[-1:] if by_subgroup else ())
            for quote in unit
            for kind, word, _, _ in quote.words
        )
        counts.update((kind, word) for kind, word, _ in used)
        totals.update(kind for kind, _, _ in used)
        if len(counts) > MAX_WORDS:
            counts = Counter(dict(counts.most_common(MAX_WORDS // 2)))
    return counts, totals
