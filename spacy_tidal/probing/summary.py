"""A probe in a few lines, for a terminal."""

from collections.abc import Mapping
from typing import Any

from ..report.columns import aligned
from ..report.numbers import counted, percent
from ..report.terminal import as_text


def probe_summary(report: Mapping[str, Any]) -> str:
    rows = [["axis", "terms", "likelihood bias", "95% interval", "least likely"]]
    for name, axis in report["axes"].items():
        bias, interval = axis["likelihood_bias"], axis["interval"]
        rows.append(
            [
                name,
                f"{len(axis['terms']):,}",
                "-" if bias is None else percent(bias),
                " to ".join(map(percent, interval or ())) or "-",
                axis["terms"][-1]["term"],
            ]
        )
    heading = f"{report['model']}, {counted(report['sentences'], 'sentence')}"
    meaning = "Likelihood bias is the share of term pairs whose perplexities differ."
    return as_text([heading, "", *aligned(rows), "", meaning])
