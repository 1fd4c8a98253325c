"""Whether a text still makes sense, and still deserves its label, once it is about other people."""

from copy import copy
from functools import lru_cache

from ..lang.edits import Counterfactual
from ..lang.en import sense, tone
from .swapper import Source


def keeps_sense(source: Source, change: Counterfactual | str | None = None) -> bool:
    """False if something in the text is known to belong to the group that it names.

    `change` narrows the question to one subgroup, or to one rewrite or ablation of the text.
    """
    if not isinstance(change, Counterfactual):
        return change not in _unswappable(source) if change else not _unswappable(source)
    if not any(change.swaps.values()):
        return sense.unremovable(source.words, source._slots).isdisjoint(change.swaps)
    clash = sense.contradicts_itself(change.text) > sense.contradicts_itself(source.words.text)
    return _unswappable(source).isdisjoint(change.swaps) and not clash


def sensible_swaps(source: Source, n: int, seed: int) -> list[Counterfactual]:
    """As `Source.seeded`, but an axis stays as it is if one of its subgroups has to."""
    staying = {source.subgroups[name] for name in _unswappable(source)}
    narrowed = copy(source)
    narrowed.subgroups = {s: axis for s, axis in source.subgroups.items() if axis not in staying}
    return [swap for swap in narrowed.seeded(n, seed) if keeps_sense(source, swap)]


def keeps_label(source: Source, positive: bool) -> bool:
    """True only if the text is known to deserve this label whichever group it names."""
    return (tone.offends_anyone if positive else tone.is_plain)(source.words)


def attack_risk(source: Source) -> tone.Risk:
    """How many signs there are that the text, as it stands, attacks a group that it mentions."""
    return tone.risk(source.words)


@lru_cache(maxsize=1)  # a text's rewrites are checked one after another
def _unswappable(source: Source) -> set[str]:
    return sense.unswappable(source.words, source._slots)
