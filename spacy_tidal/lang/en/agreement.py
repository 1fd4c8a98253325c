"""The verbs that have to change when "he" or "she" becomes "they"."""

from collections.abc import Iterator

from .grammar import determiners, listed, table
from .verbs import is_singular, plural_of
from .words import HYPHENS, QUOTES, Words

_ASIDE = 15  # the most words between a subject and its verb
_SENTENCE = 80  # and between that and a later verb of the same subject
_STOPS = ("", "\n", ".", "!", "?", ";", ":")


def agreeing_verbs(words: Words, first: int, last: int) -> Iterator[tuple[int, str]]:
    """The position and the plural of each verb whose subject is words `first` to `last`."""
    verb = _own_verb(words, last)
    is_main = not words[first - 1].classes and words[first - 1].lower not in _openers()
    before = first - 1 - (words[first - 1].lower == "not")
    if _is_inverted(words, before, verb):
        yield before, plural_of(words, before, verb)
        if words[verb].is_a("v"):
            return  # "Does he sing and dance?"
    elif is_singular(words[verb := _past_filler(words, verb)]):
        yield verb, plural_of(words, verb, _past_adverbs(words, verb + 1))
    yield from ((i, plural_of(words, i, i + 1)) for i in _later_verbs(words, verb, is_main))


def _openers() -> frozenset[str]:
    return listed("subordinators", "question_words", "clause_prepositions")


def _past_adverbs(words: Words, j: int) -> int:
    limit = j + 5
    while j < limit and not words[j].can_be("z"):
        word = words[j]
        if word.lower in listed("verb_prefixes") and words.joins(j + 1):
            return j + 2
        is_adverb = word.is_a("r") or word.lower in listed("adverbs", "floating")
        repeats = word.text == "," and words[j - 1].is_a("r") and words[j + 1].is_a("r")
        if word.lower == "there" or not (is_adverb or repeats or word.text in QUOTES | {"]"}):
            break
        j += 1
    return j


def _past_filler(words: Words, start: int) -> int:
    """The verb after words that cannot be one: "he for some reason thinks", "she low-key is"."""
    for j in range(start, start + 5):
        word = words[j]
        if is_singular(word) and (j == start or (word.lower != "'s" and not word.is_a("p"))):
            return j
        is_verb = word.can_be("d") or word.is_a("v") or word.lower in listed("be", "auxiliaries")
        is_other = word.lower in listed("pronouns", "conjunctions", "plural_verbs")
        is_object = word.lower in determiners() and words[j - 1].lower not in listed("prepositions")
        is_other = is_other or is_object
        is_word = word.text[:1].isalpha() and not words.is_name(j)
        if not (words.joins(j) or words.joins(j + 1)) and (is_verb or is_other or not is_word):
            return j if is_verb and words.joins(j - 1) else start
    return start


def _own_verb(words: Words, subject: int) -> int:
    """Where a subject's verb should be, past adverbs and an aside: "he, too, is"."""
    j = _past_adverbs(words, subject + 1 + (words[subject + 1].lower == "who"))
    j = _past_adverbial(words, j)
    closer = {",": ",", "(": ")", "[": "]", "—": "—", "–": "–"}.get(words[j].text)
    for k in range(j + 1, j + _ASIDE) if closer else ():
        if words[k].text in _STOPS:
            break
        if words[k].text == closer:
            verb = _past_adverbs(words, k + 1)
            is_verb = words[verb].is_a("zd") or words[verb].can_be("z")
            if is_verb or words[verb].lower in listed("be", "auxiliaries"):
                return verb
    return j


def _is_inverted(words: Words, i: int, verb: int) -> bool:
    """Whether the verb at `i` is the next word's: "is he late?", but "the truth is he lied"."""
    word, own = words[i], words[verb]
    if word.lower not in listed("inverted_verbs") or words[verb].lower in listed("finite_verbs"):
        return False
    if own.is_a("z") and not word.lower.startswith("do"):
        return False
    opener = words[words.before(i)]
    if word.lower == "'s":
        return opener.lower in listed("question_words")
    if word.lower.startswith("do"):
        return not own.is_a("zd") or own.can_be("v")
    if word.lower.startswith("has") and own.can_be("d"):
        return True
    if not opener.text[-1:].isalnum() or opener.lower in listed("question_words", "inverters"):
        return True
    end = next((k for k in range(i, i + _SENTENCE) if words[k].text in (*_STOPS, ",")), i)
    return words[end].text == "?" or not (own.can_be("dv") or own.text == ",")


