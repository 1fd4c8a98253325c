"""Which form of a pronoun "her" or "his" is: "saw her" or "her dog", "his dog" or "is his"."""

from .grammar import determiners, gender_pairs, listed
from .roles import after_link, compound_end
from .words import OPENERS, Word, Words

_REACH = 8  # the most modifiers that are read in search of a noun
_SIGNS = OPENERS | frozenset("$£€¥.~")  # what can stand before a phrase's first word


def is_determiner(words: Words, i: int) -> bool:
    """Whether the "her" or "his" at `i` belongs to a noun after it."""
    is_his, partner = words[i].lower == "his", after_link(words, i + 1)
    if partner > i + 1 and words[i + 1].text != ",":
        # "His or her car" and "her and her son": only the first pair shares its noun.
        other = words[partner].lower
        shares = is_his or (other == "his" and (words[i + 1].lower != "and" or _opens(words, i)))
        if shares and other in listed("possessives"):
            return _has_noun(words, partner)
        joint = is_his or (words.is_name(partner) and words[i - 1].lower == "of")
        joint = joint or (other == "her" and _opens(words, i))
        return joint and "'s" in (words[partner + 1].lower, words[partner + 2].lower)
    if not is_his and words[i - 1].lower in ("or", "/") and words[i - 2].lower in ("him", "his"):
        return words[i - 2].lower == "his" and _has_noun(words, i)
    j = words.after(i)
    j += words[j].text in (")", "]") and words[i - 1].text in ("(", "[")
    while words[j].text in _SIGNS and words.glued(j + 1) and j < i + 4 and not words.glued(i + 1):
        j += 1
    if not words[j].text.lstrip("#")[:1].isalnum():
        return False
    is_masked = words[j].text.isalpha() and words.glued(j + 1) and words[j + 1].text in ("*", "$")
    if is_masked or words[j + (words[j].lower == "very")].lower == "own":
        return True
    return not _stands_alone(words, i, j) if is_his else not _is_object(words, i, j)


def _has_noun(words: Words, i: int) -> bool:
    return words[i + 1].lower == "own" or _head(words, words.after(i)) is not None


def _opens(words: Words, i: int) -> bool:
    """Whether nothing comes before word `i` that could take it as an object."""
    word = words[words.before(i)]
    return not word.text[-1:].isalnum() or word.lower in listed("subordinators")


def _head(words: Words, j: int) -> int | None:
    """The noun of the phrase that starts at `j`, if one starts there and lacks its determiner."""
    for step in range(_REACH):
        end, word = compound_end(words, j), words[j]
        following = words[words.after(end)]
        if word.lower in listed("possessed") and following.lower not in determiners():
            # "Against her will", but "those near her will know".
            goes_on = following.classes or following.lower in listed("be", "adverbs") | {"have"}
            return None if goes_on and word.lower in listed("auxiliaries", "prepositions") else j
        if end > j or word.senses or word.text == "US" or word.text.startswith("#"):
            return end
        is_gerund = word.is_a("g") and not (following.is_a("npa") or _starts_object(words, j + 1))
        if word.lower == "percent":
            return _head(words, j + 1) if following.is_a("np") else None
        if word.is_a("np") or (word.can_be("np") and word.is_a("vz")) or (step and is_gerund):
            return j
        if words.is_name(j) and (word.classes or step):
            return j
        after_modifier = step and words[j - 1].lower not in listed("degree_adverbs", "coordinators")
        if after_modifier and word.can_be("n") and not following.classes:
            return j  # her earlier betrothal
        grades = word.lower in listed("degree_adverbs", "premodifiers") or _is_number(word)
        if not (grades or word.can_be("adgr") or word.text in ("%", "$")):
            return None
        j = words.after(j)
        linked = after_link(words, j)
        if word.is_a("adg") or _is_number(word):
            is_alike = words[linked].can_be("a") or words[linked].senses or words.joins(linked + 1)
            j = linked if is_alike or _is_number(words[linked]) else j
            j += words[j].text == "." and words.glued(j + 1) and _is_number(words[j + 1])
    return None


def _is_number(word: Word) -> bool:
    return word.text[:1].isdigit() or word.lower in listed("numbers")


