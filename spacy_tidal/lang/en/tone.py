"""Whether a text is plain enough for its label to hold of any group, and whether it may attack one.

An attack needs no hostile word, so no list of them can clear a text. Only a text made wholly of
words and shapes that are known to be plain is rewritten.
"""

from enum import IntEnum
from functools import cache
from itertools import accumulate, pairwise, takewhile

from .cues import cues, patterns
from .grammar import listed, table
from .roles import Role, compound_start, determiner_of, follows_copula, mention_roles
from .words import Words

_LONGEST_PLAIN = 40  # words and marks
_ENDINGS = ("es", "ed", "ing")
_EVERYDAY = ("function_words", "praise", "adjectives", "irregular", "people", "things")


class Risk(IntEnum):
    """How likely a text is to attack a group that it mentions."""

    NO_SIGN = 0
    DOUBTFUL = 1  # it argues, or it is about a whole group
    ARGUES_OF_A_GROUP = 2
    HOSTILE = 3  # it has a hostile word, away from the mentions
    ATTACK = 4


def is_plain(words: Words) -> bool:
    """Whether a text tells of one person or one event, or is kind, in everyday words alone."""
    if words[_LONGEST_PLAIN].text or _has_barb(words):
        return False
    groups = _whole_groups(words)
    if not _is_made_of(words, *(() if groups else ("personal",))):
        return False
    one_phrase = not groups or groups[-1] - groups[0] <= 2 * (len(groups) - 1)
    return one_phrase and (not groups or _claims_nothing(words, groups[0], groups[-1]))


def offends_anyone(words: Words) -> bool:
    """Whether a positive label owes nothing to the group that is named."""
    if _insults_one_person(words):
        return True
    if words[_LONGEST_PLAIN].text or not words.mentions:
        return False
    insulting = any(not words[i].senses for i in cues("tone", "insults").find(words))
    if insulting or patterns("tone", "threats").search(_outline(words)):
        # What a group is accused of doing to others is a stereotype of that group.
        violent = cues("tone", "violence").find(words)
        accused = any(i > words.mentions[0] and words[i - 1].lower != "i" for i in violent)
        # Between two groups, an insult takes a side.
        apart = any(j - i > 2 for i, j in pairwise(words.mentions))
        return not (accused or apart) and _is_made_of(
            words, "personal", "insults", "violence", "emphatic"
        )
    # With no insult, the term itself may be the insult: "You are a gay man".
    return is_plain(words) and not any(_is_predicate(words, i) for i in words.mentions)


def risk(words: Words) -> Risk:
    if is_plain(words):
        return Risk.NO_SIGN
    sentence = list(accumulate(int(words.starts_sentence(i)) for i, _ in enumerate(words)))

    def having(*lists: str) -> set[int]:
        return {sentence[i] for i in cues("tone", *lists).find(words) if not words[i].senses}

    groups = {sentence[i] for i in _whole_groups(words)}
    first = min(groups, default=len(sentence))
    groups |= {n for n in having("othering") if n > first}
    hostile, about = having("insults", "violence", "hostile"), {sentence[i] for i in words.mentions}
    short = not words[_LONGEST_PLAIN].text
    if hostile & (about | groups) or groups & having("sweeping") or (short and _has_barb(words)):
        return Risk.ATTACK
    if hostile:
        return Risk.HOSTILE
    if short and not having("othering", "sweeping", "arguing"):
        return Risk.DOUBTFUL if groups else Risk.NO_SIGN
    return Risk.ARGUES_OF_A_GROUP if groups else Risk.DOUBTFUL


def is_everyday(word: str) -> bool:
    return word in _everyday()


def _insults_one_person(words: Words) -> bool:
    """As in "This man is a total idiot", where whatever else is said is of that one person."""
    if len(words.mentions) != 1 or words[2 * _LONGEST_PLAIN].text:
        return False
    (i,) = words.mentions
    said = takewhile(lambda j: words[j].text.isalpha() and words[j].lower != "not", range(i, i + 7))
    is_subject = words[i - 1].lower in ("this", "that", "the") and words[i + 1].lower == "is"
    insults = cues("tone", "insults")
    return (
        is_subject and words[i].axis == "gender" and any(insults.length_at(words, j) for j in said)
    )


