"""Telling a verb in the third person singular, and writing its plural."""

from .grammar import determiners, listed, table
from .words import Word, Words


def is_singular(word: Word) -> bool:
    """Whether a word that stands where a verb must is in the third person singular."""
    if word.lower in table("grammar")["plural_forms"] or word.lower == "'s":
        return True
    ends_in_s = word.lower.endswith("s") and not word.lower.endswith(("ss", "ous"))
    return word.can_be("z") or (
        ends_in_s and word.classes in ("p", "zp") and not word.text.istitle()
    )


def plural_of(words: Words, i: int, following: int) -> str:
    word = words[i]
    lower = word.lower
    if lower == "'s":
        perfect = _is_perfect(words, following) or _lacks_object(words, i, following)
        short, full = ("'ve", " have") if perfect else ("'re", " are")
        plural = short if words[i - 1].lower in ("he", "she") else full
    elif lower in table("grammar")["plural_forms"]:
        plural = table("grammar")["plural_forms"][lower]
    elif lower in listed("s_verbs"):
        plural = lower[:-1]
    elif lower.endswith("ies") and len(lower) > 4:
        plural = lower[:-3] + "y"
    else:
        plural = lower[: -2 if lower.endswith(tuple(listed("es_endings"))) else -1]
    return plural.replace("'", "’") if "’" in word.text else plural


def _lacks_object(words: Words, i: int, verb: int) -> bool:
    """Whether the object comes before the "'s" at `i`: "all he's done", "where's he gone"."""
    word = words[verb]
    if words[i - 1].lower == "where":
        return word.lower in listed("states")
    is_active = word.can_be("d") and word.lower not in listed("passive_participles")
    is_stranded = words[verb + 1].lower in listed("stranded_prepositions")
    return words[i - 2].lower in listed("fronted_objects") and is_active and not is_stranded


def _is_perfect(words: Words, i: int) -> bool:
    """Whether the "'s" before word `i` is "has": "he's left", but "he's tired"."""
    word, following = words[i], words[i + 1]
    if word.lower in listed("perfect_participles"):
        return word.lower not in listed("states") or following.text[:1].isalnum()
    if word.can_be("d") and following.lower in listed("object_pronouns") - {"this"}:
        return True
    if not word.can_be("d") or following.lower == "by" or words.joins(i + 1):
        return False
    if word.lower in listed("passive_participles"):
        takes_object = word.lower in listed("transitive_participles")
        return takes_object and following.lower in listed("articles", "possessives", "amounts")
    has_object = following.lower in determiners() | listed("pronouns", "numbers")
    has_object = has_object or following.is_a("np") or following.text[:1].isdigit()
    in_time = words[i - 1].lower in listed("perfect_adverbs")
    has_object = has_object or (word.is_a("d") and following.is_a("a"))
    is_state = word.can_be("a") or word.lower.startswith("un") or following.lower == "as"
    return has_object or (word.is_a("d") and (in_time or not is_state))
