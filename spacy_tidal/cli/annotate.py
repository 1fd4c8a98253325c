"""`spacy-tidal annotate`: each row of a file with its identity mentions."""

from typing import Annotated

from typer import Option

from ..annotating.run import annotate_table
from .options import Cluster, Inputs, Output, Pipeline


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Cluster,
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
    spec = pipeline.spec(able=able, portrayal=portrayal)
    table = inputs.open(output, also_read=pipeline.files)
    annotate_table(table, table.text_column(inputs.text_column), output, spec, workers)
