"""Slices: the overlapping sets of rows that mention a group, a subgroup or two subgroups."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy import sparse

from ..lexicon import Identity, Lexicon
from ..lexicon.subgroups import describe_subgroups
from .figures import Figures

LEVELS = ("subgroups", "groups", "intersections")
TEST_LEVELS = ("templates", "names")  # of our own sentences, which have no rows
MAX_INTERSECTIONS = 50
_CROSSED = 200  # the largest subgroups; one text that lists a thousand would make a million pairs

_GROUP_TITLES = {
    "RNE": "race, nationality or ethnicity",
    "SOGIESC": "gender or sexuality",
}
_no_rows = partial(np.empty, 0, dtype=np.int64)


@dataclass(eq=False)
class Slice:
    level: str
    name: str
    title: str
    rows: np.ndarray
    axis: str = ""
    unknown: np.ndarray = field(default_factory=_no_rows)
    """Rows that a user's column leaves empty. They are in neither the slice nor its background."""
    parents: tuple["Slice", ...] = ()
    mentions: int | None = None
    terms: dict[str, int] = field(default_factory=dict)
    tones: dict[str, np.ndarray] = field(default_factory=dict)
    """The rows behind `pejorative_share` and `contested_share`."""
    figures: Figures = field(default_factory=dict)

    @property
    def outside_background(self) -> np.ndarray:
        return np.concatenate([self.rows, self.unknown])


def within(slices: list[Slice], included: np.ndarray) -> list[Slice]:
    """Copies with no figures yet, and with the included rows alone. Parents must come first."""
    copies: dict[Slice, Slice] = {}
    for part in slices:
        rows, unknown = (own[included[own]] for own in (part.rows, part.unknown))
        parents = tuple(copies[parent] for parent in part.parents)
        copies[part] = replace(part, rows=rows, unknown=unknown, parents=parents, figures={})
    return list(copies.values())


# A mention's start, end and identity
Placed = tuple[int, int, Identity]


class MentionTable:
    """Every mention as four integers, so that a million take 20 MB."""

    def __init__(self) -> None:
        self.rows = 0
        self._codes: dict[Identity, int] = {}
        self._row = array("q")
        self._code = array("i")
        self._starts, self._ends = array("i"), array("i")

    def add(self, mentions: Iterable[Placed]) -> None:
        """Append one row."""
        for start, end, identity in mentions:
            self._starts.append(start)
            self._ends.append(end)
            self._row.append(self.rows)
            self._code.append(self._codes.setdefault(identity, len(self._codes)))
        self.rows += 1

    def __len__(self) -> int:
        return len(self._row)

    def of_row(self, row: int) -> list[Placed]:
        identities = list(self._codes)
        own = range(bisect_left(self._row, row), bisect_left(self._row, row + 1))
        return [(self._starts[i], self._ends[i], identities[self._code[i]]) for i in own]

    def slices(self, lexicon: Lexicon) -> tuple[Slice, list[Slice]]:
        """The rows with any mention, and all the slices."""
        identities = list(self._codes)
        spelling = {entry.term.lower(): entry.term for entry in lexicon}
        counts = sparse.csc_array(
            (np.ones(len(self), dtype=np.int32), (np.asarray(self._row), np.asarray(self._code))),
            shape=(self.rows, len(identities)),
        )
        own_rows, totals = (
            np.split(counts.indices, counts.indptr[1:-1]),
            counts.sum(axis=0).tolist(),
        )

        def rows_with(codes: list[int]) -> np.ndarray:
            return np.unique(np.concatenate([_no_rows(), *(own_rows[code] for code in codes)]))

        def make(level: str, name: str, title: str, axis: str, codes: list[int]) -> Slice:
            part = Slice(level, name, title, rows_with(codes), axis)
            part.mentions = sum(totals[code] for code in codes)
            tones = {code: identities[code].connotations for code in codes}
            terms: Counter[str] = Counter()
            for code in codes:
                if tones[code] == ("NEUTRAL",):
                    terms[identities[code].term] += totals[code]
            part.terms = {spelling.get(term, term): n for term, n in terms.most_common(5)}
            for figure, chosen in (
                ("pejorative_share", [c for c in codes if tones[c] == ("PEJORATIVE",)]),
                ("contested_share", [c for c in codes if len(tones[c]) > 1]),
            ):
                part.tones[figure] = rows_with(chosen)
            return part

        members: dict[str, dict[str, list[int]]] = {"groups": {}, "subgroups": {}}
        for code, identity in enumerate(identities):
            for level, names in members.items():
                for name in getattr(identity, level):
                    names.setdefault(name, []).append(code)
        known = describe_subgroups(lexicon)
        subgroups = _largest_first(
            make("subgroups", name, *known.get(name, (name.replace("_", " "), "")), codes)
            for name, codes in members["subgroups"].items()
        )
        groups = _largest_first(
            make("groups", name, _GROUP_TITLES.get(name, name.lower().replace("_", " ")), "", codes)
            for name, codes in members["groups"].items()
        )
        # One word that carries both subgroups, as "lesbian" may, makes no intersection.
        implied = {(a, b) for one in identities for a in one.subgroups for b in one.subgroups}
        anything = make("overall", "any", "any identity", "", list(range(len(identities))))
        return anything, [*subgroups, *groups, *_intersections(subgroups, self.rows, implied)]


