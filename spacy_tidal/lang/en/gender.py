"""The words that a gender swap carries along: pronouns, titles, kin and role nouns."""

import csv
from collections.abc import Iterator
from functools import cache

from .grammar import FOLDER, determiners, listed, table
from .roles import after_link, in_fixed_phrase, is_adjective, modifies
from .words import Words

OPPOSITE = {"male": "female", "female": "male"}


def gendered_words(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and counterpart of each word that has one."""
    pairs, pronouns, titles = _pairs(), _pronouns(), _titles()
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


def _rows(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@cache
def _pairs() -> dict[str, tuple[str, str]]:
    pairs: dict[str, tuple[str, str]] = {}
    for row in _rows("gender_pairs.csv"):
        for source, target in OPPOSITE.items():
            for number in ("", "_plural"):
                if row[source + number] and row["only_toward"] in ("", target):
                    pairs.setdefault(row[source + number].lower(), (source, row[target + number]))
    return pairs


@cache
def _pronouns() -> dict[str, tuple[str, dict[str, str]]]:
    pronouns: dict[str, tuple[str, dict[str, str]]] = {}
    for row in _rows("pronouns.csv"):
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
    if len(cases) == 1:
        return next(iter(cases))
    other = next(case for case in cases if case != "determiner")
    partner = after_link(words, i + 1)
    if partner > i + 1 and words[i + 1].text != ",":
        # "his or her car" and "him or her" share one case.
        shared = words[i + 1].lower != "and" or other == "independent"  # not "her and her son"
        shared = shared or (words.starts_sentence(i) and words[partner].lower == "his")
        if shared and words[partner].lower in listed("possessives"):
            return _determiner_or(other, _opens_phrase(words, partner, words[i - 1].lower))
        if words[partner + 1].lower == "'s" and other == "independent":
            return "determiner"
    if other == "object" and words[i - 1].lower in ("or", "/") and words[i - 2].lower == "him":
        return other
    if other == "independent":
        return _determiner_or(other, not _stands_alone(words, i))
    return _determiner_or(other, _is_possessive_her(words, i))


def _determiner_or(other: str, is_determiner: bool) -> str:
    return "determiner" if is_determiner else other


def _opens_phrase(words: Words, i: int, verb: str) -> bool:
    """Whether a noun phrase that lacks its determiner comes after word `i`."""
    j = words.after(i)
    j += words[j].text in ("(", "[", "$")
    word = words[j]
    if word.text[:1].isdigit():
        return (
            not verb or words[j + 1].lower not in listed("times") or verb in listed("prepositions")
        )
    masked = word.text.isalpha() and words.glued(j + 1) and words[j + 1].text in ("*", "$", "#")
    if word.senses or words.joins(j + 1) or masked or word.lower == "own" or word.text == "US":
        return True
    if word.lower in ("last", "next") and words[j + 1].lower in listed("times"):
        return not verb or verb in listed("be", "prepositions")
    if word.lower in listed("directions"):
        return verb not in listed("motion_verbs") or words[j + 1].is_a("n")
    if word.lower in listed("possessed"):
        return _is_possessed(words, j, verb)
    if word.lower in listed("degree_adverbs", "premodifiers") or word.lower in ("then", "now"):
        j += 1
        nominal = words[j].text[:1].isdigit() or _opens_phrase(words, j - 1, "")
        if word.lower in listed("premodifiers") and (nominal or not verb):
            return True
        adjective = is_adjective(words, j) or words[j].can_be("a")
        return words[j].lower == "own" or (adjective and modifies(words, j))
    if word.is_a("ar") or word.is_a("d"):
        predicate = verb in listed("naming_verbs", "participle_verbs") or word.is_a("dr")
        return modifies(words, j) or (word.can_be("n") and not predicate)
    return word.can_be("npg")


def _is_possessed(words: Words, j: int, verb: str) -> bool:
    word, following = words[j], words[j + 1]
    if word.lower in listed("auxiliaries"):  # "against her will", but "those near her will know"
        return not (following.is_a("vr") or following.lower in listed("be", "adverbs") | {"have"})
    if word.lower in listed("plural_determiners") | {"every"}:
        return following.lower not in listed("times") or not verb
    return following.lower not in determiners()


def _stands_alone(words: Words, i: int) -> bool:
    """Whether "his" has no noun: "it is his", "a friend of his said"."""
    following = words[words.after(i)]
    if words[i - 1].lower == "of" and following.is_a("zd"):
        return not following.can_be("p") and not (following.can_be("a") and words[i + 2].is_a("np"))
    if following.lower == "one" and words[i + 2].is_a("na"):
        return False
    if _opens_phrase(words, i, ""):
        return False
    if following.is_a("r") or following.lower in listed("adverbs"):
        return not words[i + 2].classes and words[i + 2].lower != "than"
    if following.lower in listed("prepositions") | {"so"}:  # "with his over exposed friend"
        return words[i - 1].lower not in listed("prepositions") - listed("comparisons") and not (
            words[i + 2].is_a("d") or following.lower == "behind"
        )
    return not following.classes


def _is_possessive_her(words: Words, i: int) -> bool:
    verb = words[i - 1].lower
    j = words.after(i)
    word, following = words[j], words[j + 1]
    if not _opens_phrase(words, i, verb) or _is_degree(words, j):
        return False
    if word.lower == "own" or words.joins(j + 1) or following.lower == "'s":
        return True
    if verb in listed("double_object_verbs") and _is_second_object(words, i, j):
        return False
    if verb in listed("naming_verbs") and (word.lower in listed("complements") or j > i + 1):
        return False
    if verb in listed("bare_infinitive_verbs") and word.can_be("v"):
        has_object = following.lower in listed("articles", "possessives", "object_pronouns")
        causes = verb in listed("enabling_verbs") and following.lower not in ("to", "with")
        if word.is_a("v") or word.lower in listed("bare_verbs"):
            return False
        if has_object and word.lower not in _pairs():
            return False
        if causes and not following.is_a("v") and word.lower not in _pairs():
            return False
    if word.is_a("g") or word.lower in listed("participles"):
        return verb not in listed("participle_verbs") or following.is_a("n")
    if word.is_a("vz") and words[i].tag:
        return words[i].tag != "PRP"
    if word.is_a("vz") and verb in listed("prepositions"):
        # "People like her make it hard": the verb belongs to an earlier subject.
        has_object = following.lower in listed("articles", "object_pronouns")
        return not (has_object and words[i - 2].is_a("np"))
    return True


def _is_degree(words: Words, j: int) -> bool:
    """Whether a number says how much, and leads to no noun: "love her 100%", "call her 24/7"."""
    if not words[j].text.isdecimal():
        return False
    end = j + 1
    while words[end].text in (".", ",", "/") and words[end + 1].text.isdecimal():
        end += 2
    if words[end].lower in listed("percent"):
        if float(words[j].text) < 90:
            return False  # a small share is more often hers: "took her 10%"
        end += 1
    elif words[j + 1].text != "/":
        return False
    return not modifies(words, end - 1)


def _is_second_object(words: Words, i: int, j: int) -> bool:
    """Whether "gave her ..." names what she was given, and not something of hers."""
    end = j
    while words[end + 1].is_a("np") and end < j + 4:
        end += 1
    subject = any(words[k].lower == "she" for k in range(i - 4, i - 1))
    head, following = words[end], words[end + 1]
    recipient = following.lower == "to" and not words[end + 2].is_a("v")
    if subject or recipient or head.senses or head.lower in _pairs():
        return False
    if words[j].text[:1].isdigit() or words[j].text == "$":
        return True
    if head.lower in listed("mass_nouns"):
        return True
    asks = words[i - 1].lower in listed("addressing_verbs")
    return head.is_a("p") and (not asks or head.lower in listed("things_told"))
