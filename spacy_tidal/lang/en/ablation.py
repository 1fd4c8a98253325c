"""Taking the identity terms out of a text and leaving a sentence behind (TIDE 4.2.1)."""

from dataclasses import dataclass

from ..edits import Counterfactual
from .correlatives import mend_correlatives
from .draft import Draft, capitalize, match_case
from .grammar import indefinite_article, listed, table
from .inflection import axis_phrases, phrase_for
from .replacement import close_list
from .roles import (
    Role,
    after_link,
    compound_end,
    compound_start,
    determiner_of,
    follows_copula,
    is_adjective,
    is_plural_abstract,
    mention_roles,
)
from .words import OPENERS, QUOTES, Words

_ADJECTIVES = (Role.ATTRIBUTIVE, Role.PREDICATIVE)


@dataclass(slots=True)
class _Phrase:
    """Mentions that go together: "Black women", "Muslims and Jews". The last is the head."""

    first: int
    head: int
    role: Role
    is_list: bool = False


def remove_mentions(words: Words) -> Counterfactual:
    draft = Draft(words)
    for phrase in _phrases(words):
        if phrase.role is Role.ATTRIBUTIVE:
            _remove_modifier(draft, phrase)
        elif phrase.role is Role.PREDICATIVE:
            _remove_predicate(draft, phrase)
        elif phrase.role is Role.POSTNOMINAL:
            draft.drop(phrase.head, phrase.head)
        elif phrase.role is Role.ABSTRACT:
            _generalize_abstract(draft, phrase)
        else:
            own = axis_phrases(words[phrase.head].axis).get(f"any_{phrase.role.value}")
            _generalize(draft, phrase, own or phrase_for(phrase.role.value))
    mend_correlatives(draft)
    return draft.finish()


def _phrases(words: Words) -> list[_Phrase]:
    stacks: list[_Phrase] = []
    for i, role in mention_roles(words).items():
        phrase = _Phrase(i, i, role)
        if stacks and phrase.role is not Role.POSTNOMINAL and _leads_to(words, stacks[-1], i):
            phrase.first = stacks.pop().first
        stacks.append(phrase)
    lists: list[_Phrase] = []
    for phrase in stacks:
        if lists and _is_next_item(words, lists[-1], phrase):
            phrase.first, phrase.is_list = lists.pop().first, True
        lists.append(phrase)
    return lists


def _leads_to(words: Words, phrase: _Phrase, i: int) -> bool:
    """Whether an adjective and the mention at `i` are parts of one description."""
    j = phrase.head + 1
    if words.joins(j):
        return i == j + 1 or (i == j + 3 and words.joins(j + 2))  # Black-on-white
    if phrase.role not in _ADJECTIVES:
        return False
    start = compound_start(words, i)
    has_verb = words[i + 1].lower in listed("finite_verbs", "plural_verbs")
    if start > j and has_verb and follows_copula(words, phrase.first):
        return False  # "he is gay and Islam is old"
    return start in (j, after_link(words, j)) or (words[j].lower == "on" and start == j + 1)


def _is_next_item(words: Words, previous: _Phrase, phrase: _Phrase) -> bool:
    start = compound_start(words, phrase.first)
    if previous.role is not phrase.role or after_link(words, previous.head + 1) != start:
        return False
    link = words[start - 1].lower
    if link == ",":  # a list goes on; otherwise the comma may end a clause
        return previous.is_list or after_link(words, phrase.head + 1) > phrase.head + 1
    if start == previous.head + 1:
        return False
    return link in ("or", "nor", "/") or phrase.role is not Role.SINGULAR


def _generalize_abstract(draft: Draft, phrase: _Phrase) -> None:
    """A creed becomes "religion", and a diagnosis "a condition"."""
    words, head = draft.words, phrase.head
    nouns = table("subgroups")["abstract"]
    singular, plural = nouns.get(words[phrase.head].axis, nouns["other"])
    countable = table("subgroups")["countable"].get(singular)
    several = phrase.is_list and words[head - 1].lower in ("and", "&")
    if several or is_plural_abstract(words[head]):
        _generalize(draft, phrase, plural)
    elif not countable or _is_modifier(words, head):
        _generalize(draft, phrase, singular)
    else:
        start = phrase.first
        while is_adjective(words, start - 1) or words[start - 1].lower in listed("degree_adverbs"):
            start = compound_start(words, start - 1)
        bare = not determiner_of(words, start) and words[start - 1].text not in ("'", "’")
        if bare and start < phrase.first:
            draft.put(start, start, _with_article(words, start, words[start].text))
        _generalize(draft, phrase, countable, article=bare and start == phrase.first)


def _is_modifier(words: Words, i: int) -> bool:
    """Whether a noun is part of a longer one: "autism research"."""
    following = words[i + 1]
    verb = following.can_be("z") and words[i + 2].lower not in listed("plural_verbs")
    return words.joins(i + 1) or words.joins(i - 1) or (following.is_a("np") and not verb)


def _with_article(words: Words, i: int, text: str) -> str:
    """`text`, which stands at word `i`, after "a" or "an"."""
    article = indefinite_article(text.split()[0], shouted=text.isupper())
    if text.isupper():
        return f"{article.upper()} {text}"
    if text[0].isupper() and words.starts_sentence(i):
        return f"{capitalize(article)} {text if words.in_heading(i) else text.lower()}"
    return f"{article} {text}"


