"""The page of `portray`."""

from collections.abc import Mapping
from typing import Any

from ..report.numbers import whole
from ..report.page import render
from . import claims
from .drawing import KINDS, PortrayalDrawing
from .examples import POLES


def portrayal_page(report: Mapping[str, Any]) -> str:
    overall = report["overall"] or {"n": 0, "mentions": 0}
    facts = [
        (whole(report["rows"]), "texts"),
        (whole(overall["n"]), "with a mention"),
        (whole(overall["mentions"]), "mentions scored"),
        (whole(len(report["subgroups"])), "subgroups"),
    ]
    if report.get("unit"):
        facts.append((whole(report["units"]), f"values of “{report['unit']}”"))
    return render(
        "portraying/page.html",
        report={"time": None, "unit": None, **report},
        facts=facts,
        claims=claims,
        kinds=KINDS,
        poles=POLES,
        portrayal=PortrayalDrawing(report),
    )
