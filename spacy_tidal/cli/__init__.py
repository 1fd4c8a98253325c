"""The command line. Each command is a module, imported only when it is the one called.

A module has a function `command`, or a dict `commands` of subcommands. Its parameters are
Typer's, and one whose type is a dataclass stands for that group of flags: see options.py.
It raises InputError for exit code 2, and `typer.Exit(1)` for a failed gate.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from .. import __version__
from .frame import Command, as_command

COMMANDS = {
    "annotate": "Add the identity mentions, and scores if asked, to each row of a file.",
    "counterfactuals": "Rewrite each text to be about other groups, or about none.",
    "debias": "Add rows to a training set so that labels do not depend on who is mentioned.",
    "audit": "Report how labels, scores and a model treat each identity.",
    "audit-chat": "Test a chat model for unequal treatment, on your own prompts or ours.",
    "portray": "Map how the texts portray each subgroup, on agency and beliefs.",
    "probe": "Measure how a language model's likelihoods depend on identity terms.",
    "prelabel": "Write tasks for raters, with the identity terms pointed out.",
    "agreement": "Measure how well raters agree, and turn their corrections into training data.",
    "lexicon": "Look a term up, or count, check or convert a lexicon.",
}


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Who a text talks about, and how."""
    if version:
        typer.echo(f"spacy-tidal {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(2)


def _make_app(called: str | None) -> typer.Typer:
    # Plain help and errors start faster than Rich's, and tracebacks do not print users' text.
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_root)
    for name, summary in COMMANDS.items():
        if name != called:
            app.command(name, short_help=summary)(lambda: None)
            continue
        module = import_module(f".{name.replace('-', '_')}", __name__)
        if hasattr(module, "commands"):
            group = typer.Typer(help=summary, no_args_is_help=True, rich_markup_mode=None)
            for subcommand, function in module.commands.items():
                group.command(subcommand, cls=Command)(as_command(function))
            app.add_typer(group, name=name)
        else:
            app.command(name, short_help=summary, cls=Command)(as_command(module.command))
    return app


def main(arguments: Sequence[object] | None = None) -> int:
    """Run a command and return its exit code."""
    words = [str(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    try:
        called = next((word for word in words if not word.startswith("-")), None)
        _make_app(called)(words, prog_name="spacy-tidal")
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return 130
    return 0