def _generalize(draft: Draft, phrase: _Phrase, text: str, *, article: bool = False) -> None:
    """Put `text` where the phrase was."""
    words, head = draft.words, phrase.head
    first = compound_start(words, phrase.first)
    is_modifier = phrase.first < head and not phrase.is_list and words[phrase.first + 1].text != "-"
    if words[first].lower not in listed("bound_prefixes") and not is_modifier:
        first = phrase.first
    if first < head or phrase.role is Role.PREDICATIVE:
        first = _with_adverbs(words, first)
    if first < head and phrase.role is not Role.PREDICATIVE:
        _drop_link_before(draft, first)
    cased = match_case(words, head, text)
    if not cased.isupper() and not (words.starts_sentence(head) or words.in_heading(head)):
        cased = text
    if article:
        cased = _with_article(words, head, cased)
    draft.put(head, head, cased, words[head].subgroups[0])
    draft.drop(first, head)
    if phrase.is_list:
        close_list(draft, first, head)


def _remove_modifier(draft: Draft, phrase: _Phrase) -> None:
    words = draft.words
    first, last = _extent(words, phrase)
    if not _drop_conjunct(draft, first, last):
        _drop_link_before(draft, first)
        draft.drop(first, last)
        if words[first - 1].lower in ("both", "either") and words[phrase.head - 1].lower in (
            "and",
            "or",
        ):
            draft.drop(first - 1, first - 1)


def _remove_predicate(draft: Draft, phrase: _Phrase) -> None:
    """A predicate cannot just go: "She is gay" becomes "She is a person"."""
    words = draft.words
    first, last = _extent(words, phrase)
    if _drop_conjunct(draft, first, last):
        return
    if words[first - 1].lower.endswith("thing"):  # everything Hawaiian
        draft.drop(first, last)
        return
    head = phrase.head
    if words[last + 1].lower == "than" or words[phrase.first - 1].lower == "too":
        draft.put(head, head, phrase_for("comparative"), words[head].subgroups[0])
        draft.drop(phrase.first, head)
        return
    start = compound_start(words, phrase.first)
    if start < phrase.first and words[start].lower not in listed("bound_prefixes"):
        text = phrase_for("plural")  # anti-people
    elif last > phrase.head and words[last].text.isalpha():
        text = phrase_for("singular")  # people-friendly
    elif follows_copula(words, first) or words[first - 1].lower in listed("predicate_cues"):
        text = phrase_for("plural" if _has_plural_subject(words, first) else "predicate")
    else:
        text = phrase_for("plural")
    phrase.is_list = phrase.first < phrase.head
    _generalize(draft, phrase, text)


def _extent(words: Words, phrase: _Phrase) -> tuple[int, int]:
    """A modifier with all that hangs on it: prefixes, suffixes, adverbs and its own quotes."""
    first, last = compound_start(words, phrase.first), compound_end(words, phrase.head)
    if words[first - 1].text in OPENERS and words[last + 1].text in QUOTES | {")", "]"}:
        first, last = first - 1, last + 1
    return _with_adverbs(words, first), last


def _with_adverbs(words: Words, first: int) -> int:
    while words[first - 1].lower in listed("degree_adverbs"):
        # In "most white voters" the word counts the noun.
        counts = words[first - 1].lower in listed("quantifiers")
        if (
            counts
            and not follows_copula(words, first)
            and words[first - 2].lower not in ("a", "an")
        ):
            break
        first -= 1
    return first


def _drop_conjunct(draft: Draft, first: int, last: int) -> bool:
    """Drop an adjective that is listed beside ordinary ones: "young, Black and gifted"."""
    words = draft.words
    link = _link_before(words, first)
    following = after_link(words, last + 1)
    goes_on = following > last + 1 and is_adjective(words, following)
    if goes_on and not (link < first and words[link].text == ","):
        draft.drop(first - (words[first - 1].lower in ("both", "either")), following - 1)
    elif link < first:
        draft.drop(link, last)
        conjunction = words[first - 1]
        earlier = _link_before(words, compound_start(words, link - 1))
        if not goes_on and conjunction.text != "," and words[earlier].text == ",":
            draft.put(earlier, earlier, f" {conjunction.text}")
    else:
        return False
    return True


def _drop_link_before(draft: Draft, first: int) -> None:
    draft.drop(_link_before(draft.words, first), first - 1)


def _link_before(words: Words, first: int) -> int:
    """Where the "," or "and" that joins `first` to an ordinary adjective starts, or `first`."""
    for link in (first - 3, first - 2, first - 1):
        adjective = is_adjective(words, link - 1) or (
            words.joins(link - 2)
            and not words[link - 1].lower.endswith(tuple(listed("abstract_endings")))
        )
        if after_link(words, link) == first and adjective and not words[link - 1].senses:
            return link
    return first


def _has_plural_subject(words: Words, i: int) -> bool:
    for j in range(i - 1, i - 10, -1):
        word = words[j]
        if word.lower in ("are", "were", "'re", "aren't", "weren't"):
            return "you" not in (words[j - 1].lower, words[j + 1].lower)
        if word.lower in listed("singular_cues") or not word.text[-1:].isalpha():
            return False
        plural_mention = word.senses and word.senses[0].form.is_plural
        if word.lower in listed("plural_pronouns") or word.is_a("p") or plural_mention:
            return True
    return False
