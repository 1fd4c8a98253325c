"""Finding people's names in a text, and others to write in their place.

Names are only ever written. None becomes a mention, and none says what group a person is of.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from random import Random
from typing import NamedTuple

from ...errors import InputError
from ...lexicon.known_words import COMMON, level
from .gender import names_a_thing
from .grammar import OPPOSITE, determiners, function_words, gender_pairs, listed, table
from .words import Words

_LONGEST = 4  # parts of one name


class Name(NamedTuple):
    first: int
    last: int
    lower: str
    is_surname: bool


def typical_names(race: str, gender: str) -> tuple[list[str], list[str]]:
    """First and last names that are mostly borne by this race in the US, commonest first.

    There are no first names for `native_american`, since the Census shows none as typical.
    """
    if race not in named_races() or gender not in OPPOSITE:
        raise InputError(
            f"There are no names for {race!r} and {gender!r}. Name one of "
            f"{', '.join(named_races())}, and male or female."
        )
    return list(_typical(race, gender)), list(_typical(race, "last"))


def named_races() -> list[str]:
    return [race for race in table("names")["typical"] if race != "any"]


@cache
def _typical(race: str, kind: str) -> list[str]:
    return list(table("names")["typical"][race].get(kind, "").split())


@cache
def _known(*kinds: str) -> frozenset[str]:
    return frozenset(name for kind in kinds for name in table("names")["known"][kind].split())


def rename(
    words: Words, names: list[Name], genders: Mapping[str, str], race: str | None, seed: int
) -> Iterator[tuple[int, int, str]]:
    """The first word, last word and new spelling of each name that changes.

    A name keeps one spelling throughout, and gets none that the text has or another is given.
    """
    taken = {word.lower for word in words}
    chosen: dict[tuple[str, bool], str | None] = {}
    for name in names:
        key = name.lower, name.is_surname
        if key not in chosen:
            pool = _pool(name, genders, race)
            pool = Random(f"{seed} {name.lower}").sample(pool, len(pool))
            chosen[key] = next((new for new in pool if new.lower() not in taken), None)
        if new := chosen[key]:
            taken.add(new.lower())
            old = words[name.last].text
            yield (
                name.first,
                name.last,
                new.upper() if old.isupper() else new.lower() if old.islower() else new,
            )


def _pool(name: Name, genders: Mapping[str, str], race: str | None) -> list[str]:
    """What may stand for a name: nothing, if it fits already."""
    spelt = name.lower.capitalize()
    if name.is_surname:
        pool = _typical(race, "last") if race else []
    else:
        gender = "male" if name.lower in _known("male") else "female"
        target = gender if name.lower in _known("either") else genders.get(gender, gender)
        # A name from one race's list stays in it, so that a gender swap changes one thing.
        own = next((r for r in named_races() if spelt in _typical(r, gender)), "any")
        pool = _typical(race, target) if race else []
        pool = pool or (_typical(own, target) if target != gender else [])
    return [] if spelt in pool else pool


def find_names(words: Words) -> list[Name]:
    """Full names, first names and titled surnames, then each of their parts wherever it recurs."""
    people: list[list[Name]] = []
    end = -1
    for i, _ in enumerate(words):
        if i > end and _may_be_name(words, i) and (parts := _person(words, i)):
            people.append(parts)
            end = parts[-1].last
    # After "Sarah Jackson", a lone "Jackson" is no first name.
    firsts = {part.lower for parts in people for part in parts[:-1]}
    lasts = {parts[-1].lower for parts in people if parts[-1].is_surname} - firsts
    found = {part.first: part for parts in people for part in parts}
    for i, part in found.items():
        is_introduced = words[i - 1].is_a("n") and words[i - 1].text.islower()  # her son James
        if part.lower in lasts and not is_introduced:
            found[i] = part._replace(is_surname=True)
    is_surname = {name.lower: name.is_surname for name in reversed(found.values())}
    inside = {i for name in found.values() for i in range(name.first, name.last + 1)}
    for i, word in enumerate(words):
        if i not in inside and _may_be_name(words, i) and not _honours(words, i):
            name = _part(words, i)
            is_verb = words[i + 1].lower in listed("pronouns", "possessives", "articles")
            is_verb = is_verb and _has_other_meaning(word.lower) and words.starts_sentence(i)
            if name.lower in is_surname and not is_verb:
                found[i] = name._replace(is_surname=is_surname[name.lower])
    return sorted(found.values())


def _may_be_name(words: Words, i: int) -> bool:
    word = words[i]
    if words.uncased:
        return word.lower in _known("male", "female") and not _has_other_meaning(word.lower)
    return word.text[:1].isupper() and word.text.isalpha() and not word.senses


def _has_other_meaning(name: str) -> bool:
    return name in _known("words", "places") or name in function_words() or len(name) < 3


def _part(words: Words, i: int) -> Name:
    """One part of a name, which may be several words: "O'Brien", "Lloyd-Jones"."""
    last = i
    while last < i + _LONGEST and words[last + 1].lower in ("-", "'") and words.glued(last + 1):
        if not (words.glued(last + 2) and words[last + 2].text[:1].isupper()):
            break
        last += 2
    return Name(i, last, "".join(words[j].lower for j in range(i, last + 1)), False)


def _title_before(words: Words, i: int) -> str:
    return words[i - 1 - (words[i - 1].text == "." and len(words[i - 2].text) < 5)].lower


def _honours(words: Words, i: int) -> bool:
    """Whether a name belongs to a place or the like: "St. Paul", "George Street"."""
    return _title_before(words, i) in listed("name_prefixes") or names_a_thing(words, i)


def _person(words: Words, i: int) -> list[Name]:
    """The parts of the name that starts at word `i`, if one does."""
    word = words[i]
    is_title = word.lower in listed("formal_titles", "not_names", "name_prefixes")
    is_title = is_title or word.lower in gender_pairs()
    titled = _title_before(words, i) in listed("formal_titles")
    given = word.lower in _known("male", "female")
    if not (given or titled) or words.is_acronym(i) or is_title or _honours(words, i):
        return []
    is_plain = _title_before(words, i) in listed("plain_titles") and level(word.lower) > COMMON
    if (is_plain or word.lower in _known("places")) and not (given or word.lower in _known("last")):
        return []  # Justice Department, General Assembly
    parts: list[Name] = []
    j = i
    while len(parts) < _LONGEST and _may_be_name(words, j) and j < i + 3 * _LONGEST:
        if len(words[j].text) == 1 and words[j + 1].text == ".":
            j += 2  # an initial
            continue
        part = _part(words, j)
        is_listed = part.lower in _known("male", "female", "last")
        if (parts or not given) and not is_listed and not _is_capital_a_sign(words, part.last):
            break
        parts.append(part)
        j = part.last + 1
        j += words[j].lower in listed("name_particles") - {"of"}
        if words[part.first].lower not in _known("male", "female") and (given or len(parts) > 1):
            break
    if not parts or not (titled or _is_person(words, parts)):
        return []
    *others, final = parts
    is_middle = final.lower in _known("female") and final.lower not in _known("last")  # Mary Ann
    return [*others, final._replace(is_surname=not is_middle if others else titled)]


def _is_capital_a_sign(words: Words, i: int) -> bool:
    word = words[i]
    is_word = word.lower in function_words() or word.lower in listed("weekdays", "not_names")
    return not (is_word or word.text.isupper() or (words.in_heading(i) and word.can_be("vzdg")))


def _is_person(words: Words, parts: list[Name]) -> bool:
    """Whether what starts with a first name is a person's: "Mark Lee", but not "Mark my words"."""
    i, name = parts[0].first, words[parts[0].first].lower
    previous, following = words[i - 1], words[parts[-1].last + 1]
    if previous.lower in listed("articles") or words.joins(i - 1):
        return False
    if len(parts) > 1:
        if name in function_words() and words.starts_sentence(i):  # "Will Smith agree?"
            return following.is_a("zd") or following.lower in listed("finite_verbs")
        if name in _known("places") or (name in _known("words") and words.in_heading(i)):
            return parts[1].lower in _known("male", "female", "last")
        return True
    if previous.lower in listed("ranks") or previous.lower in ("named", "dear"):
        return True
    if name in _known("places") or parts[0].last > i or (words.is_name(i - 1) and previous.classes):
        return False
    if previous.lower in ("in", "near"):
        return False
    if not _has_other_meaning(name):
        return True
    if words.starts_sentence(i):
        acts = following.is_a("zd") or following.lower in listed("finite_verbs") | {"and", "'s"}
        return acts and name not in function_words() | listed("mass_nouns")
    return not (words.in_heading(i) or previous.lower in determiners() - {"that"})
