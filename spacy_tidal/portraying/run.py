"""Running both scorers over a corpus, for the map of agency and beliefs."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

from ..auditing.inputs import Data
from ..corpus.chunks import CHUNK_ROWS, Workers, map_chunks
from ..corpus.pipelines import PipelineSpec
from ..corpus.progress import Progress
from ..pipeline.defaults import lexicon_of
from . import Scored, Survey, read_mentions
from .tally import FIGURES

MENTION_COLUMNS = ("row", "by", "start", "end", "mention", "subgroups", *FIGURES, "sentence")


class Text(NamedTuple):
    row: int
    text: str
    value: str = ""


def portray(
    texts: Iterable[Text],
    survey: Survey,
    pipeline: PipelineSpec,
    workers: Workers,
    progress: Progress,
    write_mention: Callable[[dict[str, Any]], Any] | None = None,
) -> dict[str, Any]:
    """The survey's report, once it has taken every text."""
    spec = replace(pipeline, able=True, portrayal=True)
    for chunk, found in map_chunks(
        read_mentions,
        texts,
        spec,
        workers,
        send=attrgetter("text"),
        size=CHUNK_ROWS // 4,  # transformers are slow, and progress shows between chunks only
        progress=progress,
    ):
        for text, mentions in zip(chunk, found, strict=True):
            survey.add(text.row, mentions, text.value)
            if write_mention:
                for one in mentions:
                    write_mention(_mention_row(text, one))
    # A cluster's client has loaded no pipeline, and needs no transformer for the subgroups' names.
    return survey.report(lexicon_of((pipeline if workers.scheduler else spec).load()))


def portray_audited(
    data: Data, min_size: int, pipeline: PipelineSpec, workers: Workers
) -> dict[str, Any]:
    """The map of the texts that an audit has read."""
    texts = (Text(data.number(index), text) for index, text in enumerate(data.texts))
    return portray(texts, Survey(min_size=min_size), pipeline, workers, Progress())


def _mention_row(text: Text, one: Scored) -> dict[str, Any]:
    cells = [text.row, text.value or None, one.start, one.end, text.text[one.start : one.end]]
    cells += ["|".join(one.subgroups), *(getattr(one, name) for name in FIGURES), one.sentence]
    return dict(zip(MENTION_COLUMNS, cells, strict=True))
