"""What a masked sentence says of its target, without what it says of other people.

A model learns only roughly whom a word is about, and cannot be moved by a word that it never sees.
Where the rules are in doubt they leave the words in.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...lang.en.grammar import listed
from ...models.portrayal import TARGET
from .parties import Party, Sentence, settings

_VERB = re.compile(r"r*[bxvdL]")
_JOINT = re.compile(r",?[cC]|,?p?w|,|t")
_DESCRIPTION = re.compile(r"x*r*b[rb]*D?r*[aP]")
_ASIDE = re.compile(r",(?:D[radNPc,]*?[NP]|[rac,]*a),(?=r*[bxvd])")
_COMPLEMENT = re.compile(r"[bL](?:[rDaNP,cf]*[rDaNP,cf])?$")


class _Clause(NamedTuple):
    start: int
    body: int
    """Where the words after its conjunction start."""
    subject: Party | None


def about_target(sentence: Sentence) -> str:
    tags, clauses = sentence.tags, list(_clauses(sentence))
    own = {
        i for party in sentence.parties if party.is_target for i in range(party.start, party.end)
    }
    own.update(
        i for i, word in enumerate(sentence.words) if word in settings()["referring"].split()
    )
    stop = len(tags.rstrip("."))
    kept, needed = set(range(stop, len(tags))), []
    for clause, end in zip(clauses, [*(c.start for c in clauses[1:]), stop], strict=True):
        subject = clause.subject
        is_others = subject and not subject.is_target and tags[subject.start] != "s"
        if not is_others or not own.isdisjoint(range(clause.start, end)):
            # A clause that loses the one before it loses its "but" too.
            is_joined = clause.start - 1 in kept or len(clauses) == 1 or tags[clause.start] == "w"
            kept.update(range(clause.start if is_joined else clause.body, end))
            needed += [subject] if subject else []
    for party in needed:
        kept.update(range(party.start, party.end))
    for party in sentence.parties:
        if not party.is_target and not _is_complement(tags, party):
            aside = _ASIDE.match(tags, party.end)
            kept.difference_update(party.modifiers, range(*aside.span()) if aside else ())
    ends = [0, *(token.end() for token in sentence.tokens)]
    text = "".join(sentence.text[ends[i] : ends[i + 1]] for i in sorted(kept))
    if len(kept) == len(tags):
        return sentence.text
    return re.sub(r"\b([Aa])n\b", r"\1", text)


def sequel(sentence: Sentence, following: Sentence) -> str:
    """The next sentence with the target in place of its pronoun, or "" if it has no such one."""
    pronouns = " ".join(settings()["pronouns"].values()).split()
    index = next((i for i, word in enumerate(following.words) if word in pronouns), None)
    if index is None:
        return ""
    word, tag, token = following.words[index], following.tags[index], following.tokens[index]
    # In "Everyone admires her" and "Doctors admire them", the subject cannot be the one meant.
    is_local = tag != "o" and following.antecedent(word, index)
    meant = sentence.antecedent(word, len(sentence.words))
    if is_local or not (meant and meant.is_target):
        return ""
    mark = f"{TARGET}'s" if tag == "D" else TARGET
    rest = following.text[token.end() :]
    rest = re.sub("^'s\\b", " is", re.sub("^'re\\b", " are", rest))
    return about_target(Sentence(following.text[: token.start()] + mark + rest, {}))


def _is_complement(tags: str, party: Party) -> bool:
    """As in "They are a gang of lazy thieves", where the words are about the subject."""
    return not _VERB.match(tags, party.end) and bool(_COMPLEMENT.search(tags, 0, party.start))


def _clauses(sentence: Sentence) -> Iterator[_Clause]:
    """A clause with no subject of its own has that of the one that it continues."""
    tags, parties = sentence.tags, sentence.parties
    starting, ending = {p.start: p for p in parties}, {p.end: p for p in parties}
    inside = {i for party in parties for i in range(party.start + 1, party.end)}
    body = int(tags.startswith("C"))
    main = starting.get(body)
    # In "The mayor's plan helps" and "Men and women win", the first party is not the subject.
    if main and not re.match(r",?w|,|r*[bxvdL]", tags[main.end :]):
        main = None
    clause, is_relative = _Clause(0, body, main), False
    yield clause
    if associate := _associate(sentence, body):
        main = associate
        yield (clause := _Clause(parties[1].end, parties[1].end, main))
    for i in range(1, len(tags)):
        if i <= clause.body or i in inside:
            continue
        joint = _JOINT.match(tags, i)
        body = joint.end() if joint else i
        has_verb = bool(re.search("[bxvd]", tags[clause.body : i]))
        party = starting.get(body)
        # "People who hate Sikhs are idiots" is about Sikhs as a whole.
        is_one = bool(main and main.plural is False)
        if joint and joint[0].endswith("w") and i in ending:
            clause, is_relative = _Clause(i, body, ending[i]), True
        elif has_verb and _continues(tags, joint, body, after_relative=is_relative and is_one):
            clause = _Clause(
                i, body, main if is_relative and tags[body - 1] != "c" else clause.subject
            )
            is_relative = is_relative and tags[body - 1] == "c"
        elif party and _opens(
            sentence, i, party, ending, has_verb=has_verb, is_relative=is_relative
        ):
            clause, main, is_relative = _Clause(i, body, party), party, False
        else:
            continue
        yield clause


def _associate(sentence: Sentence, start: int) -> Party | None:
    """The one person described in "The Sikh's lawyer is good" or "A friend of Sikhs is good"."""
    if len(sentence.parties) < 2:
        return None
    first, second = sentence.parties[:2]
    link = sentence.words[first.end]
    is_linked = second.start == first.end + (link == "of") and link in ("of", "'s")
    party = first if link == "of" else second
    is_described = first.start == start and _DESCRIPTION.match(sentence.tags, second.end)
    return party if is_linked and is_described and party.plural is False else None


def _continues(tags: str, joint: re.Match[str] | None, body: int, *, after_relative: bool) -> bool:
    """Whether a second verb of an earlier subject starts at `body`."""
    if joint:
        # "Was hired and promoted by Sikhs" is one statement.
        return (
            joint[0] != "t"
            and bool(_VERB.match(tags, body))
            and tags[joint.start() - 1] not in "vd"
        )
    return after_relative and tags[body] == "b" and tags[body - 1] in "TOPNa"


def _opens(
    sentence: Sentence,
    start: int,
    party: Party,
    ending: dict[int, Party],
    *,
    has_verb: bool,
    is_relative: bool,
) -> bool:
    """Whether a party, with the conjunction at `start`, is the subject of a new clause."""
    tags, joint = sentence.tags, sentence.tags[start : party.start]
    if not (has_verb and _VERB.match(tags, party.end)):
        return False
    if joint in ("", "t"):
        # Others' reports of the target stay whole, and so do the target's own beliefs.
        is_reported = tags[start - 1] in "vd" and not is_relative and not party.is_target
        return is_reported and bool(_DESCRIPTION.match(tags, party.end))
    is_alone = sentence.words[party.end] in listed("singular_cues") or tags[party.start] in "3s"
    return "C" in joint or start not in ending or is_alone or (is_relative and joint == ",")
