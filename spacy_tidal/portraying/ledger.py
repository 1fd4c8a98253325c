"""A corpus as a few numbers for each text. Its sentences wait in a temporary file."""

import pickle
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np

from ..stats import clustered
from ..stats.clustered import Fit
from .neighbours import Neighbour, neighbours
from .periods import DAYS_A_YEAR, day_of
from .records import SCORES, Scored, Text, rounded

PER_WORDS = 10_000
FEWEST_UNITS = 5
_IN_MEMORY = 8 << 20  # bytes of sentences
_TEXT = [(name, np.int64) for name in ("unit", "value", "day", "words")]
_FOUND = np.dtype([(name, float) for name in ("text", "offset", "mentions", *SCORES)])


class Quote(NamedTuple):
    row: int
    about: str
    unit: int
    mention: Scored
    words: list[Neighbour]


class Ledger:
    """A text's `day` is 0 if it has none. The subgroup None stands for all mentions."""

    def __init__(self) -> None:
        self._texts = array("q")
        self._units: dict[str, int] = {}
        self.found: dict[str | None, array[float]] = defaultdict(lambda: array("d"))
        self.file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def add(self, text: Text, value: int, mentions: Sequence[Scored]) -> None:
        unit = index = len(self._texts) // len(_TEXT)
        if text.unit is not None:
            unit = self._units.setdefault(text.unit, len(self._units))
        day = 0 if text.time is None else day_of(text.time)
        self._texts.extend((unit, value, day, text.words))
        known = (str(part) for part in (text.time, text.value, text.unit) if part)
        about = " · ".join(dict.fromkeys(known))
        quotes: dict[str | None, list[Quote]] = defaultdict(list)
        for one, words in zip(mentions, neighbours(mentions), strict=True):
            for name in (None, *one.subgroups):
                quotes[name].append(Quote(text.row, about, unit, one, words))
        for name, own in quotes.items():
            scores = [[getattr(quote.mention, score) for score in SCORES] for quote in own]
            means = np.array(scores, float).mean(axis=0)
            self.found[name].extend((index, self.file.tell(), len(own), *means))
            pickle.dump(own, self.file)

    @cached_property
    def texts(self) -> np.ndarray:
        """Once every text has been added."""
        return np.frombuffer(self._texts, _TEXT)


class Group:
    """One subgroup's figures. `rows` are always the places of some texts in the ledger.

    For a score, each unit counts once, with the mean of its mentions. A rate is over all words.
    """

    def __init__(self, ledger: Ledger, name: str | None, min_size: int) -> None:
        self.name, self.texts, self._file = name, ledger.texts, ledger.file
        self._min_size = min_size
        found = np.frombuffer(ledger.found[name], _FOUND)
        self.scores = [score for score in SCORES if not np.isnan(found[score]).any()]
        self._own = np.zeros(len(self.texts), _FOUND)
        self._own[found["text"].astype(int)] = found
        self._clump = found["mentions"].sum() / self.size(np.arange(len(self.texts)))[1]

    def mentioning(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray(rows[self._own["mentions"][rows] > 0])

    def counting(self, figure: str, rows: np.ndarray) -> np.ndarray:
        """The rows that a figure rests on."""
        return rows[self.texts["words"][rows] > 0] if figure == "rate" else self.mentioning(rows)

    def size(self, rows: np.ndarray) -> tuple[int, int]:
        """How many texts, and how many units, mention it."""
        rows = self.mentioning(rows)
        return len(rows), len(np.unique(self.texts["unit"][rows]))

    def is_small(self, rows: np.ndarray) -> bool:
        n, units = self.size(rows)
        return n < self._min_size or units < min(self._min_size, FEWEST_UNITS)

    def can_test(self, rows: np.ndarray) -> bool:
        return not self.is_small(rows) and self.size(rows)[1] > 1

    def mean(self, figure: str, rows: np.ndarray) -> Fit:
        return clustered.mean(*self._observed(figure, self.counting(figure, rows)))

    def slope(self, figure: str, rows: np.ndarray) -> Fit | None:
        """The change in a year."""
        rows = self.counting(figure, rows)
        years = self.texts["day"][rows] / DAYS_A_YEAR
        return clustered.slope(years, *self._observed(figure, rows))

    def point(self, rows: np.ndarray) -> dict[str, Any]:
        """Of texts that have some words."""
        n, units = self.size(rows)
        mentions, words = int(self._own["mentions"][rows].sum()), self.texts["words"][rows].sum()
        point: dict[str, Any] = {"n": n, "mentions": mentions, "small": self.is_small(rows)}
        for score in self.scores:
            fit = self.mean(score, rows) if n else None
            ends = np.clip(fit.interval, -1, 1) if fit and units > 1 else ()
            point[score] = fit and rounded(fit.value)
            point[f"{score}_interval"] = list(map(rounded, ends)) or None
        rate, interval = self.mean("rate", rows), None
        if len(rate.units) > 1:
            interval = [
                *map(rounded, clustered.rate_interval(rate, PER_WORDS / words, self._clump))
            ]
        return point | {"units": units, "rate": rounded(rate.value), "rate_interval": interval}

    def quotes(self, rows: np.ndarray) -> Iterator[Quote]:
        """Its mentions, a unit at a time."""
        rows = self.mentioning(rows)
        for offset in self._own["offset"][rows[self.texts["unit"][rows].argsort(kind="stable")]]:
            self._file.seek(int(offset))
            yield from pickle.load(self._file)

    def _observed(self, figure: str, rows: np.ndarray) -> tuple[np.ndarray, ...]:
        mentions, units = self._own["mentions"][rows], self.texts["unit"][rows]
        if figure == "rate":
            words = self.texts["words"][rows].astype(float)
            return mentions / words * PER_WORDS, words, units
        _, place = np.unique(units, return_inverse=True)
        return self._own[figure][rows], mentions / np.bincount(place, mentions)[place], units
