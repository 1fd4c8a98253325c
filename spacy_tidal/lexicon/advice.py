"""What is allowed in a user's lexicon, but is probably not what they meant."""

from collections.abc import Iterator
from difflib import get_close_matches

from .lexicon import Lexicon
from .schema import GROUPS, ROLE_GROUPS, Entry


def advise(entries: list[tuple[str, Entry]], default: Lexicon) -> Iterator[tuple[str, str]]:
    """The place of each doubtful row, and the doubt."""
    seen: dict[Entry, str] = {}
    groups = {*GROUPS, *ROLE_GROUPS}
    for place, entry in entries:
        if entry in seen:
            yield place, f"it repeats {seen[entry]}"
            continue
        seen[entry] = place
        if entry.group not in groups:
            groups.add(entry.group)
            close = get_close_matches(entry.group, GROUPS + ROLE_GROUPS, n=1, cutoff=0.75)
            hint = f"; did you mean {close[0]}?" if close else ""
            yield place, f"{entry.group} is a new group{hint}"
        if not entry.relation:  # TIDAL's rows are not the user's to change
            yield from ((place, doubt) for doubt in _doubts(entry, default))


def _doubts(entry: Entry, default: Lexicon) -> Iterator[str]:
    if entry.identity_use and not entry.other_meanings:
        yield "identity_use has no effect while other_meanings is empty"
    for text in (entry.term, *entry.variants):
        if any(mark in text for mark in ",;|"):
            yield f"{text!r} is read as one term; list others in variants, joined by |"
    ours = default.identity(entry.term)
    senses = default.lookup(entry.term)
    if ours is None or any(sense.entry == entry for sense in senses):
        return
    yield (
        f"the default lexicon has {entry.term!r} too ({', '.join(ours.groups)}: "
        f"{', '.join(ours.subgroups)}); unless you replace that lexicon, it gets both senses"
    )
    if ours.ambiguous and not entry.other_meanings:
        yield f"{entry.term!r} has other meanings; fill other_meanings, or they may be mentions"
