"""`spacy-tidal agreement`: how well raters agree, and what their labels cost."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import STANDARD_STREAM, Files, JsonFile, Output


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Where a table keeps what. Exports of Label Studio and Prodigy need none of these."""

    raters: Annotated[
        str | None, Option(metavar="NAMES", help="A wide table's raters: a,b,c or 'label_*'.")
    ] = None
    rater_column: Annotated[
        str | None, Option(metavar="NAME", help="Who gave the judgement, in a long table.")
    ] = None
    labels: Annotated[
        str | None, Option("--label-column", metavar="NAME", help="The judgement, in a long table.")
    ] = None
    time_column: Annotated[
        str | None, Option(metavar="NAME", help="The seconds it took, in a long table.")
    ] = None
    item_column: Annotated[str | None, Option(metavar="NAME", help="What was rated.")] = None
    condition_column: Annotated[
        str | None, Option(metavar="NAME", help="The condition, if there are several.")
    ] = None
    separator: Annotated[
        str | None,
        Option(metavar="MARK", help="What parts several answers in a cell: '#', newline or none."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class Study:
    """What to measure, and against what."""

    by_file: Annotated[bool, Option("--by-file", help="Compare the input files as conditions.")] = (
        False
    )
    rater_ids: Annotated[
        str | None,
        Option(
            metavar="SCOPE", help="Whether an id in two files is one rater: shared or per-file."
        ),
    ] = None
    baseline: Annotated[
        str | None, Option(metavar="NAME", help="The condition to compare the others with.")
    ] = None
    reference: Annotated[
        str | None, Option(metavar="NAME", help="The column, rater or condition to score F1 on.")
    ] = None
    level: Annotated[
        str, Option(metavar="NAME", help="For alpha: nominal, ordinal, interval or ratio.")
    ] = "nominal"
    categories: Annotated[
        str | None, Option(metavar="LABELS", help="The whole scale in order: low,medium,high.")
    ] = None
    threshold: Annotated[
        float, Option(metavar="SHARE", help="The agreement at which an item needs no more raters.")
    ] = 0.7
    min_judgements: Annotated[
        int, Option(min=2, metavar="N", help="The judgements that each item gets before that.")
    ] = 3


def command(
    inputs: Files,
    columns: Columns,
    study: Study,
    output: Output = None,
    json_file: JsonFile = None,
    docbin: Annotated[
        Path | None,
        Option("--docbin", metavar="FILE", help="Write the agreed mentions, for identity_ner."),
    ] = None,
    dev_docbin: Annotated[
        Path | None,
        Option("--dev-docbin", metavar="FILE", help="Put a fifth of those texts here instead."),
    ] = None,
) -> None:
    """Report percent agreement, Krippendorff's alpha, Gwet's AC1, F1, time and cost.

    It reads Label Studio's JSON export, Prodigy's JSONL, and tables with a row per judgement or
    a column per rater. An output whose name ends in .json gets JSON.
    """
    spacy_tidal.agreement(
        inputs.paths,
        output=output or (None if takes_standard_output(json_file) else STANDARD_STREAM),
        json=json_file,
        docbin=docbin,
        dev_docbin=dev_docbin,
        **inputs.arguments() | vars(columns) | vars(study),
    )
