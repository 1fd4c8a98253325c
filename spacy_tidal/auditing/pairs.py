"""The swaps and ablations that a model is tested on. They are made before any text is scored."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from random import Random
from typing import NamedTuple

import numpy as np

from ..corpus import Pipeline
from ..swaps import Counterfactual, Source, Swapper, keeps_sense
from .data import Data, Settings

_REASONS = ("pejorative", "attack", "nonsense", "nothing_to_swap")
_SWAPS_PER_TEXT = 5
_READ_PER_SAMPLED = 10  # bounds the search when few texts can be swapped


class Pair(NamedTuple):
    row: int
    text: str
    changed: Counterfactual
    names: frozenset[str] = frozenset()
    """The subgroups and groups of what was swapped out."""
    before: float = 0.0
    after: float = 0.0


@dataclass
class Pairs:
    swaps: list[Pair] = field(default_factory=list)
    removals: list[Pair] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(_REASONS, 0)))

    @property
    def texts(self) -> list[str]:
        return [
            text for pair in self.swaps + self.removals for text in (pair.text, pair.changed.text)
        ]


def make_pairs(data: Data, rows: np.ndarray, settings: Settings, pipeline: Pipeline) -> Pairs:
    """Swaps and ablations of a random sample of the rows, and why others were passed over."""
    lexicon = pipeline.lexicon
    swapper = Swapper(lexicon)
    groups = defaultdict(set)
    for entry in lexicon:
        groups[entry.subgroups[0]].add(entry.group)
    pairs = Pairs()
    swaps, removals, left_out = pairs.swaps, pairs.removals, pairs.left_out
    order = np.random.default_rng(settings.seed).permutation(rows)
    used = 0
    for row in order[: _READ_PER_SAMPLED * settings.sample].tolist():
        if used == settings.sample:
            break
        if data.attacks is not None and data.attacks[row]:
            left_out["attack"] += 1
            continue
        text = data.texts[row]
        source = swapper.read(pipeline(text))
        if source.has_slur:
            left_out["pejorative"] += 1
            continue
        if (removal := source.ablate()).edits and keeps_sense(source, removal):
            removals.append(Pair(row, text, removal))
        found = _swaps(swapper, source, Random(f"{settings.seed} {row}"), settings.seed)
        for changed in found:
            names = {n for s in changed.swaps for n in (*swapper.vocabulary.broader(s), *groups[s])}
            swaps.append(Pair(row, text, changed, frozenset(names)))
        used += bool(found)
        if not found:
            left_out["nothing_to_swap" if keeps_sense(source) else "nonsense"] += 1
    return pairs


def _swaps(swapper: Swapper, source: Source, random: Random, seed: int) -> list[Counterfactual]:
    """Swap one subgroup at a time, so that a change in score has one cause."""

    def options(subgroup: str) -> Iterator[Counterfactual]:
        for target in swapper.chooser.candidates(subgroup, source.subgroups[subgroup], random):
            if target not in source.subgroups:
                yield source.rewrite({subgroup: swapper.wording(target)})

    shuffled = random.sample(list(source.subgroups), len(source.subgroups))
    free = (subgroup for subgroup in shuffled if keeps_sense(source, subgroup))
    turns = zip_longest(*map(options, islice(free, 2 * _SWAPS_PER_TEXT)))

    def is_usable(changed: Counterfactual | None) -> bool:
        return changed is not None and bool(changed.edits) and keeps_sense(source, changed)

    found = list(islice(filter(is_usable, chain.from_iterable(turns)), _SWAPS_PER_TEXT))
    # "Men and women" has no target to spare, so its subgroups change places.
    return found or list(filter(is_usable, source.seeded(1, seed)))
