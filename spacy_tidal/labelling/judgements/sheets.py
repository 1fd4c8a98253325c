"""Ratings in a table: long, with a row per judgement, or wide, with a column per rater."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from ...errors import InputError
from ...tables import BadRow, Row, Table, column_key, is_missing
from ...tables.columns import TEXT_NAMES, listing, matching
from ...tables.values import quote
from ..questions import ATTACK, IDENTITIES, TOXICITY
from . import label_studio
from .judgement import NO_CONDITION, Judgement, name
from .labels import decoded, folded, written

logger = logging.getLogger("spacy_tidal")

_ITEMS = ("item", "unit", "task", "case", "subject")
_RATERS = ("rater", "annotator", "worker", "coder", "judge", "observer", "user")
_LABELS = ("label", "rating", "answer", "judgement", "judgment", "annotation", "choice", "score")
_TIMES = ("seconds", "lead_time", "duration", "work_time_in_seconds", "time_spent")
_FLAT_EXPORT = ("annotator", "annotation_id", "lead_time")  # Label Studio's CSV and JSON-MIN
_ITEM_NAMES = (
    *(f"{word}{end}" for word in _ITEMS for end in ("_id", "", "s")),
    *("comment_id", "text_id", "id", "text"),
    *sorted(TEXT_NAMES - {"response"}),
)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Each is the flag of the same name, and is guessed from the header when left as None."""

    item_column: str | None = None
    rater_column: str | None = None
    label_column: str | None = None
    time_column: str | None = None
    condition_column: str | None = None
    raters: Sequence[str] | None = None
    classes: Mapping[str, list[str]]  # what the numbers in a `ClassLabel` column stand for


