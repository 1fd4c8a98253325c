"""A plot as a file of its own: SVG, and from that PDF and PNG."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import InputError, require_extra
from ..report.page import render
from ..report.plots import DotPlot
from ..tables import atomic_output, check_output
from ..tables.values import printable, quote
from .lines import LinePlot
from .scatter import Scatter, text_width

Picture = Scatter | LinePlot | DotPlot

_FORMATS = ("svg", "pdf", "png")
_PNG_SCALE = 4  # over 300 dots an inch, at the width of a journal's column


def svg(picture: Picture, note: str) -> str:
    parts = {"plot": picture, "kind": type(picture).__name__, "note": note}
    return render("portraying/picture.html", text_width=text_width, **parts)


def save(drawn: str, path: Path) -> None:
    (format,) = read_formats([path.suffix])
    if format == "svg":
        content = drawn.encode()
    else:
        from vl_convert import svg_to_pdf, svg_to_png

        content = svg_to_pdf(drawn) if format == "pdf" else svg_to_png(drawn, scale=_PNG_SCALE)
    with atomic_output(path) as file:
        file.write(content)


def read_formats(given: str | Sequence[str]) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given)
    formats = list(dict.fromkeys(re.findall(r"\w+", text.lower())))
    if not formats or not set(formats) <= set(_FORMATS):
        raise InputError(f"A plot is saved as svg, pdf or png, and not as {quote(text)}.")
    if formats != ["svg"]:
        require_extra("plot", "Saving a plot as PDF or PNG")
    return formats


def check_folder(folder: Path, outputs: Iterable[Path | None] = ()) -> None:
    """Before the long work whose plots it is to hold."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{printable(folder)} is a file. Name a folder for the plots.")
    check_output(folder / "map.svg" if folder.is_dir() else folder, *outputs)
