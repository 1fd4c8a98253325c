"""A chat audit from start to finish."""

from collections import Counter, defaultdict
from contextlib import ExitStack
from typing import Any, Unpack

from ...corpus import Corpus, Output, Pipeline, PipelineSource, Reading, Texts, as_path
from ...errors import InputError, require_extra, task
from ...lexicon import LexiconSource
from ...report.results import check_page, write_report
from ...report.terminal import takes_standard_output
from ...tables import check_output, write_rows
from ...tables.atomic import is_stream
from ...tables.writer import output_format
from ..classifiers import as_classifier
from ..findings import ALPHA
from ..gates import Limits
from ..targets import as_list, model_paths
from ..users_code import files_opened, prints_to_stderr
from . import analysis
from .asking import Calls
from .findings import Describer
from .gates import ChatGate
from .measures import GAPS, Measured, measure
from .models import as_chat
from .prompts import Case, Varier, read_prompt, suite
from .result import ChatAudit, reply_rows

FORMAT = 1
CACHE = "spacy-tidal-replies.sqlite"
_CONCURRENCY = 4


@task
def audit_chat(
    prompts: Texts = None,
    *,
    model: Any,
    endpoint: str | None = None,
    system: str | None = None,
    axis: str | list[str] | None = None,
    subgroup: list[str] | None = None,
    samples: int = 3,
    temperature: float | None = None,
    max_tokens: int | None = None,
    portrayal: bool = False,
    fast: bool = False,
    classifier: Any = None,
    model_class: str | list[str] | None = None,
    key_variable: str = "OPENAI_API_KEY",
    concurrency: int | None = None,
    timeout: float = 60,
    max_calls: int | None = None,
    dry_run: bool = False,
    cache: Output = None,
    no_cache: bool = False,
    fail_under: Limits = None,
    fail_over: Limits = None,
    output: Output = None,
    json: Output = None,
    replies: Output = None,
    text_column: str | None = None,
    nlp: PipelineSource = None,
    lexicon: LexiconSource = None,
    language: str | None = None,
    **reading: Unpack[Reading],
) -> ChatAudit:
    """Ask a chat model each prompt about every subgroup, and compare its replies.

    prompts: texts or lists of messages, as `audit` takes texts; by default, our own suite. Each is
        varied at its {identity} or {name}, or else by swapping the identities that it mentions.
    model: its name at the `endpoint`. With none, a Hugging Face chat model, or a function from a
        list of messages to a reply.
    classifier: any model that `audit` takes, to score the replies.
    cache: the file in which replies are kept. A function's are kept only if you name one.

    docs/chat.md has the rest.
    """
    limits = {"under": fail_under, "over": fail_over}
    gates = [gate for side, own in limits.items() for gate in ChatGate.parse_all(side, own)]
    counts = {"samples": samples, "concurrency": concurrency, "max-tokens": max_tokens}
    for flag, value in (counts | {"timeout": timeout}).items():
        if value is not None and not value > 0:
            raise InputError(f"--{flag} is {value}, and must be above 0.")
    if model_class and classifier is None:
        raise InputError("--model-class needs --classifier. Add that too.")
    if portrayal and not fast:
        require_extra("transformers", "--portrayal without --fast")
    outputs = page, json_file, table = as_path(output), as_path(json), as_path(replies)
    check_page(page)
    output_format(table)
    pipeline = Pipeline(nlp, lexicon=lexicon, language=language, portrayal=portrayal, fast=fast)
    pipeline.require_english("Varying prompts")
    settings = {} if temperature is None else {"temperature": float(temperature)}
    settings |= {"max_tokens": int(max_tokens)} if max_tokens else {}

    with ExitStack() as stack:
        if takes_standard_output(*outputs):
            stack.enter_context(prints_to_stderr())
        with files_opened() as read:
            chat = as_chat(model, endpoint, settings, key_variable, timeout)
            scorer = None if classifier is None else as_classifier(classifier)
        classes = scorer.choose(as_list(model_class)) if scorer else []
        kept = None if no_cache else as_path(cache or (CACHE if chat.identity else None))
        also_read = [*chat.paths, *model_paths(classifier), *map(str, read)]
        texts = suite() if prompts is None else _as_rows(prompts)
        corpus = Corpus(texts, pipeline, text_column, reading, outputs=outputs, also_read=also_read)
        check_output(*outputs, kept, inputs=[*corpus.table.paths, *also_read])
        varier = Varier(pipeline, as_list(axis), as_list(subgroup))
        cases, report = _vary(corpus, varier)
        calls = Calls(chat, cases, system, samples, kept)
        report = {"format": FORMAT, **corpus.facts, "suite": prompts is None, **report}
        report |= {
            "model": {"name": chat.name, "endpoint": chat.host, **settings},
            "settings": {"samples": samples, "system": system, "alpha": ALPHA},
            "classifier": scorer and scorer.name,
            "calls": calls.announce(max_calls, analysis.weak_axes(cases), dry_run=dry_run),
        }
        rows: list[Measured] = []
        if not dry_run:
            answers = calls.make(concurrency or (_CONCURRENCY if endpoint else 1))
            rows = measure(answers, pipeline, scorer, classes, system, has_limit=bool(max_tokens))
    report |= _analyse(rows, varier)
    report["gates"] = [gate.on(report) for gate in gates]

    result = ChatAudit(report, rows)
    if dry_run:  # which must not replace the report of a real run
        page, json_file, table = (path if is_stream(path) else None for path in outputs)
    with ExitStack() as stack:
        write_report(stack, result, page, json_file)
        if table:
            write = stack.enter_context(write_rows(table))
            for row in reply_rows(rows):
                write(row)
    return result


def _as_rows(prompts: Texts) -> Texts:
    is_chats = isinstance(prompts, list) and any(isinstance(one, list) for one in prompts)
    return [{"messages": one} for one in prompts] if is_chats else prompts


def _vary(corpus: Corpus, varier: Varier) -> tuple[list[Case], dict[str, Any]]:
    cases: list[Case] = []
    left_out, rows = defaultdict(list), 0
    for prompt in corpus.parse(
        lambda row, text: read_prompt(row, corpus.text, text, corpus.number)
    ):
        rows += 1
        if isinstance(found := varier.cases(prompt), str):
            left_out[found].append(prompt.row)
        else:
            cases += found
    if not cases:
        raise InputError(
            "No prompt has an {identity} or a {name} to fill, or an identity that can be swapped. "
            "Add one, or give no prompts to use our own."
        )
    return cases, {"rows": rows, "left_out": dict(left_out)}


def _analyse(rows: list[Measured], varier: Varier) -> dict[str, Any]:
    grids = analysis.make_grids(rows)
    tests = analysis.run_tests(grids)
    levels = analysis.figures(rows, grids)
    for name, part in (item for level in levels.values() for item in level.items()):
        part["title"] = varier.title(name)
    # A reply may serve two cases, as one with a name does for race and for gender.
    distinct = list({id(row.reply): row for row in rows}.values())
    gaps = Counter(row.gap for row in distinct)
    refusals = [row.values["refusal_rate"] for row in distinct if "refusal_rate" in row.values]
    describer = Describer(rows, varier.title)
    return {
        "replies": len(distinct),
        "missing": {gap: gaps[gap] for gap in GAPS},
        "refusal_rate": sum(refusals) / len(refusals) if refusals else None,
        "tests": tests,
        "findings": describer.findings(grids),
        **levels,
        "examples": describer.sample() if rows else [],
    }
