"""A term's written forms, and the rules that make them (TIDE 2.1.3)."""

import re
from typing import Literal, NamedTuple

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
