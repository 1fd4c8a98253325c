"""Labelled sentences for `portrayal_scorer`, and the gold Docs that they become."""

import re
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_tidal.errors import InputError
from spacy_tidal.pipeline.mentions import DEFAULT_KEY, set_spans
from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS, set_portrayal

SCALE = 3
_PLACEHOLDER = re.compile(r"\{([TO])(s?)\}")
_LINE = re.compile(r"([-+]?[0-3])\t([-+]?[0-3])\t(?:([-+]?[0-3])\t)?([^\t]*\S.*)")
# Any term of the lexicon would do, since the model never sees it.
_TERM = "Kenyan"


class Row(NamedTuple):
    """Scores from -3 to 3, of the mention at `target` or else of the whole sentence."""

    text: str
    agency: float | None
    beliefs: float | None
    warmth: float | None = None
    target: tuple[int, int] | None = None


def from_placeholders(text: str, agency: float, beliefs: float, warmth: float | None = None) -> Row:
    """{T} and {Ts} stand for the target, and {O} and {Os} for any other group."""
    filled, target = _PLACEHOLDER.sub(rf"{_TERM}\2", text), None
    if first := re.search(r"\{T(s?)\}", text):
        start = len(_PLACEHOLDER.sub(rf"{_TERM}\2", text[: first.start()]))
        target = start, start + len(_TERM + first[1])
    return Row(filled, agency, beliefs, warmth, target)


def read_written(path: Path) -> list[Row]:
    """Tab-separated lines of agency, beliefs, perhaps warmth, and a sentence with placeholders."""
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if cells := _LINE.fullmatch(line):
            rows.append(from_placeholders(cells[4], *map(int, filter(None, cells.groups()[:3]))))
        elif line.strip():
            raise InputError(
                f"{path}, line {number}: expected agency, beliefs and perhaps warmth "
                "from -3 to 3, then a sentence, with tabs between them."
            )
    return rows


def to_doc(nlp: Language, row: Row) -> Doc:
    doc = nlp.make_doc(row.text)
    span = row.target and doc.char_span(*row.target, label="TARGET", alignment_mode="expand")
    set_spans(doc, DEFAULT_KEY, [span] if span else [])
    scores = {name: getattr(row, name) for name in DIMENSIONS}
    set_portrayal(span or doc, {name: s / SCALE for name, s in scores.items() if s is not None})
    return doc
