"""`spacy-tidal portray`: from a corpus to the map of agency and beliefs."""

from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from ..corpus import Progress
from ..tables import Row, write_rows
from ..tables.writer import output_format
from .options import Cluster, Inputs, Pipeline
from .reports import JsonFile, Page, takes_standard_output, write_report

_NO_VALUE = "(empty)"


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Cluster,
    output: Page = None,
    json_file: JsonFile = None,
    csv_file: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write a row for each point here.")
    ] = None,
    mentions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write every mention here, with its scores and sentence."),
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Compare this column's values: sources, years or labels."),
    ] = None,
    min_size: Annotated[
        int, Option(min=1, metavar="N", help="Points with fewer texts are marked as small.")
    ] = 30,
) -> None:
    """Map how the texts portray each subgroup, on agency and beliefs.

    Portrayal is what the wording says of a mention, read with the group hidden. Beside it stands
    the stereotype that the same sentences evoke (ABLE), as learnt from US data. Neither is a fact
    about a group. A summary is printed; -o writes the full report.
    """
    from ..portraying.page import portrayal_page
    from ..portraying.run import MENTION_COLUMNS, Text, portray
    from ..portraying.survey import COLUMNS, Survey, flat_rows
    from ..report.terminal import portrayal_summary

    if output and not csv_file and output.suffix.lower() in (".csv", ".tsv"):
        output, csv_file = None, output
    outputs = output, json_file, csv_file, mentions
    for path in (csv_file, mentions):
        output_format(path)
    table = inputs.open(*outputs, also_read=pipeline.files)
    column = table.text_column(inputs.text_column)
    by = None if by is None else table.column(by, flag="--by")
    numbers = count(1)

    def parse(row: Row) -> Text:
        text, value = row.text(column), "" if by is None else _value(row, by)
        return Text(next(numbers) + table.skipped, text, value)

    with ExitStack() as stack:
        write_mention = None
        if mentions:
            writer = write_rows(mentions, columns=MENTION_COLUMNS, default="csv")
            write_mention = stack.enter_context(writer)
        survey, progress = Survey(by=by, min_size=min_size), Progress(table.share_read)
        report = portray(
            table.parse(parse), survey, pipeline.spec(), workers, progress, write_mention
        )
        report |= {"source": Path(table.name).name, "skipped": table.skipped}
        write_report(stack, report, portrayal_page(report), output, json_file)
        if csv_file:
            write = stack.enter_context(write_rows(csv_file, columns=COLUMNS, default="csv"))
            for row in flat_rows(report):
                write(row)
    echo(portrayal_summary(report), err=takes_standard_output(*outputs))


def _value(row: Row, column: str) -> str:
    cell = row.fields.get(column)
    # A column of years that has a gap comes out of pandas as 2020.0.
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return ("" if cell is None else row.text(column).strip()) or _NO_VALUE
