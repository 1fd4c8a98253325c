"""Judgements from a tool's export or a table, whichever a file turns out to be."""

import logging
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

from ..errors import InputError
from ..tables import BadRow, Row, Table
from ..tables.values import quote
from . import label_studio, prodigy
from .judgements import Judgement, binarize_toxicity
from .sheets import Layout, Sheet

logger = logging.getLogger("spacy_tidal")


def read_judgements(
    table: Table, layout: Layout, *, reference: str | None = None, by_file: bool = False
) -> list[Judgement]:
    """Every judgement, in order. With `by_file`, each file is a condition named after it."""
    sheet: Sheet | None = None
    read_prodigy = prodigy.Reader()
    names = _condition_names(table.paths)

    def read(row: Row) -> list[Judgement]:
        nonlocal sheet
        if label_studio.is_export(row.fields):
            found = _from_tool(label_studio.read_task, row, "Label Studio")
        elif prodigy.is_export(row.fields):
            found = _from_tool(read_prodigy, row, "Prodigy")
        else:
            sheet = sheet or Sheet(table, layout, reference)
            found = sheet(row)
            if not (sheet.has_item_names or by_file):
                for judgement in found:
                    judgement.item = f"{row.source}, {judgement.item}"
        for judgement in found:
            if by_file:
                judgement.condition = names.get(row.source, row.source)
        return found

    judgements = [judgement for found in table.parse(read) for judgement in found]
    if sheet:
        sheet.confirm(judgements)
    _fill_in_marks(judgements)
    judgements = _last_of_each(judgements, reference)
    if not any(judgement.answers for judgement in judgements):
        raise InputError(f"{table.name} holds no answers. Export the tasks once they are labelled.")
    _unify_choices(judgements)
    binarize_toxicity(judgements)
    return judgements


def _from_tool(read: Callable[[Row], Iterable[Judgement]], row: Row, tool: str) -> list[Judgement]:
    try:
        found = list(read(row))
    except InputError as error:
        raise BadRow(str(error)) from None
    except KeyError as error:
        raise BadRow(f"it looks like {tool}'s, but lacks {quote(error.args[0])}") from None
    except (TypeError, AttributeError):
        raise BadRow(f"it looks like {tool}'s, but a field is not of the usual type") from None
    if not all(isinstance(judgement.item, str) for judgement in found):
        raise BadRow("its text is not a string")
    return found


def _condition_names(paths: list[Path]) -> dict[str, str]:
    stems = {str(path): path.name.partition(".")[0] for path in paths}
    return stems if len(set(stems.values())) == len(stems) else {}


def _fill_in_marks(judgements: list[Judgement]) -> None:
    """In a job of marking spans, to submit nothing is to say that there are none."""
    marking = {judgement.condition for judgement in judgements if judgement.marks is not None}
    for judgement in judgements:
        if judgement.marks is None and judgement.condition in marking:
            judgement.set_marks(())


def _last_of_each(judgements: list[Judgement], reference: str | None) -> list[Judgement]:
    """Raters always agree with themselves, so only their last answer to a question counts."""
    kept: dict[tuple[str, str, str], Judgement] = {}
    repeats = []
    for judgement in judgements:
        first = kept.setdefault((judgement.condition, judgement.item, judgement.rater), judgement)
        if first is not judgement:
            if first.answers.keys() & judgement.answers.keys() and first.rater != reference:
                repeats.append(judgement)
            first.answers |= judgement.answers
            first.marks = first.marks if judgement.marks is None else judgement.marks
    if repeats:
        logger.warning(
            f"{len(repeats):,} judgement(s) repeat an item for the same rater, such as "
            f"{quote(repeats[0].item)} by {quote(repeats[0].rater)}. The last one counts."
        )
    return list(kept.values())


def _unify_choices(judgements: list[Judgement]) -> None:
    """Where a question allows several choices, a single one is a set of one."""
    several: dict[str, bool] = defaultdict(bool)
    for judgement in judgements:
        for question, given in judgement.answers.items():
            several[question] |= isinstance(given, frozenset)
    for judgement in judgements:
        answers: dict[str, Hashable] = judgement.answers
        for question, given in answers.items():
            if several[question] and not isinstance(given, frozenset):
                answers[question] = frozenset([given])
