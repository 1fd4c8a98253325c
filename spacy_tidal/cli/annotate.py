"""`spacy-tidal annotate`: each row of a file with its identity mentions."""

from typing import Annotated

from typer import Option, echo

import spacy_tidal

from .options import STANDARD_STREAM, Inputs, Output, Pipeline, Workers


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Workers,
    output: Output = None,
    able: Annotated[
        bool,
        Option(
            "--able",
            help="Add agency and beliefs: the stereotype that a text evokes, as learnt from US "
            "data. Never a fact about a person, nor a reading of the wording.",
        ),
    ] = False,
    portrayal: Annotated[
        bool, Option("--portrayal", help="Add what the wording says of each mention.")
    ] = False,
) -> None:
    """Write each row with its own fields and `identities`, the identity mentions in its text.

    The output's name gives its format: .jsonl, .json, .csv, .tsv, .parquet, .xlsx or .spacy.
    If a run that writes to a file is stopped, the same command resumes it.
    """
    shared = inputs.arguments() | pipeline.arguments() | workers.arguments()
    output = output or STANDARD_STREAM
    echo(
        spacy_tidal.annotate(inputs.paths, able=able, portrayal=portrayal, output=output, **shared),
        err=True,
    )
