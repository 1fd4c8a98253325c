"""The errors that a user can put right."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from importlib.util import find_spec
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

_EXTRAS = {
    "transformers": ("torch", "spacy_transformers"),
    "train": ("torch", "spacy_transformers", "nltk"),
    "chat": ("openai",),
    "dask": ("distributed",),
    "remote": ("upath",),
    "plot": ("vl_convert",),
}


class InputError(ValueError):
    """Bad input or usage. The message says what was wrong, where, and what to do."""


class MissingExtraError(InputError, ImportError):
    """A feature needs packages that the core install leaves out."""


def require_extra(extra: str, feature: str) -> None:
    """Stop with the install command unless the packages of `extra` are there."""
    missing = [name for name in _EXTRAS[extra] if find_spec(name) is None]
    if missing:
        raise MissingExtraError(
            f"{feature} needs the `{extra}` extra ({', '.join(missing)} not installed). "
            f'In your clone of spacy_tidal, run: pip install ".[{extra}]"'
        )


_ARGUMENTS = {
    "--attack-column": "attacks",
    "--identity-column": "identities",
    "--label-column": "labels",
    "--model": "predict",
    "--no-templates": "templates",
    "--pair-column": "pairs",
    "--weight-column": "weights",
    "--pipeline": "nlp",
    "--removed-column": "removed",
    "--score-column": "scores",
    "--split-column": "split",
}
_READING = ("decimal", "delimiter", "encoding", "format", "header_row", "sheet", "skip_bad")


def task(function: Callable[P, R]) -> Callable[P, R]:
    """Marks a command's public function. Its errors name flags, and get a note of the arguments."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except InputError as error:
            known = {*inspect.signature(function).parameters, *_READING}
            for flag in dict.fromkeys(re.findall(r"--[a-z-]+", str(error))):
                names = flag[2:].replace("-", "_"), _ARGUMENTS.get(flag)
                if name := next((name for name in names if name in known), None):
                    error.add_note(f"In Python, {flag} is {name}=.")
            raise

    return call
