"""From texts and labels to a rebalanced training set."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from random import Random
from typing import Any

from spacy.language import Language

from ..auditing.inputs import Settings, from_python, read_pipeline
from ..errors import InputError
from ..lexicon import Lexicon
from ..pipeline.defaults import lexicon_of
from ..swaps import Swapper
from ..swaps.keywords import Keywords
from .balancing import plan_balanced, plan_least_similar, subgroups_after
from .profiles import read_profiles, write_swaps
from .result import Added, Debiased, Tally
from .sourcing import Seen, cut_passages, fill_deficits

STRATEGIES = ("counterfactual", "least_similar", "sourcing")

# Calls a function of `profiles` with a pipeline and some items, and gives a result for each item.
Runner = Callable[[Callable[[Language, list[Any]], list[Any]], list[Any]], Iterable[Any]]


@dataclass(frozen=True, kw_only=True)
class Training:
    """One item a row in each column. A held-out row's label is not needed."""

    texts: Sequence[str]
    labels: Sequence[bool | None]
    held_out: Sequence[bool]
    attacks: Sequence[bool]


@dataclass(frozen=True, kw_only=True)
class Plan:
    strategy: str = "counterfactual"
    n: int = 5
    seed: int = 0
    pool: Sequence[str] | None = None
    keywords: Keywords | None = None
    keep_slurs: bool = False

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise InputError(f"The strategy is {self.strategy!r}; use {', '.join(STRATEGIES)}.")
        if not isinstance(self.n, Integral) or self.n < 1:
            raise InputError(f"n is {self.n!r}; it must be 1 or more.")
        if self.strategy == "sourcing" and self.pool is None:
            raise InputError("Sourcing needs a pool of texts that all deserve the negative label.")
        if self.strategy != "sourcing" and (self.pool is not None or self.keywords):
            raise InputError("A pool and keywords are for the strategy sourcing only.")


def debias(
    texts: Iterable[Any],
    labels: Iterable[Any],
    *,
    strategy: str = "counterfactual",
    n: int = 5,
    seed: int = 0,
    pool: Iterable[str] | None = None,
    keywords: Iterable[str] | None = None,
    held_out: Iterable[Any] | None = None,
    attacks: Iterable[Any] | None = None,
    positive: str | None = None,
    keep_slurs: bool = False,
    nlp: Language | str | None = None,
) -> Debiased:
    """Add rows so that the share of positive labels does not depend on who is mentioned.

    "counterfactual" adds up to `n` rewrites of each text, chosen to even the rates out, and
    "least_similar" the paper's `n`. "sourcing" adds texts from `pool` as negatives, found by the
    lexicon or by `keywords`. `held_out` and `attacks` flag rows to make nothing from.
    """
    flags = {"held_out": held_out, "attacks": attacks}
    given = {name: values for name, values in flags.items() if values is not None}
    data = from_python(texts, labels, None, given, Settings(positive=positive))
    if data.labels is None:
        raise InputError("labels is None; debiasing needs a label for each text.")
    unflagged = [False] * len(data.texts)
    flagged = {name: (cells == 1).tolist() for name, cells in data.identities.items()}
    training = Training(
        texts=data.texts,
        labels=data.labels.tolist(),
        held_out=flagged.get("held_out", unflagged),
        attacks=flagged.get("attacks", unflagged),
    )
    plan = Plan(
        strategy=strategy,
        n=n,
        seed=seed,
        pool=None if pool is None else from_python(pool, None, None, None, Settings()).texts,
        keywords=None if keywords is None else Keywords(keywords),
        keep_slurs=keep_slurs,
    )
    nlp = read_pipeline(nlp)
    return rebalance(training, plan, lexicon_of(nlp), partial(_run_here, nlp))


