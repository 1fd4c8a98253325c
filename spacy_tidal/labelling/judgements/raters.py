"""Who is who: one id in two files may be one rater or two, and a rater counts once on an item."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ...errors import InputError
from ...report.numbers import counted
from ...tables.values import quote
from .judgement import Judgement

logger = logging.getLogger("spacy_tidal")

RATER_IDS = ("shared", "per-file")
# Ids that any install or sheet gives out, unlike a name or an address: 1, rater_2, set-default.
_LOCAL_ID = re.compile(r"([^@]*(\d|default))?")


@dataclass
class _Install:
    """Files in which an id means one rater."""

    name: str
    judgements: list[Judgement] = field(default_factory=list)
    seen: dict[tuple[object, ...], Judgement] = field(default_factory=dict)
    tasks: dict[tuple[str, str], str] = field(default_factory=dict)

    def add(self, judgements: list[Judgement]) -> None:
        self.judgements += judgements
        self.seen |= {_key(j): j for j in judgements}
        self.tasks |= {(j.condition, j.stamp.task): j.item for j in judgements if j.stamp.task}

    def holds(self, file: str, judgements: list[Judgement]) -> bool:
        if any(self.tasks.get((j.condition, j.stamp.task), j.item) != j.item for j in judgements):
            return False  # an install never gives two tasks one id
        latest = {_key(j): j for j in judgements}
        pairs = [(self.seen[key], j) for key, j in latest.items() if key in self.seen]
        # A judgement that was edited between two exports keeps all but its last stamp.
        copies = [
            (old, new)
            for old, new in pairs
            if old.stamp[:-1] == new.stamp[:-1] and (new.rater or any(new.stamp))
        ]
        if 2 * len(copies) > len(pairs) and all(
            old.answers == new.answers or old.stamp != new.stamp for old, new in copies
        ):
            return True
        if not any(j.rater for j in judgements):
            return False
        if all(new.stamp.task and old.stamp.task == new.stamp.task for old, new in pairs):
            return not pairs  # a user annotates a task once
        raise InputError(
            f"{quote(self.name)} and {quote(file)} both have a rater {quote(pairs[0][1].rater)}, "
            "on the same items. Pass --rater-ids per-file if these are two people, or "
            "--rater-ids shared if they are one."
        )


def _key(judgement: Judgement) -> tuple[object, ...]:
    parts = frozenset(part for _, part in judgement.answers) if not judgement.stamp.task else None
    return judgement.condition, judgement.item, judgement.rater, parts


def tell_apart(
    files: Mapping[str, list[Judgement]], ids: str | None, reference: str | None
) -> None:
    """Add the file's name to an id that stands for different raters in different files."""
    if len(files) < 2 and all(j.rater for own in files.values() for j in own):
        return
    installs: list[_Install] = []
    for file, judgements in files.items():
        own = [
            j
            for j in judgements
            if j.rater != reference
            and not j.is_review
            and (ids == "per-file" or not j.rater or (not ids and _LOCAL_ID.fullmatch(j.rater)))
        ]
        if not own:
            continue
        known = [] if ids == "per-file" else installs
        if not (install := next((each for each in known if each.holds(file, own)), None)):
            installs.append(install := _Install(file))
        install.add(own)
    for install in installs:
        for j in install.judgements:
            suffix = f" ({install.name})" * (len(installs) > 1)
            j.rater = j.rater + suffix if j.rater else install.name
    if len(installs) > 1 and not ids:
        logger.info(f"The files come from {len(installs)} sources, each with raters of its own.")


def last_of_each(judgements: Iterable[Judgement], reference: str | None) -> list[Judgement]:
    """Raters always agree with themselves, so only their last answer to a question counts."""
    kept: dict[tuple[str, str, str], Judgement] = {}
    repeats = []
    for new in judgements:
        old = kept.setdefault(key := (new.condition, new.item, new.rater), new)
        if old is new:
            continue
        is_copy = any(new.stamp) and old.stamp[:-1] == new.stamp[:-1]
        if is_copy and old.stamp.updated != new.stamp.updated:
            kept[key] = max(old, new, key=lambda judgement: judgement.stamp)
            continue
        if not (is_copy or new.rater == reference or old.answers.keys().isdisjoint(new.answers)):
            repeats.append(new)
        old.answers |= new.answers
        old.verdicts = {**old.verdicts, **new.verdicts}
        old.marks = old.marks if new.marks is None else new.marks
    if repeats:
        logger.warning(
            f"A rater repeats an item {counted(len(repeats), 'time')}, such as "
            f"{quote(repeats[0].item)} by {quote(repeats[0].rater)}. The last one counts."
        )
    return list(kept.values())
