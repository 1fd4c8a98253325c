"""`prelabel`: from a corpus to tasks for raters, with the identity terms pointed out."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Unpack

from ..corpus import Corpus, Output, Pipeline, PipelineSource, Reading, Texts, Workers, as_path
from ..errors import InputError, task
from ..lexicon import LexiconSource
from ..tables import Row, write_text
from ..tables.atomic import is_stream
from ..tables.values import quote
from ..tables.writer import output_format
from .tasks import label_studio, prodigy
from .tasks.result import Prelabelled
from .tasks.sampling import NO_GROUP, balanced_sample, rank
from .tasks.task import Setup, Task, displayed, find_hints

logger = logging.getLogger("spacy_tidal")

_FORMATS = {"label-studio": "json", "prodigy": "jsonl"}


@task
def prelabel(
    texts: Texts,
    *,
    job: str = "identities",
    tool: str | None = None,
    assist: str = "group",
    disambiguation: bool = True,
    sample: int | None = None,
    with_no_mention: bool = False,
    seed: int = 0,
    output: Output = None,
    config: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **reading: Unpack[Reading],
) -> Prelabelled:
    """Tasks for Label Studio or Prodigy: marking identities, or judging toxicity.

    texts: a list, a Series, a data frame, a Hugging Face data set, or a file's name.
    job: "identities" or "toxicity".
    tool: "label-studio", or "prodigy", which is the default for a .jsonl output.
    assist: "none", "group" or "connotation". Context can sway raters.
    sample: draw this many texts, balanced across groups. A seed draws the same at every `assist`.
    output: stream the tasks to this file, in place of keeping them, with `config` beside it.
    """
    setup = Setup(job=job.lower(), assist=assist.lower(), disambiguate=disambiguation)
    if sample is not None and sample < 1:
        raise InputError(f"--sample is {sample}; it must be 1 or more.")
    path, config_path, workers = as_path(output), as_path(config), Workers(jobs, scheduler)
    tool = _tool(tool, path)
    if config and tool == "prodigy":
        raise InputError("--config is for Label Studio. Prodigy's tasks hold their own options.")
    if tool == "label-studio" and path and not is_stream(path):
        config_path = config_path or path.with_suffix(".xml")
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language)
    corpus = Corpus(texts, pipeline, text_column, reading, outputs=[path, config_path])
    counts = Counter(rows=0, left_out=0, tasks=0)
    tasks: Iterable[Task] = _tasks(corpus, setup, pipeline, workers, counts)
    if sample:
        tasks = balanced_sample(tasks, sample, seed=seed, with_no_mention=with_no_mention)
    result, groups = Prelabelled(corpus, path, ()), pipeline.lexicon.groups
    by_group: Counter[str] = Counter()
    with result._writing(default=_FORMATS[tool]) as write:
        for each in tasks:
            counts["tasks"] += 1
            by_group.update(each.groups or [NO_GROUP])
            if tool == "prodigy":
                write(prodigy.write_task(each, setup, groups, pipeline.make_doc))
            else:
                write(label_studio.write_task(each, setup))
        if not counts["tasks"]:
            what = "text with a mention" if counts["rows"] > counts["left_out"] else "text"
            raise InputError(f"{corpus.table.name} has no {what} to make a task of.")
        if tool == "label-studio":
            labels = list(dict.fromkeys([*groups, *sorted(by_group.keys() - {NO_GROUP})]))
            result.config = label_studio.write_config(setup, labels)
            if config_path:
                write_text(config_path, result.config)
    if sample and counts["tasks"] < sample:
        logger.warning(f"The sample is short of {sample:,}: no other text has a mention.")
    result._report.update(
        counts,
        job=setup.job,
        tool=tool,
        condition=setup.condition,
        groups=dict(sorted(by_group.items())),
        config=config_path and config_path.name,
    )
    return result


def _tool(name: str | None, output: Path | None) -> str:
    if name is None:
        name = "prodigy" if output_format(output, "json") == "jsonl" else "label-studio"
    tool = name.lower().replace("_", "-").replace("labelstudio", "label-studio")
    if tool not in _FORMATS:
        raise InputError(f"--tool is {quote(name)}; use label-studio or prodigy.")
    if output_format(output, _FORMATS[tool]) != _FORMATS[tool]:
        raise InputError(f"Tasks for {tool} go in a .{_FORMATS[tool]} file, not in {output}.")
    return tool


def _tasks(
    corpus: Corpus, setup: Setup, pipeline: Pipeline, workers: Workers, counts: Counter[str]
) -> Iterator[Task]:
    """A task for each distinct text. Other columns stay behind: they may hold the answers."""
    id_column = corpus.table.find("id")
    seen: set[bytes] = set()

    def read(row: Row, text: str) -> tuple[str, dict[str, Any]] | None:
        text = displayed(text)
        counts["rows"] += 1
        if not text.strip() or (key := rank(text)) in seen:
            counts["left_out"] += 1
            return None
        seen.add(key)
        own_id = {"source_id": row.get(id_column)} if id_column else {}
        return text, {"source_row": corpus.number, **own_id}

    for (text, origin), (hints, groups) in workers.each(
        partial(find_hints, setup=setup),
        filter(None, corpus.parse(read)),
        pipeline,
        send=itemgetter(0),
        progress=corpus.progress(),
    ):
        yield Task(text, hints, groups, origin)
