"""The texts, labels and splits of a user's table, as `debias` and `spacy train` read them."""

import logging
from typing import NamedTuple

from ..errors import InputError
from ..tables import Row
from ..tables.columns import listing
from ..tables.values import quote
from .cells import LabelReader, is_flagged, read_cell
from .corpus import Column, Corpus

logger = logging.getLogger("spacy_tidal")


class LabelledRow(NamedTuple):
    row: Row
    text: str
    label: bool | None
    attack: bool


class LabelledRows:
    """Reads a corpus's rows. Those outside the wanted split get no label.

    That split is the one named; else the training split, or with `validation` the validation one.
    With no `labels`, every row is negative.
    """

    def __init__(
        self,
        corpus: Corpus,
        labels: Column,
        *,
        positive: object = None,
        label_threshold: float = 0.5,
        split: Column = None,
        train_split: object = None,
        held_out: Column = None,
        attacks: Column = None,
        keep_attacks: bool = False,
        validation: bool = False,
    ) -> None:
        if split is None:
            split = corpus.table.find("split", "data_split", "partition")
            split = split or (None if train_split is None else "split")
        if attacks is None:
            attacks = corpus.table.find("identity_attack")
        self.corpus, self._validation = corpus, validation
        self.label = corpus.column(labels, "labels", "--label-column")
        self.split = corpus.column(split, "split", "--split-column")
        self.held_out = corpus.column(held_out, "held_out", "held_out")
        attacks = None if keep_attacks else attacks
        self._attacks = corpus.column(attacks, "attacks", "--attack-column")
        self._train = None if train_split is None else str(train_split).strip().casefold()
        classes = corpus.classes.get(self.label or "")
        self.read_label = LabelReader(positive, label_threshold, classes)

    def read(self) -> list[LabelledRow]:
        """Every row, having checked that the labels and splits make sense as a whole."""
        items = list(self.corpus.parse(self.parse))
        for note in self.read_label.notes():
            logger.warning(note)
        if items and self.split and all(item.label is None for item in items):
            splits = list(dict.fromkeys(str(item.row.get(self.split)) for item in items))
            kind, advice = (
                ("validation", "Mark them val or dev, or name a file without that column.")
                if self._validation
                else ("training", "Name the training split with --train-split.")
            )
            raise InputError(
                f"{self.corpus.table.name} has no {kind} rows: {quote(self.split)} holds "
                f"{listing(splits, 8)}. {advice}"
            )
        return items

    def parse(self, row: Row, text: str) -> LabelledRow:
        if not self._is_wanted(row) or is_flagged(row, self.held_out):
            return LabelledRow(row, text, None, False)
        label = self.label is not None and read_cell(row, self.label, self.read_label)
        return LabelledRow(row, text, label, is_flagged(row, self._attacks))

    def _is_wanted(self, row: Row) -> bool:
        if self.split is None:
            return True
        value = row.get(self.split)
        name = "" if value is None else str(value).strip().casefold()
        if self._validation:
            return name.startswith(("val", "dev"))
        if self._train is not None:
            return name == self._train
        # Any name but the training split's is held out, so an unusual one cannot leak.
        return not name or name.startswith("train")