class Sheet:
    """Gives the judgements in a row. A `reference` column counts as one more rater."""

    def __init__(self, table: Table, layout: Layout, reference: str | None) -> None:
        spoken_for = [*(layout.raters or ()), reference or ""]

        def column(role: str, usual: Sequence[str]) -> str | None:
            given = getattr(layout, f"{role}_column")
            usual = [each for each in usual if not matching(each, spoken_for)]
            return table.column(given, flag=f"--{role}-column") if given else table.find(*usual)

        self._table, self._classes = table, layout.classes
        self._is_guess = False
        is_ours = table.find("spacy_tidal_format")
        self._is_flat_export = all(map(table.find, ["annotator"] if is_ours else _FLAT_EXPORT))
        # Label Studio's ids differ between projects, but the texts do not.
        self._item = column(
            "item", ["text"] * bool(is_ours or self._is_flat_export) + [*_ITEM_NAMES]
        )
        self._condition = column("condition", ["condition"])
        self._time = column("time", _TIMES)
        self._rater = column("rater", [f"{word}{end}" for word in _RATERS for end in ("", "_id")])
        self._reference = table.find(reference) if reference else None
        self._reference_name = reference or ""
        self._spellings = {folded(reference): reference} if reference else {}  # "Ann" is "ann"
        self._labels: list[str] = []
        self._raters: list[str] = []
        if self._rater and not layout.raters:
            ours = [] if layout.label_column else [TOXICITY, ATTACK, IDENTITIES]
            found = [table.find(job) for job in ours if table.find(job)] or [
                column("label", _LABELS)
            ]
            self._labels = [each for each in found if each]
            for role, missing in (("item", not self._item), ("label", not self._labels)):
                if missing:
                    raise InputError(
                        f"{table.name} has no obvious {role} column; it has "
                        f"{listing(table.columns)}. Pass --{role}-column with one of them."
                    )
        else:
            self._find_raters(layout.raters)

    def _find_raters(self, patterns: Sequence[str] | None) -> None:
        taken = (self._item, self._condition, self._time, self._reference)
        free = [column for column in self._table.columns if column not in taken]
        if patterns:
            self._raters = _named(free, patterns)
        elif families := _numbered(free):
            self._raters = families[0] if len(families) == 1 else []
        else:
            self._raters = [column for column in free if column_key(column) not in TEXT_NAMES]
            self._is_guess = True
        if len(self._raters) < 2:
            raise self._unclear()

    def confirm(self, judgements: Sequence[Judgement]) -> None:
        """Refuse a guess at the raters that took in a column of ids or notes, and report it."""
        if self._is_guess:
            given = defaultdict(list)
            for judgement in (j for j in judgements if j.rater in self._raters and j.answers):
                given[judgement.rater].append(judgement.answers["label", None])
            for rater, own in given.items():
                others = {each for other in given if other != rater for each in given[other]}
                is_id = len(set(own)) == len(own) > max(3, len(others))
                if is_id or 2 * sum(each in others for each in own) < len(own):
                    raise self._unclear()
        if self.is_wide:
            logger.info(f"Raters: {listing(self._raters)}.")

    def _unclear(self) -> InputError:
        return InputError(
            f"Cannot tell who the raters of {self._table.name} are; it has "
            f"{listing(self._table.columns)}. Pass --raters with two or more of them, or "
            "--rater-column if each row is one judgement."
        )

    @property
    def is_wide(self) -> bool:
        return bool(self._raters)

    @property
    def has_item_names(self) -> bool:
        return self._item is not None

    def __call__(self, row: Row, unread: set[str]) -> list[Judgement]:
        if self.is_wide:
            columns = {rater: {"label": rater} for rater in self._raters}
        elif self._is_unlabelled(row):
            return []
        else:
            rater = _required(row, self._rater)
            columns = {
                self._spellings.setdefault(folded(rater), rater): {
                    column_key(c): c for c in self._labels
                }
            }
        if self._reference:
            question = "label" if self.is_wide else column_key(self._labels[0])
            columns[self._reference_name] = {question: self._reference}
        item = _required(row, self._item) if self._item else f"row {row.number}"
        condition = _required(row, self._condition) if self._condition else NO_CONDITION
        seconds = row.score(self._time) if self._time and not self.is_wide else None
        if seconds is not None and seconds < 0:
            raise BadRow(f"its time, {seconds:g}, is below zero")
        judgements = []
        for rater, questions in columns.items():
            judgements.append(judgement := Judgement(item, rater, {}, condition, seconds))
            cells = {key: self._cell(row, column) for key, column in questions.items()}
            if self._is_flat_export and not self.is_wide and rater != self._reference_name:
                is_text = column_key(self._item or "") in TEXT_NAMES
                text = row.text(self._item or "") if is_text else None
                label_studio.read_flat(judgement, row, text, cells, unread)
            else:
                judgement.answers = {(key, None): written(cell) for key, cell in cells.items()}
        return judgements

    def _cell(self, row: Row, column: str) -> Any:
        cell = row.get(column)
        if (names := self._classes.get(column)) and cell is not None:
            return names[cell] if cell >= 0 else None
        return decoded(cell)

    def _is_unlabelled(self, row: Row) -> bool:
        """A task that every rater skipped still has a row, with no rater and no answer."""
        return all(is_missing(row.get(column or "")) for column in (self._rater, *self._labels))


def _required(row: Row, column: str | None) -> str:
    if not (value := name(row.get(column or ""))):
        raise BadRow(f"its {quote(column)} is empty")
    return value


def _named(columns: list[str], patterns: Sequence[str]) -> list[str]:
    chosen: list[str] = []
    exact = set(columns)
    for pattern in patterns:
        like = (column for column in columns if fnmatchcase(column.lower(), pattern.lower()))
        found = [pattern] if pattern in exact else list(like)
        if not found:
            raise InputError(f"--raters {quote(pattern)} fits none of {listing(columns)}.")
        chosen += found
    return list(dict.fromkeys(chosen))


def _numbered(columns: list[str]) -> list[list[str]]:
    """The families of columns such as label_1 and label_2."""
    families = defaultdict(list)
    for column in columns:
        numbered = re.fullmatch(r"(\D*)\d+", column_key(column).replace("_", ""))
        if numbered and numbered[1] != "column":  # the name of one that has none
            families[numbered[1]].append(column)
    return [family for family in families.values() if len(family) > 1]
