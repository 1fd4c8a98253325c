"""The result of `portray`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..report.numbers import counted
from ..report.results import Report, make_frame
from ..tables.columns import listing
from ..tables.urls import to_path
from ..tables.values import quote
from .drawing import PortrayalDrawing
from .flat import NUMERIC, TABLES
from .page import portrayal_page
from .pictures import check_folder, read_formats, save
from .summary import portrayal_summary

if TYPE_CHECKING:
    from pandas import DataFrame


class PortrayalMap(Report):
    """A point for each subgroup. docs/portray.md describes the fields of `to_dict`."""

    def to_frame(self, table: str = "points") -> "DataFrame":
        """A row for each subgroup and, with `by`, for each of its values too.

        "trends" gives a row for each of their periods, and "words" for each typical word.
        """
        if table not in TABLES:
            raise InputError(f"There is no table {quote(table)}. Name one of {', '.join(TABLES)}.")
        columns, rows = TABLES[table]
        numeric = set(NUMERIC) & set(columns)
        frame = make_frame(rows(self._report), columns, index="subgroup", numeric=numeric)
        return frame if self._report["by"] else frame.drop(columns="by", errors="ignore")

    def to_html(self) -> str:
        return portrayal_page(self._report)

    @property
    def plots(self) -> list[str]:
        """The names of the page's plots."""
        return list(PortrayalDrawing(self._report).pictures())

    def save_plot(self, name: str, path: str | PathLike[str]) -> None:
        """Write one of `plots` as SVG, PDF or PNG, by the end of the file's name."""
        pictures = (drawing := PortrayalDrawing(self._report)).pictures()
        if name not in pictures:
            raise InputError(f"No plot is called {quote(name)}; there are {listing([*pictures])}.")
        save(drawing.svg(pictures[name]), to_path(path))

    def save_plots(
        self, folder: str | PathLike[str], format: str | Sequence[str] = "svg"
    ) -> list[Path]:
        """Write every plot into a folder, in each format. Gives the files."""
        folder, formats, written = to_path(folder), read_formats(format), []
        check_folder(folder)
        folder.mkdir(exist_ok=True)
        drawing = PortrayalDrawing(self._report)
        for name, picture in drawing.pictures().items():
            drawn = drawing.svg(picture)
            for suffix in formats:
                written.append(folder / f"{name}.{suffix}")
                save(drawn, written[-1])
        return written

    def __str__(self) -> str:
        return portrayal_summary(self._report)

    def _gist(self) -> str:
        subgroups = counted(len(self._report["subgroups"]), "subgroup")
        return f"of {subgroups} in {counted(self._report['rows'], 'text')}"
