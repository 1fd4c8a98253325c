"""A lexicon's size, counted as in TIDE's Tables 4 and 5."""

from collections import defaultdict

from .lexicon import Lexicon
from .schema import Entry

TOTAL = "Total"
ROWS = ("all", "heads", "compounds", "other forms", "NEUTRAL", "PEJORATIVE", "BOTH")
# As printed in the paper, whose totals do not always follow from its groups.
PAPER = {
    TOTAL: dict(zip(ROWS, (15123, 1277, 10090, 3592, 15031, 216, 124), strict=True)),
    "RNE": dict(zip(ROWS, (13762, 1278, 9256, 3233, 13734, 113, 30), strict=True)),
    "RELIGION": dict(zip(ROWS, (355, 25, 260, 70, 355, 34, 17), strict=True)),
    "SOGIESC": dict(zip(ROWS, (1046, 121, 600, 299, 1054, 137, 60), strict=True)),
}


def count(lexicon: Lexicon) -> dict[str, dict[str, int]]:
    """The distinct spellings of each kind, in all and by group. One can be in two groups."""
    found: dict[str, dict[str, set[str]]] = {
        group: defaultdict(set) for group in (TOTAL, *lexicon.groups)
    }
    for entry in lexicon:
        for kind, text in _spellings(entry):
            for group in (TOTAL, entry.group):
                for row in ("all", kind, *entry.connotations):
                    found[group][row].add(text.casefold())
    for rows in found.values():
        rows["compounds"] -= rows["heads"]
        rows["other forms"] -= rows["heads"] | rows["compounds"]
        rows["BOTH"] = rows["NEUTRAL"] & rows["PEJORATIVE"]
    return {group: {row: len(rows[row]) for row in ROWS} for group, rows in found.items()}


def _spellings(entry: Entry) -> list[tuple[str, str]]:
    if entry.written:
        return [("compounds" if entry.relation == "compound" else "other forms", entry.written)]
    derived = [] if entry.relation else entry.forms()[1:]
    return [("heads", entry.term), *(("other forms", form.text) for form in derived)]
