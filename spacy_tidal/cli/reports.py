"""The flags and files of commands that write a report."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..tables import atomic_output
from ..tables.atomic import is_stream

Page = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write the HTML report here.")
]
JsonFile = Annotated[
    Path | None, Option("--json", metavar="FILE", help="Write every figure here, as JSON.")
]


def write_report(
    stack: ExitStack, report: dict[str, Any], page: str, output: Path | None, json_file: Path | None
) -> None:
    """Write both forms of a report. They appear together, when the stack closes."""
    document = json.dumps(report, indent=1, allow_nan=False) + "\n"
    if output:
        wants_json = output.suffix.lower() == ".json"
        stack.enter_context(atomic_output(output)).write(
            (document if wants_json else page).encode()
        )
    if json_file:
        stack.enter_context(atomic_output(json_file)).write(document.encode())


def takes_standard_output(*paths: Path | None) -> bool:
    return any(path is not None and is_stream(path) for path in paths)
