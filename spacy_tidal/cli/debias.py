"""`spacy-tidal debias`: a training set with rows added to even out its label rates."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from ..batch import Progress, Workers, map_chunks
from ..errors import InputError
from ..fairness.keywords import Keywords
from ..tables import BadRow, ReadOptions, Row, Table, column_key, read_table, write_rows
from ..tables.columns import listing
from ..tables.values import quote
from ..tables.writer import output_format
from .counterfactuals import Exclusions, is_attack
from .options import Inputs, Jobs, LabelColumn, Output, Pipeline

if TYPE_CHECKING:
    from ..fairness.debiasing import Added

logger = logging.getLogger("spacy_tidal")


@dataclass(frozen=True, kw_only=True)
class Labels:
    """Which rows are for training, and which of them are positive."""

    label_column: LabelColumn = None
    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The positive class, if labels are names.")
    ] = None
    label_threshold: Annotated[
        float, Option(metavar="SHARE", help="The share of raters that makes a label positive.")
    ] = 0.5
    split_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of splits; split if there is one.")
    ] = None
    train_split: Annotated[
        str | None, Option(metavar="VALUE", help="What marks a training row, if not train.")
    ] = None


class _Item(NamedTuple):
    row: Row
    text: str
    label: bool | None
    attack: bool


class _Reader:
    """Reads a table's rows. Those outside the training split get no label."""

    def __init__(self, table: Table, text: str | None, flags: Labels, attacks: str | None) -> None:
        from ..fairness.auditing.inputs import LabelReader, Settings

        self.table, self.attacks = table, attacks
        self.text = table.text_column(text)
        self.label = table.column(flags.label_column or "label", flag="--label-column")
        if flags.split_column is None and flags.train_split is None:
            self.split = table.find("split", "data_split", "partition")
        else:
            self.split = table.column(flags.split_column or "split", flag="--split-column")
        self._train = flags.train_split
        settings = Settings(positive=flags.positive, label_threshold=flags.label_threshold)
        self._read_label = LabelReader(settings, "--positive")

    def items(self) -> Iterator[_Item]:
        return self.table.parse(self._item)

    def read(self) -> list[_Item]:
        """Every row, having checked that the labels and splits make sense as a whole."""
        items = list(self.items())
        for note in self._read_label.notes():
            logger.warning(note)
        if items and self.split and all(item.label is None for item in items):
            splits = list(dict.fromkeys(str(item.row.fields.get(self.split)) for item in items))
            raise InputError(
                f"{self.table.name} has no training rows: {quote(self.split)} holds "
                f"{listing(splits, 8)}. Name the training split with --train-split."
            )
        return items

    def _item(self, row: Row) -> _Item:
        if not self._is_training(row):
            return _Item(row, row.text(self.text), None, False)
        try:
            label = self._read_label(row.fields.get(self.label), row.decimal)
        except InputError as error:
            raise BadRow(f"in column {quote(self.label)}, {error}") from None
        return _Item(row, row.text(self.text), label, is_attack(row, self.attacks))

    def _is_training(self, row: Row) -> bool:
        # Any name but the training split's is held out, so an unusual one cannot leak.
        value = row.fields.get(self.split) if self.split else None
        name = "" if value is None else str(value).strip().casefold()
        if self._train is not None:
            return name == self._train.strip().casefold()
        return not name or name.startswith("train")


