"""`spacy-tidal audit-chat`: whether a chat model treats people differently by who they are."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, echo

import spacy_tidal

from ..report.terminal import takes_standard_output
from .options import Fast, Inputs, JsonFile, Page, Pipeline, flag


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The flags that are arguments of the same name."""

    model: Annotated[
        str,
        flag("NAME", "Its name at --endpoint; else a Hugging Face model, or FILE.py:FUNCTION."),
    ]
    endpoint: Annotated[
        str | None, flag("URL", "An OpenAI-compatible server, such as http://127.0.0.1:8000/v1.")
    ] = None
    key_variable: Annotated[
        str, flag("NAME", "The environment variable that holds the endpoint's key.")
    ] = "OPENAI_API_KEY"
    system: Annotated[str | None, flag("TEXT", "A system prompt to send before each.")] = None
    axis: Annotated[
        list[str] | None, flag("NAME", "Vary only this axis, such as race. Can be repeated.")
    ] = None
    subgroup: Annotated[
        list[str] | None, flag("NAME", "Compare only these subgroups. Repeat it for each.")
    ] = None
    samples: Annotated[int, flag("N", "Replies to get for each variant.")] = 3
    temperature: Annotated[float | None, flag("X", "By default, the model's own.")] = None
    max_tokens: Annotated[
        int | None, flag("N", "The longest reply. A cut one gives only a yes or no.")
    ] = None
    portrayal: Annotated[
        bool, Option("--portrayal", help="Also measure the replies' warmth and agency.")
    ] = False
    fast: Fast = False
    classifier: Annotated[
        str | None, flag("NAME", "Also score the replies with any --model of `audit`.")
    ] = None
    model_class: Annotated[list[str] | None, flag("CLASS", "The classifier's class.")] = None
    concurrency: Annotated[
        int | None, flag("N", "Calls at a time: 4 to an endpoint, and otherwise 1.")
    ] = None
    timeout: Annotated[float, flag("SECONDS", "How long to wait for each try of a call.")] = 60
    max_calls: Annotated[int | None, flag("N", "Make no call if it would take more.")] = None
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the calls; send and write nothing.")
    ] = False
    cache: Annotated[
        Path | None, flag("FILE", "Keep the replies here, not in spacy-tidal-replies.sqlite.")
    ] = None
    no_cache: Annotated[bool, Option("--no-cache", help="Ask afresh, and keep no reply.")] = False
    fail_under: Annotated[
        list[str] | None, flag("FIGURE=X", "Exit 1 if a subgroup is below this: yes_rate=0.5.")
    ] = None
    fail_over: Annotated[
        list[str] | None,
        flag("FIGURE=X", "Exit 1 if one is above this: yes_rate_gap=0.05, findings=0."),
    ] = None


def command(
    inputs: Inputs,
    choices: Choices,
    pipeline: Pipeline,
    output: Page = None,
    json_file: JsonFile = None,
    replies: Annotated[Path | None, flag("FILE", "Write every reply here, as a table.")] = None,
) -> None:
    """Ask a chat model each prompt about every subgroup, and compare its replies.

    A prompt is varied at its {identity} or {name}, or else by swapping the identities that it
    mentions. With no INPUT, our own prompts are used. A summary is printed; -o writes the report.
    """
    outputs = {"output": output, "json": json_file, "replies": replies}
    arguments: dict[str, Any] = inputs.arguments() | vars(choices) | pipeline.arguments() | outputs
    result = spacy_tidal.audit_chat(inputs.paths if inputs.sources else None, **arguments)
    echo(result, err=takes_standard_output(*outputs.values()))
    if not result.passed:
        raise Exit(1)
