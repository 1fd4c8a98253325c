"""The words that a gender swap carries along: pronouns, titles, kin and role nouns."""

from collections.abc import Iterator
from functools import cache

from .case import is_determiner
from .grammar import OPPOSITE, determiners, gender_pairs, listed, rows, table
from .roles import in_fixed_phrase
from .words import Words


def gendered_words(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and counterpart of each word that has one."""
    for i, gender, case in pronouns(words):
        if not _is_fragment(words, i):
            yield i, gender, _pronouns()[words[i].lower][1][case]
    pairs, titles = gender_pairs(), _titles()
    for i, word in enumerate(words):
        if word.lower in titles and _is_title(words, i):
            yield i, *titles[word.lower]
        elif word.lower in pairs and not _says_nothing_of_gender(words, i):
            yield i, *pairs[word.lower]


def pronouns(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and case of each "he", "her" and so on."""
    known = _pronouns()
    for i, word in enumerate(words):
        if word.lower in known and (words[i - 2].lower == "s" or not _is_fragment(words, i)):
            gender, cases = known[word.lower]
            yield i, gender, _case(words, i, cases)


@cache
def _pronouns() -> dict[str, tuple[str, dict[str, str]]]:
    found: dict[str, tuple[str, dict[str, str]]] = {}
    for row in rows("pronouns.csv"):
        for source, target in OPPOSITE.items():
            found.setdefault(row[source], (source, {}))[1][row["case"]] = row[target]
    return found


@cache
def _titles() -> dict[str, tuple[str, str]]:
    pairs = [pair.split() for pair in reversed(table("grammar")["titles"])]
    males = {male.lower(): ("male", female) for male, female in pairs}
    return males | {female.lower(): ("female", male) for male, female in pairs}


def _is_fragment(words: Words, i: int) -> bool:
    """Whether word `i` is only the end of one: "[T]he", "s/he", "(s)he", or a masked oath."""
    j = i - 1
    while words[j].text in ("]", ")", "/", "*", "-", "#") and words.glued(j + 1) and j > i - 6:
        j -= 1
    letter = len(words[j].text) == 1 and words[j].text.isalpha() and words[j].text != "I"
    return j < i - 1 and letter and words.glued(j + 1)


def _is_title(words: Words, i: int) -> bool:
    word, name = words[i], words[i + 1 + (words[i + 1].text == "." and len(words[i].text) < 4)]
    if word.lower in ("mr", "mrs"):
        return True
    # "MS", "miss" and "count" are other words too.
    if not word.text.istitle() or in_fixed_phrase(words, i) or names_a_thing(words, i):
        return False
    if word.lower in listed("peers"):
        numbered = words[i - 1].text[:1].isdigit() and words[i - 1].text[-1].isalpha()  # 3rd Earl
        alone = words[i - 1].lower == "the" and word.lower not in listed("divine_titles")
        if numbered or alone or (name.lower in listed("name_particles") and words.is_name(i + 2)):
            return True
    is_first_name = word.lower in listed("title_first_names") and words[i - 1].lower != "the"
    return name.text[:1].isupper() and bool(name.classes or name.senses) and not is_first_name


def names_a_thing(words: Words, i: int) -> bool:
    """Whether word `i` is in the name of a place or a body: "Prince Edward Island"."""
    for j in range(i + 1, i + 5):
        if words[j].lower != "'s" and not words[j].text[:1].isupper():
            break
        if words[j].lower in listed("named_things"):
            return True
    return False


def _says_nothing_of_gender(words: Words, i: int) -> bool:
    word, previous = words[i], words[i - 1]
    if word.rejected or in_fixed_phrase(words, i) or _is_fragment(words, i):
        return True
    if word.senses:
        return False
    auxiliary = previous.lower in listed("auxiliaries") | {"to"}
    if auxiliary and word.can_be("v") and words[i + 1].lower in determiners():
        return True  # to father a child
    if not word.text.istitle():
        return False
    if names_a_thing(words, i):
        return True
    if previous.lower in listed("rank_modifiers") or previous.text[:1].isdigit():
        return False
    is_rank, is_surname = word.lower in listed("ranks"), word.lower in listed("surnames")
    if words.is_name(i - 1) and previous.classes:  # Burger King, the Kangxi Emperor
        return is_surname or not (is_rank or words.in_heading(i))
    if words.is_name(i + 1):
        return not (is_rank or (words.in_heading(i) and not is_surname))
    return is_surname and previous.lower not in determiners() and words[i + 1].lower != "of"


def _case(words: Words, i: int, cases: dict[str, str]) -> str:
    if "determiner" in cases and is_determiner(words, i):
        return "determiner"
    return next(case for case in cases if case != "determiner")
