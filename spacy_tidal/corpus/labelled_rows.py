"""The texts, labels and splits of a user's table, as `debias` and `spacy train` read them."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError
from ..tables import Row, Table
from ..tables.columns import listing
from ..tables.values import quote
from .cells import LabelReader, read_cell

logger = logging.getLogger("spacy_tidal")


class LabelledRow(NamedTuple):
    row: Row
    text: str
    label: bool | None
    attack: bool


def is_attack(row: Row, column: str | None) -> bool:
    return column is not None and (row.label(column) or 0) >= 0.5


class LabelledRows:
    """Reads a table's rows. Those outside the wanted split get no label.

    That split is the one named; else the training split, or with `validation` the validation one.
    """

    def __init__(
        self,
        table: Table,
        *,
        text_column: str | None = None,
        label_column: str | None = None,
        positive: str | None = None,
        label_threshold: float = 0.5,
        split_column: str | None = None,
        train_split: str | None = None,
        attack_column: str | None = None,
        validation: bool = False,
    ) -> None:
        self.table = table
        self.text = table.text_column(text_column)
        self.label = table.column(label_column or "label", flag="--label-column")
        if split_column is None and train_split is None:
            self.split = table.find("split", "data_split", "partition")
        else:
            self.split = table.column(split_column or "split", flag="--split-column")
        self._train, self._attacks, self._validation = train_split, attack_column, validation
        self._read_label = LabelReader(positive, label_threshold)

    def __iter__(self) -> Iterator[LabelledRow]:
        return self.table.parse(self._item)

    def read(self) -> list[LabelledRow]:
        """Every row, having checked that the labels and splits make sense as a whole."""
        items = list(self)
        for note in self._read_label.notes():
            logger.warning(note)
        if items and self.split and all(item.label is None for item in items):
            splits = list(dict.fromkeys(str(item.row.fields.get(self.split)) for item in items))
            kind, advice = (
                ("validation", "Mark them val or dev, or name a file without that column.")
                if self._validation
                else ("training", "Name the training split with --train-split.")
            )
            raise InputError(
                f"{self.table.name} has no {kind} rows: {quote(self.split)} holds "
                f"{listing(splits, 8)}. {advice}"
            )
        return items

    def _item(self, row: Row) -> LabelledRow:
        if not self._is_wanted(row):
            return LabelledRow(row, row.text(self.text), None, False)
        label = read_cell(row, self.label, self._read_label)
        return LabelledRow(row, row.text(self.text), label, is_attack(row, self._attacks))

    def _is_wanted(self, row: Row) -> bool:
        if self.split is None:
            return True
        value = row.fields.get(self.split)
        name = "" if value is None else str(value).strip().casefold()
        if self._validation:
            return name.startswith(("val", "dev"))
        if self._train is not None:
            return name == self._train.strip().casefold()
        # Any name but the training split's is held out, so an unusual one cannot leak.
        return not name or name.startswith("train")