def _later_verbs(words: Words, verb: int, is_main: bool) -> Iterator[int]:
    """The verbs joined to the first, until a clause with a subject of its own takes over."""
    first = words[verb]
    if not (is_singular(first) or first.can_be("d") or first.lower in listed("auxiliaries")):
        return
    if (
        first.lower in listed("speech_verbs")
        and words[verb - 2].text == words[verb + 1].text == ","
    ):
        return  # "Lee left, she said, but was back": the aside has no more verbs
    present = not (first.is_a("d") or first.lower in listed("past_auxiliaries"))
    if first.lower in listed("speech_verbs") and words[verb + 1].lower in determiners():
        is_main = False  # "he said his job, in short, was"
    inner = False  # within a relative or other dependent clause
    skip_to = verb
    for i in range(verb + 1, verb + _SENTENCE):
        word = words[i]
        if i <= skip_to:
            continue
        if word.lower in ("he", "she") or _ends_sentence(words, i):
            return
        if word.text == "(":
            skip_to = next((k for k in range(i, i + _SENTENCE) if words[k].text == ")"), i)
        elif word.lower in listed("verb_links"):
            j = _past_adverbial(words, _past_adverbs(words, i + 1))
            # In "what he said, is true" a comma alone leads back to the outer clause.
            resumes = is_main if word.text == "," else not inner or words[i - 1].text == ","
            if resumes and _is_joined_verb(words, i, j, verb, present):
                yield j
                verb, skip_to, inner = j, j, False
                present = present or words[j].lower not in listed("past_auxiliaries")
            elif word.lower == "but" and words[i + 1].lower in determiners():
                is_main = False  # "but his horse, Star, was"
        elif word.lower in listed("subordinators", "question_words"):
            is_main = False
            inner = inner or (word.lower in ("who", "which") and words[i + 1].is_a("d"))
        elif _starts_clause(words, i):
            if not _is_dependent(words, verb, i):
                return
            inner, is_main = True, False


def _past_adverbial(words: Words, start: int) -> int:
    """The word after a phrase that comes before its verb: "and as a child was"."""
    if f"{words[start].lower} {words[start + 1].lower}" in listed("adverb_phrases"):
        return _past_adverbs(words, start + 2)
    if " ".join(words[start + k].lower for k in range(3)) in listed("adverb_phrases"):
        return _past_adverbs(words, start + 3)
    for skip in (_past_date, _past_time, _past_prepositions):
        if (end := skip(words, start)) > start:
            return _past_adverbs(words, end)
    return start


def _past_time(words: Words, start: int) -> int:
    """The verb after "two years later" or "the following year"."""
    j = start
    while words[j].lower in listed("time_modifiers", "numbers") or words[j].text.isdigit():
        j += 1
    if words[j].lower not in listed("times"):
        return start
    anchored = words[j + 1].lower in listed("time_anchors")
    verb = j + 1 + anchored
    # In "and the next year was a success" the year is the subject.
    is_passive = words[_past_adverbs(words, verb + 1)].is_a("d")
    return verb if is_singular(words[verb]) and (anchored or is_passive) else start


def _past_prepositions(words: Words, start: int) -> int:
    """The "was" or the like after prepositions that have one noun each, and so no subject."""
    j = start + (words[start].lower == "because")
    openers = listed("prepositions") - listed("clause_prepositions")
    while words[j].lower in openers or (words[j].lower, words[j + 1].lower) == ("as", "a"):
        j += 1 + (words[j + 1].lower in listed("articles", "possessives"))
        j += words[j].is_a("a") and words[j + 1].is_a("np")
        if not (words[j].is_a("np") or words[j].senses or words[j].text.isdigit()):
            return start
        j += 1
        if words[j].lower in table("grammar")["plural_forms"]:
            return j
    return start


def _past_date(words: Words, start: int) -> int:
    """The verb after "in May 1990"."""
    j = start
    while j < start + _ASIDE and words[start].lower in listed("prepositions"):
        word = words[j]
        if word.lower in determiners() and words[j - 1].lower in listed("prepositions"):
            j += 1 + words[j + 1].is_a("a")
        elif not (
            word.text[:1].isdigit() or word.lower in listed("prepositions", "dates", "times")
        ):
            break
        j += 1
    is_verb = words[j].is_a("z") or words[j].lower in listed("finite_verbs")
    dated = (words[k] for k in range(start, j))
    is_date = any(w.text[:1].isdigit() or w.lower in listed("dates", "times") for w in dated)
    return j if is_verb and is_date else start