def rebalance(data: Training, plan: Plan, lexicon: Lexicon, run: Runner) -> Debiased:
    labels = {i: bool(label) for i, label in enumerate(data.labels) if not data.held_out[i]}
    if len(set(labels.values())) < 2:
        raise InputError(
            f"Debiasing needs training rows of both labels, and {sum(labels.values()):,} of "
            f"{len(labels):,} are positive. Check the label and split columns."
        )
    job = _Job(data, plan, labels, run)
    if plan.strategy == "sourcing":
        made, shortfall = job.source()
    else:
        made, shortfall = list(job.augment(lexicon)), {}
    before, after = job.tally(), job.tally()
    for row, subgroups in made:
        after.add(subgroups, row.label)
    added = [row for row, _ in made]
    return Debiased(
        texts=[*data.texts, *(row.text for row in added)],
        labels=[*data.labels, *(row.label for row in added)],
        added=added,
        before=before.rates(),
        after=after.rates(),
        overall=(before.overall, after.overall),
        left_out=dict(+job.left_out),
        shortfall=shortfall,
    )


class _Job:
    """Each strategy gives its new rows together with the subgroups that they mention."""

    def __init__(self, data: Training, plan: Plan, labels: dict[int, bool], run: Runner) -> None:
        self.data, self.plan, self.labels, self.run = data, plan, labels, run
        profiles = run(read_profiles, [data.texts[i] for i in labels])
        self.profiles = dict(zip(labels, profiles, strict=True))
        self.left_out = Counter(held_out=len(data.texts) - len(labels))

    def tally(self) -> Tally:
        return Tally((self.profiles[i].subgroups, label) for i, label in self.labels.items())

    def augment(self, lexicon: Lexicon) -> Iterator[tuple[Added, set[str]]]:
        data, plan, rows = self.data, self.plan, {}
        for i, profile in self.profiles.items():
            if data.attacks[i] or (profile.has_slur and not plan.keep_slurs):
                self.left_out["attack" if data.attacks[i] else "slur"] += 1
            elif profile.mentioned:
                rows[i] = profile, self.labels[i]
        if plan.strategy == "least_similar":
            swapper = Swapper(lexicon, strategy="least_similar")
            choices = plan_least_similar(rows, swapper, plan.n, plan.seed)
        else:
            swapper = Swapper(lexicon)
            choices = plan_balanced(rows, self.tally(), swapper, plan.n, plan.seed)
        chosen = [i for i in rows if choices[i]]
        written = self.run(write_swaps, [(data.texts[i], choices[i]) for i in chosen])
        # In data made from templates, one row's counterfactual is often another row.
        held_out = {text for text, out in zip(data.texts, data.held_out, strict=True) if out}
        for i, texts in zip(chosen, written, strict=True):
            for text, choice in dict(zip(texts, choices[i], strict=True)).items():
                if text != data.texts[i] and text not in held_out:
                    row = Added(text, self.labels[i], i, plan.strategy)
                    yield row, subgroups_after(self.profiles[i], choice, swapper)

    def source(self) -> tuple[list[tuple[Added, set[str]]], dict[str, int]]:
        texts, keywords, random = self.data.texts, self.plan.keywords, Random(self.plan.seed)
        cut = cut_passages(self.plan.pool or (), [len(texts[i]) for i in self.labels], random)
        known = set(texts)
        passages = list({p.text: p for p in cut if p.text not in known}.values())
        if keywords:
            passages = [passage for passage in passages if keywords.find(passage.text)]
        profiles = self.run(read_profiles, [passage.text for passage in passages])
        usable = [pair for pair in zip(passages, profiles, strict=True) if not pair[1].has_slur]

        def seen(text: str, label: bool, subgroups: set[str]) -> Seen:
            return Seen(len(text), label, keywords.find(text) if keywords else subgroups)

        rows = [seen(texts[i], y, self.profiles[i].subgroups) for i, y in self.labels.items()]
        offers = [seen(passage.text, False, profile.subgroups) for passage, profile in usable]
        taken, shortfall = fill_deficits(rows, offers, random)
        strategy = "keyword_sourcing" if keywords else "sourcing"
        made = [
            (Added(passage.text, False, passage.origin, strategy), profile.subgroups)
            for passage, profile in map(usable.__getitem__, taken)
        ]
        return made, shortfall


def _run_here(nlp: Language, function: Callable[..., list[Any]], items: list[Any]) -> list[Any]:
    return function(nlp, items)
