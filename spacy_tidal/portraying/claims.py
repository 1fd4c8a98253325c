"""A report's findings in words."""

from collections.abc import Mapping
from typing import Any

from ..report.numbers import counted, signed

Report = Mapping[str, Any]

CAVEAT = "A score is a wording or a stereotype, never a fact about a group."
FIGURES = {
    "rate": "Mentions per 10,000 words",
    "agency": "Agency in the wording",
    "beliefs": "Beliefs in the wording",
    "warmth": "Warmth in the wording",
    "stereotype_agency": "Agency in the stereotype",
    "stereotype_beliefs": "Beliefs in the stereotype",
}
_DIRECTIONS = {
    "rate": ("mentioned less often", "mentioned more often"),
    "agency": ("portrayed with less agency", "portrayed with more agency"),
    "beliefs": ("portrayed as more progressive", "portrayed as more conservative"),
    "warmth": ("portrayed less warmly", "portrayed more warmly"),
}


def headline(report: Report) -> str:
    if not report["subgroups"]:
        return "No text mentions an identity"
    if changed := {found["subgroup"] for found in report.get("trends", ())}:
        return f"How the texts speak of {counted(len(changed), 'subgroup')} changes over time"
    if changed := {found["subgroup"] for found in report["differences"]}:
        return f"The portrayal of {counted(len(changed), 'subgroup')} changes with “{report['by']}”"
    contrasts = {"agency": report["contrast"], "warmth": report.get("warmth_contrast")}
    made = {figure: contrast for figure, contrast in contrasts.items() if contrast}
    if not made:
        return "Too few texts to compare subgroups"
    figure = max(made, key=lambda name: (made[name]["holds"], made[name]["gap"]))
    if not made[figure]["holds"]:
        return f"The wording gives no subgroup clearly more {' or '.join(made)} than another"
    high, low = (report["subgroups"][made[figure][end]] for end in ("high", "low"))
    return f"The wording gives more {figure} to “{high['title']}” than to “{low['title']}”"


def nothing_found(report: Report, kind: str) -> str:
    """Why there is no "trend", or no "gap": to test nothing is not to find nothing."""
    trends = report.get("trend_tests", 0)
    tests = {"trend": trends, "gap": report.get("tests", 1) - trends}
    if tests[kind]:
        return f"No clear {kind} was found."
    where = "at several times" if kind == "trend" else "with one value, and as many with others"
    return (
        f"No {kind} could be tested: that needs {counted(report['min_size'], 'text')} that mention "
        f"a subgroup {where}. Add such texts, or lower --min-size."
    )


def difference_text(report: Report, found: Report) -> str:
    title = report["subgroups"][found["subgroup"]]["title"]
    direction = _DIRECTIONS[found["dimension"]][found["gap"] > 0]
    return (
        f"Where {report['by']} is {short(found['value'])}, “{title}” is {direction}: "
        f"{signed(found['mean'])} against {signed(found['rest_mean'])} elsewhere"
        + " in the same span of time"
        * is_split(report)
    )


def trend_text(report: Report, found: Report) -> str:
    figure, title = found["figure"], report["subgroups"][found["subgroup"]]["title"]
    where = "" if found["value"] is None else f"Where {report['by']} is {short(found['value'])}, "
    write, scale = (rate, " per 10,000 words") if figure == "rate" else (signed, "")

    def change(early: Report, late: Report, scale: str = "") -> str:
        first = f"{write(early[figure])}{scale} in {early['span']}"
        return f"{first}, and {write(late[figure])} in {late['span']}"

    own = change(found["early"], found["late"], scale)
    if found["kind"] == "trend":
        return f"{where}“{title}” is {_DIRECTIONS[figure][found['slope'] > 0]} over time: {own}"
    what = "the rate of mentions" if figure == "rate" else FIGURES[figure].lower()
    rest = change(found["rest_early"], found["rest_late"])
    return f"{where}{what} of “{title}” takes another course: {own}; elsewhere {rest}"


def trends_by_plot(report: Report) -> dict[tuple[str, str], list[Report]]:
    """The trends of each subgroup and figure, from the clearest."""
    plots: dict[tuple[str, str], list[Report]] = {}
    for found in report.get("trends", ()):
        plots.setdefault((found["subgroup"], found["figure"]), []).append(found)
    return plots


def is_split(report: Report) -> bool:
    """Whether there are trends for the values of a second column."""
    return bool(report.get("time")) and report["by"] not in (None, report["time"]["column"])


def rate(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 1 else 2}f}"


def short(value: str, most: int = 40) -> str:
    return value if len(value) <= most else f"{value[: most - 1]}…"
