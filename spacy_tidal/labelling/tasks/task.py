"""What a rater is shown: a text, and as much help as the condition allows."""

import html
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from spacy.tokens import Span
from spacy.util import filter_spans

from ...corpus import Pipeline
from ...errors import InputError
from ...pipeline.mentions import DEFAULT_KEY, identity_of, mentions, rejected_key, term_range
from ...resources import DATA
from ...tables.values import quote
from ..questions import IDENTITIES, TOXICITY

FORMAT = 1
JOBS = (IDENTITIES, TOXICITY)
ASSISTS = ("none", "group", "connotation")


@cache
def wording() -> dict[str, Any]:
    return tomllib.loads((DATA / "labelling" / "wording.toml").read_text("utf-8"))


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A job, and the help that its raters get."""

    job: str = IDENTITIES
    assist: str = "group"
    disambiguate: bool = True

    def __post_init__(self) -> None:
        for flag, value, choices in (("job", self.job, JOBS), ("assist", self.assist, ASSISTS)):
            if value not in choices:
                raise InputError(f"--{flag} is {quote(value)}; use {' or '.join(choices)}.")

    @property
    def assisted(self) -> bool:
        return self.assist != "none"

    @property
    def has_context(self) -> bool:
        """Whether the terms are explained below the text. A marked span shows its group itself."""
        return self.assist == "connotation" or (self.assisted and self.job == TOXICITY)

    @property
    def condition(self) -> str:
        return self.assist + "-all-matches" * (self.assisted and not self.disambiguate)

    def stamp(self) -> dict[str, Any]:
        """Fields that the tools carry through to their exports."""
        return {"spacy_tidal_format": FORMAT, "job": self.job, "condition": self.condition}


class Hint(NamedTuple):
    start: int
    end: int
    group: str
    groups: tuple[str, ...]
    connotations: tuple[str, ...]


class Task(NamedTuple):
    text: str
    hints: list[Hint]
    groups: frozenset[str]  # of its mentions, whatever the help, so that samples are the same
    origin: dict[str, Any]

    def context(self, setup: Setup) -> list[str]:
        """A line for each distinct term, as in TIDE's Figure 7."""
        lines = []
        for hint in self.hints:
            groups = "; ".join(wording()["groups"].get(group, group) for group in hint.groups)
            line = f"{' '.join(self.text[hint.start : hint.end].split())} ({groups})"
            tone = " or ".join(hint.connotations).lower()
            lines.append(f"{line}: {tone}" if setup.assist == "connotation" else line)
        return list(dict.fromkeys(lines))

    def html(self) -> str:
        """The text with its terms highlighted. Markup in it is shown, never obeyed."""
        parts, done = [], 0
        for start, end, *_ in self.hints:
            before, term = html.escape(self.text[done:start]), html.escape(self.text[start:end])
            parts.append(f"{before}<mark>{term}</mark>")
            done = end
        return "".join([*parts, html.escape(self.text[done:])]).replace("\n", "<br>")


def displayed(text: str) -> str:
    """The text at the same length with no carriage return, which a browser would drop."""
    return text.replace("\r\n", " \n").replace("\r", "\n")


def find_hints(
    pipeline: Pipeline, texts: list[str], *, setup: Setup
) -> list[tuple[list[Hint], frozenset[str]]]:
    """For each text, what its rater is shown and the groups that it mentions."""
    results = []
    for doc in pipeline.pipe(texts, scoring=False):
        kept = mentions(doc)
        shown = kept if setup.disambiguate else kept + mentions(doc, rejected_key(DEFAULT_KEY))
        # One token can hold two terms, and the tools want spans that do not overlap.
        hints = [_hint(span) for span in filter_spans(shown)] if setup.assisted else []
        results.append((hints, frozenset(span.label_ for span in kept)))
    return results


def _hint(span: Span) -> Hint:
    known = identity_of(span)
    groups, tones = (known.groups, known.connotations) if known else ((span.label_,), ("NEUTRAL",))
    return Hint(*term_range(span), span.label_, groups, tones)
