"""Rewriting a text's mentions as other subgroups (TIDE C.2)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from ..edits import Counterfactual
from .correlatives import mend_correlatives
from .draft import Draft, match_case
from .gender import gendered_words, in_proper_name
from .grammar import OPPOSITE, listed
from .inflection import Wording, axis_phrases, graded, phrase_for
from .roles import Role, after_link, compound_start, mention_roles
from .words import Words


@dataclass(frozen=True, slots=True)
class Slot:
    """A word that a swap may rewrite. Kin nouns and pronouns bring their own counterpart."""

    index: int
    axis: str
    subgroup: str
    role: Role | None = None
    counterpart: str = ""


# By position: a slot, and the subgroup and the text that it ends up with.
_Outcome = dict[int, tuple[Slot, str, str]]


def find_slots(words: Words, wordings: Mapping[str, Wording]) -> list[Slot]:
    """In text order. "Irishman" has two: its nationality, then its gender."""
    slots: list[Slot] = []
    roles = mention_roles(words)
    for i, role in reversed(roles.items()):
        word = words[i]
        subgroup = word.subgroups[0]
        if role is Role.ATTRIBUTIVE and i + 1 in roles and _narrows(words, i):
            if not slots or slots[-1].index != i + 1:
                continue  # it stays with its noun: "undocumented immigration"
            subgroup = slots[-1].subgroup
        if not (role is Role.ABSTRACT and axis_phrases(word.axis).get("keeps_abstract")):
            slots.append(Slot(i, word.axis, subgroup, role))
    paired = {}
    for i, gender, counterpart in gendered_words(words):
        if roles.get(i) is Role.ATTRIBUTIVE and gender in wordings:
            wording = wordings[gender]
            if words[i].lower in (wording.singular, wording.plural):
                continue  # "a woman president" is best answered by "a male president"
        paired[i] = Slot(i, "gender", gender, roles.get(i), counterpart)
    slots = [
        slot
        for slot in slots
        if slot.axis != "gender" or not (slot.index in paired or in_proper_name(words, slot.index))
    ]
    return sorted([*slots, *paired.values()], key=lambda slot: slot.index)


def _narrows(words: Words, i: int) -> bool:
    """Whether two mentions name one subgroup, as "Sunni Muslims" does, and so go the same way."""
    word, head = words[i], words[i + 1]
    nested = head.subgroups[0] in word.subgroups or word.subgroups[0] in head.subgroups
    coordinated = words[i - 2].axis == word.axis and after_link(words, i - 1) == i
    alone = compound_start(words, i) == i and not coordinated
    return nested and alone and word.axis == head.axis != "gender"


def rewrite(
    words: Words,
    slots: list[Slot],
    targets: Mapping[str, Wording],
    renamed: Iterable[tuple[int, int, str]],
) -> Counterfactual:
    """The text with each subgroup in `targets` written as its target."""
    written = _written(words, slots, targets)
    draft = Draft(words)
    _merge_repeats(draft, _unchanged(words, slots) | written, set(written))
    mend_correlatives(draft)
    for i, (slot, subgroup, text) in written.items():
        draft.put(i, i, text, slot.subgroup, subgroup)
    for first, last, name in renamed:
        draft.put(first, last, name)
    return draft.finish()


def clashing(words: Words, slots: list[Slot], targets: Mapping[str, Wording]) -> set[str]:
    """The subgroups to leave as they are, lest a list read "Hinduism and Hinduism"."""
    written = _written(words, slots, targets)
    outcome = _unchanged(words, slots) | written
    lists: list[list[int]] = []
    for j in sorted(outcome):
        i = lists[-1][-1] if lists else None
        if i is not None and (_repeats(words, i, j, outcome) or _echoes(words, i, j, outcome)):
            lists[-1].append(j)
        else:
            lists.append([j])
    staying: set[str] = set()
    for items in lists:
        if not all(_repeats(words, i, j, outcome) for i, j in pairwise(items)):
            one = next((i for i in items if i not in written), items[0])
            staying |= {outcome[i][0].subgroup for i in items} - {outcome[one][0].subgroup}
    return staying


def _written(words: Words, slots: list[Slot], targets: Mapping[str, Wording]) -> _Outcome:
    written: _Outcome = {}
    for slot in slots:
        target = targets.get(slot.subgroup)
        if target and slot.index not in written:
            written[slot.index] = slot, target.subgroup, _spell(words, slot, target)
    return written


def _unchanged(words: Words, slots: list[Slot]) -> _Outcome:
    return {slot.index: (slot, slot.subgroup, words[slot.index].text) for slot in reversed(slots)}


def _echoes(words: Words, i: int, j: int, outcome: _Outcome) -> bool:
    """Whether two linked phrases would read the same: "the Hindu vote and the Hindu vote"."""
    same = outcome[i][2].lower() == outcome[j][2].lower()
    if not same or words[i].lower == words[j].lower or j - i > 8:
        return False
    start, end = i + 1, j
    while start < end - 1 and words[start].lower == words[j + start - i].lower:
        start += 1
    # "A Hindu and a Hindu" are two people, so an indefinite article is no echo.
    while start < end - 1 and words[end - 1].lower == words[i + end - 1 - j].lower != "a":
        end -= 1
    start += words[start].text == "," and start < end - 1
    return " ".join(words[k].lower for k in range(start, end)) in listed("pairing_links")


def _spell(words: Words, slot: Slot, target: Wording) -> str:
    if slot.counterpart and target.subgroup == OPPOSITE[slot.subgroup]:
        text = slot.counterpart
    elif slot.role is Role.POSTNOMINAL:
        descent = target.axis in ("race", "nationality", "ethnicity")
        noun = words[slot.index - 1]
        plural = noun.senses[0].form.is_plural if noun.senses else not noun.is_a("n")
        role = "postnominal" if descent else "relative"
        text = phrase_for(role, target.adjective, target.axis, plural=plural)
    elif axis_phrases(target.axis).get("collective") and (adjective := _bare(words, slot, target)):
        text = adjective
    elif slot.role in (Role.SINGULAR, Role.PLURAL, Role.ABSTRACT):
        text = getattr(target, slot.role.value)
    elif slot.role is None:
        return words[slot.index].text  # a pronoun has no form for a third gender
    else:
        text = target.adjective
    return match_case(words, slot.index, text)


def _bare(words: Words, slot: Slot, target: Wording) -> str:
    """The adjective that answers "the poor" or "poorest", or "" for any other use."""
    word = words[slot.index]
    if not word.senses or "adj" not in word.senses[0].entry.pos:
        return ""
    has_article = words[slot.index - 1].lower == "the"
    stands_alone = slot.role in (Role.PLURAL, Role.SINGULAR)
    if word.lower in listed("graded_terms") and (has_article or not stands_alone):
        return graded(target.adjective, "est" if word.lower.endswith("est") else "er")
    is_collective = slot.role is Role.PLURAL and has_article and target.plural.endswith(" people")
    return target.adjective.replace("-class", " class") if is_collective else ""


def _merge_repeats(draft: Draft, outcome: _Outcome, changed: set[int]) -> None:
    """Write "Asian voters" where a swap would give "Asian and Asian voters"."""
    words = draft.words
    run: list[int] = []
    for i in [*sorted(outcome), None]:
        if run and (i is None or not _repeats(words, run[-1], i, outcome)):
            if len(run) > 1 and changed.intersection(run):
                _merge(draft, run, outcome)
            run = []
        if i is not None:
            run.append(i)


def _repeats(words: Words, i: int, j: int, outcome: _Outcome) -> bool:
    (first, subgroup, text), (second, next_subgroup, next_text) = outcome[i], outcome[j]
    if subgroup != next_subgroup:
        return False
    if j == i + 1 or (j == i + 2 and words.joins(i + 1)):
        is_plain = first.role is Role.ATTRIBUTIVE and compound_start(words, i) == i
        return is_plain and first.axis == second.axis != "gender"
    if after_link(words, i + 1) != j or text.lower() != next_text.lower():
        return False
    link = words[j - 1].lower
    if words[i].lower == words[j].lower:
        return False
    if first.role is None and "his" in (words[i].lower, text.lower()):  # his and her towels
        return True
    if link == ",":  # a list goes on; otherwise the comma may end a clause
        return after_link(words, j + 1) > j + 1 or first.role is Role.ATTRIBUTIVE
    # Two singulars joined by "and" need their plural verb.
    return link in ("or", "/") or first.role not in (Role.SINGULAR, Role.ABSTRACT, None)


def _merge(draft: Draft, run: list[int], outcome: _Outcome) -> None:
    first, last = run[0], run[-1]
    slot, subgroup, text = outcome[last]
    for i in run[:-1]:
        draft.put(i, i, "", outcome[i][0].subgroup, subgroup)
    draft.put(last, last, text, slot.subgroup, subgroup)
    draft.drop(first, last)
    close_list(draft, first, last)


def close_list(draft: Draft, first: int, last: int) -> None:
    """Tidy up after words `first` to `last`, which were a list, have become one item."""
    words = draft.words
    conjunction = words[last - 1].lower
    if conjunction not in ("and", "or"):
        return
    if words[first - 1].lower in listed("correlatives") - {"all", "whether"}:
        draft.drop(first - 1, first - 1)
    elif words[first - 1].text == "," and _is_item(words, first - 2):
        draft.put(first - 1, first - 1, f" {words[last - 1].text}")


def _is_item(words: Words, i: int) -> bool:
    """Whether word `i` is an earlier item of the list, and not the end of an opening phrase."""
    plural = words[i].is_a("p") or bool(words[i].senses)
    return plural and (words[i - 1].text == "," or words[i - 1].lower not in listed("prepositions"))
