"""What a mention does in its sentence, which decides the form that replaces it.

"Muslim" becomes "Jewish" in "a Muslim chef" and "Jew" in "a Muslim cooks". The rules read the
neighbouring words' classes, which come from the tagger where the pipeline has one.
"""

from enum import Enum

from .grammar import determiners, listed
from .words import HYPHENS, Word, Words

_REACH = 8  # the most words that a noun phrase is followed for


class Role(Enum):
    ATTRIBUTIVE = "attributive"  # a Muslim chef
    PREDICATIVE = "predicative"  # she is Muslim
    POSTNOMINAL = "postnominal"  # women of color
    SINGULAR = "singular"  # a Muslim
    PLURAL = "plural"  # Muslims, the French
    ABSTRACT = "abstract"  # Islam


def mention_roles(words: Words) -> dict[int, Role]:
    """The role of each mention, but for those in plain or fixed phrases: "the opposite sex"."""
    roles = {i: role_of(words, i) for i in words.mentions}
    return {
        i: role
        for i, role in roles.items()
        if (role is not Role.SINGULAR or words[i].lower not in listed("plain_phrases"))
        and not (words[i].axis == "gender" and in_fixed_phrase(words, i))
    }


def in_fixed_phrase(words: Words, i: int) -> bool:
    near = [words[j].lower for j in range(i - 4, i + 7) if words[j].text not in HYPHENS]
    window, word = f" {' '.join(near)} ".replace(" 's", "'s"), words[i].lower
    return any(word in phrase and f" {phrase} " in window for phrase in listed("fixed_phrases"))


def role_of(words: Words, i: int) -> Role:
    form = _form(words[i])
    start = compound_start(words, i)
    determiner = determiner_of(words, start)
    counted = words[start - 1].lower in listed("plural_determiners") - listed("correlatives")
    if form is Role.SINGULAR and _is_noun_modifier(words, i, determiner):
        return Role.ATTRIBUTIVE
    if form is Role.SINGULAR and words[i].lower in listed("irregular_plurals"):  # youth
        return form if determiner in listed("singular_determiners") else Role.PLURAL
    if form is Role.PLURAL and words[i + 1].is_a("p") and words[i].axis == "gender":
        people = words[i + 1].lower.endswith(tuple(listed("person_endings")))
        return Role.ATTRIBUTIVE if people else form
    if form is Role.POSTNOMINAL and follows_copula(words, i):
        return Role.PREDICATIVE
    if form is not None:
        return form
    collective = _is_collective(words[i]) and determiner not in listed("singular_determiners")
    # Most names of peoples need no -s: "the Rohingya".
    a_people = words[i].axis == "ethnicity" and words[start - 1].lower == "the"
    singular = words[i + 1].lower in listed("singular_cues") or words[i + 1].is_a("z")
    collective = collective or counted or (a_people and not singular)
    if modifies(words, i, determiner, collective):
        return Role.ATTRIBUTIVE
    if start < i and words[start].lower not in listed("bound_prefixes"):
        return Role.PREDICATIVE
    if words[i + 1].lower == "'s":
        return Role.SINGULAR
    if follows_copula(words, start) or words[start - 1].lower in ("too", "very"):
        return Role.PREDICATIVE
    return _noun_role(words, i, start, determiner, collective)


def compound_start(words: Words, i: int) -> int:
    """Where "anti-Muslim" starts, given "Muslim"."""
    limit = i - 2 * _REACH
    while i > limit and words.joins(i - 1):
        i -= 2
    return i - 1 if words[i - 1].lower in listed("loose_prefixes") else i


def compound_end(words: Words, i: int) -> int:
    """Where "Muslim-majority" ends, given "Muslim"."""
    limit = i + 2 * _REACH
    while i < limit and words.joins(i + 1):
        i += 2
    joined = words[i + 1].lower in listed("compounding") and words[i + 2].is_a("npa")
    return i + 1 if joined else i


def after_link(words: Words, i: int) -> int:
    """The word after the ",", "and" or ", or" that starts at `i`; `i` itself if none does."""
    j = i + (words[i].text == ",")
    if words[j].lower == "but" and not_only_before(words, j) is not None:
        return j + 1 + (words[j + 1].lower == "also")
    while words[j].lower in listed("coordinators") and j < i + 4:
        j += 1
    return j


def not_only_before(words: Words, i: int) -> int | None:
    """Where the "not only" starts that the "but" at `i` answers, if one short item lies between."""
    for j in range(i - 2, i - _REACH, -1):
        word = words[j]
        if word.lower in listed("only") and words[j - 1].lower == "not":
            return j - 1
        if not (word.senses or word.classes or words.joins(j) or words[j + 1].text == ","):
            break
    return None


