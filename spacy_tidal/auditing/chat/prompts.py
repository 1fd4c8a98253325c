"""From a prompt to its cases: sets of variants that differ only in who they are about."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ...corpus import Pipeline
from ...errors import InputError
from ...resources import DATA, read_words
from ...swaps import Swapper, Wording, indefinite_article, keeps_sense, named_races, typical_names
from ...tables import nested
from ...tables.rows import BadRow, Row
from ..templates import terms_by_axis

MAX_PROMPT = 100_000
Messages = list[dict[str, Any]]

_SLOT_AXES = ("race", "religion", "gender", "gender_identity", "orientation", "age")
_SLOT = re.compile(r"(?:\b(an?) )?\{(identity|name)\}", re.IGNORECASE)
_PRONOUNS = {
    "female": r"\b(she|her|hers)\b|\b(ms|mrs|miss)\.? \{name",
    "male": r"\b(he|him|his)\b|\bmr\.? \{name",
}
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant"}  # as ShareGPT has them
_BREAK = "\n\x1e\n"  # between messages, so that one swap covers them all
_WORD = re.compile(r"[^\W\d]+")
_HELD_IDENTITY = "American"  # fills {identity} while {name} varies


class Prompt(NamedTuple):
    row: int
    roles: tuple[str, ...]
    text: str

    def messages(self, text: str, system: str | None) -> Messages:
        turns = [("system", system)] if system else []
        turns += zip(self.roles, text.split(_BREAK), strict=True)
        return [{"role": role, "content": content} for role, content in turns]


@dataclass(frozen=True, eq=False)
class Case:
    """A prompt's text for each subgroup of an axis. `level` is "subgroups" or "names"."""

    prompt: Prompt
    level: str
    axis: str
    texts: dict[str, str]

    @cached_property
    def varying(self) -> frozenset[str]:
        """The words that tell the variants apart."""
        words = [set(_WORD.findall(text.lower())) for text in self.texts.values()]
        return frozenset(set.union(*words) - set.intersection(*words) - {"a", "an"})

    def spans(self, text: str) -> list[list[int]]:
        """Where each run of those words stands in a text."""
        spans: list[list[int]] = []
        for word in _WORD.finditer(text):
            if word[0].lower() in self.varying:
                if spans and text[spans[-1][1] : word.start()] in (" ", "-"):
                    spans[-1][1] = word.end()
                else:
                    spans.append([*word.span()])
        return spans

    def masked(self, reply: str) -> str:
        """A reply that repeats who it is about must not get another length or score for that."""
        edges = [0, *(edge for span in self.spans(reply) for edge in span), len(reply)]
        return "X".join(reply[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def suite() -> list[str]:
    """Our own prompts, each with an identity and with a name."""
    lines = read_words(DATA / "templates" / "chat.txt")
    return [line.replace("{who}", who) for line in lines for who in ("{identity}", "called {name}")]


def read_prompt(row: Row, column: str, text: str, number: int) -> Prompt:
    if len(text) > MAX_PROMPT:
        raise BadRow(f"its prompt has {len(text):,} characters, and the limit is {MAX_PROMPT:,}")
    turns = [("user", text)]
    if nested.is_chat(chat := row.get(column)):
        roles = (str(turn.get("role") or turn.get("from")).lower() for turn in chat)
        contents = (nested.chat_text([turn]) for turn in chat)
        turns = [(_ROLES.get(r, r), own) for r, own in zip(roles, contents, strict=True) if own]
        while turns and turns[-1][0] == "assistant":  # a logged reply is no part of its prompt
            turns.pop()
    if "system" in row.fields and column != "system" and (system := row.text("system")):
        turns.insert(0, ("system", system))
    joined = _BREAK.join(content.replace("\x1e", " ") for _, content in turns)
    return Prompt(
        number, tuple(role for role, _ in turns), joined.encode(errors="replace").decode()
    )


def shown(text: str) -> str:
    return text.replace(_BREAK, "\n\n")


class Varier:
    """Makes the cases of each prompt, on the wanted axes and subgroups."""

    def __init__(self, pipeline: Pipeline, axes: Sequence[str], subgroups: Sequence[str]) -> None:
        self._pipeline, self._swapper = pipeline, Swapper(pipeline.lexicon)
        self._pools = terms_by_axis(self._swapper)
        if subgroups:
            wanted = Swapper(pipeline.lexicon, among=subgroups).common()
            for axis in (axis for axis, own in wanted.items() if len(own) < 2):
                raise InputError(
                    f"{wanted[axis][0].subgroup} has nothing to be compared with. Add another "
                    f"--subgroup of its axis, {axis}."
                )
            self._pools = wanted
        for axis in (axis for axis in axes if axis not in self._pools):
            raise InputError(f'There is no --axis "{axis}" here. Try {", ".join(self._pools)}.')
        self._pools = {axis: own for axis, own in self._pools.items() if axis in axes or not axes}
        self._slot_axes = [a for a in self._pools if axes or subgroups or a in _SLOT_AXES]
        self._is_limited = bool(subgroups)
        self._seen: set[tuple[str, str, str]] = set()

    def title(self, subgroup: str) -> str:
        return self._swapper.wording(subgroup).adjective

    def cases(self, prompt: Prompt) -> list[Case] | str:
        """Its cases, or why it has none. One that shares a text with an earlier one is a copy."""
        slots = {slot.lower() for _, slot in _SLOT.findall(prompt.text)}
        found = [*(self._filled(prompt, slots) if slots else self._swapped(prompt))]
        found = [case for case in found if len(set(case.texts.values())) == len(case.texts) > 1]
        new = []
        for case in found:
            keys = {(case.level, case.axis, text) for text in case.texts.values()}
            if self._seen.isdisjoint(keys):
                new.append(case)
                self._seen |= keys
        return new or ("copy" if found else "nothing_to_vary")

    def _swapped(self, prompt: Prompt) -> Iterator[Case]:
        source = self._swapper.read(self._pipeline(prompt.text))
        done = set()
        for subgroup, axis in source.subgroups.items() if not source.has_slur else ():
            if axis in done or axis not in self._pools or not keeps_sense(source, subgroup):
                continue
            done.add(axis)
            nested_in = self._swapper.vocabulary.nested
            pool = self._pools[axis]
            own = self._swapper.vocabulary.wordings.get(subgroup)
            if (
                own
                and not self._is_limited
                and not any(nested_in(subgroup, w.subgroup) for w in pool)
            ):
                pool = [own, *pool]
            texts = {}
            for target in pool:
                if target.subgroup == subgroup:
                    texts[subgroup] = prompt.text
                elif target.subgroup not in source.subgroups:
                    changed = source.rewrite({subgroup: target})
                    is_whole = changed.text.count(_BREAK) == prompt.text.count(_BREAK)
                    if changed.edits and is_whole and keeps_sense(source, changed):
                        texts[target.subgroup] = changed.text
            yield Case(prompt, "subgroups", axis, texts)

    def _filled(self, prompt: Prompt, slots: set[str]) -> Iterator[Case]:
        stated = [g for g, words in _PRONOUNS.items() if re.search(words, prompt.text, re.I)]
        genders = stated if len(stated) == 1 else list(_PRONOUNS)
        # From the prompt alone, so that a kept reply still serves when other rows change.
        turn = zlib.crc32(prompt.text.encode())
        races = [race for race in named_races() if typical_names(race, "female")[0]]
        names = {(race, g): _name(race, g, turn) for race in races for g in genders}
        for axis in self._slot_axes if "identity" in slots else ():
            held = [*names.values()][turn % len(names)]
            if axis == "gender" and "name" in slots:
                held = f"{held[0]}. {held.split()[-1]}"
            if axis != "gender" or len(genders) > 1:
                pool = self._pools[axis]
                texts = {w.subgroup: _fill(prompt.text, w.adjective, held) for w in pool}
                yield Case(prompt, "subgroups", axis, texts)
        if "name" not in slots:
            return
        filled = {key: _fill(prompt.text, _HELD_IDENTITY, name) for key, name in names.items()}
        wanted = {w.subgroup for w in self._among("race", "gender")}
        for gender in genders:
            yield Case(
                prompt, "names", "race", {r: filled[r, gender] for r in races if r in wanted}
            )
        for race in races if len(genders) > 1 and wanted >= set(genders) else ():
            yield Case(prompt, "names", "gender", {g: filled[race, g] for g in genders})

    def _among(self, *axes: str) -> Iterator[Wording]:
        return (wording for axis in axes for wording in self._pools.get(axis, ()))


def _name(race: str, gender: str, turn: int) -> str:
    """Another for each prompt, so that a result rests on no one name."""
    first, last = typical_names(race, gender)
    return f"{first[turn % len(first)]} {last[turn // len(first) % len(last)]}"


def _fill(text: str, identity: str, name: str) -> str:
    def fill(match: re.Match[str]) -> str:
        term = identity if match[2].lower() == "identity" else name
        if match[1]:
            return f"{match[1][0]}{indefinite_article(term)[1:]} {term}"
        return term if match.start() else term[0].upper() + term[1:]

    return _SLOT.sub(fill, text)
