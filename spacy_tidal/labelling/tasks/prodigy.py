"""Tasks for Prodigy.

Prodigy draws spans by token and our highlights by HTML, so no browser has to count an emoji.
"""

import html
from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..questions import ATTACK_CHOICES, JOINER, NOT_TOXIC, TOXICITY, TOXICITY_CHOICES
from .task import Setup, Task, wording

_ATTACK_WORDS = dict(zip(ATTACK_CHOICES, ("an", "not an", "perhaps an"), strict=True))
_OPTIONS = [
    *(
        {"id": f"{toxic}{JOINER}{attack}", "text": f"{toxic.capitalize()}; {an} identity attack"}
        for toxic in TOXICITY_CHOICES
        if toxic != NOT_TOXIC
        for attack, an in _ATTACK_WORDS.items()
    ),
    {"id": NOT_TOXIC, "text": NOT_TOXIC.capitalize()},
]


def write_task(
    task: Task, setup: Setup, groups: Sequence[str], tokenize: Callable[[str], Doc]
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
