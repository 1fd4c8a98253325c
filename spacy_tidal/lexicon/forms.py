"""Deriving a head term's written forms by rule (TIDE 2.1.3)."""

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from .schema import Entry

Role = Literal["head", "plural", "noun", "adjective", "abstract", "variant"]

_PLURAL_RULES = [
    (re.compile(pattern), ending)
    for pattern, ending in (
        (r"\bperson$", "people"),
        (r"(?<!hu)man$", "men"),
        (r"(?<=[^aeiou])y$", "ies"),
        (r"(s|x|z|ch|sh)$", r"\1es"),
        (r"$", "s"),
    )
]


class Form(NamedTuple):
    text: str
    role: Role
    is_plural: bool = False


def pluralize(noun: str) -> str:
    pattern, ending = next(rule for rule in _PLURAL_RULES if rule[0].search(noun))
    return pattern.sub(ending, noun, count=1)


def without_possessive(text: str) -> str:
    return re.sub(r"(?<=\w)['’][sS]?$", "", text)


def _listed_form(entry: "Entry") -> Form:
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


def derive_forms(entry: "Entry") -> list[Form]:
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
