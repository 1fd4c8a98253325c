"""The errors that a user can put right."""

from importlib.util import find_spec

_EXTRAS = {
    "transformers": ("torch", "spacy_transformers"),
    "train": ("torch", "spacy_transformers", "nltk"),
    "dask": ("distributed",),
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
