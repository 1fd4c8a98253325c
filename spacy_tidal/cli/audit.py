"""`spacy-tidal audit`: from a table of texts to a bias report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from ..tables.columns import Names
from .options import Fast, Inputs, JsonFile, Page, Pipeline, Workers, flag


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Which column is which."""

    label_column: Annotated[
        list[str] | None, flag("NAME", "The true labels. Repeat it for a multi-label model.")
    ] = None
    score_column: Annotated[
        list[str] | None, flag("NAME", "A model's scores. Repeat it to compare models.")
    ] = None
    identity_column: Annotated[
        list[str] | None,
        flag("NAME", "Slice by this 0/1 column, not by mentions. Can be repeated."),
    ] = None
    attack_column: Annotated[
        str | None, flag("NAME", "Marks texts not to swap; identity_attack if there is one.")
    ] = None
    pair_column: Annotated[
        str | None, flag("NAME", "The template or case, within which to compare subgroups.")
    ] = None
    weight_column: Annotated[str | None, flag("NAME", "How much each row counts.")] = None
    by: Annotated[
        str | None, flag("NAME", "Also give the figures for each source, version or month.")
    ] = None
    removed_column: Annotated[
        str | None, flag("NAME", "Audit a filter: whether, or why, it removed each text.")
    ] = None

    def arguments(self) -> dict[str, Any]:
        return {
            "labels": Names(self.label_column) if self.label_column else None,
            "scores": Names(self.score_column) if self.score_column else None,
            "identities": self.identity_column or None,
            "attacks": self.attack_column,
            "pairs": self.pair_column,
            "weights": self.weight_column,
            "by": self.by,
            "removed": self.removed_column,
        }


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The flags that are arguments of the same name."""

    positive: Annotated[
        list[str] | None, flag("CLASS", "A positive class, if labels are names. Can be repeated.")
    ] = None
    label_threshold: Annotated[
        float, flag("SHARE", "The share of raters that makes a label positive.")
    ] = 0.5
    label_name: Annotated[
        str | None, flag("WORD", "The report's word for positive, such as toxic.")
    ] = None
    model_class: Annotated[
        list[str] | None,
        flag("CLASS", "A model's class that stands for positive. Can be repeated."),
    ] = None
    by_class: Annotated[bool, Option("--by-class", help="Audit each class against the rest.")] = (
        False
    )
    removed_files: Annotated[
        list[Path] | None, flag("PATH", "Audit a filter: a file or folder of what it removed.")
    ] = None
    blocklist: Annotated[
        Path | None, flag("FILE", "Audit a filter that removes texts with any of these words.")
    ] = None
    function_to_apply: Annotated[
        str | None, flag("NAME", "For a Hugging Face model's logits: sigmoid, softmax or none.")
    ] = None
    threshold: Annotated[
        float | None,
        flag("SCORE", "The score from which a text is flagged; for probabilities, 0.5."),
    ] = None
    at_fpr: Annotated[
        float | None,
        flag("RATE", "Set each model's threshold by its overall false positive rate."),
    ] = None
    min_size: Annotated[int, flag("N", "Slices with fewer texts give no finding.")] = 30
    sample: Annotated[int, flag("N", "How many texts to swap identities in, with --model.")] = 500
    seed: Annotated[int, flag("N", "For the sample and its swaps.")] = 0
    templates: Annotated[
        bool, Option(help="Send the model our test sentences, some of which are abusive.")
    ] = True
    max_calls: Annotated[
        int | None, flag("N", "Send the models nothing if they would get more texts than this.")
    ] = None
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the texts for the models; send and write nothing.")
    ] = False
    portrayal: Annotated[bool, Option("--portrayal", help="Add the maps of `portray`.")] = False
    fast: Fast = False
    fail_under: Annotated[
        list[str] | None, flag("FIGURE=X", "Exit 1 if a subgroup is below this: bpsn_auc=0.8.")
    ] = None
    fail_over: Annotated[
        list[str] | None,
        flag("FIGURE=X", "Exit 1 if one is above this: flip_rate=0.05, findings=0."),
    ] = None
    baseline: Annotated[
        str | None, flag("NAME", "The model or score column to compare the others with.")
    ] = None
    fail_worse: Annotated[
        list[str] | None,
        flag("FIGURE=X", "Exit 1 if a model is surely, and this much, worse than it."),
    ] = None


def command(
    inputs: Inputs,
    columns: Columns,
    choices: Choices,
    pipeline: Pipeline,
    workers: Workers,
    model: Annotated[
        list[str] | None,
        flag(
            "NAME",
            "A Hugging Face classifier, a spaCy pipeline, or FILE.py:FUNCTION, which is run. "
            "Repeat it to compare models.",
        ),
    ] = None,
    output: Page = None,
    json_file: JsonFile = None,
    slices: Annotated[
        Path | None, flag("FILE", "Write a 0/1 table of rows by slices here.")
    ] = None,
) -> None:
    """Report who the texts mention, and how labels, scores and a model treat each identity.

    It reports what its input allows: texts alone, or with --label-column, --score-column, --model
    or any mix of them. A summary is printed; -o writes the full report.
    """
    outputs = {"output": output, "json": json_file, "slices": slices}
    shared: dict[str, Any] = (
        inputs.arguments() | pipeline.arguments() | workers.arguments() | outputs
    )
    result = spacy_tidal.audit(
        inputs.paths, predict=model or None, **columns.arguments() | vars(choices) | shared
    )
    echo(result, err=takes_standard_output(*outputs.values()))
    if not result.passed:
        raise Exit(1)
