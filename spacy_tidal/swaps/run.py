"""`counterfactuals` and `ablate`: one Doc, or each row of a corpus, about other people."""

import warnings
from collections import Counter
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Any, Unpack, get_args

from spacy.tokens import Doc, Span

from ..corpus import (
    Column,
    Corpus,
    Output,
    Pipeline,
    PipelineSource,
    Reading,
    Texts,
    Workers,
    as_path,
)
from ..corpus.cells import is_flagged
from ..errors import InputError, task
from ..lang.edits import Counterfactual
from ..lexicon import LexiconSource
from ..pipeline.mentions import lexicon_of
from ..tables import Row
from .result import ADDED, LEFT_OUT, Rewritten
from .swapper import Source, Swapper
from .targets import Strategy


@task
def counterfactuals(
    texts: Doc | Texts,
    *,
    to: str | None = None,
    n: int = 5,
    seed: int = 0,
    strategy: str = "common",
    names: bool = False,
    keep_slurs: bool = False,
    attacks: Column = None,
    keep_attacks: bool = False,
    output: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Any:
    """The same text about other people: a list for an annotated Doc, and `Rewritten` for a corpus.

    texts: a Doc; or a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    to: a subgroup, or "they". Gives one result, or none if nothing on its axis can be swapped.
    strategy: without `to`, up to `n` results go toward the "common" subgroups or the paper's
        "least_similar"; "ablation" takes the terms out.
    names: change first names with a gender swap, and first and last names toward a race.
    keep_slurs: also rewrite a text with a slur, though a swap may change its label.
    attacks: a column or values that mark the identity attacks, which are left out for that reason.
    output: stream the rows to this file, in place of keeping them.
    """
    plan = _Plan(to, n, seed, str(strategy).lower().replace("-", "_"), names, keep_slurs)
    if isinstance(texts, Doc | Span):
        others = attacks, output, text_column, nlp, language, scheduler
        if reading or any(argument is not None for argument in others):
            raise InputError("A Doc takes no arguments for files or pipelines. Pass [doc.text].")
        source = _read(texts, lexicon, plan.targets)
        if lexicon is None and (unknown := source.unknown):
            warnings.warn(
                f"No lexicon in use has the mention {unknown[0]!r}, so it is not swapped. Pass the "
                "one that found it as counterfactuals(doc, lexicon=...).",
                stacklevel=3,
            )
        return plan.apply(source)[1]

    path, workers = as_path(output), Workers(jobs, scheduler)
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language)
    pipeline.require_english("Rewriting")
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=[path])
    attacks = corpus.table.find("identity_attack") if attacks is None else attacks
    column = corpus.column(None if keep_attacks else attacks, "attacks", "--attack-column")
    plan(pipeline, [("", False)])  # a bad option stops us here, even if there are no rows
    header = Row(dict.fromkeys(corpus.columns), 0).extended(dict.fromkeys(ADDED))
    result = Rewritten(corpus, path, header)
    counts: Counter[str] = Counter()
    rows = corpus.parse(lambda row, text: (text, is_flagged(row, column), row, corpus.number))
    done = workers.each(plan, rows, pipeline, send=lambda r: r[:2], progress=corpus.progress())
    with result._writing(text_column="counterfactual") as write, closing(rows), closing(done):
        for (_, _, row, number), (outcome, records) in done:
            counts.update({"rows": 1, outcome: 1, "counterfactuals": len(records)})
            for record in records:
                write(row.extended({"source_row": number, **record}))
    result._report.update(
        {key: counts[key] for key in ("rows", "rows_rewritten", "counterfactuals")},
        left_out={why: counts[why] for why in LEFT_OUT},
    )
    return result


def ablate(doc: Doc, *, lexicon: LexiconSource = None) -> Counterfactual:
    """The text with its identity terms taken out. It has no edits if there were none."""
    return _read(doc, lexicon).ablate()


def _read(doc: Any, lexicon: LexiconSource, strategy: Strategy = "common") -> Source:
    if lexicon is None and isinstance(doc, Doc):
        lexicon = lexicon_of(doc)
    return Swapper(lexicon, strategy=strategy).read(doc)


@dataclass(frozen=True)
class _Plan:
    """What to make of each text."""

    to: str | None
    n: int
    seed: int
    strategy: str
    names: bool
    keep_slurs: bool

    def __post_init__(self) -> None:
        if self.strategy not in (*get_args(Strategy), "ablation"):
            raise InputError(
                f"--strategy is {self.strategy!r}; use ablation, common or least_similar."
            )
        if self.to is not None and self.strategy != "common":
            raise InputError("Pass --to or --strategy, not both: --to names the one target.")
        if self.names and self.strategy == "ablation":
            raise InputError("Ablation writes no names. Leave out --names, or pass --to.")

    @property
    def targets(self) -> Strategy:
        return "least_similar" if self.strategy == "least_similar" else "common"

    def apply(self, source: Source) -> tuple[str, list[Counterfactual]]:
        """What became of a text, and its counterfactuals."""
        if self.strategy == "ablation":
            results = [result] if (result := source.ablate()).edits else []
        elif self.to is None:
            results = source.seeded(self.n, self.seed, names=self.names)
        else:
            results = source.toward(self.to, self.seed, names=self.names)
        if source.has_slur and not self.keep_slurs:
            return "slur", []
        return "rows_rewritten" if results else "nothing_to_swap", results

    def __call__(
        self, pipeline: Pipeline, items: list[tuple[str, bool]]
    ) -> list[tuple[str, list[dict[str, Any]]]]:
        """The same for texts that may be attacks, as plain data."""
        swapper = Swapper(pipeline.lexicon, strategy=self.targets)
        docs = pipeline.pipe((text for text, attack in items if not attack), scoring=False)
        made = (self.apply(swapper.read(doc)) for doc in docs)
        outcomes = (("attack", []) if attack else next(made) for _, attack in items)
        return [(outcome, list(map(_record, results))) for outcome, results in outcomes]


def _record(result: Counterfactual) -> dict[str, Any]:
    return {"counterfactual": result.text, "edits": list(map(asdict, result.edits))}
