"""Judgements from a tool's export or a table, whichever a file turns out to be."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ...errors import InputError
from ...report.numbers import counted
from ...tables import BadRow, Row, Table
from ...tables.columns import listing
from ...tables.urls import without_secrets
from ...tables.values import quote
from . import label_studio, prodigy
from .judgement import LABEL_STUDIO, MENTIONS, PRODIGY, PROPOSALS, Judgement
from .labels import relabel
from .raters import RATER_IDS, last_of_each, tell_apart
from .sheets import Layout, Sheet

logger = logging.getLogger("spacy_tidal")


def read_judgements(
    table: Table,
    layout: Layout,
    *,
    reference: str | None,
    by_file: bool,
    rater_ids: str | None,
    separator: str | None,
    scale: Sequence[str],
) -> list[Judgement]:
    """Every judgement, in order. With `by_file`, each file is a condition named after it."""
    if rater_ids not in (None, *RATER_IDS):
        raise InputError(f"--rater-ids is {quote(rater_ids)}; use {' or '.join(RATER_IDS)}.")
    sheet: Sheet | None = None
    read_prodigy = prodigy.Reader()
    names = _short_names(table.paths)
    unread: set[str] = set()

    def read(row: Row) -> tuple[str, list[Judgement]]:
        nonlocal sheet
        file = names.get(row.source, row.source)
        if label_studio.is_export(row.fields):
            return file, _checked(lambda: label_studio.read_task(row, unread), LABEL_STUDIO)
        if prodigy.is_export(row.fields):
            return file, _checked(lambda: read_prodigy(row), PRODIGY)
        own = sheet = sheet or Sheet(table, layout, reference)
        found = _checked(lambda: own(row, unread), LABEL_STUDIO)
        if not (own.has_item_names or by_file):
            for judgement in found:
                judgement.item = f"{file}, {judgement.item}"
        return file, found

    files: dict[str, list[Judgement]] = defaultdict(list)
    for file, found in table.parse(read):
        files[file] += found
        for judgement in found if by_file else ():
            judgement.condition = file
    judgements = [judgement for own in files.values() for judgement in own]
    relabel(judgements, separator, table.options.decimal, scale)
    if sheet:
        sheet.confirm(judgements)
    _settle_marks(judgements)
    files = {file: [j for j in own if j.answers or j.tool] for file, own in files.items()}
    tell_apart(files, rater_ids, reference)
    judgements = last_of_each((j for own in files.values() for j in own), reference)
    if unread:
        logger.warning(f"Left out {listing(sorted(unread))}: such answers cannot be compared.")
    if count := read_prodigy.rejected_choices:
        logger.warning(f"Left out {counted(count, 'rejected choice task')}, with no answer.")
    blank = [file for file, own in files.items() if not any(j.answers for j in own)]
    if 0 < len(blank) < len(files):
        logger.warning(f"Found no answers to these questions in {listing(blank)}.")
    return judgements


def _checked(read: Callable[[], Iterable[Judgement]], tool: str) -> list[Judgement]:
    try:
        found = list(read())
    except InputError as error:
        raise BadRow(str(error)) from None
    except KeyError as error:
        raise BadRow(f"it looks like {tool}'s, but lacks {quote(error.args[0])}") from None
    except (TypeError, AttributeError):
        raise BadRow(f"it looks like {tool}'s, but a field is not of the usual type") from None
    if not all(isinstance(judgement.item, str) for judgement in found):
        raise BadRow("its text is not a string")
    return found


def _short_names(paths: list[Path]) -> dict[str, str]:
    """For each file, the shortest name that tells it from the others."""
    real = {str(path): path.resolve() for path in paths}
    names = {given: Path(without_secrets(given)).name.partition(".")[0] for given in real}
    depth = 0
    while len(set(names.values())) < len(set(real.values())):
        depth += 1
        names = {given: "/".join(path.parts[1:][-depth:]) for given, path in real.items()}
    first = {path: names[given] for given, path in reversed(real.items())}
    return {given: first[path] for given, path in real.items()}


def _settle_marks(judgements: list[Judgement]) -> None:
    """To submit no span is to say that there are none; with no marking, proposals are all."""
    marking = {j.project for j in judgements if j.marks is not None}
    for j in judgements:
        if j.marks is None and j.tool == LABEL_STUDIO and j.project in marking:
            j.set_marks(())
        if j.verdicts and not marking:
            j.answers = {
                (MENTIONS if q == PROPOSALS else q, p): a for (q, p), a in j.answers.items()
            }
