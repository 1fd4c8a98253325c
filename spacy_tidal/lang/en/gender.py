"""The words that a gender swap carries along: pronouns, titles, kin and role nouns."""

from collections.abc import Iterator
from functools import cache

from .case import is_determiner
from .grammar import OPPOSITE, determiners, gender_pairs, listed, rows, table
from .roles import compound_end, compound_start, determiner_of, follows_copula, in_fixed_phrase
from .words import Words

_QUOTE_MARKS = ('"', "“", "”")
_LONGEST_TITLE = 12


def gendered_words(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and counterpart of each word that has one."""
    for i, gender, case in pronouns(words):
        if not (_is_fragment(words, i) or _in_quoted_title(words, i)):
            yield i, gender, _pronouns()[words[i].lower][1][case]
    pairs, titles = gender_pairs(), _titles()
    for i, word in enumerate(words):
        if found := _in_paired_phrase(words, i):
            yield i, *found
        elif word.lower in titles and _is_title(words, i):
            yield i, *titles[word.lower]
        elif word.text in listed("common_titles") and _is_held(words, i):
            gender, counterpart = titles[word.lower]
            yield i, gender, counterpart.lower()
        elif word.lower in pairs and not _says_nothing_of_gender(words, i):
            yield i, *pairs[word.lower]


def pronouns(words: Words) -> Iterator[tuple[int, str, str]]:
    """The position, gender and case of each "he", "her" and so on."""
    known = _pronouns()
    for i, word in enumerate(words):
        if word.lower in ("he", "she") and words.joins(i + 1) and words[i + 2].is_a("np"):
            continue  # she-wolf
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


@cache
def _paired_phrases() -> dict[str, list[tuple[list[str], str, str]]]:
    """For each word, the phrases in which it has a counterpart of its own."""
    found: dict[str, list[tuple[list[str], str, str]]] = {}
    for pair in table("grammar")["paired_phrases"]:
        phrases = dict(zip(OPPOSITE, map(str.split, pair), strict=True))
        for gender, other in OPPOSITE.items():
            for old, new in zip(phrases[gender], phrases[other], strict=True):
                if old != new:
                    found.setdefault(old, []).append((phrases[gender], gender, new))
    return found


def _in_paired_phrase(words: Words, i: int) -> tuple[str, str] | None:
    for phrase, gender, counterpart in _paired_phrases().get(words[i].lower, ()):
        start = i - phrase.index(words[i].lower)
        if all(words[j].lower == part for j, part in enumerate(phrase, start)):
            return None if _in_quoted_title(words, i) else (gender, counterpart)
    return None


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
        return not _in_quoted_title(words, i)
    # "MS", "miss" and "count" are other words too.
    if not word.text.istitle() or in_fixed_phrase(words, i) or names_a_thing(words, i):
        return False
    if word.lower in listed("peers"):
        numbered = words[i - 1].text[:1].isdigit() and words[i - 1].text[-1].isalpha()  # 3rd Earl
        alone = words[i - 1].lower == "the" and word.lower not in listed("divine_titles")
        alone = alone or (words[i - 1].lower in _bestowing() and not words.is_name(i + 1))
        alone = alone or (_is_tenure(words, i) and word.lower not in listed("divine_titles"))
        if numbered or alone or _has_domain(words, i):
            return True
    if name.text == "(" and word.lower in listed("personal_titles"):  # Sir (John) Lee
        return words.is_name(i + 2)
    is_first_name = word.lower in listed("title_first_names") and words[i - 1].lower != "the"
    return name.text[:1].isupper() and bool(name.classes or name.senses) and not is_first_name


def _has_domain(words: Words, i: int) -> bool:
    """Whether a particle and a name follow: "Earl of Essex", "Lord of the Isles"."""
    name = words[i + 2 + (words[i + 2].text == "the")]
    return words[i + 1].lower in listed("name_particles") and name.text.istitle()


def _is_tenure(words: Words, i: int) -> bool:
    """Whether a rank is said to be held for a time: "was King from 1901"."""
    return follows_copula(words, i) and words[i + 1].lower in listed("tenure_words")


def _is_held(words: Words, i: int) -> bool:
    """Whether a title in lower case is someone's: "count of Holland", "was a Polish lord"."""
    word, previous = words[i], words[i - 1]
    if in_fixed_phrase(words, i) or words.joins(i - 1) or words.joins(i + 1) or previous.is_a("n"):
        return False
    if _has_domain(words, i):
        return not (words[i + 3].is_a("np") and words[i + 3].text.islower())  # a count of US troops
    is_described = previous.axis == "nationality" or (word.lower == "lord" and previous.is_a("a"))
    is_head = word.lower != "lady" and not words[i + 1].is_a("np")
    return is_described and is_head and determiner_of(words, i) in ("a", "an")


def _bestowing() -> frozenset[str]:
    """The words after which "King" is a rank and no surname: "crowned King", "as King"."""
    return listed("bestowing_words", "rank_modifiers")


def _in_quoted_title(words: Words, i: int) -> bool:
    """Whether word `i` is in the title of a work: 'sang "Surfer Girl"', but 'the "Iron Lady"'."""
    if not words[i].text.istitle():
        return False
    minor = listed("articles", "prepositions", "coordinators") | {"'s"}
    ends = []
    for step in (-1, 1):
        for j in range(i + step, i + _LONGEST_TITLE * step, step):
            if words[j].text in _QUOTE_MARKS:
                ends.append(j)
                break
            if words[j].text[:1].islower() and words[j].lower not in minor:
                return False
    if len(ends) < 2 or not words.glued(ends[0] + 1) or not words.glued(ends[1]):
        return False
    is_one_word = sum(words[j].text[:1].isalnum() for j in range(*ends)) == 1
    before, after = words[ends[0] - 1], words[ends[1] + 1]
    is_epithet = before.lower in _bestowing() | listed("articles", "naming_verbs")
    is_award = words[ends[0] + 1].lower in listed("rank_modifiers")
    return bool(before.text or after.text) and not (is_one_word or is_epithet or is_award)


def names_a_thing(words: Words, i: int) -> bool:
    """Whether word `i` is in the name of a place, a body or a work: "Prince Edward Island"."""
    owns = words[i + 1].lower == "'s" and words.is_name(i + 2) and not words.starts_sentence(i)
    if _in_quoted_title(words, i) or (owns and not words.in_heading(i)):
        return True
    for j in range(i + 1, i + 5):
        if words[j].lower != "'s" and not words[j].text[:1].isupper():
            break
        if words[j].lower in listed("named_things"):
            # In "Sir Peter Hall" it is a surname.
            return j > i + 2 or words[i].lower not in listed("personal_titles")
    return False


def _says_nothing_of_gender(words: Words, i: int) -> bool:
    word, previous, following = words[i], words[i - 1], words[i + 1]
    if in_fixed_phrase(words, i) or _is_fragment(words, i) or in_proper_name(words, i):
        return True
    if word.rejected:
        # Whatever else they can mean, "the man" and "110 men" are people.
        counted = previous.text[:1].isdigit() or bool(determiner_of(words, i))
        is_head = not (following.is_a("np") or words.joins(i + 1))
        return not (word.text in listed("plain_people") and counted and is_head)
    auxiliary = previous.lower in listed("auxiliaries") | {"to"}
    return auxiliary and word.can_be("v") and following.lower in determiners()  # to father a son


def in_proper_name(words: Words, i: int) -> bool:
    """Whether a capitalised word is part of a name, which a swap leaves as it is."""
    word, previous = words[i], words[i - 1]
    if not word.text.istitle():
        return False
    owns = words[i + 1].lower in ("'s", "'")
    is_class = word.lower in listed("divisions") and (owns or word.lower.endswith("ens"))
    if is_class or word.lower in OPPOSITE:  # Women's World Cup, Best Male Singer
        return _in_quoted_title(words, i) and not is_class
    if names_a_thing(words, i) or _is_eponym(words, i):
        return True
    is_bestowed = previous.lower in _bestowing() and not (owns and previous.text.islower())
    if is_bestowed or previous.text[:1].isdigit() or _is_tenure(words, i):
        return False
    is_rank, is_surname = word.lower in listed("ranks"), word.lower in listed("surnames")
    before, after = min(compound_start(words, i), i - 1), max(compound_end(words, i), i + 1)
    if words.is_name(before):  # Burger King, the Kangxi Emperor, The Woman in Black
        is_styled = previous.lower in listed("formal_titles") and words.is_name(after)
        return not is_styled and (is_surname or not (is_rank or words.in_heading(i)))
    if words.is_name(after):
        is_native = gender_pairs().get(word.lower, ("", ""))[1].istitle()  # Frenchman Paul Roux
        return not (is_rank or is_native or (words.in_heading(i) and not is_surname))
    is_modified = bool(previous.senses) or previous.is_a("ad") or words.joins(i - 2)
    is_described = bool(determiner_of(words, i)) if is_modified else previous.lower in determiners()
    return is_surname and not (is_described or words[i + 1].lower == "of" or _has_domain(words, i))


def _is_eponym(words: Words, i: int) -> bool:
    """Whether its place shows a word to name a ship, a borough or a firm."""
    word, previous, following = words[i], words[i - 1], words[i + 1]
    if word.lower in listed("firm_partners"):
        return previous.lower in ("and", "&") and words.is_name(i - 2) and not words.in_heading(i)
    if word.lower in listed("monarchs"):
        is_styled = following.lower in listed("monarch_modifiers")
        return previous.text == "the" and words.is_name(i + 1) and not is_styled
    is_bare = previous.text in listed("prepositions") and following.lower not in ("of", "and")
    return (
        word.lower.removesuffix("s") in listed("monarchs") and is_bare and not words.is_name(i + 1)
    )


def _case(words: Words, i: int, cases: dict[str, str]) -> str:
    if "determiner" in cases and is_determiner(words, i):
        return "determiner"
    return next(case for case in cases if case != "determiner")
