"""`spacy-tidal portray`: from a corpus to its map, trends and typical words."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import Fast, Inputs, JsonFile, Page, Pipeline, Workers


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Workers,
    output: Page = None,
    by: Annotated[
        str | None,
        Option(
            "--by",
            metavar="COLUMN",
            help="Compare this column's values: sources, parties or labels.",
        ),
    ] = None,
    time: Annotated[
        str | None,
        Option("--time", metavar="COLUMN", help="Find trends over these years or dates."),
    ] = None,
    bin: Annotated[
        str | None,
        Option(
            "--bin", metavar="LENGTH", help="A period: some years, or day, week, month or quarter."
        ),
    ] = None,
    time_format: Annotated[
        str | None,
        Option("--time-format", metavar="FORM", help="The form of the dates, such as %d/%m/%Y."),
    ] = None,
    unit: Annotated[
        str | None,
        Option(
            "--unit",
            metavar="COLUMN",
            help="What intervals and tests count, if not texts: authors.",
        ),
    ] = None,
    min_size: Annotated[
        int, Option(min=1, metavar="N", help="Points with fewer texts are marked as small.")
    ] = 30,
    stereotype: Annotated[
        bool, Option(help="Without the stereotype it is several times faster.")
    ] = True,
    fast: Fast = False,
    json_file: JsonFile = None,
    csv: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write a row for each point here.")
    ] = None,
    trends: Annotated[
        Path | None, Option("--trends", metavar="FILE", help="Write a row for each period here.")
    ] = None,
    words: Annotated[
        Path | None, Option("--words", metavar="FILE", help="Write the typical words here.")
    ] = None,
    mentions: Annotated[
        Path | None,
        Option(
            "--mentions", metavar="FILE", help="Write every mention here, with its scores and row."
        ),
    ] = None,
    plots: Annotated[
        Path | None, Option("--plots", metavar="FOLDER", help="Save every plot here.")
    ] = None,
    plot_format: Annotated[
        str, Option("--plot-format", metavar="NAMES", help="One or more of svg,pdf,png.")
    ] = "svg",
) -> None:
    """Map how the texts portray each subgroup, how that changes, and in which words.

    Portrayal is what the wording says of a mention, read with the group hidden. Beside it stands
    the stereotype that the same sentences evoke (ABLE), as learnt from US data. Neither is a fact
    about a group. A summary is printed; -o writes the full report.
    """
    outputs = {"output": output, "json": json_file, "csv": csv, "mentions": mentions}
    outputs |= {"trends": trends, "words": words}
    shared: dict[str, Any] = inputs.arguments() | pipeline.arguments() | workers.arguments()
    shared |= outputs
    result = spacy_tidal.portray(
        inputs.paths,
        by=by,
        time=time,
        bin=bin,
        time_format=time_format,
        unit=unit,
        min_size=min_size,
        stereotype=stereotype,
        fast=fast,
        plots=plots,
        plot_format=plot_format,
        **shared,
    )
    echo(result, err=takes_standard_output(*outputs.values()))