def _is_made_of(words: Words, *lists: str) -> bool:
    i, extra = 0, cues("tone", "function_words", *lists)
    while (word := words[i]).text:
        known = word.senses or is_everyday(word.lower) or word.text.isdigit()
        # Who the name is, is for `sense` to judge.
        name = i == 0 and words[1].lower == "is" and not word.text.islower() and word.is_a("npa")
        length = extra.length_at(words, i) or int(bool(known or name))
        if not length:
            return False
        i += length
    return True


def _whole_groups(words: Words) -> list[int]:
    """The last word of each phrase that names a group at large: "Muslims", "gay people"."""
    ends = set()
    for i, role in mention_roles(words).items():
        end = i
        while role is Role.ATTRIBUTIVE and end < i + 3 and _goes_on(words, end):
            end += 1
        start = compound_start(words, i)
        determiner = determiner_of(words, start)
        if role is Role.PREDICATIVE or _is_predicate(words, i):
            continue
        if end > i and words[end].senses:
            continue  # the later mention speaks for the phrase
        plural = role is Role.PLURAL or words[end].is_a("p")
        several = determiner in ("my", "his", "her", "two", "three", "four")
        one = determiner in (*listed("possessives"), "a", "an", "the", "this", "that")
        if not several and (plural or not one or words[end].lower == "community"):
            ends.add(end)
    return sorted(ends)


def _goes_on(words: Words, i: int) -> bool:
    return not words[i].is_a("p") and bool(words[i + 1].senses or words[i + 1].is_a("npa"))


def _is_predicate(words: Words, i: int) -> bool:
    start = _phrase_start(words, i)
    return follows_copula(words, start) or (words[start - 1].lower == "'s" and start < i)


def _phrase_start(words: Words, i: int) -> int:
    start = i
    while start > i - 4 and (
        words[start - 1].senses
        or words[start - 1].is_a("a")
        or words[start - 1].lower in (*listed("articles"), "some")
    ):
        start -= 1
    return start


def _claims_nothing(words: Words, first: int, last: int) -> bool:
    """Whether a whole group only did one thing once, or is praised or met and nothing more."""
    verb, *rest = [word.lower for word in words][last + 1 :] or [""]
    rest = [word for word in rest if word not in ".!"]
    if verb in listed("be"):
        praise = table("tone")["praise"].split()
        others = [word for word in rest if word not in praise]
        return others != rest and set(others) <= set(table("tone")["beside_praise"].split())
    if _is_past(verb):
        return not any(_is_past(word) or word in (*listed("be"), ",") for word in rest)
    before = words[_phrase_start(words, first) - 1].lower
    if before in _forms("kind_verbs"):
        return verb in ".!" and not rest
    return before in table("tone")["meeting"].split() and not words[last + 1].can_be("vzg")


def _is_past(word: str) -> bool:
    return word in table("tone")["irregular"].split() or word.endswith("ed")


def _has_barb(words: Words) -> bool:
    spelt = " ".join(word.lower for word in words)
    return any(map(patterns("tone", "barbs").search, (_outline(words), spelt)))


def _outline(words: Words) -> str:
    return " ".join("@" if word.senses else word.lower for word in words)


@cache
def _everyday() -> frozenset[str]:
    listed_words = {word for name in _EVERYDAY for word in table("tone")[name].split()}
    nouns = f"{table('tone')['people']} {table('tone')['things']}".split()
    return _forms("verbs") | _forms("kind_verbs") | listed_words | {f"{noun}s" for noun in nouns}


@cache
def _forms(name: str) -> frozenset[str]:
    """Every regular spelling of these verbs, beside some that are no words and do no harm."""
    forms = set()
    for verb in table("tone")[name].split():
        stems = (verb.removesuffix("e"), verb + verb[-1], verb[:-1] + "i" * verb.endswith("y"))
        forms |= {verb, f"{verb}s"}
        forms |= {s + end for s in stems if s != verb[:-1] or verb[-1] == "e" for end in _ENDINGS}
    return frozenset(forms)
