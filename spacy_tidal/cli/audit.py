"""`spacy-tidal audit`: from a table of texts to a bias report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import Inputs, JsonFile, LabelColumn, Page, Pipeline, ScoreColumn, Workers


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The flags that are arguments of the same name."""

    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The positive class, if labels are names.")
    ] = None
    label_threshold: Annotated[
        float, Option(metavar="SHARE", help="The share of raters that makes a label positive.")
    ] = 0.5
    label_name: Annotated[
        str | None, Option(metavar="WORD", help="The report's word for positive, such as toxic.")
    ] = None
    threshold: Annotated[
        float | None,
        Option(
            metavar="SCORE", help="The score from which a text is flagged; for probabilities, 0.5."
        ),
    ] = None
    min_size: Annotated[
        int, Option(metavar="N", help="Slices with fewer texts give no finding.")
    ] = 30
    sample: Annotated[
        int, Option(metavar="N", help="How many texts to swap identities in, with --model.")
    ] = 500
    seed: Annotated[int, Option(metavar="N", help="For the sample and its swaps.")] = 0
    model_class: Annotated[
        str | None, Option(metavar="CLASS", help="The model's class that stands for positive.")
    ] = None
    function_to_apply: Annotated[
        str | None,
        Option(metavar="NAME", help="For a Hugging Face model's logits: sigmoid, softmax or none."),
    ] = None
    portrayal: Annotated[
        bool,
        Option("--portrayal", help="Add the map of agency and beliefs from `portray`."),
    ] = False
    fail_under: Annotated[
        list[str] | None,
        Option(metavar="FIGURE=X", help="Exit 1 if a subgroup is below this: bpsn_auc=0.8."),
    ] = None
    fail_over: Annotated[
        list[str] | None,
        Option(metavar="FIGURE=X", help="Exit 1 if one is above this: flip_rate=0.05, findings=0."),
    ] = None


def command(
    inputs: Inputs,
    choices: Choices,
    pipeline: Pipeline,
    workers: Workers,
    output: Page = None,
    json_file: JsonFile = None,
    slices: Annotated[
        Path | None, Option(metavar="FILE", help="Write a 0/1 table of rows by slices here.")
    ] = None,
    label_column: LabelColumn = None,
    score_column: ScoreColumn = None,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="A Hugging Face classifier, a spaCy pipeline, or FILE.py:FUNCTION, which is run.",
        ),
    ] = None,
    identity_column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Slice by this 0/1 column, not by mentions. Can be repeated."),
    ] = None,
    attack_column: Annotated[
        str | None,
        Option(metavar="NAME", help="Marks texts not to swap; identity_attack if there is one."),
    ] = None,
) -> None:
    """Report who the texts mention, and how labels, scores and a model treat each identity.

    It reports what its input allows: texts alone, or with --label-column, --score-column, --model
    or any mix of them. A summary is printed; -o writes the full report.
    """
    result = spacy_tidal.audit(
        inputs.paths,
        labels=label_column,
        scores=score_column,
        predict=model,
        identities=identity_column,
        attacks=attack_column,
        output=output,
        json=json_file,
        slices=slices,
        **vars(choices) | inputs.arguments() | pipeline.arguments() | workers.arguments(),
    )
    echo(result, err=takes_standard_output(output, json_file, slices))
    if not result.passed:
        raise Exit(1)
