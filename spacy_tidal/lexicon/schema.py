"""A row of the lexicon: one sense of one head term (TIDE 2.1.1)."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ..errors import InputError
from .folding import fold, slug
from .forms import Form, pluralize, without_possessive

GROUPS = ("RNE", "RELIGION", "SOGIESC", "DISABILITY", "AGE", "MIGRATION", "CLASS", "BODY")
ROLE_GROUPS = ("OCCUPATION", "FAMILY", "POLITICS")  # of the "roles" lexicon
_MAX_FORM = 500  # a search takes the length of the text times that of the longest term
_CHOICES = {
    "connotations": ("NEUTRAL", "PEJORATIVE"),
    "pos": ("adj", "noun", "abstract"),
    "number": ("singular", "plural", "invariant"),
    "other_meanings": ("name", "place", "word", "language", "state"),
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
        return _derive_forms(self)

    def _check(self) -> None:
        derived = (self.noun, self.plural, self.adjective, self.abstract, self.written)
        if max(map(len, (self.term, *derived, *self.variants))) > _MAX_FORM:
            raise InputError(f"a term passes the limit of {_MAX_FORM} characters")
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


class Sense(NamedTuple):
    """One reading of a written form: the entry, and which of its forms this is."""

    entry: Entry
    form: Form

    @property
    def other_meanings(self) -> tuple[str, ...]:
        # "Christian" is a name and "Polish" a language, but "Christianity" and "Pole" are neither.
        if self.form.role in ("abstract", "noun"):
            return tuple(kind for kind in self.entry.other_meanings if kind == "word")
        # "Syrian" is said of a state, its land and its language, but "Syrians" are people.
        if self.form.role == "plural" and "state" in self.entry.other_meanings:
            return tuple(kind for kind in self.entry.other_meanings if kind in ("name", "word"))
        return self.entry.other_meanings


class Reference(Protocol):
    """A lexicon, as far as reading another one needs it."""

    def lookup(self, text: str) -> tuple[Sense, ...]: ...


def _listed_form(entry: Entry) -> Form:
    """The one identity term in a row that lists a form: "maori" in "maori man"."""
    text = entry.written if entry.relation == "variant" else without_possessive(entry.written)
    if entry.relation == "compound":
        text = text.rsplit(maxsplit=1)[0]
    if text.lower() == entry.term.lower():
        return Form(text, "head", entry.number == "plural")
    plurals = (entry.plural, pluralize(entry.term), f"{entry.term}s")
    if text.lower() in map(str.lower, plurals):
        return Form(text, "plural", True)
    return Form(text, "variant")


def _derive_forms(entry: Entry) -> list[Form]:
    if entry.written:
        return [_listed_form(entry)]
    inflects = "noun" in entry.pos and entry.number not in ("plural", "invariant")
    forms = [Form(entry.term, "head", entry.number == "plural")]
    if inflects or (entry.plural and not entry.noun):
        forms.append(Form(entry.plural or pluralize(entry.term), "plural", True))
    if entry.noun:
        irregular = "" if inflects else entry.plural
        forms += [Form(entry.noun, "noun"), Form(irregular or pluralize(entry.noun), "noun", True)]
    if entry.adjective:
        forms.append(Form(entry.adjective, "adjective"))
    if entry.abstract:
        forms.append(Form(entry.abstract, "abstract"))
    for variant in entry.variants:
        forms.append(Form(variant, "variant"))
        if inflects and variant[-1:].isalpha():
            forms.append(Form(pluralize(variant), "variant", True))
    return forms
