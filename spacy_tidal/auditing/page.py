"""The audit's page."""

from ..portraying.page import PortrayalDrawing
from ..report.page import render
from . import facts, side_by_side
from .drawing import Drawing
from .steps import Given, Steps
from .verdict import CAVEAT, verdict
from .views import Section, Views
from .wording import gist


def audit_page(report: Section, given: Given | None = None) -> str:
    views = Views(report)
    drawings = {name: Drawing(views.all[name], brief=bool(views.kind)) for name in views.ranked}
    groups = list(report["examples"])
    found = [one["slice"] for one in views.findings if one["level"] == "subgroups"]
    return render(
        "auditing/page.html",
        report=report,
        views=views,
        verdict=verdict(views),
        caveat=CAVEAT,
        setup=facts.setup(views),
        facts=facts.headline_facts(report),
        gates=[(gate["passed"], facts.gate_outcome(gate)) for gate in report["gates"]],
        steps=Steps(views, (given or Given()).public()),
        shared=Drawing(report) if views.kind else drawings[""],
        drawings=drawings,
        across=side_by_side,
        gist=gist,
        # A subgroup's name is the user's text, so it makes no anchor.
        groups={name: f"group-{n}" for n, name in enumerate(dict.fromkeys(found + groups), 1)},
        portrayal=PortrayalDrawing(report["portrayal"]) if "portrayal" in report else None,
    )
