"""`spacy-tidal agreement`: how well raters agree, and what their labels cost."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import InputError
from ..labelling.exports import read_judgements
from ..labelling.judgements import Judgement, answer
from ..labelling.sheets import Layout
from ..labelling.study import Design, analyse
from ..labelling.summary import agreement_summary
from ..tables import atomic_output, write_text
from .options import Files, Output

logger = logging.getLogger("spacy_tidal")


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Where a table keeps what. Exports of Label Studio and Prodigy need none of these."""

    raters: Annotated[
        str | None, Option(metavar="NAMES", help="A wide table's raters: a,b,c or 'label_*'.")
    ] = None
    rater_column: Annotated[
        str | None, Option(metavar="NAME", help="Who gave the judgement, in a long table.")
    ] = None
    label_column: Annotated[
        str | None, Option(metavar="NAME", help="The judgement, in a long table.")
    ] = None
    time_column: Annotated[
        str | None, Option(metavar="NAME", help="The seconds it took, in a long table.")
    ] = None
    item_column: Annotated[str | None, Option(metavar="NAME", help="What was rated.")] = None
    condition_column: Annotated[
        str | None, Option(metavar="NAME", help="The condition, if there are several.")
    ] = None

    def layout(self) -> Layout:
        return Layout(**{**vars(self), "raters": _split(self.raters)})


@dataclass(frozen=True, kw_only=True)
class Study:
    """What to measure, and against what."""

    by_file: Annotated[bool, Option("--by-file", help="Compare the input files as conditions.")] = (
        False
    )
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

    def design(self) -> Design:
        return Design(
            baseline=self.baseline,
            reference=self.reference,
            level=self.level.lower(),
            categories=tuple(map(answer, _split(self.categories))) or None,
            threshold=self.threshold,
            min_judgements=self.min_judgements,
        )


def command(
    inputs: Files,
    columns: Columns,
    study: Study,
    output: Output = None,
    json_file: Annotated[
        Path | None, Option("--json", metavar="FILE", help="Also write every figure as JSON.")
    ] = None,
    train: Annotated[
        Path | None,
        Option("--docbin", metavar="FILE", help="Write the agreed mentions, for identity_ner."),
    ] = None,
    dev: Annotated[
        Path | None,
        Option("--dev-docbin", metavar="FILE", help="Put a fifth of those texts here instead."),
    ] = None,
) -> None:
    """Report percent agreement, Krippendorff's alpha, Gwet's AC1, F1, time and cost.

    It reads Label Studio's JSON export, Prodigy's JSONL, and tables with a row per judgement or
    a column per rater. An output whose name ends in .json gets JSON.
    """
    if dev and not train:
        raise InputError("--dev-docbin takes its texts from --docbin. Pass that too.")
    table = inputs.open(output, json_file, train, dev)
    judgements = read_judgements(
        table, columns.layout(), reference=study.reference, by_file=study.by_file
    )
    report = analyse(judgements, study.design())
    if not any(part["items"] for parts in report["questions"].values() for part in parts.values()):
        logger.warning("No item has two raters, so agreement is undefined.")
    if train:
        _write_docbins(judgements, train, dev)
    as_json = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
    if json_file:
        write_text(json_file, as_json)
    if output is not None or str(json_file) != "-":
        is_json = output is not None and output.suffix.lower() == ".json"
        write_text(output, as_json if is_json else agreement_summary(report))


def _write_docbins(judgements: list[Judgement], train: Path, dev: Path | None) -> None:
    import spacy

    from ..labelling.corrections import corrected_docs, to_bytes

    corpus = corrected_docs(judgements, spacy.blank("en"))
    parts = zip((train, dev), corpus.split(), strict=True) if dev else [(train, corpus.docs)]
    for path, docs in parts:
        with atomic_output(path) as file:
            file.write(to_bytes(docs))
        logger.info(f"Wrote {len(docs):,} text(s) to {path}.")
    if corpus.disputed:
        logger.warning(f"Left out {corpus.disputed:,} text(s) on which the raters are split.")


def _split(names: str | None) -> list[str]:
    return [name.strip() for name in (names or "").split(",") if name.strip()]
