"""Labelled sentences for `portrayal_scorer`, and the gold Docs that they become."""

import re
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_tidal.errors import InputError
from spacy_tidal.pipeline.mentions import DEFAULT_KEY, set_spans
from spacy_tidal.pipeline.portrayal_scorer.record import set_portrayal

SCALE = 3
_PLACEHOLDER = re.compile(r"\{([TO])(s?)\}")
# Any term of the lexicon would do, since the model never sees it.
_TERM = "Kenyan"


class Row(NamedTuple):
    """Scores from -3 to 3, of the mention at `target` or else of the whole sentence."""

    text: str
    agency: float
    beliefs: float
    target: tuple[int, int] | None = None


def from_placeholders(text: str, agency: float, beliefs: float) -> Row:
    """{T} and {Ts} stand for the target, and {O} and {Os} for any other group."""
    filled, target = _PLACEHOLDER.sub(rf"{_TERM}\2", text), None
    if first := re.search(r"\{T(s?)\}", text):
        start = len(_PLACEHOLDER.sub(rf"{_TERM}\2", text[: first.start()]))
        target = start, start + len(_TERM + first[1])
    return Row(filled, agency, beliefs, target)


def read_written(path: Path) -> list[Row]:
    """Lines of agency, beliefs and a sentence with placeholders, separated by tabs."""
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        if cells := re.fullmatch(r"([-+]?[0-3])\t([-+]?[0-3])\t(.*\S.*)", line):
            rows.append(from_placeholders(cells[3], int(cells[1]), int(cells[2])))
        elif line.strip():
            raise InputError(
                f"{path}, line {number}: expected agency and beliefs from -3 to 3, then a "
                "sentence, with tabs between them."
            )
    return rows


def to_doc(nlp: Language, row: Row) -> Doc:
    doc = nlp.make_doc(row.text)
    span = row.target and doc.char_span(*row.target, label="TARGET", alignment_mode="expand")
    set_spans(doc, DEFAULT_KEY, [span] if span else [])
    set_portrayal(span or doc, {"agency": row.agency / SCALE, "beliefs": row.beliefs / SCALE})
    return doc
