"""What the result of every task offers, and the files of those that have a page."""

import copy
import html
import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, MissingExtraError
from ..tables import atomic_output
from ..tables.atomic import is_stream
from ..tables.values import quote

if TYPE_CHECKING:
    from pandas import DataFrame


class Result:
    """Printing it gives the summary that its command prints."""

    def __init__(self, report: dict[str, Any]) -> None:
        self._report = report

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain values fit for JSON."""
        return copy.deepcopy(self._report)

    def to_frame(self) -> "DataFrame":
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._gist()}>"

    def _gist(self) -> str:
        """A few words, to follow the class's name."""
        raise NotImplementedError


class Report(Result):
    """A result with a page, which a notebook shows in place."""

    def to_html(self) -> str:
        """The report, as one page that needs no other file and no network."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook.
        style = "width: 100%; height: 42rem; border: 0; resize: vertical"
        page = html.escape(self.to_html())
        return f'<iframe title="Report" style="{style}" srcdoc="{page}"></iframe>'


def check_page(output: Path | None) -> None:
    if (
        output
        and not is_stream(output)
        and output.suffix.lower() not in ("", ".html", ".htm", ".json")
    ):
        raise InputError(
            f"A report cannot be written as {quote(output.suffix)}. End the name of --output in "
            ".html or .json."
        )


def write_report(
    stack: ExitStack, result: Report, output: Path | None, json_file: Path | None
) -> None:
    """Write both forms of a report. They appear together, when the stack closes."""
    for path, is_page in (
        (output, output and output.suffix.lower() != ".json"),
        (json_file, False),
    ):
        if path is not None:
            text = (
                result.to_html()
                if is_page
                else json.dumps(result._report, indent=1, allow_nan=False) + "\n"
            )
            stack.enter_context(atomic_output(path)).write(text.encode())


def make_frame(
    rows: Iterable[Mapping[str, Any]],
    columns: Iterable[str] = (),
    *,
    index: str | list[str] | None = None,
    numeric: Iterable[str] = (),
) -> "DataFrame":
    """`columns` come first, even with no rows. Those in `numeric` have NaN for None."""
    if find_spec("pandas") is None:
        raise MissingExtraError("to_frame needs pandas. Run: pip install pandas")
    import pandas

    frame = pandas.DataFrame(rows := list(rows))
    for name in frame.select_dtypes(float):
        # A gap makes floats of integers, which would round a long id.
        cells = [row.get(name) for row in rows]
        if pandas.api.types.infer_dtype(cells) == "integer":
            frame[name] = pandas.array(cells)
    frame = frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))
    frame = frame.astype(dict.fromkeys(numeric, float))
    return frame if index is None else frame.set_index(index)


def public_name(name: str) -> str:
    """A model's name for a report, which may be shared: without the user's own folders."""
    return Path(name).name if Path(name).expanduser().is_absolute() else name
