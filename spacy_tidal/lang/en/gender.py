"""The words that a gender swap carries along: pronouns, titles, kin and role nouns."""

from collections.abc import Iterator
from functools import cache

from .case import is_determiner
from .grammar import OPPOSITE, determiners, gender_pairs, listed, rows, table
from .roles import in_fixed_phrase
from .words import Words


def gendered_words(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and counterpart of each word that has one."""
    pairs, pronouns, titles = gender_pairs(), _pronouns(), _titles()
    for i, word in enumerate(words):
        if (word.lower in pronouns or word.lower in pairs) and _is_fragment(words, i):
            continue
        if word.lower in pronouns:
            gender, cases = pronouns[word.lower]
            yield i, gender, cases[_case(words, i, cases)]
        elif word.lower in titles:
            if _is_title(words, i):
                yield i, *titles[word.lower]
        elif word.lower in pairs and not word.rejected and not _says_nothing_of_gender(words, i):
            yield i, *pairs[word.lower]


@cache
def _pronouns() -> dict[str, tuple[str, dict[str, str]]]:
    pronouns: dict[str, tuple[str, dict[str, str]]] = {}
    for row in rows("pronouns.csv"):
        for source, target in OPPOSITE.items():
            pronouns.setdefault(row[source], (source, {}))[1][row["case"]] = row[target]
    return pronouns


@cache
def _titles() -> dict[str, tuple[str, str]]:
    return {
        title: (source, table("grammar")[f"{target}_titles"].split()[0])
        for source, target in OPPOSITE.items()
        for title in listed(f"{source}_titles")
    }


def _is_fragment(words: Words, i: int) -> bool:
    """Whether word `i` is only the end of one: "[T]he", "s/he", "(s)he", or a masked oath."""
    j = i - 1
    while words[j].text in ("]", ")", "/", "*", "-", "#") and words.glued(j + 1) and j > i - 6:
        j -= 1
    letter = len(words[j].text) == 1 and words[j].text.isalpha() and words[j].text != "I"
    return j < i - 1 and letter and words.glued(j + 1)


def _is_title(words: Words, i: int) -> bool:
    name = words[i + 1 + (words[i + 1].text == ".")]
    if words[i].lower in ("mr", "mrs"):
        return True
    # "MS" and "miss" are other words too.
    return words[i].text.istitle() and name.text.istitle() and bool(name.classes or name.senses)


def _says_nothing_of_gender(words: Words, i: int) -> bool:
    word = words[i]
    if in_fixed_phrase(words, i):
        return True
    if word.senses:
        return False
    auxiliary = words[i - 1].lower in listed("auxiliaries") | {"to"}
    if auxiliary and word.can_be("v") and words[i + 1].lower in determiners():
        return True  # to father a child
    if not word.text.istitle() or word.lower in listed("kin_titles"):
        return False
    if words.in_heading(i):
        return word.lower in listed("surnames")
    in_name = words.is_name(i + 1) or (words.is_name(i - 1) and bool(words[i - 1].classes))
    return in_name or (word.lower in listed("surnames") and words[i - 1].lower not in determiners())


def _case(words: Words, i: int, cases: dict[str, str]) -> str:
    if "determiner" in cases and is_determiner(words, i):
        return "determiner"
    return next(case for case in cases if case != "determiner")
