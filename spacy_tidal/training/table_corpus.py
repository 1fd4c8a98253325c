"""A corpus reader that lets `spacy train` learn a classifier straight from a table."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Corpus, Example
from spacy.util import registry

from .. import corpus
from ..corpus.labelled_rows import LabelledRow, LabelledRows
from ..errors import InputError

_FLAG = re.compile(r"--(text-column|label-column|split-column|train-split|positive)\b")


@registry.readers("spacy_tidal.LabelledTexts.v1")
def make_table_corpus(
    path: str | Path | None,
    validation: bool = False,
    text_column: str | None = None,
    label_column: str | None = None,
    positive: str | int | None = None,
    label_threshold: float = 0.5,
    split_column: str | None = None,
    train_split: str | int | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """Examples from a table that `debias` could read, or from DocBins with `doc.cats`."""
    if path is None:
        raise InputError("Name the data with --paths.train and --paths.dev.")
    path = Path(path)
    if path.suffix == ".spacy" or (path.is_dir() and any(path.rglob("*.spacy"))):
        return Corpus(path)
    options = {
        "validation": validation,
        # An override such as `--vars.positive 2` arrives as a number.
        "positive": None if positive is None else str(positive),
        "label_threshold": label_threshold,
        "split": split_column,
        "train_split": train_split,
    }
    return _TableCorpus(path, text_column, label_column or "label", options)


@dataclass
class _TableCorpus:
    path: Path
    text_column: str | None
    label_column: str
    options: dict[str, Any]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        category, items = self._rows
        for item in items:
            doc = nlp.make_doc(item.text)
            reference = doc.copy()
            reference.cats = {category: float(bool(item.label))}
            reference.user_data["identity_attack"] = float(item.attack)
            yield Example(doc, reference)

    @cached_property
    def _rows(self) -> tuple[str, list[LabelledRow]]:
        """The name of the one category, and the rows of the wanted split that have a text."""
        try:
            # A stated language is not checked: the config names it, and it may be any.
            texts = corpus.Corpus(self.path, corpus.Pipeline(language="xx"), self.text_column)
            rows = LabelledRows(texts, self.label_column, **self.options)
            items = [item for item in rows.read() if item.label is not None and item.text]
        except InputError as error:
            message = _FLAG.sub(lambda flag: f"--vars.{flag[1].replace('-', '_')}", str(error))
            raise InputError(message) from None
        # The files for training and validation may spell their header differently.
        return self.options["positive"] or self.label_column, items
