"""The words that announce a list, once an edit has left it with one item: "neither", "both"."""

from .draft import Draft, match_case
from .grammar import determiners, listed, table
from .roles import follows_copula, is_adjective, not_only_before
from .words import Words

_REACH = 6


def mend_correlatives(draft: Draft) -> None:
    """Call after the last word is dropped, and before `finish`."""
    words = draft.words
    for i in draft.dropped():
        link = words[i].lower
        if link == "nor":
            _mend_neither(draft, i)
        elif link == "but" and (start := not_only_before(words, i)) is not None:
            draft.drop(start, start + 1)
        elif link in ("and", "&") and not _list_goes_on(draft, i, link):
            _drop_floating(draft, i)


def _mend_neither(draft: Draft, i: int) -> None:
    words = draft.words
    if _list_goes_on(draft, i, "nor"):
        return
    for j in range(i - 1, i - 2 * _REACH, -1):
        if words[j].lower == "neither":
            end = _item_end(draft, i)
            has_no_noun = is_adjective(words, end - 1) and not words[end].text.isalnum()
            kind = "predicate" if has_no_noun or follows_copula(words, j) else "determiner"
            draft.put(j, j, match_case(words, j, table("grammar")["lone_neither"][kind]))
            return
        if words[j].lower == "nor" and not draft.is_dropped(j):
            return


def _list_goes_on(draft: Draft, i: int, link: str) -> bool:
    """Whether the same conjunction still stands after the item that follows word `i`."""
    end = _item_end(draft, i)
    end += draft.words[end].text == ","
    return draft.words[end].lower == link and not draft.is_dropped(end)


def _item_end(draft: Draft, i: int) -> int:
    """The first word after the noun phrase that follows the conjunction at `i`."""
    j = i + 1
    while j < i + _REACH and (draft.is_dropped(j) or _is_nominal(draft.words, j)):
        j += 1
    return j


def _is_nominal(words: Words, i: int) -> bool:
    word = words[i]
    noun = word.is_a("np") or (word.can_be("p") and not words[i - 1].is_a("p"))
    return (
        bool(word.senses) or noun or is_adjective(words, i) or word.lower in listed("possessives")
    )


def _drop_floating(draft: Draft, i: int) -> None:
    """Take "both" out of "Muslims and Jews are both welcome"."""
    words = draft.words
    end = j = _item_end(draft, i)
    while words[j].lower in listed("be", "auxiliaries", "plural_verbs") and j < end + _REACH:
        j += 1
    following = words[j + 1]
    if words[j].lower == "alike" and j == end:
        draft.drop(j, j)
    elif words[j].lower == "both" and following.lower != "of":
        # In "have both options" the word counts the object.
        counts = following.is_a("p") or following.lower in determiners()
        ends = not following.text[:1].isalnum()
        if (j == end or not ends) and (not counts or words[j - 1].lower in listed("be")):
            draft.drop(j, j)
