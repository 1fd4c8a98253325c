"""`spacy-tidal prelabel`: tasks for raters, with the identity terms pointed out."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..corpus.chunks import Workers, map_chunks
from ..corpus.pipelines import PipelineSpec
from ..corpus.progress import Progress
from ..errors import InputError
from ..labelling import label_studio, prodigy
from ..labelling.sampling import NO_GROUP, balanced_sample, rank
from ..labelling.tasks import Setup, Task, displayed, find_hints
from ..tables import Row, Table, write_rows, write_text
from ..tables.atomic import is_stream
from ..tables.values import quote
from ..tables.writer import output_format
from .options import Inputs, Jobs, Output, Pipeline

logger = logging.getLogger("spacy_tidal")

_FORMATS = {"label-studio": "json", "prodigy": "jsonl"}
_WARNING = (
    "Context can sway raters: in the TIDE paper, connotations may have biased toxicity labels, and "
    "groups identity-attack labels. Label a part with --assist none too, and compare."
)


def command(
    inputs: Inputs,
    pipeline: Pipeline,
    output: Output = None,
    job: Annotated[str, Option(metavar="NAME", help="identities or toxicity.")] = "identities",
    tool: Annotated[
        str | None,
        Option(metavar="NAME", help="label-studio, or prodigy (the default for a .jsonl output)."),
    ] = None,
    assist: Annotated[
        str, Option(metavar="LEVEL", help="none, group, or connotation (with the group).")
    ] = "group",
    disambiguation: Annotated[
        bool, Option(help='Without it, raters see every match, even "White House".')
    ] = True,
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="Draw N texts, balanced across groups.")
    ] = None,
    with_no_mention: Annotated[
        bool, Option("--with-no-mention", help="Sample texts with no mention as one more group.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="Changes the sample.")] = 0,
    config: Annotated[
        Path | None,
        Option(metavar="FILE", help="Label Studio's labelling config; by default OUTPUT as .xml."),
    ] = None,
    jobs: Jobs = 1,
) -> None:
    """Write tasks for Label Studio or Prodigy: marking identities, or judging toxicity.

    The same seed draws the same texts at every level of help, so that `spacy-tidal agreement`
    can compare the levels. Context can sway raters.
    """
    from ..pipeline.defaults import lexicon_of

    setup = Setup(job=job.lower(), assist=assist.lower(), disambiguate=disambiguation)
    tool = _tool(tool, output)
    if config and tool == "prodigy":
        raise InputError("--config is for Label Studio. Prodigy's tasks hold their own options.")
    if tool == "label-studio" and output and not is_stream(output):
        config = config or output.with_suffix(".xml")
    table = inputs.open(output, config, also_read=pipeline.files)
    spec = pipeline.spec()
    counts: Counter[str] = Counter()
    column = table.text_column(inputs.text_column)
    tasks: Iterable[Task] = _tasks(table, column, setup, spec, Workers(jobs), counts)
    if sample:
        tasks = balanced_sample(tasks, sample, seed=seed, with_no_mention=with_no_mention)
    nlp = spec.load()
    groups = lexicon_of(nlp).groups
    by_group: Counter[str] = Counter()
    with write_rows(output, inputs=table.paths, default=_FORMATS[tool]) as write:
        for task in tasks:
            counts["written"] += 1
            by_group.update(task.groups or [NO_GROUP])
            if tool == "prodigy":
                write(prodigy.write_task(task, setup, groups, nlp.make_doc))
            else:
                write(label_studio.write_task(task, setup))
        if not counts["written"]:
            what = "text with a mention" if counts["read"] > counts["skipped"] else "text"
            raise InputError(f"{table.name} has no {what} to make a task of.")
        if config:
            labels = list(dict.fromkeys([*groups, *sorted(by_group.keys() - {NO_GROUP})]))
            write_text(config, label_studio.write_config(setup, labels), inputs=table.paths)
    shares = ", ".join(f"{group} {count:,}" for group, count in sorted(by_group.items()))
    logger.info(f"Wrote {counts['written']:,} task(s) from {counts['read']:,} row(s): {shares}.")
    if counts["skipped"]:
        logger.info(f"Left out {counts['skipped']:,} blank or repeated text(s).")
    if sample and counts["written"] < sample:
        logger.warning(f"The sample is short of {sample:,}: no other text has a mention.")
    if tool == "label-studio":
        logger.info(f"Its labelling config: {config or 'name a file with --config'}.")
    if setup.assisted:
        logger.warning(_WARNING)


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
    table: Table,
    column: str,
    setup: Setup,
    spec: PipelineSpec,
    workers: Workers,
    counts: Counter[str],
) -> Iterator[Task]:
    """A task for each distinct text. Other columns stay behind: they may hold the answers."""
    id_column = table.find("id")
    seen: set[bytes] = set()

    def read(row: Row) -> tuple[str, dict[str, Any]] | None:
        text = displayed(row.text(column))
        counts["read"] += 1
        if not text.strip() or (key := rank(text)) in seen:
            counts["skipped"] += 1
            return None
        seen.add(key)
        own_id = {"source_id": row.fields.get(id_column)} if id_column else {}
        return text, {"source_row": counts["read"], **own_id}

    chunks = map_chunks(
        partial(find_hints, setup=setup),
        filter(None, table.parse(read)),
        spec,
        workers,
        send=lambda item: item[0],
        progress=Progress(table.share_read),
    )
    for chunk, results in chunks:
        for (text, origin), (hints, groups) in zip(chunk, results, strict=True):
            yield Task(text, hints, groups, origin)
