"""Running a user's own Python, which may print, exit, and read files that we must not replace."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from runpy import run_path
from typing import Any

from ..errors import InputError

_watchers: list[set[Path]] = []


def import_object(where: str, attribute: str) -> Any:
    """`attribute` of a .py file or of a module."""
    is_file = where.endswith(".py")
    if is_file and not Path(where).is_file():
        raise InputError(f"The model's file {where} does not exist.")
    # As when Python runs a script, the user's code may import its neighbours.
    sys.path.append(str(Path(where).parent.resolve() if is_file else Path.cwd()))
    try:
        names = run_path(where) if is_file else vars(import_module(where))
    except SystemExit as error:
        raise InputError(
            f"{where} called sys.exit({error.code!r}) as it was imported. Put its script part "
            'under if __name__ == "__main__".'
        ) from None
    except Exception as error:
        raise InputError(f"Could not import the model from {where}: {error!r}.") from error
    first, *rest = attribute.split(".")
    try:
        found = names[first]
        for part in rest:
            found = getattr(found, part)
    except (KeyError, AttributeError):
        raise InputError(f'{where} has nothing named "{attribute}".') from None
    return found


@contextmanager
def files_opened() -> Iterator[set[Path]]:
    """The files that Python opens within the block."""
    _listen()
    _watchers.append(set())
    try:
        yield _watchers[-1]
    finally:
        _watchers.pop()


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _watchers and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0]))
            _watchers[-1].update([path] * path.is_file())

    sys.addaudithook(note)


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep standard output for the results, also from compiled code and child processes."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
