"""`spacy-tidal annotate`: each row of a file with its identity mentions."""

from typing import Annotated

from typer import Option, echo

import spacy_tidal

from .options import Fast, Inputs, Pipeline, Workers


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Workers,
    output: Annotated[
        str, Option("--output", "-o", metavar="FILE", help="A file, or a FOLDER/ for parts.")
    ] = "-",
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
    fast: Fast = False,
) -> None:
    """Write each row with its own fields and `identities`, the identity mentions in its text.

    The output's name gives its format: .jsonl, .json, .csv, .tsv, .parquet, .xlsx or .spacy.
    If a run that writes to a file is stopped, the same command resumes it.
    In a folder, each worker writes whole parts, and a rerun does only the missing ones.
    """
    shared = inputs.arguments() | pipeline.arguments() | workers.arguments()
    shared |= {"able": able, "portrayal": portrayal, "fast": fast}
    echo(spacy_tidal.annotate(inputs.paths, output=output, **shared), err=True)
