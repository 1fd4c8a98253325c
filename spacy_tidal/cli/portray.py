"""`spacy-tidal portray`: from a corpus to the map of agency and beliefs."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import Inputs, JsonFile, Page, Pipeline, Workers


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Workers,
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
    outputs = {"output": output, "json": json_file, "csv": csv_file, "mentions": mentions}
    shared = inputs.arguments() | pipeline.arguments() | workers.arguments() | outputs
    result = spacy_tidal.portray(inputs.paths, by=by, min_size=min_size, **shared)
    echo(result, err=takes_standard_output(*outputs.values()))
