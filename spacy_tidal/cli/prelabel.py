"""`spacy-tidal prelabel`: tasks for raters, with the identity terms pointed out."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

import spacy_tidal

from .options import STANDARD_STREAM, Inputs, Output, Pipeline, Workers


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    workers: Workers,
    output: Output = None,
    job: Annotated[str, Option(metavar="NAME", help="identities or toxicity.")] = "identities",
    tool: Annotated[
        str | None,
        Option(metavar="NAME", help="label-studio, or prodigy (the default for a .jsonl output)."),
    ] = None,
    assist: Annotated[
        str, Option(metavar="LEVEL", help="none, group, or connotation (with the group).")
    ] = "group",
    disambiguation: Annotated[
        bool, Option(help='Without it, raters see every match, even "White House".')
    ] = True,
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Draw N texts, balanced across groups.")
    ] = None,
    with_no_mention: Annotated[
        bool, Option("--with-no-mention", help="Sample texts with no mention as one more group.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="Changes the sample.")] = 0,
    config: Annotated[
        Path | None,
        Option(metavar="FILE", help="Label Studio's labelling config; by default OUTPUT as .xml."),
    ] = None,
) -> None:
    """Write tasks for Label Studio or Prodigy: marking identities, or judging toxicity.

    The same seed draws the same texts at every level of help, so that `spacy-tidal agreement`
    can compare the levels. Context can sway raters.
    """
    result = spacy_tidal.prelabel(
        inputs.paths,
        job=job,
        tool=tool,
        assist=assist,
        disambiguation=disambiguation,
        sample=sample,
        with_no_mention=with_no_mention,
        seed=seed,
        output=output or STANDARD_STREAM,
        config=config,
        **inputs.arguments() | pipeline.arguments() | workers.arguments(),
    )
    echo(result, err=True)
