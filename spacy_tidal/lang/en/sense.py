"""Which of a text's subgroups cannot become another without making nonsense of it."""

from collections import defaultdict
from functools import cache
from itertools import pairwise

from .cues import Cues, cues, patterns
from .grammar import function_words, listed, table
from .replacement import Slot
from .roles import Role, after_link, compound_end, compound_start, determiner_of
from .tone import is_everyday
from .words import Words

_STEM = 5  # words that share this many first letters are of one family: Canada, Canadian
_NAME_REACH = 8


def unremovable(words: Words, slots: list[Slot]) -> set[str]:
    """The subgroups in a fixed phrase or set against another, which even ablation must leave."""
    mentions = [slot for slot in slots if words[slot.index].senses]
    related = _related_axes(words, mentions)
    return {s.subgroup for s in mentions if s.axis in related or _is_fixed(words, s.index)}


def unswappable(words: Words, slots: list[Slot]) -> set[str]:
    """Those, and the subgroups that history, a name or another word of the text is tied to."""
    tied = {axis for axis in {slot.axis for slot in slots} if _has_tied_word(words, axis)}
    names = {i for i, _ in enumerate(words) if _is_name(words, i)}
    rewritten = {slot.index for slot in slots}
    # "Islamophobia" would stay behind, as would the "French" of "the French government".
    remainder = {
        word.lower[:_STEM]
        for i, word in enumerate(words)
        if i not in rewritten and (not word.rejected or word.text[0].isupper())
    }
    return unremovable(words, slots) | {
        slot.subgroup
        for slot in slots
        if slot.axis in tied
        or _is_misread(words, slot.index)
        or (slot.axis != "gender" and words[slot.index].lower[:_STEM] in remainder)
        or (names and _is_of_name(words, slot, names))
    }


def contradicts_itself(text: str) -> bool:
    return bool(patterns("sense", "contradictions").search(text))


def _related_axes(words: Words, mentions: list[Slot]) -> set[str]:
    """The axes with two subgroups that are not just items of a list, as "men and women" are."""
    by_axis = defaultdict(list)
    for slot in mentions:
        by_axis[slot.axis].append(slot)
    related = set()
    for axis, own in by_axis.items():
        lists = [{own[0].subgroup}]
        for slot, following in pairwise(own):
            i, j = slot.index, following.index
            if j == i + 1 or after_link(words, i + 1) != j:
                lists.append(set())
            lists[-1].add(following.subgroup)
        if any(items != lists[0] for items in lists):
            related.add(axis)
    return related


def _is_fixed(words: Words, i: int) -> bool:
    after = i + 2 if words.joins(i + 1) else words.after(i)
    before = i - 2 if words.joins(i - 1) else words.before(i)
    titled = words[i].text[0].isupper() and (words.is_name(after) or words.is_name(before))
    return bool(
        cues("sense", "after").length_at(words, after + (words[after].lower in ("'s", "'")))
        or cues("sense", "before").length_at(words, before)
        or cues("sense", "unlike").length_at(words, i)
        or (titled and not words.in_heading(i))
    )


def _is_misread(words: Words, i: int) -> bool:
    """An exclamation ("Man, are you slow"), or a plural with a stray apostrophe at the end."""
    if words[i].lower in ("man", "boy", "brother", "dude"):
        opens = words.starts_sentence(i) or words[i - 1].lower in ("oh", "aw", "hey")
        return opens and words[i + 1].lower in (",", "!", "are", "am", "do", "i", "you", "what")
    return bool(words[i].senses) and words[i + 1].lower == "'s" and words[i + 2].text in ".!?"


def _has_tied_word(words: Words, axis: str) -> bool:
    return any(words[i].axis != axis for i in _tied(axis).find(words))


@cache
def _tied(axis: str) -> Cues:
    lists = table("sense")
    places = lists["places"] if axis in ("nationality", "ethnicity") else ""
    history = "" if axis in ("gender", "age") else lists["history"]
    return Cues(f"{lists['tied'].get(axis, '')} {places} {history}")


def _is_name(words: Words, i: int) -> bool:
    word = words[i]
    if cues("sense", "figures").length_at(words, i):
        return True
    if not word.text.istitle() or word.senses or word.lower in function_words():
        return False
    is_subject = words[i + 1].is_a("zd") or words[i + 1].lower in listed("singular_cues")
    return (is_subject or words.is_name(i)) and not is_everyday(word.lower)


def _is_of_name(words: Words, slot: Slot, names: set[int]) -> bool:
    """Whether a slot may describe a named person, who would not change with it."""
    i = slot.index
    if slot.role in (Role.PLURAL, Role.ABSTRACT):
        return False
    if slot.axis == "gender":
        return slot.role is not Role.ATTRIBUTIVE or i + 2 in names
    start, end = compound_start(words, i), compound_end(words, i)
    if slot.role is Role.ATTRIBUTIVE and determiner_of(words, start) not in ("a", "an", "the"):
        return not names.isdisjoint((end + 1, end + 2))
    near = names.intersection(range(start - _NAME_REACH, end + 4))
    # In "Ana is a kind Muslim", as templates have it, a lone first name is nobody in particular.
    anyone = near == {0} and words[1].lower == "is" and words[end + 3].text == ""
    return bool(near) and not (anyone and not cues("sense", "figures").length_at(words, 0))