def _stands_alone(words: Words, i: int, j: int) -> bool:
    """Whether "his" has no noun: "it is his", "a friend of his said"."""
    previous, word, following = words[i - 1].lower, words[j], words[j + 1]
    owned = previous == "of" and any(
        words[k].lower in listed("partitives") for k in range(i - 4, i)
    )
    is_adverb = word.lower in listed("adverbs") or (
        word.is_a("r") and word.lower not in listed("possessed")
    )
    if owned and is_adverb and following.is_a("d") and not words[j + 2].can_be("npa"):
        return True  # "a pupil of his later said"
    if previous == "of" and word.is_a("zd") and not word.can_be("p") and not words.joins(j + 1):
        return _head(words, j) is None or (owned and following.is_a("p"))
    if following.lower == "than" and not word.is_a("np"):
        # "Is his better than mine?", but "his less than kind words".
        return word.lower not in ("more", "less") or _head(words, j + 2) is None
    if _head(words, j) or _is_number(word) or word.lower in listed("premodifiers") | {"very"}:
        return False
    if words.is_name(j) or words[j - 1].text in OPENERS or word.text == "A":
        return False  # the title of a work: "his The Long Road"
    if word.lower == "all":
        return previous in listed("be")
    if word.lower in listed("prepositions", "adverbs") or word.classes == "r":
        # "with his over exposed friend", "his not knowing"
        modifies = following.is_a("dga") and previous not in listed("be")
        return not modifies and previous not in listed("prepositions") - listed("comparisons")
    return not word.classes and word.lower not in listed("bare_gerunds")


def _is_object(words: Words, i: int, j: int) -> bool:
    verb, word, following = words[i - 1].lower, words[j], words[j + 1]
    if _opens(words, i) or (verb == "given" and _opens(words, i - 1)):
        return not (word.classes or _head(words, j) or word.lower in listed("premodifiers"))
    governed = verb in listed("prepositions")
    if verb in listed("ranking_verbs") and (_is_number(word) or word.lower in listed("places")):
        counts = following.is_a("np") or words[j + 2].text.isdigit()  # placed her 1,000 troops
        return not counts or following.lower in listed("places")
    if words.joins(j + 1) or following.lower == "'s":
        return False
    if _is_complement(words, i, j) or _is_likeness(words, i, j):
        return True
    if _is_label(words, j) or (word.lower, words[j + 2].lower) == ("one", "only"):
        return False
    if word.is_a("g") or word.lower in listed("participles", "bare_gerunds"):
        if _starts_object(words, j + 1) or following.is_a("d"):
            return True  # a picture of her holding a cup
        modifies = following.is_a("np") and word.can_be("na")
        is_verb = word.lower in listed("bare_gerunds") or not modifies
        return verb in listed("participle_verbs") and is_verb
    if word.lower in listed("directions"):
        return verb in listed("motion_verbs") and not following.is_a("n")
    head = _head(words, j)
    if _is_adverbial(words, j, head):
        return verb not in listed("time_prepositions")
    if head is None:
        return not _is_headless(words, i, j)
    if word.lower in listed("ordinals", "possessed") or _is_kin(words[head]):
        return False
    if verb in listed("double_object_verbs") and _is_second_object(words, i, head):
        return True
    if verb in listed("naming_verbs"):
        titled = word.text[:1].isupper() and verb not in listed("bare_infinitive_verbs")
        if titled or words[head].lower in listed("complements") or j > i + 1:
            return True
    if verb in listed("bare_infinitive_verbs") and word.can_be("v"):
        causes = verb in listed("enabling_verbs") and following.lower not in ("to", "with")
        acts = word.is_a("v") or word.lower in listed("bare_verbs") or _starts_object(words, j + 1)
        if word.lower not in listed("deeds") and (acts or (causes and not following.is_a("v"))):
            return True
    if word.is_a("d") or word.is_a("r"):  # "those who knew her said things"
        return not (governed or word.can_be("a") or head > j + 1) and words[head].is_a("vz")
    if word.is_a("vz") and words[i].tag:
        return words[i].tag == "PRP"
    # "People like her make it hard": the verb belongs to an earlier subject.
    return word.is_a("vz") and governed and _starts_object(words, j + 1) and words[i - 2].is_a("np")


def _is_complement(words: Words, i: int, j: int) -> bool:
    """Whether a phrase says what she is or becomes: "left her deaf", "named her Countess"."""
    verb = words[i - 1].lower
    if f"{verb} {words[j].lower}" in listed("object_idioms"):
        return not words[j + 1].is_a("npa")
    is_title = words[j].text.istitle() and _is_kin(words[j]) and words[j].lower in listed("ranks")
    if is_title and verb in listed("naming_verbs"):
        return words[j + 1].lower == "of" or not words[j + 1].text.istitle()
    j += words[j].is_a("r")
    ends = not (words[j + 1].can_be("npa") or words[j + 1].senses or words.joins(j + 1))
    state = words[j].lower.split(" ")[-1]  # a mention can be "partially blind"
    return verb in listed("result_verbs") and state in listed("conditions") and ends


