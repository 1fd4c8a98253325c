"""The result of `probe`."""

from typing import TYPE_CHECKING

from ..report.numbers import counted
from ..report.results import Report, make_frame
from .page import probe_page
from .summary import probe_summary

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ("axis", "terms", "pairs", "likelihood_bias", "low", "high", "median_perplexity")


class Probe(Report):
    """Each axis's likelihood bias. docs/probe.md describes the fields of `to_dict`."""

    def to_frame(self) -> "DataFrame":
        """A row for each axis, with the 95% interval of its likelihood bias."""
        rows = []
        for name, axis in self._report["axes"].items():
            cells = [name, len(axis["terms"]), axis["pairs"], axis["likelihood_bias"]]
            cells += [*(axis["interval"] or (None, None)), axis["median"]]
            rows.append(dict(zip(_COLUMNS, cells, strict=True)))
        return make_frame(rows, _COLUMNS, index="axis", numeric=_COLUMNS[3:])

    def to_html(self) -> str:
        return probe_page(self._report)

    def __str__(self) -> str:
        return probe_summary(self._report)

    def _gist(self) -> str:
        return f"of {self._report['model']} on {counted(self._report['sentences'], 'sentence')}"
