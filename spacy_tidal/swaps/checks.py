"""Whether a text still makes sense, and still deserves its label, once it is about other people."""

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


def keeps_label(source: Source, positive: bool) -> bool:
    """True only if the text is known to deserve this label whichever group it names."""
    return (tone.offends_anyone if positive else tone.is_plain)(source.words)


@lru_cache(maxsize=1)  # a text's rewrites are checked one after another
def _unswappable(source: Source) -> set[str]:
    return sense.unswappable(source.words, source._slots)