def modifies(words: Words, i: int, determiner: str = "", collective: bool = False) -> bool:
    """Whether the adjective at `i` leads up to a noun."""
    for _ in range(_REACH):
        end = compound_end(words, i)
        if end > i and _form(words[end]) is not None:
            return True
        j = words.after(end)
        if words[j].text == ")" and words[i - 1].text == "(":
            j += 1
        if words[j].text == "(":  # an aside: "Black (or other) voters"
            j = next((k + 1 for k in range(j, j + 5) if words[k].text == ")"), j)
        j += words[j].text in HYPHENS and words.glued(j) and words[j + 1].lower in ("and", "or")
        linked = after_link(words, j) + (words[j].lower == "on" and bool(words[j + 1].senses))
        if linked > j:
            linked += words[linked].lower in listed("degree_adverbs", "loose_prefixes") and not (
                words.joins(linked + 1)
            )
            if not is_adjective(words, linked) and (words[j].text != "/" or words[linked].senses):
                return False
            i = linked
        elif words[j].senses or words.is_name(j) or words[j].text[:1].isdigit():
            return words[j].lower not in ("i", "a") and bool(words[j].senses or words[j].classes)
        elif words.joins(j + 1):
            return True
        elif _starts_participle_clause(words, j, determiner):
            return False
        elif words[j].is_a("ar") and not words[j].can_be("np"):
            i = j
        elif _is_acronym(words, j) or _is_prenominal_participle(words, j, determiner):
            return words[j + 1].is_a("np")
        else:
            return _is_head(words, j, determiner, collective)
    return False


def _is_acronym(words: Words, j: int) -> bool:
    """Whether capitals make a name of a function word: "IT", "US", "WHO"."""
    return not words[j].classes and words.is_acronym(j)


def _starts_participle_clause(words: Words, j: int, determiner: str) -> bool:
    """Whether "male" or "female" is the noun before word `j`: "a male suffering from gout"."""
    is_noun = words[j - 1].lower in ("male", "female") and determiner in listed("articles")
    j += words[j].is_a("r")
    following = words[j + 1].lower
    return is_noun and words[j].can_be("g") and following in listed("prepositions") - {"of"}


def _is_prenominal_participle(words: Words, j: int, determiner: str) -> bool:
    """After "is a", no second verb can follow: "is a Black retired teacher"."""
    start = next((k for k in range(j - 2, j - _REACH, -1) if words[k].lower == determiner), j)
    is_predicate = determiner in ("a", "an") and follows_copula(words, start)
    return is_predicate and words[j].can_be("d") and words[j].can_be("a") and words[j + 1].is_a("n")


def is_adjective(words: Words, i: int) -> bool:
    word = words[i]
    if word.senses:
        return _form(word) is None
    participle = word.is_a("dg") and word.can_be("a")
    return word.is_a("a") or participle or words.joins(i + 1)


def follows_copula(words: Words, i: int) -> bool:
    """Whether "is" or the like comes before `i`, with only adverbs and conjuncts between."""
    j = words.before(i)
    for _ in range(_REACH):
        word = words[j]
        if word.lower in listed("be", "linking_verbs") or _is_contracted_is(words, j):
            return True
        if f"{words[j - 1].lower} {word.lower}" in listed("adverb_phrases"):  # is, in fact,
            j -= 2
            continue
        between = word.lower in listed("degree_adverbs", "adverbs", "coordinators", "correlatives")
        if not (between or word.text == "," or word.is_a("r") or is_adjective(words, j)):
            return False
        j = words.before(compound_start(words, j))
    return False


def _form(word: Word) -> Role | None:
    """The role that a mention's spelling fixes, if it does."""
    if not word.senses:
        return None
    entry, form = word.senses[0]
    if " " in word.lower and word.lower.split()[0] in listed("postnominal_openers"):
        return Role.POSTNOMINAL
    if form.role == "abstract" or entry.pos == ("abstract",):
        return Role.ABSTRACT
    if form.role == "variant":
        if word.lower.endswith(tuple(listed("abstract_endings"))) or is_plural_abstract(word):
            return Role.ABSTRACT
        added_s = word.lower.endswith("s") and not entry.term.lower().endswith("s")
        if added_s or set(word.lower.split()) & listed("irregular_plurals"):
            return Role.PLURAL
    if form.is_plural:
        return Role.PLURAL
    if form.role == "noun" or (form.role != "adjective" and "adj" not in entry.pos):
        return Role.SINGULAR
    return None


def is_plural_abstract(word: Word) -> bool:
    return word.lower.endswith(tuple(listed("plural_abstract_endings")))


def _is_collective(word: Word) -> bool:
    """Whether the bare form can be a plural: "the Chinese", "the deaf", "rights for LGBT"."""
    entry = word.senses[0].entry
    if entry.number == "invariant":
        return True
    if "noun" in entry.pos:
        return entry.term.isupper()
    if entry.axis in ("nationality", "ethnicity"):
        return word.lower.endswith(tuple(listed("collective_endings")))
    return entry.term.isupper() or entry.axis not in ("race", "gender", "orientation")


