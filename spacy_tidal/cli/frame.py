"""What every command gets: groups of flags, messages on standard error, and exit codes."""

import inspect
import logging
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from typing import Any, NoReturn

import typer
from typer.core import TyperCommand

from ..errors import InputError
from ..tables.values import printable


class Command(TyperCommand):
    """Refuses a flag that is given twice, of which Typer would keep the last without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for flag, count in Counter(given).items():
            if count > 1 and not flag.multiple:
                ctx.fail(f"{max(flag.opts, key=len)} is given {count} times, and takes one value.")
        return super().parse_args(ctx, args)


class _Terminated(BaseException):
    """Not SystemExit, which from a user's code is a fault."""


class _AsText(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(printable, record.getMessage().split("\n")))


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """`function` as Typer needs it: each dataclass parameter spread out into its fields."""
    own = inspect.signature(function, eval_str=True).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    parameters = [parameter for name, parameter in own.items() if name not in groups]
    for group in groups.values():
        parameters += inspect.signature(group, eval_str=True).parameters.values()

    def command(**values: Any) -> None:
        with _messages(), _exit_codes():
            for name, group in groups.items():
                flags = {field.name: values.pop(field.name) for field in fields(group)}
                values[name] = group(**flags)
            function(**values)
            sys.stdout.flush()

    command.__doc__ = function.__doc__
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    )
    return command


@contextmanager
def _messages() -> Iterator[None]:
    """Show what the package logs, at INFO and above, on standard error."""
    logger = logging.getLogger("spacy_tidal")
    handler, level = logging.StreamHandler(sys.stderr), logger.level
    handler.setFormatter(_AsText())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _exit_codes() -> Iterator[None]:
    try:
        with _tidy_termination():
            yield
    except InputError as error:
        _fail(str(error))
    except SystemExit as error:
        _fail(f"A pipeline or a model called sys.exit({error.code!r}) before the work was done.")
    except KeyboardInterrupt:
        typer.echo("Interrupted.", err=True)
        raise typer.Exit(130) from None
    except _Terminated:
        raise typer.Exit(143) from None
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        _drop_unwritten_output()
        raise typer.Exit(141) from None
    except OSError as error:
        _drop_unwritten_output()
        _fail(f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
    except MemoryError:
        _fail("out of memory. Use fewer --jobs, or split the longest texts.")


def _fail(message: str) -> NoReturn:
    typer.echo(f"Error: {printable(message)}", err=True)
    raise typer.Exit(2) from None


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


@contextmanager
def _tidy_termination() -> Iterator[None]:
    """Have a plain `kill` unwind the stack as Ctrl-C does, so that working files are removed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def _drop_unwritten_output() -> None:
    """Python flushes standard output as it exits, and would report the same fault again."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
