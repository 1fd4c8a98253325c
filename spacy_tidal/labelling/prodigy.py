"""Prodigy-style JSONL: its tasks, and what `prodigy db-out` writes.

Prodigy draws spans by token and our highlights by HTML, so no browser has to count an emoji.
"""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..tables import Row, parse_number
from .judgements import (
    ATTACK,
    ATTACK_CHOICES,
    IDENTITIES,
    NO_CONDITION,
    NOT_TOXIC,
    TOXICITY,
    TOXICITY_CHOICES,
    Judgement,
    answer,
    name,
    read_mark,
)
from .tasks import Setup, Task, wording

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Its choice interface has no follow-up question, so each option answers both.
_JOINER = " / "
_ATTACK_WORDS = dict(zip(ATTACK_CHOICES, ("an", "not an", "perhaps an"), strict=True))
_OPTIONS = [
    *(
        {"id": f"{toxic}{_JOINER}{attack}", "text": f"{toxic.capitalize()}; {an} identity attack"}
        for toxic in TOXICITY_CHOICES
        if toxic != NOT_TOXIC
        for attack, an in _ATTACK_WORDS.items()
    ),
    {"id": NOT_TOXIC, "text": NOT_TOXIC.capitalize()},
]


def write_task(
    task: Task, setup: Setup, groups: Sequence[str], tokenize: Callable[[str], "Doc"]
) -> dict[str, Any]:
    record = {"text": task.text, **task.origin, **setup.stamp()}
    context = task.context(setup) if setup.has_context else []
    if setup.job == TOXICITY:
        lines = "<br>".join(map(html.escape, context))
        page = f"<p>{task.html()}</p>" + f"<p><small>{lines}</small></p>" * bool(lines)
        question = wording()[TOXICITY]["question"]
        return {**record, "label": question, "html": page, "options": _OPTIONS}
    doc = tokenize(task.text)
    tokens = [
        {
            "text": t.text,
            "start": t.idx,
            "end": t.idx + len(t),
            "id": t.i,
            "ws": bool(t.whitespace_),
        }
        for t in doc
    ]
    spans = [
        {
            "start": span.start_char,
            "end": span.end_char,
            "text": span.text,
            "token_start": span.start,
            "token_end": span.end - 1,  # inclusive
            "label": hint.group,
        }
        for hint in task.hints
        if (span := doc.char_span(hint.start, hint.end, alignment_mode="expand"))
    ]
    meta = {"identity terms": " | ".join(context)} if context else {}
    config = {"labels": list(groups)}
    return {**record, "tokens": tokens, "spans": spans, "meta": meta, "config": config}


def is_export(fields: Mapping[str, Any]) -> bool:
    lists = ("spans", "tokens", "options", "accept")
    return "_task_hash" in fields or any(isinstance(fields.get(key), list) for key in lists)


class Reader:
    """Reads answers in order. Prodigy keeps no durations, so the gaps between them stand in."""

    def __init__(self) -> None:
        self._last_seen: dict[str, float] = {}

    def __call__(self, row: Row) -> Iterator[Judgement]:
        task = row.fields
        rater = name(task.get("_annotator_id") or task.get("_session_id")) or row.source
        seconds = None
        if (now := parse_number(task.get("_timestamp"))) is not None:
            if (before := self._last_seen.get(rater)) is not None and now >= before:
                seconds = now - before
            self._last_seen[rater] = now
        condition = name(task.get("condition")) or NO_CONDITION
        item = task["text"] if "text" in task else str(task["_input_hash"])
        judgement = Judgement(item, rater, {}, condition, seconds)
        verdict = task.get("answer")
        is_marking = task.get("job") == IDENTITIES or str(task.get("_view_id")).endswith("_manual")
        if "options" in task or "accept" in task:
            judgement.answers = _chosen(task)
        elif "label" in task and not is_marking and verdict in ("accept", "reject"):
            judgement.answers = {str(task["label"]): "yes" if verdict == "accept" else "no"}
            verdict = "accept"
        elif verdict == "accept":
            marks = (read_mark(item, span, span["label"]) for span in task.get("spans") or [])
            judgement.set_marks(filter(None, marks))
        if verdict == "accept":
            yield judgement


def _chosen(task: Mapping[str, Any]) -> dict[str, Any]:
    chosen = task.get("accept") or []
    if task.get("job") == TOXICITY and len(chosen) == 1:
        return dict(zip((TOXICITY, ATTACK), map(answer, chosen[0].split(_JOINER)), strict=False))
    if (task.get("config") or {}).get("choice_style") == "multiple" or len(chosen) > 1:
        return {"choice": answer(chosen)}
    return {"choice": answer(chosen[0])} if chosen else {}
