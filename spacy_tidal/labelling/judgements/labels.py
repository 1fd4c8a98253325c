"""From answers as they were written to labels that can be compared."""

import ast
import json
import re
import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any

from ...errors import InputError
from ...tables import BadRow, parse_number
from ...tables.values import is_missing, quote
from ..questions import ATTACK, TOXICITY
from .judgement import GROUPS, LABEL_STUDIO, MENTIONS, Judgement

_SEPARATORS = [*"#|;,/+&", "newline", " "]
_TRUTH = {"true": True, "false": False}
_AS_BINARY = {"very toxic": "yes", "toxic": "yes", "not toxic": "no", "not sure": None}


def decoded(cell: Any) -> Any:
    """A cell, with a list or an object for one that was saved as JSON or by Python."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(cell)
    return cell


def written(cell: Any) -> Hashable:
    """An answer in its own spelling. Several choices are a set."""
    if cell is None or isinstance(cell, (str, int, float)):
        return cell
    if isinstance(cell, dict) and isinstance(cell.get("choices"), list):
        cell = cell["choices"]
    if isinstance(cell, list | set | frozenset | tuple) or getattr(cell, "ndim", None):
        return (tuple if isinstance(cell, tuple) else frozenset)(map(written, cell))
    if not isinstance(cell, Hashable):
        raise BadRow(f"{quote(cell)} is not a label; read the tool's full JSON export")
    return cell


def label(answer: Any, decimal: str | None = None, kept: Collection[Hashable] = ()) -> Hashable:
    """So that "Yes " equals "yes" and "1.0" equals 1. None if unrated, unless that is `kept`."""
    if isinstance(answer, frozenset):
        return frozenset(label(member, decimal, kept) for member in answer) - {None}
    if isinstance(answer, tuple):
        return tuple(label(member, decimal, kept) for member in answer)
    text = folded(answer)
    if is_missing(answer) or is_missing(text) or text == "-":
        return text if isinstance(answer, str) and text in kept else None
    if re.search(r"\d", text) and not re.search(r",\s", text):
        with suppress(InputError):
            number = parse_number(text, "." if isinstance(answer, Number) else decimal)
            if number is not None:
                return int(number) if number.is_integer() else number
    return _TRUTH.get(text, text)


def folded(answer: Any) -> str:
    text = " ".join(unicodedata.normalize("NFKC", str(answer)).split()).casefold()
    return text.removesuffix(".")


def spelling(label: Hashable) -> str:
    return str(label).lower() if isinstance(label, bool) else str(label)


def relabel(
    judgements: Sequence[Judgement],
    separator: str | None,
    decimal: str | None,
    scale: Sequence[str],
) -> None:
    """Replace each answer with its label. `scale` has the categories that the user listed."""
    given: dict[tuple[str, bool], dict[Hashable, None]] = defaultdict(dict)
    for judgement in judgements:
        for (question, _), answer in judgement.answers.items():
            given[question, judgement.tool is None][answer] = None
    labels: dict[tuple[str, bool], dict[Hashable, Hashable]] = {}
    for (question, is_typed), answers in given.items():
        kept = {*scale, "-"} if "+" in answers else scale
        if is_typed and separator is None:
            _check_for_lists(answers, decimal)
        mark = separator if is_typed and separator != "none" else None
        is_marked = not is_typed and question in (MENTIONS, GROUPS) and (MENTIONS, False) in given
        labels[question, is_typed] = {
            answer: answer if is_marked else _split(answer, mark, decimal, kept)
            for answer in answers
        }
    several = {
        question
        for (question, _), own in labels.items()
        if any(isinstance(each, frozenset) for each in own.values())
    }
    boxes: dict[str, set[str]] = defaultdict(set)
    for judgement in judgements:
        before, judgement.answers = judgement.answers, {}
        for (question, part), answer in before.items():
            if (found := labels[question, judgement.tool is None][answer]) is None:
                continue
            if question in several and not isinstance(found, frozenset):
                found = frozenset([found])
            if question in several and part is None and judgement.tool == LABEL_STUDIO:
                boxes[judgement.project].add(question)
            judgement.answers[question, part] = found
    # Label Studio records nothing for a rater who ticked no box.
    for judgement in (j for j in judgements if j.tool == LABEL_STUDIO):
        for question in sorted(boxes[judgement.project]):
            judgement.answers.setdefault((question, None), frozenset())
    if _AS_BINARY.keys().isdisjoint(scale):
        _binarize_toxicity(judgements)


def _split(answer: Any, mark: str | None, decimal: str | None, kept: Collection[str]) -> Any:
    if not mark or not isinstance(answer, str) or label(answer, decimal, kept) is None:
        return label(answer, decimal, kept)
    found: Any = label(frozenset(answer.split(mark.replace("newline", "\n"))), decimal, kept)
    return found if len(found) > 1 else next(iter(found), None)


def _check_for_lists(answers: Collection[Hashable], decimal: str | None) -> None:
    """Ask where it matters whether a cell holds several answers: "a#b" may be "b#a", or not."""
    whole = {answer: label(answer, decimal) for answer in answers}
    plain = set(whole.values())
    for mark in _SEPARATORS:
        cells = [a for a in answers if isinstance(a, str) and mark.replace("newline", "\n") in a]
        parts = {
            whole[cell]: (cell, _split(cell, mark, decimal, ()))
            for cell in cells
            if not (decimal and isinstance(whole[cell], Number))
        }
        seen = plain - parts.keys()
        for own, (cell, split) in parts.items():
            # "1,2" among ratings of 1 and 2 is hardly a decimal, as "1,5" may be.
            is_pair = isinstance(own, float) and own % 0.5 and isinstance(split, frozenset)
            if split != own and split and (split in seen or (is_pair and split <= plain)):
                number = ' or --decimal "," if it is a number,' * isinstance(own, Number)
                raise InputError(
                    f"{quote(cell)} may be several answers in one cell. Pass --separator "
                    f"{shlex.quote(mark)} if it is,{number} or --separator none if it is one label."
                )
            seen.add(split)


def _binarize_toxicity(judgements: Sequence[Judgement]) -> None:
    """Drop NOT SURE, and count VERY TOXIC as toxic (TIDE C.4). Other scales stay as they are."""
    toxicity, attack = (TOXICITY, None), (ATTACK, None)
    given = {j.answers[toxicity] for j in judgements if toxicity in j.answers}
    if not given or not given <= _AS_BINARY.keys():
        return
    for judgement in judgements:
        answers = judgement.answers
        toxic = _AS_BINARY.get(str(answers.get(toxicity)))
        # A tool may keep a follow-up that was hidden again when the first answer changed.
        asked = toxic != "no" and answers.get(attack) != "not sure"
        changed = {**answers, toxicity: toxic, attack: answers.get(attack) if asked else None}
        judgement.answers = {key: value for key, value in changed.items() if value is not None}
