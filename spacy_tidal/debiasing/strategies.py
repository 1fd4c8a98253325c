"""Each way of debiasing, from the rows that were read to the rows to add or their weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from ..corpus import Pipeline, Progress, Workers
from ..corpus.labelled_rows import LabelledRow
from ..errors import InputError
from ..swaps import Risk, Swapper
from ..swaps.keywords import Keywords
from .balancing import Labelled, plan_balanced, plan_least_similar, plan_repeats, subgroups_after
from .profiles import read_profiles, write_swaps
from .rates import Tally
from .sourcing import Seen, cut_passages, fill_deficits
from .weighting import rake


class Made(NamedTuple):
    text: str
    origin: int
    strategy: str


class Job:
    """A strategy fills `made`, or `weights`, and keeps `after` up to date."""

    def __init__(
        self, items: list[LabelledRow], pipeline: Pipeline, workers: Workers, seed: int
    ) -> None:
        self.items, self.pipeline, self.workers, self.seed = items, pipeline, workers, seed
        labels = {i: item.label for i, item in enumerate(items) if item.label is not None}
        if len(set(labels.values())) < 2:
            raise InputError(
                f"Debiasing needs training rows of both labels, and {sum(labels.values()):,} of "
                f"{len(labels):,} are positive. Check the label and split columns."
            )
        profiles = self._run(read_profiles, [items[i].text for i in labels])
        self.rows: Labelled = {i: (p, labels[i]) for i, p in zip(labels, profiles, strict=True)}
        self.before, self.after = self._tally(), self._tally()
        self.left_out = Counter(held_out=len(items) - len(labels))
        self.made: list[Made] = []
        self.weights: list[float] | None = None
        self.shortfall: dict[str, int] = {}

    def weigh(self) -> None:
        rows = [(profile.subgroups, label) for profile, label in self.rows.values()]
        self.weights, self.after = [1.0] * len(self.items), Tally()
        for i, row, weight in zip(self.rows, rows, rake(rows), strict=True):
            self.weights[i] = weight
            self.after.add(*row, weight)

    def augment(self, strategy: str, n: int, *, keep_slurs: bool) -> None:
        # In data made from templates, one row's counterfactual is often another row.
        held_out = {item.text for item in self.items if item.label is None}
        usable = {}
        for i, (profile, label) in self.rows.items():
            if self.items[i].attack or (profile.has_slur and not keep_slurs):
                self.left_out["attack" if self.items[i].attack else "slur"] += 1
            elif profile.mentioned:
                usable[i] = profile, label
        safe = {i: (p, label) for i, (p, label) in usable.items() if label in p.safe_labels}
        self.left_out["unsure"] = len(usable) - len(safe)
        if strategy == "least_similar":
            swapper = Swapper(self.pipeline.lexicon, strategy="least_similar")
            choices = plan_least_similar(safe, swapper, n, self.seed)
        else:
            swapper = Swapper(self.pipeline.lexicon)
            choices = plan_balanced(safe, self._tally(), swapper, n, self.seed)
        chosen = [i for i in safe if choices[i]]
        written = self._run(write_swaps, [(self.items[i].text, choices[i]) for i in chosen])
        for i, rewrites in zip(chosen, written, strict=True):
            profile, label = safe[i]
            for text, choice in rewrites.items():
                if text not in held_out:
                    self.made.append(Made(text, i, strategy))
                    self.after.add(subgroups_after(profile, choice, swapper), label)
        if strategy == "counterfactual":
            usable = {i: row for i, row in usable.items() if self.items[i].text not in held_out}
            repeats = plan_repeats(usable, self.after, self.before.overall.value or 0, self.seed)
            self.made += [Made(self.items[i].text, i, "repeat") for i in repeats]

    def source(self, pool: Sequence[str], keywords: Keywords | None) -> None:
        texts, random = [item.text for item in self.items], Random(self.seed)
        cut, known = cut_passages(pool, [len(texts[i]) for i in self.rows], random), set(texts)
        passages = list({p.text: p for p in cut if p.text not in known}.values())
        if keywords:
            passages = [passage for passage in passages if keywords.find(passage.text)]
        profiles = self._run(read_profiles, [passage.text for passage in passages])
        usable = [
            (passage, profile.subgroups)
            for passage, profile in zip(passages, profiles, strict=True)
            if not profile.has_slur and profile.risk < Risk.ATTACK
        ]

        def seen(text: str, label: bool, subgroups: set[str]) -> Seen:
            return Seen(len(text), label, keywords.find(text) if keywords else subgroups)

        rows = [seen(texts[i], y, profile.subgroups) for i, (profile, y) in self.rows.items()]
        offers = [seen(passage.text, False, subgroups) for passage, subgroups in usable]
        taken, self.shortfall = fill_deficits(rows, offers, random)
        for passage, subgroups in map(usable.__getitem__, taken):
            self.made.append(Made(*passage, "keyword_sourcing" if keywords else "sourcing"))
            self.after.add(subgroups, False)

    def _tally(self) -> Tally:
        return Tally((profile.subgroups, label) for profile, label in self.rows.values())

    def _run(self, function: Callable[[Pipeline, Any], list[Any]], work: list[Any]) -> list[Any]:
        done = self.workers.each(function, work, self.pipeline, progress=Progress(total=len(work)))
        return [result for _, result in done]
