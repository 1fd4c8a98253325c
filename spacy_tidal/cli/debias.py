"""`spacy-tidal debias`: a training set with rows added or weighted to even out its label rates."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

import spacy_tidal

from .counterfactuals import Exclusions
from .options import STANDARD_STREAM, Inputs, LabelColumn, Output, Pipeline, Workers


def command(
    inputs: Inputs,
    exclusions: Exclusions,
    pipeline: Pipeline,
    workers: Workers,
    output: Output = None,
    label_column: LabelColumn = None,
    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The positive class, if labels are names.")
    ] = None,
    label_threshold: Annotated[
        float, Option(metavar="SHARE", help="The share of raters that makes a label positive.")
    ] = 0.5,
    split_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of splits; split if there is one.")
    ] = None,
    train_split: Annotated[
        str | None, Option(metavar="VALUE", help="What marks a training row, if not train.")
    ] = None,
    strategy: Annotated[
        str | None,
        Option(metavar="NAME", help="counterfactual (default), weight, least-similar or sourcing."),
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
) -> None:
    """Write every row, then new ones that even out the label rates of the subgroups mentioned.

    `debias_strategy` marks a new row, and `debias_origin` is the row that it was made from.
    Nothing is made from a validation or test split. The strategy weight adds only `debias_weight`.
    """
    result = spacy_tidal.debias(
        inputs.paths,
        label_column,
        strategy=strategy,
        n=n,
        seed=seed,
        positive=positive,
        label_threshold=label_threshold,
        split=split_column,
        train_split=train_split,
        pool=pool,
        pool_column=pool_column,
        keywords=keywords,
        output=output or STANDARD_STREAM,
        **exclusions.arguments(),
        **inputs.arguments() | pipeline.arguments() | workers.arguments(),
    )
    echo(result, err=True)