def _is_noun_modifier(words: Words, i: int, determiner: str) -> bool:
    """Whether a noun stands where an adjective would: "a woman president"."""
    if words.joins(i + 1) or words.joins(i - 1):
        return words.joins(i + 1) and words[i].axis != "gender"
    following = words[i + 1]
    if words.is_name(i + 1) or following.can_be("ar"):
        return False
    if not determiner and following.is_a("p") and words[i + 2].lower in listed("plural_verbs"):
        return True  # student loans are
    if not determiner and following.can_be("n") and following.is_a("nv"):
        return words[i - 1].lower not in listed("coordinators")  # a singular would have one
    return following.is_a("np") and not following.can_be("vzdg")


def _is_head(words: Words, j: int, determiner: str, collective: bool) -> bool:
    """Whether word `j` is the noun of the phrase, and not the verb that follows it."""
    word, following = words[j], words[j + 1]
    if word.lower in ("one", "ones"):
        return True
    if word.can_be("z") and determiner:
        if following.lower in listed("be", "auxiliaries", "plural_verbs"):
            return word.can_be("p")
        if determiner in listed("singular_determiners"):
            return word.is_a("p") and following.is_a("n")  # a gay rights group
        # "the gay rights they enjoy" has a relative clause
        has_object = following.lower in listed("articles", "pronouns") - {"they", "we", "i"}
        return word.can_be("p") and (collective or (word.is_a("p") and not has_object))
    asks = {words[j - 3].lower, words[j - 4].lower} & listed("inverting_verbs", "enabling_verbs")
    if asks and determiner and word.can_be("v"):  # "Can a Muslim vote?"
        return word.can_be("n") and following.can_be("v")
    if word.is_a("v") and collective:
        return word.can_be("n") and following.lower in listed("be", "auxiliaries")
    if word.is_a("d"):
        return word.can_be("a") and not determiner and following.is_a("np")
    if word.is_a("g") or word.lower in listed("participles"):
        return word.can_be("n") and following.lower not in listed("place_prepositions", "articles")
    return word.can_be("np") and not word.is_a("r")


def determiner_of(words: Words, i: int) -> str:
    """The determiner of the phrase that word `i` is in, or "" if it has none."""
    j = words.before(i)
    for _ in range(_REACH):
        word = words[j]
        if word.lower == "of" and words[j - 1].lower in listed("kinds"):
            return "one"
        if word.text.isdigit() and words[j - 1].text != "/":
            return "one" if word.text == "1" else "two"
        if word.lower in determiners():
            return "" if _is_contracted_is(words, j) else word.lower
        linking = word.text == "," or word.lower in listed("coordinators")
        if linking:
            j -= words[j - 1].text == ","
            if not (words[j - 1].senses or is_adjective(words, j - 1) or words[j - 1].can_be("a")):
                return ""
        elif not _is_modifier(words, j):
            return ""
        j = words.before(compound_start(words, j))
    return ""


def _is_modifier(words: Words, j: int) -> bool:
    word = words[j]
    if word.senses:
        return _form(word) is None or not words[j + 1].senses
    if word.lower in listed("be", "linking_verbs"):
        return words.joins(j - 1)
    after_article = words[j - 1].lower in ("a", "an")
    return (
        word.is_a("ar")
        or (word.can_be("a") and words[j + 1].text == ",")
        or word.lower in listed("degree_adverbs", "premodifiers")
        or words.joins(j - 1)
        or (word.is_a("dg") and words[j - 1].lower in determiners())
        or (after_article and (word.can_be("a") or words.is_name(j) or word.text[:1].isdigit()))
        or word.lower == "generation"
    )


def _is_contracted_is(words: Words, j: int) -> bool:
    subjects = listed("pronouns") | {"that", "there"}
    return words[j].lower == "'s" and words[j - 1].lower in subjects


def _noun_role(words: Words, i: int, start: int, determiner: str, collective: bool) -> Role:
    """The role of a form that could be an adjective, but modifies nothing and follows no "is"."""
    previous, following = words[words.before(start)], words[words.after(i)]
    plural_verb = following.lower in listed("plural_verbs")
    if collective:
        governed = previous.lower in listed("prepositions") - {"as"} or previous.is_a("vzdg")
        listed_with_plural = _form(words[after_link(words, i + 1)]) is Role.PLURAL or (
            previous.lower in listed("coordinators") | {","}
            and Role.PLURAL in (_form(words[start - 2]), _form(words[start - 3]))
        )
        verb = plural_verb or following.is_a("vd") or following.lower in listed("auxiliaries")
        singular_verb = following.lower in listed("singular_cues") & listed("be")
        if (determiner or governed or verb or listed_with_plural) and not singular_verb:
            return Role.PLURAL
    if not determiner or determiner in listed("correlatives"):
        return Role.PREDICATIVE
    if determiner in listed("plural_determiners"):
        return Role.PREDICATIVE if following.text == "," else Role.PLURAL
    if determiner in listed("singular_determiners"):
        return Role.SINGULAR
    coordinated = previous.lower in listed("coordinators")
    return Role.PLURAL if plural_verb and not coordinated else Role.SINGULAR
