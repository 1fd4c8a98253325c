"""A row of the lexicon: one sense of one head term (TIDE 2.1.1)."""

import re
from dataclasses import dataclass

from ..errors import InputError
from .folding import fold, slug
from .forms import Form, derive_forms

GROUPS = ("RNE", "RELIGION", "SOGIESC", "DISABILITY", "AGE")
_CHOICES = {
    "connotations": ("NEUTRAL", "PEJORATIVE"),
    "pos": ("adj", "noun", "abstract"),
    "number": ("singular", "plural", "invariant"),
    "other_meanings": ("name", "place", "word", "language"),
    "identity_use": ("mostly", "sometimes", "rarely"),
    "relation": ("head", "variant", "possessive", "compound"),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """One sense of a head term. docs/lexicon.md describes each field."""

    term: str
    group: str
    axis: str = ""
    subgroups: tuple[str, ...] = ()
    connotations: tuple[str, ...] = ("NEUTRAL",)
    pos: tuple[str, ...] = ("adj", "noun")
    number: str = ""
    noun: str = ""
    plural: str = ""
    adjective: str = ""
    abstract: str = ""
    variants: tuple[str, ...] = ()
    other_meanings: tuple[str, ...] = ()
    identity_use: str = ""
    source: str = ""
    note: str = ""
    # For a source that gives each form its own row, as TIDAL does. `term` is still the head.
    relation: str = ""
    written: str = ""

    def __post_init__(self) -> None:
        self._check()
        if not self.axis:
            object.__setattr__(self, "axis", self.group.lower())
        if not self.subgroups:
            object.__setattr__(self, "subgroups", (slug(self.term),))

    def forms(self) -> list[Form]:
        """The head and every form that follows from it."""
        return derive_forms(self)

    def _check(self) -> None:
        if not any(character.isalnum() for character in fold(self.term)):
            raise InputError(f"the term {self.term!r} has no letter or digit")
        if not re.fullmatch(r"[^\W\d]\w*", self.group) or self.group != self.group.upper():
            raise InputError(
                f"the group {self.group!r} must be a name in capitals, digits and underscores: "
                f"{', '.join(GROUPS)}, or one of your own such as CASTE"
            )
        if bool(self.written) == (self.relation in ("", "head")):
            raise InputError(
                "written and a relation of variant, possessive or compound go together"
            )
        for field in ("connotations", "pos"):
            if not getattr(self, field):
                raise InputError(f"{field} is empty; use {' or '.join(_CHOICES[field])}")
        for field, choices in _CHOICES.items():
            value = getattr(self, field)
            for item in (value,) if isinstance(value, str) else value:
                if item and item not in choices:
                    raise InputError(f"{field} cannot be {item!r}; use {' or '.join(choices)}")
