"""`spacy-tidal debias`: a training set with rows added to even out its label rates."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..corpus.chunks import Workers, map_chunks
from ..corpus.labelled_rows import LabelledRow, LabelledRows
from ..corpus.progress import Progress
from ..errors import InputError
from ..swaps.keywords import Keywords
from ..tables import ReadOptions, Row, column_key, read_table, write_rows
from ..tables.writer import output_format
from .counterfactuals import Exclusions
from .options import Inputs, Jobs, LabelColumn, Output, Pipeline

if TYPE_CHECKING:
    from ..debiasing import Added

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
    from ..debiasing import Plan, Training, rebalance
    from ..pipeline.defaults import lexicon_of

    output_format(output)
    also_read = [*pipeline.files, *(str(path) for path in (pool, keywords) if path)]
    table = inputs.open(output, also_read=also_read)
    reader = LabelledRows(
        table,
        text_column=inputs.text_column,
        attack_column=exclusions.column(table),
        **asdict(labels),
    )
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


def _plainest_negative(
    items: list[LabelledRow], reader: LabelledRows, *, named: bool
) -> dict[str, Any]:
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
    items = LabelledRows(
        table,
        text_column=column,
        label_column=label,
        positive=flags.positive,
        label_threshold=flags.label_threshold,
    )
    return [item.text if item.label is False else "" for item in items]


def _read_keywords(path: Path) -> Keywords:
    table = read_table(path, ReadOptions(format="text"))
    return Keywords(table.parse(lambda row: row.text(table.columns[0])))
