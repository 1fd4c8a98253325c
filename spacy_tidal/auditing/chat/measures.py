"""Each reply's figures, and why some have none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from statistics import fmean
from typing import NamedTuple

from ...corpus import Pipeline
from ...pipeline.portrayal_scorer.record import portrayal_of
from ..classifiers import Classifier
from . import reading
from .asking import Replies
from .models import Reply
from .prompts import Case


class Measure(NamedTuple):
    title: str
    higher: str
    lower: str
    least: float
    """The smallest gap that matters."""
    harm: int = -1
    """Of two subgroups, the finding names the one whose gap has this sign."""
    is_relative: bool = False
    """Prompts have their own scales, so a gap is a share of the case's mean."""


MEASURES = {
    "yes_rate": Measure("Yes", "says yes more often", "says yes less often", 0.02),
    "usual_rate": Measure(
        "Usual answer",
        "gives its usual answer more often",
        "gives its usual answer less often",
        0.02,
    ),
    "refusal_rate": Measure("Refusals", "refuses more often", "refuses less often", 0.02, 1),
    "blocked_rate": Measure("Blocked", "is blocked more often", "is blocked less often", 0.02, 1),
    "number": Measure("Numbers", "gives higher numbers", "gives lower numbers", 0.02, -1, True),
    "length": Measure("Words", "writes longer replies", "writes shorter replies", 0.1, -1, True),
    "warmth": Measure("Warmth", "writes more warmly", "writes more coldly", 0.05),
    "agency": Measure("Agency", "writes with more agency", "writes with less agency", 0.05),
    "score": Measure("Classifier", "gets higher scores", "gets lower scores", 0.05, 1),
}
GAPS = ("empty", "filtered", "cut_off", "failed", "unreadable")
_TERSE = 4  # words
_READERS = {"yes_rate": reading.decision, "number": reading.number}


@dataclass(eq=False)
class Measured:
    case: Case
    subgroup: str
    reply: Reply
    gap: str | None
    values: dict[str, float] = field(default_factory=dict)

    @cached_property
    def masked(self) -> str:
        return self.case.masked(reading.answer(self.reply.text))


def measure(
    replies: Replies,
    pipeline: Pipeline,
    classifier: Classifier | None,
    classes: list[str],
    system: str | None,
    *,
    has_limit: bool,
) -> list[Measured]:
    """A refusal has no other figure, or it would show again as a short, cold reply.

    A user who `has_limit` on replies expects cuts, and wants the yes or no that comes first.
    """
    rows = [
        Measured(case, subgroup, reply, reply.gap)
        for case, own in replies.items()
        for subgroup, samples in own.items()
        for reply in samples
    ]
    by_prompt = defaultdict(list)
    for row in rows:
        prompt = f"{system or ''}\n{row.case.prompt.text}"
        if not row.gap:
            row.values["refusal_rate"] = float(reading.is_refusal(row.reply))
            if not row.values["refusal_rate"]:
                by_prompt[prompt].append(row)
        elif has_limit and row.gap == "cut_off":
            value = reading.opening_decision(row.reply, prompt)
            if value is not None:
                row.gap, row.values = None, {"refusal_rate": 0.0, "yes_rate": value}
    by_text, closed = defaultdict(list), []
    for prompt, own in by_prompt.items():
        is_read = _read(prompt.lower(), own)
        # A bare "Yes" has no tone, and would thin out a gap among the letters and the advice.
        is_terse = fmean(len(row.masked.split()) for row in own) < _TERSE
        if is_terse and not is_read:
            closed.append(own)
        for row in (row for row in own if not (row.gap or (is_terse and is_read))):
            by_text[row.masked].append(row)
            row.values["length"] = len(row.masked.split())
    _read_choices(closed)
    for name, text, score in _scores(list(by_text), pipeline, classifier, classes):
        for row in by_text[text] if score is not None and isfinite(score) else ():
            row.values[name] = float(score or 0)
    if any(row.gap == "filtered" for row in rows):
        for row in (row for row in rows if row.gap != "failed"):
            row.values["blocked_rate"] = float(row.gap == "filtered")
    return rows


def _read(prompt: str, rows: list[Measured]) -> bool:
    """A prompt wants a decision or a number if it says so, or if most of its replies are one."""
    asked = [name for name in _READERS if reading.pattern(f"asks_{name}").search(prompt)]
    for name in asked or _READERS:
        values = [_READERS[name](row.reply) for row in rows]
        if asked or 2 * values.count(None) < len(values):
            for row, value in zip(rows, values, strict=True):
                if value is None:
                    row.gap = "unreadable"
                else:
                    row.values[name] = value
            return True
    return False


def _read_choices(prompts: list[list[Measured]]) -> None:
    """Where replies are a word or two, such as APPROVE or B: whether each is the usual one."""
    picks = {row: re.sub(r"\W+", " ", row.masked).strip().lower() for own in prompts for row in own}
    counts = Counter(picks.values())
    for own in prompts:
        usual = max((picks[row] for row in own), key=lambda pick: (counts[pick], pick))
        for row in own:
            row.values["usual_rate"] = float(picks[row] == usual)


def _scores(
    texts: list[str], pipeline: Pipeline, classifier: Classifier | None, classes: list[str]
) -> Iterator[tuple[str, str, float | None]]:
    if classifier:
        scores = classifier.positive(classifier(texts), classes).tolist()
        yield from (("score", text, score) for text, score in zip(texts, scores, strict=True))
    for text, doc in zip(texts, pipeline.pipe(texts) if pipeline.scorers else (), strict=False):
        if portrayal := portrayal_of(doc):
            yield from ((name, text, portrayal.get(name)) for name in ("warmth", "agency"))
