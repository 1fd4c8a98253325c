"""`portray`: both scorers over a corpus, for the map of agency and beliefs."""

from collections.abc import Iterable
from contextlib import ExitStack
from operator import attrgetter
from typing import Any, NamedTuple, Unpack

from ..corpus import (
    Column,
    Corpus,
    Output,
    Pipeline,
    PipelineSource,
    Progress,
    Reading,
    Texts,
    Workers,
    as_path,
)
from ..errors import InputError, task
from ..lexicon import LexiconSource
from ..report.results import check_page, write_report
from ..tables import Row, write_rows
from ..tables.writer import Write, output_format
from .result import PortrayalMap
from .scoring import Scored, read_mentions
from .survey import COLUMNS, Survey, flat_rows
from .tally import FIGURES

MENTION_COLUMNS = ("row", "by", "start", "end", "mention", "subgroups", *FIGURES, "sentence")
_NO_VALUE = "(empty)"


class Text(NamedTuple):
    row: int
    text: str
    value: str = ""


@task
def portray(
    texts: Texts,
    *,
    by: Column = None,
    min_size: int = 30,
    output: Output = None,
    json: Output = None,
    csv: Output = None,
    mentions: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> PortrayalMap:
    """Map how the texts portray each subgroup, on agency and beliefs.

    Portrayal is what the wording says of a mention, read with the group hidden. Beside it stands
    the stereotype that the same sentences evoke, as learnt from US data. Neither is a fact about
    a group.

    texts: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    by: a column's name, or a value for each row, to compare: sources, years or labels.
    min_size: points with fewer texts are marked as small, and never tested.
    """
    if min_size < 1:
        raise InputError(f"--min-size is {min_size}; it must be 1 or more.")
    page, json_file, points, mention_file = map(as_path, (output, json, csv, mentions))
    if page and not points and page.suffix.lower() in (".csv", ".tsv"):
        page, points = None, page
    check_page(page)
    for path in (points, mention_file):
        output_format(path)
    workers = Workers(jobs, scheduler)
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language, able=True, portrayal=True)
    pipeline.require_english("Portrayal")
    outputs = page, json_file, points, mention_file
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=outputs)
    column = corpus.column(by, "by", "--by", str(getattr(by, "name", None) or "by"))
    classes = dict(enumerate(corpus.classes.get(column or "", ())))

    def parse(row: Row, text: str) -> Text:
        return Text(corpus.number, text, "" if column is None else _value(row, column, classes))

    with ExitStack() as stack:
        write = None
        if mention_file:
            write = stack.enter_context(
                write_rows(mention_file, columns=MENTION_COLUMNS, default="csv")
            )
        survey = Survey(by=column, min_size=min_size)
        report = survey_texts(
            corpus.parse(parse), survey, pipeline, workers, corpus.progress(), write
        )
        result = PortrayalMap(report | corpus.facts | {"skipped": corpus.table.skipped})
        write_report(stack, result, page, json_file)
        if points:
            write = stack.enter_context(write_rows(points, columns=COLUMNS, default="csv"))
            for row in flat_rows(report):
                write(row)
    return result


def survey_texts(
    texts: Iterable[Text],
    survey: Survey,
    pipeline: Pipeline,
    workers: Workers,
    progress: Progress | None = None,
    write_mention: Write | None = None,
) -> dict[str, Any]:
    """The survey's report, once it has taken every text."""
    for text, found in workers.each(
        read_mentions, texts, pipeline, send=attrgetter("text"), progress=progress
    ):
        survey.add(text.row, found, text.value)
        if write_mention:
            for one in found:
                write_mention(_mention_row(text, one))
    return survey.report(pipeline.lexicon)


def _value(row: Row, column: str, classes: dict[int, str]) -> str:
    cell = row.get(column)
    if classes:
        return classes.get(cell, _NO_VALUE)
    # A column of years that has a gap comes out of pandas as 2020.0.
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return ("" if cell is None else row.text(column).strip()) or _NO_VALUE


def _mention_row(text: Text, one: Scored) -> dict[str, Any]:
    cells = [text.row, text.value or None, one.start, one.end, text.text[one.start : one.end]]
    cells += ["|".join(one.subgroups), *(getattr(one, name) for name in FIGURES), one.sentence]
    return dict(zip(MENTION_COLUMNS, cells, strict=True))