def command(
    inputs: Inputs,
    labels: Labels,
    exclusions: Exclusions,
    pipeline: Pipeline,
    output: Output = None,
    strategy: Annotated[
        str | None,
        Option(metavar="NAME", help="counterfactual (the default), least-similar or sourcing."),
    ] = None,
    n: Annotated[
        int, Option("-n", "--n", min=1, metavar="N", help="The most counterfactuals of one row.")
    ] = 5,
    seed: Annotated[int, Option(metavar="N", help="Changes which rows are added.")] = 0,
    pool: Annotated[
        Path | None, Option(metavar="FILE", help="Harmless texts to source negatives from.")
    ] = None,
    pool_column: Annotated[
        str | None, Option(metavar="NAME", help="The pool's column of texts.")
    ] = None,
    keywords: Annotated[
        Path | None, Option(metavar="FILE", help="Source by these words, one on each line.")
    ] = None,
    jobs: Jobs = 1,
) -> None:
    """Write every row, then new ones that even out the label rates of the subgroups mentioned.

    `debias_strategy` marks a new row, and `debias_origin` is the row that it was made from.
    Nothing is made from a validation or test split.
    """
    from ..fairness.debiasing import Plan, Training, rebalance
    from ..pipeline.defaults import lexicon_of

    output_format(output)
    also_read = [*pipeline.files, *(str(path) for path in (pool, keywords) if path)]
    table = inputs.open(output, also_read=also_read)
    reader = _Reader(table, inputs.text_column, labels, exclusions.column(table))
    strategy = (strategy or ("sourcing" if pool else "counterfactual")).lower().replace("-", "_")
    if strategy == "sourcing" and pool is None:
        raise InputError("Sourcing needs harmless texts to draw on. Add --pool FILE.")
    plan = Plan(
        strategy=strategy,
        n=n,
        seed=seed,
        pool=_read_pool(pool, pool_column, reader.label, labels) if pool else None,
        keywords=_read_keywords(keywords) if keywords else None,
        keep_slurs=exclusions.keep_slurs,
    )
    items, spec, workers = reader.read(), pipeline.spec(), Workers(jobs)

    def run(function: Callable[..., list[Any]], work: list[Any]) -> Iterator[Any]:
        for _, results in map_chunks(function, work, spec, workers, progress=Progress()):
            yield from results

    data = Training(
        texts=[item.text for item in items],
        labels=[item.label for item in items],
        held_out=[item.label is None for item in items],
        attacks=[item.attack for item in items],
    )
    lexicon = lexicon_of(spec.load())
    result = rebalance(data, plan, lexicon, run)
    # A column such as "muslim" describes the original, and would be wrong of its counterfactual.
    names = {name for entry in lexicon for name in entry.subgroups} - {column_key(reader.label)}
    blank = {column: None for column in table.columns if column_key(column) in names}
    negative = _plainest_negative(items, reader, named=labels.positive is not None)
    with write_rows(output, inputs=[*table.paths, *also_read]) as write:
        for item in items:
            write(item.row.extended({"debias_strategy": "original", "debias_origin": None}))
        for added in result.added:
            fields = negative if pool else items[added.origin].row.fields | blank
            write(_marked(fields | {reader.text: added.text}, added))
    logger.info(result.summary())


def _marked(fields: dict[str, Any], added: "Added") -> dict[str, Any]:
    marks = {"debias_strategy": added.strategy, "debias_origin": added.origin + 1}
    return Row(fields, added.origin + 1).extended(marks)


def _plainest_negative(items: list[_Item], reader: _Reader, *, named: bool) -> dict[str, Any]:
    """An empty row with the label and split of a negative training row, as the file spells them."""
    rows = [item.row for item in items if item.label is False]
    if named:
        cells = [str(row.fields[reader.label]) for row in rows]
        model = rows[cells.index(max(sorted(set(cells)), key=cells.count))]
    else:
        model = min(rows, key=lambda row: row.label(reader.label) or 0)
    kept = (reader.label, reader.split)
    return {name: value if name in kept else None for name, value in model.fields.items()}


def _read_pool(path: Path, column: str | None, label: str, flags: Labels) -> list[str]:
    """The pool's texts. A row that the pool itself labels positive or holds out is left empty."""
    table = read_table(path)
    if column is not None:
        column = table.column(column, flag="--pool-column")
    try:
        column = table.text_column(column)
    except InputError as error:
        raise InputError(str(error).replace("--text-column", "--pool-column")) from None
    if table.find(label) is None:
        return list(table.parse(lambda row: row.text(column)))
    own = Labels(label_column=label, positive=flags.positive, label_threshold=flags.label_threshold)
    items = _Reader(table, column, own, None).items()
    return [item.text if item.label is False else "" for item in items]


def _read_keywords(path: Path) -> Keywords:
    table = read_table(path, ReadOptions(format="text"))
    return Keywords(table.parse(lambda row: row.text(table.columns[0])))