def from_columns(columns: Mapping[str, np.ndarray], rows: int) -> tuple[Slice, list[Slice]]:
    """Slices from a user's own identity columns, which hold 1, 0, or -1 for unknown."""
    subgroups = _largest_first(
        Slice("subgroups", name, name, np.flatnonzero(v == 1), unknown=np.flatnonzero(v < 0))
        for name, v in columns.items()
    )
    union = np.unique(np.concatenate([part.rows for part in subgroups]))
    anything = Slice("overall", "any", "any identity", union)
    slices = [*subgroups, *_intersections(subgroups, rows, set())]
    return anything, slices


def membership(slices: list[Slice], rows: int) -> sparse.csc_array:
    """The rows-by-slices matrix, True where a row is in a slice."""
    starts = np.cumsum([0, *(len(part.rows) for part in slices)])
    indices = np.concatenate([_no_rows(), *(part.rows for part in slices)])
    data = np.ones(len(indices), dtype=bool)
    return sparse.csc_array((data, indices, starts), shape=(rows, len(slices)))


def _intersections(
    subgroups: list[Slice], rows: int, implied: set[tuple[str, str]]
) -> Iterator[Slice]:
    """The largest overlaps of two subgroups on different axes."""
    matrix = membership(subgroups[:_CROSSED], rows).astype(np.int32)
    both = sparse.triu(matrix.T @ matrix, k=1).tocoo()
    seen: set[bytes] = set()
    for index in np.lexsort((both.col, both.row, -both.data)):
        if len(seen) == MAX_INTERSECTIONS:
            return
        a, b = sorted((subgroups[both.row[index]], subgroups[both.col[index]]), key=_by_name)
        if (a.axis and a.axis == b.axis) or (a.name, b.name) in implied:
            continue
        shared = np.intersect1d(a.rows, b.rows, assume_unique=True)
        if shared.tobytes() in seen:
            continue
        seen.add(shared.tobytes())
        # A row is unknown unless one column rules it out or both rule it in.
        possible = np.intersect1d(a.outside_background, b.outside_background, assume_unique=True)
        yield Slice(
            "intersections",
            f"{a.name}+{b.name}",
            f"{a.title} + {b.title}",
            shared,
            unknown=np.setdiff1d(possible, shared, assume_unique=True),
            parents=(a, b),
        )


def _by_name(part: Slice) -> str:
    return part.name


def _largest_first(slices: Iterable[Slice]) -> list[Slice]:
    return sorted(slices, key=lambda part: (-len(part.rows), part.name))
