"""Rendering a template into one self-contained page, in which users' text stays text."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from .. import __version__
from . import numbers

if TYPE_CHECKING:
    from jinja2 import Environment

# Lone surrogates cannot be saved, and control characters would be dropped or obeyed.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def render(template: str, **context: Any) -> str:
    """Fill a task's template, which extends report/page.html."""
    return printable(_environment().get_template(template).render(version=__version__, **context))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def pieces(text: str, spans: Iterable[Sequence[int]]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it lies in one of the (start, end) spans."""
    done = 0
    for start, end in sorted(map(tuple, spans)):
        if end > max(start, done):
            yield text[done:start], False
            yield text[max(start, done) : end], True
            done = end
    yield text[done:], False


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("spacy_tidal", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # which would cost more in compiling than it saves
    )
    environment.filters.update(
        pieces=pieces, whole=numbers.whole, percent=numbers.percent, decimal=numbers.decimal
    )
    environment.filters.update(signed=numbers.signed, score=numbers.score)
    script = environment.get_template("report/script.html").render()
    digest = sha256(script.removeprefix("<script>").removesuffix("</script>").encode()).digest()
    environment.globals.update(counted=numbers.counted, script_hash=b64encode(digest).decode())
    return environment
