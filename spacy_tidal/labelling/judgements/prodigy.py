"""What `prodigy db-out` writes. The interface that showed a task says what its answer means."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from ...tables import BadRow, Row, parse_number
from ...tables.values import quote
from ..questions import ATTACK, IDENTITIES, JOINER, TOXICITY
from .judgement import (
    GROUPS,
    MENTIONS,
    NO_CONDITION,
    PRODIGY,
    PROPOSALS,
    REJECTED,
    REVIEW,
    Judgement,
    Mark,
    Question,
    Stamp,
    filled,
    name,
    read_mark,
)
from .labels import written

_YES_NO = {"accept": "yes", "reject": "no"}
_BINARY_VIEWS = ("ner", "spans", "pos")
_MARKING_VIEWS = ("ner_manual", "spans_manual", "pos_manual", "relations")
_UNREAD_VIEWS = ("image_manual", "audio_manual", "dep", "pages")


def is_export(fields: Mapping[str, Any]) -> bool:
    lists = ("spans", "options", "accept", *["tokens"] * ("answer" in fields))
    return "_task_hash" in fields or any(isinstance(fields.get(key), list) for key in lists)


class Reader:
    """Reads answers in order. Prodigy keeps no durations, so the gaps between them stand in."""

    def __init__(self) -> None:
        self._last_seen: dict[tuple[str, str], float] = {}
        self.rejected_choices = 0

    def __call__(self, row: Row) -> Iterator[Judgement]:
        task = filled(row.fields)
        view = task.get("_view_id")
        if view == "review" or "versions" in task:
            view = task.get("view_id")
            for version in map(filled, task.get("versions", ())):
                for session in version["sessions"]:
                    yield from self._read(version, name(session), version.get("_view_id", view))
            for judgement in self._read(task, REVIEW, view):
                judgement.is_review = True
                yield judgement
            return
        rater = name(task.get("_annotator_id") or task.get("_session_id"))
        seconds = None
        if (now := parse_number(task.get("_timestamp"))) is not None:
            if (before := self._last_seen.get((row.source, rater))) is not None and now >= before:
                seconds = now - before
            self._last_seen[row.source, rater] = now
        for judgement in self._read(task, rater, view):
            judgement.seconds = seconds
            yield judgement

    def _read(self, task: dict[str, Any], rater: str, view: str | None) -> Iterator[Judgement]:
        if view in _UNREAD_VIEWS:
            raise BadRow(f"answers from the interface {quote(view)} cannot be compared")
        if (verdict := _YES_NO.get(task.get("answer", ""))) is None:
            return
        item = task["text"] if "text" in task else name(task["_input_hash"])
        condition = name(task.get("condition")) or NO_CONDITION
        stamp = Stamp(created=name(task.get("_timestamp")))
        judgement = Judgement(item, rater, {}, condition, tool=PRODIGY, stamp=stamp)
        spans = [filled(span) for span in task.get("spans", ())]
        has_options = "options" in task or "accept" in task
        view = view or _likely_view(task, spans, has_options)
        is_marking = view in _MARKING_VIEWS or (view == "blocks" and "tokens" in task)
        if is_marking:
            _read_marks(judgement, task, spans)
        if view in _BINARY_VIEWS and spans:
            _read_verdicts(judgement, task["answer"], spans)
        elif has_options and verdict == "yes":
            judgement.answers |= _chosen(task, [] if is_marking else spans)
        elif has_options:
            self.rejected_choices += 1
        elif not is_marking:
            judgement.answers[str(task.get("label", "answer")), None] = verdict
        if judgement.answers:
            yield judgement


def _likely_view(task: Mapping[str, Any], spans: list[Any], has_options: bool) -> str | None:
    """Early versions, and files made for `db-in`, name no interface."""
    if task.get("job") == IDENTITIES:
        return "ner_manual"
    if has_options or "label" in task:
        return None
    if spans and "tokens" not in task and all("answer" in span for span in spans):
        return "ner"
    return "ner_manual" if "spans" in task or "tokens" in task else None


def _read_marks(judgement: Judgement, task: Mapping[str, Any], spans: list[Any]) -> None:
    if task["answer"] == "reject":
        judgement.set_marks(())
        judgement.answers |= {(MENTIONS, None): REJECTED, (GROUPS, None): REJECTED}
        return
    kept = (span for span in spans if span.get("answer", "accept") == "accept")
    judgement.set_marks(read_mark(judgement.item, span, span["label"]) for span in kept)
    if "relations" in task:
        links = (f"{each['head']} {each['child']} {each['label']}" for each in task["relations"])
        judgement.answers["relations", None] = frozenset(links)


def _read_verdicts(judgement: Judgement, answer: str, spans: list[Any]) -> None:
    """A span may have an answer of its own. The others share the task's."""
    marks = [(read_mark(judgement.item, span, span["label"]), span) for span in spans]
    shared = frozenset(mark for mark, span in marks if mark and "answer" not in span)
    asked = {frozenset([m]): span["answer"] for m, span in marks if m and "answer" in span}
    if answer == "reject" and "reject" not in asked.values():  # they came with the task
        asked = dict.fromkeys(asked, answer)
    verdicts: dict[Mark, bool | None] = {}
    for part, given in {**asked, shared: answer}.items():
        if part and given in _YES_NO:
            judgement.answers[PROPOSALS, part] = _YES_NO[given]
            is_joint = len(part) > 1
            verdicts |= dict.fromkeys(part, given == "accept" or (None if is_joint else False))
    judgement.verdicts = verdicts


def _chosen(task: Mapping[str, Any], spans: list[Any]) -> dict[Question, Hashable]:
    chosen = task.get("accept", [])
    if task.get("job") == TOXICITY and len(chosen) < 2:
        answers = chosen[0].split(JOINER) if chosen else []
        return dict(zip([(TOXICITY, None), (ATTACK, None)], answers, strict=False))
    # One text may come up again with other options, or with another span to judge.
    options = frozenset(str(option["id"]) for option in task.get("options", ()))
    part = task.get("label"), options, frozenset((span["start"], span["end"]) for span in spans)
    style = task.get("config", {}).get("choice_style")
    if len(chosen) == 1 and style != "multiple":
        return {("choice", part): written(chosen[0])}
    return {("choice", part): written(chosen)} if chosen or style != "single" else {}
