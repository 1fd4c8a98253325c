"""A seeded sample that is balanced across identity groups (TIDE 3.2.1)."""

import hashlib
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable

from .task import Task

NO_GROUP = "no mention"


def rank(text: str, seed: int = 0) -> bytes:
    """A text's place in a random order, which does not depend on its place in the file."""
    return hashlib.blake2b(f"{seed}:{text}".encode(errors="surrogatepass"), digest_size=16).digest()


def balanced_sample(
    tasks: Iterable[Task], size: int, *, seed: int = 0, with_no_mention: bool = False
) -> list[Task]:
    """Up to `size` tasks in random order, each drawn for the group that has the fewest so far.

    A group that runs out leaves its share to the others. Memory holds `size` tasks per group.
    """
    pools: dict[str, list[tuple[bytes, Task]]] = defaultdict(list)
    for task in tasks:
        place = rank(task.text, seed)
        for group in task.groups or [NO_GROUP] * with_no_mention:
            insort(pools[group], (place, task), key=lambda entry: entry[0])
            del pools[group][size:]
    waiting = {group: iter(pools[group]) for group in sorted(pools)}
    chosen: dict[bytes, Task] = {}
    counts: Counter[str] = Counter()
    while waiting and len(chosen) < size:
        group = min(waiting, key=counts.__getitem__)
        if drawn := next((entry for entry in waiting[group] if entry[0] not in chosen), None):
            chosen[drawn[0]] = drawn[1]
            counts.update(drawn[1].groups or [NO_GROUP])
        else:
            del waiting[group]
    return [chosen[place] for place in sorted(chosen)]