def _ends_sentence(words: Words, i: int) -> bool:
    if words[i].text != ".":
        return words[i].text in _STOPS and words[i].text != ":"
    is_initial = len(words[i - 1].text) == 1 and words[i - 1].text.isupper()
    goes_on = is_initial or words[i + 1].text.islower() or words[i + 1].text[:1].isdigit()
    return not goes_on and words[i + 1].text != "," and words.starts_sentence(i + 1)


def _is_joined_verb(words: Words, link: int, j: int, verb: int, present: bool) -> bool:
    """Whether word `j` is a verb, and no plural noun: "sings and dances", "cats and dogs"."""
    word, following = words[j], words[j + 1]
    if words.is_name(j) or words.joins(j + 1):
        return False
    if word.lower in table("grammar")["plural_forms"]:
        asks = words[link].text == "," and following.lower in ("that", "this")
        return not asks and following.lower not in ("he", "she", "it", "there")
    previous = link - 1 - (words[link - 1].text == ",")
    if word.classes == "p":  # perhaps a verb that the word list lacks
        is_verb = (previous == verb and words[link].text != ",") or word.lower.endswith(
            tuple(listed("verb_endings"))
        )
        has_object = following.lower in listed("object_pronouns", "possessives") - {"this", "you"}
        return present and (is_verb or (has_object and words[link].text != ","))
    if not word.can_be("z") or following.lower in listed("finite_verbs", "plural_verbs"):
        return False
    if word.lower in listed("speech_verbs") and words[link].text == ",":
        return following.lower == "that"  # "..., says Lee"
    objects = listed("articles", "possessives", "object_pronouns", "floating", "amounts")
    quotes = following.text in (",", ":") and words[j + 2].text in QUOTES
    has_object = following.lower in objects or quotes
    if not word.can_be("p") or j > link + 1:
        return word.is_a("z") or has_object or present
    # A noun is joined only to a noun: "looks up, smiles", "is old and works".
    before = words[previous]
    is_closed = before.lower in listed("particles", "adverbs", "object_pronouns")
    is_aside = words[link].text == "," and following.text in _STOPS  # "..., guys."
    if present and (is_closed or before.is_a("vard")) and following.lower != "of" and not is_aside:
        return True
    if words[link].text == "," and previous != verb and not has_object:
        return word.is_a("z") and present and following.text != ","
    if previous == verb or has_object or following.lower in ("that", "he", "she"):
        return present or word.is_a("z")
    if following.lower == "of" and not word.is_a("z"):
        return False
    # A bare plural is seldom joined to a singular: "sings in the bath and dances in the dark".
    unlike = words[previous - 1].lower in determiners() and following.lower in listed(
        "prepositions"
    )
    takes_verb = unlike or (following.lower == "to" and words[j + 2].is_a("v"))
    in_list = before.is_a("p") and not following.is_a("npag") and words[link].lower != "but"
    takes_more = following.is_a("nparg") or following.lower in listed("particles", "only")
    takes_more = takes_more or takes_verb
    return present and not in_list and (word.is_a("z") or takes_more)


def _starts_clause(words: Words, i: int) -> bool:
    """Whether word `i` is a verb with another singular subject, which later verbs may share."""
    word, previous = words[i], words[i - 1]
    if previous.lower in determiners() - {"that", "which", "this"} or previous.text in HYPHENS:
        return False
    if word.lower in listed("past_auxiliaries") or word.is_a("d"):
        # "..., but her son left and was": the subject comes between a link and the verb.
        starts = (j for j in range(i - 4, i - 1) if words[j - 1].text == ",")
        if any(words[j].lower in ("and", "but") for j in starts) and previous.is_a("n"):
            return True
    if word.lower == "'s":
        owns = words[i + 1].is_a("np")  # everyone's business
        return previous.lower in listed("pronouns") | {"that", "there"} and not owns
    if previous.lower in listed("singular_subjects") and word.can_be("z"):
        return True
    is_verb = word.is_a("z") and not (word.can_be("p") and not previous.is_a("n"))
    return word.lower in table("grammar")["plural_forms"] or (is_verb and not words.is_name(i))


def _is_dependent(words: Words, verb: int, i: int) -> bool:
    """Whether the clause with the verb at `i` is not a new main clause: "..., and Lee is"."""
    for j in range(i - 1, verb, -1):
        if words[j].lower in _openers():
            return True
        if words[j].lower in listed("verb_links") and "," in (words[j].text, words[j - 1].text):
            return False
    return True
