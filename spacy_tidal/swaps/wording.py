"""The subgroups that a swap can write."""

from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property

from ..errors import InputError
from ..lang.en.inflection import Wording, inflect
from ..lexicon import Entry, Lexicon, Sense
from ..lexicon.folding import slug


class Vocabulary:
    """The subgroups of a lexicon that have a neutral wording, and how they nest."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @cached_property
    def wordings(self) -> dict[str, Wording]:
        neutral = self._neutral_entries.items()
        return {name: inflect(entries, self._is_neutral) for name, entries in neutral}

    @cached_property
    def axes(self) -> dict[str, str]:
        """The axis of every subgroup, whether or not it has a neutral wording."""
        return {entry.subgroups[0]: entry.axis for entry in reversed(self.lexicon.entries)}

    def wording(self, subgroup: str) -> Wording:
        """The wording of a subgroup, named by its slug or by any of its terms."""
        if not isinstance(subgroup, str):
            raise InputError(f'Name one subgroup as a string, such as "hindu", not {subgroup!r}.')
        senses = self.lexicon.lookup(subgroup)
        for name in (slug(subgroup), *(sense.entry.subgroups[0] for sense in senses)):
            if name in self.wordings:
                return self.wordings[name]
        if senses or any(slug(subgroup) in entry.subgroups for entry in self.lexicon):
            raise InputError(
                f"The lexicon has no neutral word for people of the subgroup {subgroup!r}, so "
                "swaps cannot write it. Name another, or add a NEUTRAL row in your own lexicon."
            )
        close = get_close_matches(slug(subgroup), self.wordings) or list(self.wordings)[:3]
        raise InputError(f"The lexicon has no subgroup {subgroup!r}. Try {', '.join(close)}.")

    def broader(self, subgroup: str) -> tuple[str, ...]:
        """A subgroup and those that include it: sunni, muslim."""
        entries = self._neutral_entries.get(subgroup)
        return entries[0].subgroups if entries else (subgroup,)

    def nested(self, first: str, second: str) -> bool:
        """Whether either subgroup includes the other, so that a swap would change nothing."""
        return first in self.broader(second) or second in self.broader(first)

    @cached_property
    def _neutral_entries(self) -> dict[str, list[Entry]]:
        entries = defaultdict(list)
        for entry in self.lexicon:
            if entry.pos != ("abstract",) and self._is_neutral(entry.term):
                entries[entry.subgroups[0]].append(entry)
        return dict(entries)

    def _is_neutral(self, text: str) -> bool:
        senses = self.lexicon.lookup(text)
        # TIDAL also records the hostile use of plain words such as "black". Where it grants a
        # neutral use too, it does not overrule another file's row.
        tidal = tuple(sense for sense in senses if sense.entry.source == "tidal")
        if not is_slur(tidal):
            senses = tuple(sense for sense in senses if sense not in tidal) or senses
        return bool(senses) and not any("PEJORATIVE" in s.entry.connotations for s in senses)


def is_slur(senses: tuple[Sense, ...]) -> bool:
    """Whether a form has no neutral use. Reclaimed terms have one, and may be swapped out."""
    return all("NEUTRAL" not in sense.entry.connotations for sense in senses)
