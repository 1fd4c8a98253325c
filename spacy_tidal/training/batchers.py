"""Batches in which the triplet loss finds its positives."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.training import Example
from spacy.util import registry

from ..pipeline.able_scorer.labels import tag_of

Batcher = Callable[[Iterable[Example]], Iterator[list[Example]]]


@registry.batchers("spacy_tidal.batch_by_group_pairs.v1")
def make_pair_batcher(size: int) -> Batcher:
    """Keep `accumulate_gradient` at 1 with this batcher, or spaCy splits the pairs again."""
    return partial(batch_by_group_pairs, size=size)


def batch_by_group_pairs(examples: Iterable[Example], *, size: int) -> Iterator[list[Example]]:
    """Batches of about `size`, made of pairs from one group. Like lengths save on padding."""
    by_group = defaultdict(list)
    for example in sorted(examples, key=_rough_length):
        by_group[tag_of(example.reference, "group")].append(example)
    pairs = []
    for members in by_group.values():
        pairs += [members[i : i + 2] for i in range(0, len(members) - 1, 2)] or [[]]
        if len(members) % 2:
            pairs[-1].append(members[-1])
    batches: list[list[Example]] = []
    for pair in sorted(pairs, key=lambda pair: _rough_length(pair[-1])):
        if not batches or len(batches[-1]) >= size:
            batches.append([])
        batches[-1] += pair
    random.shuffle(batches)
    yield from batches


def _rough_length(example: Example) -> float:
    return len(example.predicted) * random.uniform(0.8, 1.25)
