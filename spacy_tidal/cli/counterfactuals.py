"""`spacy-tidal counterfactuals`: each text of a file, rewritten to be about other people."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..corpus.chunks import Workers, map_chunks
from ..corpus.labelled_rows import is_attack
from ..corpus.progress import Progress
from ..errors import InputError
from ..tables import Table, write_rows
from .options import Inputs, Jobs, Output, Pipeline

if TYPE_CHECKING:
    from spacy.language import Language

logger = logging.getLogger("spacy_tidal")

STRATEGIES = ("common", "least_similar", "ablation")
_LEFT_OUT = {
    "slur": "with a slur (--keep-slurs)",
    "attack": "labelled as identity attacks (--keep-attacks)",
    "nothing": "with nothing to swap",
}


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

    def column(self, table: Table) -> str | None:
        if self.keep_attacks:
            return None
        if self.attack_column is None:
            return table.find("identity_attack")
        return table.column(self.attack_column, flag="--attack-column")


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    exclusions: Exclusions,
    output: Output = None,
    to: Annotated[
        str | None, Option(metavar="SUBGROUP", help="Rewrite toward this one, such as hindu.")
    ] = None,
    strategy: Annotated[
        str, Option(metavar="NAME", help="Without --to: common, least-similar or ablation.")
    ] = "common",
    n: Annotated[
        int, Option("-n", "--n", min=1, metavar="N", help="The most to write for one text.")
    ] = 5,
    seed: Annotated[int, Option(metavar="N", help="Changes which subgroups are drawn.")] = 0,
    jobs: Jobs = 1,
) -> None:
    """Write a row for each counterfactual: the original's fields, `counterfactual` and `edits`.

    Texts with a slur, and those labelled as identity attacks, are left out and counted.
    """
    strategy = strategy.lower().replace("-", "_")
    if strategy not in STRATEGIES:
        raise InputError(f"--strategy is {strategy!r}; use common, least-similar or ablation.")
    if to is not None and strategy != "common":
        raise InputError("Pass --to or --strategy, not both: --to names the one target.")
    table = inputs.open(output, also_read=pipeline.files)
    column, attacks = table.text_column(inputs.text_column), exclusions.column(table)
    rewrite = partial(
        _rewrite, to=to, strategy=strategy, n=n, seed=seed, keep_slurs=exclusions.keep_slurs
    )
    if to is not None:
        rewrite(pipeline.spec().load(), [("", False)])  # an unknown subgroup stops us here
    items = table.parse(lambda row: (row, row.text(column), is_attack(row, attacks)))
    chunks = map_chunks(
        rewrite,
        items,
        pipeline.spec(),
        Workers(jobs),
        send=lambda item: item[1:],
        progress=Progress(table.share_read),
    )
    counts: Counter[str] = Counter()
    header = [*table.columns, "source_row", "counterfactual", "edits"]
    with write_rows(
        output, inputs=table.paths, columns=header, text_column="counterfactual"
    ) as write:
        for chunk, results in chunks:
            for (row, _, _), (outcome, records) in zip(chunk, results, strict=True):
                counts.update({"read": 1, outcome: 1, "written": len(records)})
                for record in records:
                    write(row.extended({"source_row": counts["read"], **record}))
    left_out = [f"{counts[key]:,} {reason}" for key, reason in _LEFT_OUT.items() if counts[key]]
    logger.info(
        f"Wrote {counts['written']:,} counterfactual(s) of {counts['swapped']:,} of "
        f"{counts['read']:,} text(s)." + (f" Left out: {', '.join(left_out)}." if left_out else "")
    )


def _rewrite(
    nlp: "Language",
    items: list[tuple[str, bool]],
    *,
    to: str | None,
    strategy: str,
    n: int,
    seed: int,
    keep_slurs: bool,
) -> list[tuple[str, list[dict[str, Any]]]]:
    """For each text, what became of it and the fields of its counterfactuals."""
    from ..pipeline.defaults import lexicon_of
    from ..swaps import Swapper

    least_similar = strategy == "least_similar"
    swapper = Swapper(lexicon_of(nlp), strategy="least_similar" if least_similar else "common")
    outcomes: list[tuple[str, list[dict[str, Any]]]] = []
    for doc, attack in nlp.pipe(items, as_tuples=True):
        source = swapper.read(doc)
        if attack or (source.has_slur and not keep_slurs):
            outcomes.append(("attack" if attack else "slur", []))
            continue
        if strategy == "ablation":
            results = [source.ablate()]
        else:
            results = source.seeded(n, seed) if to is None else source.toward(to)
        records = [
            {"counterfactual": result.text, "edits": [asdict(edit) for edit in result.edits]}
            for result in results
            if result.edits
        ]
        outcomes.append(("swapped" if records else "nothing", records))
    return outcomes
