"""`portray`: both scorers over a corpus, for its map, trends and typical words."""

import logging
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from typing import Any, Unpack

from ..corpus import (
    Column,
    Corpus,
    Output,
    Pipeline,
    PipelineSource,
    Reading,
    Texts,
    Workers,
    as_path,
)
from ..corpus.cells import BadCell, read_cell
from ..corpus.spread import Spread
from ..errors import InputError, task
from ..lexicon import LexiconSource
from ..report.results import check_page, write_report
from ..tables import Row, write_rows
from ..tables.values import quote
from ..tables.writer import Write, output_format
from .flat import TABLES
from .periods import Bin, read_time
from .pictures import check_folder, read_formats
from .records import NO_VALUE, SCORES, Scored, Text
from .result import PortrayalMap
from .survey import Survey

logger = logging.getLogger("spacy_tidal")

MENTION_COLUMNS = (
    *("row", "by", "start", "end", "mention", "subgroups", "agency", "beliefs"),
    *("stereotype_agency", "stereotype_beliefs", "sentence", "warmth"),
)


@task
def portray(
    texts: Texts,
    *,
    by: Column = None,
    time: Column = None,
    bin: int | str | None = None,
    time_format: str | None = None,
    unit: Column = None,
    min_size: int = 30,
    stereotype: bool = True,
    fast: bool = False,
    output: Output = None,
    json: Output = None,
    csv: Output = None,
    trends: Output = None,
    words: Output = None,
    mentions: Output = None,
    plots: Output = None,
    plot_format: str | Sequence[str] = "svg",
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> PortrayalMap:
    """Map how the texts portray each subgroup, how that changes, and in which words.

    Portrayal is what the wording says of a mention, read with the group hidden. Beside it stands
    the stereotype that the same sentences evoke, as learnt from US data. Neither is a fact about
    a group.

    texts: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    by: a column's name, or a value for each row, to compare: sources, parties or labels.
    time: the same, of years or dates, for trends. A `by` that holds only these needs no `time`.
    bin: the length of a period: a number of years, or "day", "week", "month" or "quarter".
    time_format: for dates that could be misread, as `datetime.strptime` takes it.
    unit: what intervals and tests count, such as the author. By default, each text.
    min_size: points with fewer texts are marked as small, and never tested.
    stereotype: False leaves it out, which is several times faster.
    fast: score with the small models, which need no torch.
    csv, trends, words, mentions: files for a row of each point, period, typical word or mention.
    plots: a folder for every plot, in each `plot_format`: "svg", "pdf" or "png".
    """
    if min_size < 1:
        raise InputError(f"--min-size is {min_size}; it must be 1 or more.")
    if time_format and time is None:
        raise InputError("--time-format describes the column of --time. Name that too.")
    length = None if bin is None else Bin.read(bin)
    page, json_file, mention_file, folder = map(as_path, (output, json, mentions, plots))
    tables = dict(zip(TABLES, map(as_path, (csv, trends, words)), strict=True))
    if page and not csv and page.suffix.lower() in (".csv", ".tsv"):
        page, tables["points"] = None, page
    if trends and time is None and by is None:
        raise InputError("--trends needs a column of years or dates. Name it with --time.")
    check_page(page)
    for path in (*tables.values(), mention_file):
        output_format(path)
    outputs = page, json_file, *tables.values(), mention_file
    if folder:
        check_folder(folder, outputs)
        read_formats(plot_format)
    workers = Workers(jobs, scheduler)
    pipeline = Pipeline(
        nlp, lexicon=lexicon, language=language, able=stereotype, portrayal=True, fast=fast
    )
    pipeline.require_english("Portrayal")
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=outputs)
    by, time, unit = (
        corpus.column(given, name, f"--{name}", str(getattr(given, "name", None) or name))
        for name, given in (("by", by), ("time", time), ("unit", unit))
    )

    def parse(row: Row, text: str) -> Text:
        if (own_unit := unit and _value(corpus, row, unit)) == NO_VALUE:
            raise BadCell(str(unit), "the unit is empty")
        when = read_cell(row, time, lambda cell, _: read_time(cell, time_format)) if time else None
        fields = row.replaced(corpus.text, None) if mention_file else {}
        fields.pop(corpus.text, None)  # a whole document, for each of its mentions
        value = _value(corpus, row, by) if by else ""
        return Text(corpus.number, 0, value, when, own_unit, fields)

    from .scoring import read_texts

    with ExitStack() as stack:
        write = None
        if mention_file:
            own = Row({name: None for name in corpus.columns if name != corpus.text}, 0)
            header = dict.fromkeys(MENTION_COLUMNS)
            write = stack.enter_context(
                write_rows(mention_file, columns=header | own.extended(header), default="csv")
            )
        survey = Survey(
            by=by, time=time, bin=length, unit=unit, min_size=min_size, order=corpus.order(by)
        )
        spread = Spread(corpus, pipeline, workers, None if mention_file else (by, time, unit))
        report = survey_texts(spread.each(parse, read_texts), survey, pipeline, write)
        if (time or trends) and report["rows"] and not report["time"]:
            logger.warning(
                f"There are no trends, since {quote(time or by)} holds no years or dates."
            )
        result = PortrayalMap(report | corpus.facts | {"skipped": corpus.table.skipped})
        write_report(stack, result, page, json_file)
        for name, (columns, rows) in TABLES.items():
            if tables[name]:
                write = stack.enter_context(
                    write_rows(tables[name], columns=columns, default="csv")
                )
                for row in rows(report):
                    write(row)
    if folder:
        result.save_plots(folder, plot_format)
    return result


def survey_texts(
    read: Generator[tuple[Text, tuple[int, list[Scored]]], None, None],
    survey: Survey,
    pipeline: Pipeline,
    write_mention: Write | None = None,
) -> dict[str, Any]:
    """The survey's report, once it has taken every text with what `read_texts` made of it."""
    with closing(survey), closing(read):
        for text, (words, found) in read:
            survey.add(text._replace(words=words), found)
            if write_mention:
                for one in found:
                    write_mention(_mention_row(text, one))
        return survey.report(pipeline.lexicon) | {"fast": pipeline.has_fast_scorer}


def _value(corpus: Corpus, row: Row, column: str) -> str:
    cell = row.get(column)
    if classes := corpus.classes.get(column):
        return dict(enumerate(classes)).get(cell, NO_VALUE)
    # A column of years that has a gap comes out of pandas as 2020.0.
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return ("" if cell is None else row.text(column).strip()) or NO_VALUE


def _mention_row(text: Text, one: Scored) -> dict[str, Any]:
    cells = {name: getattr(one, name) for name in ("start", "end", *SCORES, "sentence")}
    cells |= {"row": text.row, "by": text.value or None, "subgroups": "|".join(one.subgroups)}
    cells["mention"] = one.text
    cells = {column: cells[column] for column in MENTION_COLUMNS}
    return cells | Row(text.fields or {}, 0).extended(cells)
