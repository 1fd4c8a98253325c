"""`spacy-tidal counterfactuals`: each text of a file, rewritten to be about other people."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option, echo

import spacy_tidal

from .options import STANDARD_STREAM, Inputs, Output, Pipeline, Workers


@dataclass(frozen=True, kw_only=True)
class Exclusions:
    """The texts that are not rewritten, because a swap could change their label (TIDE C.2)."""

    attack_column: Annotated[
        str | None,
        Option(metavar="NAME", help="Labels of identity attacks; identity_attack if there is one."),
    ] = None
    keep_attacks: Annotated[
        bool, Option("--keep-attacks", help="Also rewrite labelled identity attacks.")
    ] = False
    keep_slurs: Annotated[bool, Option("--keep-slurs", help="Also rewrite texts with slurs.")] = (
        False
    )

    def arguments(self) -> dict[str, Any]:
        kept = {"keep_attacks": self.keep_attacks, "keep_slurs": self.keep_slurs}
        return {"attacks": self.attack_column, **kept}


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    exclusions: Exclusions,
    workers: Workers,
    output: Output = None,
    to: Annotated[
        str | None,
        Option(metavar="SUBGROUP", help="Rewrite toward this one, such as hindu, or they."),
    ] = None,
    strategy: Annotated[
        str, Option(metavar="NAME", help="Without --to: common, least-similar or ablation.")
    ] = "common",
    n: Annotated[
        int, Option("-n", "--n", min=1, metavar="N", help="The most to write for one text.")
    ] = 5,
    seed: Annotated[int, Option(metavar="N", help="Changes which subgroups are drawn.")] = 0,
    names: Annotated[
        bool, Option("--names", help="Change people's names with their gender or race.")
    ] = False,
) -> None:
    """Write a row for each counterfactual: the original's fields, `counterfactual` and `edits`.

    Texts with a slur, and those labelled as identity attacks, are left out and counted.
    """
    result = spacy_tidal.counterfactuals(
        inputs.paths,
        to=to,
        n=n,
        seed=seed,
        strategy=strategy,
        names=names,
        output=output or STANDARD_STREAM,
        **inputs.arguments() | pipeline.arguments() | workers.arguments() | exclusions.arguments(),
    )
    echo(result, err=True)
