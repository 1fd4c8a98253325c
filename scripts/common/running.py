"""Running a script's `main` as a command."""

import sys
from collections.abc import Callable

import typer

from spacy_tidal.errors import InputError


def run(main: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
