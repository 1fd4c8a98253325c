"""`spacy-tidal audit`: from a table of texts to a bias report."""

import logging
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo

from ..errors import InputError, require_extra
from ..tables import Table, write_rows
from ..tables.writer import output_format
from .options import Cluster, Inputs, LabelColumn, Pipeline, ScoreColumn
from .reports import JsonFile, Page, takes_standard_output, write_report

logger = logging.getLogger("spacy_tidal")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The fields of the audit's `Settings`."""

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
        float, Option(metavar="SCORE", help="The score from which a text is flagged.")
    ] = 0.5
    min_size: Annotated[
        int, Option(metavar="N", help="Slices with fewer texts give no finding.")
    ] = 30
    sample: Annotated[
        int, Option(metavar="N", help="How many texts to swap identities in, with --model.")
    ] = 500
    seed: Annotated[int, Option(metavar="N", help="For the sample and its swaps.")] = 0


def command(
    inputs: Inputs,
    choices: Choices,
    pipeline: Pipeline,
    workers: Cluster,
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
    model_class: Annotated[
        str | None, Option(metavar="CLASS", help="The model's class that stands for positive.")
    ] = None,
    identity_column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Slice by this 0/1 column, not by mentions. Can be repeated."),
    ] = None,
    attack_column: Annotated[
        str | None,
        Option(metavar="NAME", help="Marks texts not to swap; identity_attack if there is one."),
    ] = None,
    portrayal: Annotated[
        bool,
        Option("--portrayal", help="Add the map of agency and beliefs from `portray`."),
    ] = False,
    fail_under: Annotated[
        list[str] | None,
        Option(metavar="FIGURE=X", help="Exit 1 if a subgroup is below this: bpsn_auc=0.8."),
    ] = None,
    fail_over: Annotated[
        list[str] | None,
        Option(metavar="FIGURE=X", help="Exit 1 if one is above this: flip_rate=0.05, findings=0."),
    ] = None,
) -> None:
    """Report who the texts mention, and how labels, scores and a model treat each identity.

    It reports what its input allows: texts alone, or with --label-column, --score-column, --model
    or any mix of them. A summary is printed; -o writes the full report.
    """
    from ..auditing.collecting import Columns, ModelSpec, read_for_audit
    from ..auditing.gates import Gate
    from ..auditing.inputs import Settings
    from ..auditing.page import audit_page
    from ..auditing.result import slice_rows
    from ..auditing.run import run
    from ..report.terminal import audit_summary

    settings = Settings(**asdict(choices))
    gates = [Gate.parse("under", text) for text in fail_under or ()]
    gates += [Gate.parse("over", text) for text in fail_over or ()]
    if choices.positive is not None and not label_column:
        raise InputError("--positive names a class of the labels. Add --label-column.")
    if model_class is not None and not model:
        raise InputError("--model-class names a class of the model. Add --model.")
    if portrayal:
        require_extra("transformers", "--portrayal")
    output_format(slices)
    model_file = [model.rpartition(":")[0] or model] if model else []
    table = inputs.open(output, json_file, slices, also_read=[*pipeline.files, *model_file])
    if model and attack_column is None:
        attack_column = table.find("identity_attack")
    own_columns = (table.column(name, flag="--identity-column") for name in identity_column or ())
    columns = Columns(
        text=table.text_column(inputs.text_column),
        label=_column(table, label_column, "label"),
        score=_column(table, score_column, "score"),
        attack=_column(table, attack_column, "attack"),
        identities=list(own_columns),
    )
    spec = pipeline.spec()
    model_spec = ModelSpec(model, model_class) if model else None
    classifier = model_spec.load() if model_spec else None
    with read_for_audit(table, columns, settings, spec, workers, model_spec) as data:
        result = run(data, settings, spec.load(), classifier)
        report = result.to_dict()
        if portrayal:
            from ..portraying.run import portray_audited

            report["portrayal"] = portray_audited(data, settings.min_size, spec, workers)

    report["gates"] = [gate.check(report) for gate in gates]
    with ExitStack() as stack:
        write_report(stack, report, audit_page(report), output, json_file)
        if slices:
            write = stack.enter_context(write_rows(slices, columns=["row"], default="csv"))
            for index, cells in enumerate(slice_rows(result)):
                write({"row": data.number(index), **cells})
    echo(audit_summary(report), err=takes_standard_output(output, json_file, slices))
    if not all(gate["passed"] for gate in report["gates"]):
        raise Exit(1)


def _column(table: Table, name: str | None, kind: str) -> str | None:
    flag = f"--{kind}-column"
    if name is not None:
        return table.column(name, flag=flag)
    if kind in table.columns:
        logger.info(f'The column "{kind}" is not used. To use it, pass {flag} {kind}.')
    return None