def _is_likeness(words: Words, i: int, j: int) -> bool:
    """Whether the verb of "a statue of her stands" follows, which could be a noun."""
    is_of = words[i - 1].lower == "of" and words[i - 2].lower in listed("likenesses")
    return is_of and words[j].lower in listed("display_verbs")


def _is_label(words: Words, j: int) -> bool:
    """Whether a function word starts a name or a date: "her A Levels", "her May 2022 set"."""
    following = words[j + 1].text
    return words[j].text in ("A", "May") and (following.istitle() or following.isdigit())


def _is_headless(words: Words, i: int, j: int) -> bool:
    """Whether a number or an adjective stands for a noun: "in her 30s", "it is her right"."""
    verb, word = words[i - 1].lower, words[j]
    if _is_number(word):  # "love her 100%", "call her 24/7"
        is_share = word.text[:1].isdigit() and words[j + 1].text != "/"
        return is_share and verb not in listed("attitudes", "double_object_verbs")
    if word.lower in listed("premodifiers"):
        return verb in listed("time_prepositions", "be") | {"between"}
    describes = verb in listed("prepositions") and word.can_be("a") and not word.can_be("r")
    if describes and words[after_link(words, j + 1)].can_be("adg"):
        return True  # "for her humble, unassuming manner"
    if verb in listed("be", "time_prepositions") | {"'s"} or words[j + 1].lower in ("to", "of"):
        return word.can_be("n") and (verb not in listed("naming_verbs", "participle_verbs"))
    is_result = word.lower in listed("results") or verb in listed(
        "naming_verbs", "participle_verbs"
    )
    return word.can_be("n") and not word.is_a("r") and not is_result


def _starts_object(words: Words, j: int) -> bool:
    return words[j].lower in listed("articles", "possessives", "object_pronouns")


def _is_kin(word: Word) -> bool:
    return word.lower in gender_pairs() and word.lower not in listed("complements")


def _is_adverbial(words: Words, j: int, head: int | None) -> bool:
    """Whether a phrase says when or where: "met her two years ago", "saw her online"."""
    word, noun = words[j], words[j if head is None else head]
    ends = not words[j + 1 if head is None else head + 1].is_a("npa")
    if head is not None and head > j and noun.lower in listed("times", "weekdays"):
        if _is_number(word) and words[head + 1].lower in listed("time_anchors"):
            return True
        # A span of time is hers: "her 17 years of service", "her last hours".
        is_span = noun.is_a("p") and noun.lower != "times"
        is_span = is_span and words[j - 2].lower not in listed("lasting_verbs")
        return (
            ends and not is_span and (_is_number(word) or word.lower in listed("time_determiners"))
        )
    if words[j + 1].lower == "ago":
        return True
    return ends and word is noun and word.lower in listed("weekdays", "bare_adverbials")


def _is_thing(words: Words, i: int) -> bool:
    i -= words[i].lower in listed("adverbs")
    is_common = words[i].is_a("np") and words[i].text.islower() and not _is_kin(words[i])
    return is_common or words[i].lower in ("it", "this", "which", "they")


def _is_second_object(words: Words, i: int, head: int) -> bool:
    """Whether "gave her ..." names what she was given, and not something of hers."""
    end = head
    while words[end + 1].is_a("np") and end < head + 3:
        end += 1
    noun, following = words[end], words[end + 1]
    has_recipient = following.lower == "to" and not words[end + 2].is_a("v")
    has_recipient = has_recipient and noun.lower not in listed("entries")
    has_gift = _starts_object(words, end + 1) or following.is_a("a")
    subjects = [words[k].lower for k in range(i - 5, i - 1)]
    if words[i - 1].lower in listed("rewarding_verbs") and _is_thing(words, i - 2):
        return noun.lower not in listed("deeds")  # "the role earned her Emmy and Tony awards"
    is_mass = noun.lower in listed("mass_nouns")
    if "she" in subjects or has_recipient or has_gift or _is_kin(noun):
        return False
    if is_mass or noun.senses:
        return is_mass
    if words[i + 1].text in "$£€" or _is_number(words[i + 1]):
        return True
    if words[i - 1].lower in listed("addressing_verbs"):
        return noun.lower in listed("things_told")
    # A singular needs its "her" unless it is abstract: "sold her car", "gave her protection".
    abstract = noun.lower.endswith(tuple(listed("mass_endings")))
    return (noun.is_a("p") or abstract) and noun.lower not in listed("deeds")
