"""`spacy-tidal lexicon`: look a term up, count a lexicon, check a file, or convert one."""

import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..errors import InputError
from ..lexicon import Lexicon, Sense, files, lmf
from ..lexicon.advice import advise
from ..lexicon.counts import PAPER, ROWS, count
from ..lexicon.users_files import read_file
from ..report.columns import aligned
from ..tables import atomic_output, check_output, write_text
from ..tables.values import printable, quote
from .options import Lexicons, Output

logger = logging.getLogger("spacy_tidal")

_WRITERS = {"csv": files.write_entries, "xml": lmf.write_entries}
AsJson = Annotated[bool, Option("--json", help="Write JSON instead of text.")]


def lookup(
    terms: Annotated[list[str], Argument(metavar="TERM...", help="Any form of a term.")],
    lexicons: Lexicons,
    as_json: AsJson = False,
    output: Output = None,
) -> None:
    """Show each sense of a term. Exits with 1 if a term is not in the lexicon."""
    lexicon = Lexicon.load(lexicons.sources())
    found = {term: lexicon.lookup(term) for term in terms}
    if as_json:
        senses = {term: [asdict(sense.entry) for sense in found[term]] for term in found}
        text = _json({"terms": senses})
    else:
        text = _text([line for term in found for line in _describe(term, lexicon)])
    write_text(output, text, inputs=lexicons.files)
    if not all(found.values()):
        raise typer.Exit(1)


def _describe(term: str, lexicon: Lexicon) -> list[str]:
    if senses := lexicon.lookup(term):
        return [term, *(f"  {line}" for sense in senses for line in _sense_lines(sense))]
    parts = [quote(term[match.start : match.end]) for match in lexicon.find(term)]
    return [term, "  not a term" + (f", but it holds {' and '.join(parts)}" if parts else "")]


def _sense_lines(sense: Sense) -> list[str]:
    entry = sense.entry
    use = f" (an identity: {entry.identity_use})" if entry.identity_use else ""
    facts = {
        "subgroups": ", ".join(entry.subgroups),
        "connotations": ", ".join(entry.connotations),
        "other meanings": ", ".join(sense.other_meanings) + use * bool(sense.other_meanings),
        "forms": ", ".join(dict.fromkeys(form.text for form in entry.forms())),
        "source": entry.source,
        "note": entry.note,
    }
    role = entry.relation if entry.written else sense.form.role
    title = entry.term if role == "head" else f"{role} of {entry.term}"
    lines = [f"  {name + ':':16}{value}" for name, value in facts.items() if value]
    return [f"{entry.group} ({entry.axis}): {title}", *lines]


def counts(lexicons: Lexicons, as_json: AsJson = False, output: Output = None) -> None:
    """Count the entries, beside TIDAL's counts in Tables 4 and 5 of the TIDE paper."""
    ours = count(Lexicon.load(lexicons.sources()))
    if as_json:
        write_text(output, _json({"counts": ours, "paper": PAPER}), inputs=lexicons.files)
        return

    def cell(group: str, row: str) -> str:
        return f"{ours[group][row]:,}" + (f" ({PAPER[group][row]:,})" if group in PAPER else "")

    rows = [[row, *(cell(group, row) for group in ours)] for row in ROWS]
    table = [["Entries", *ours], *rows[:4], [""] * (len(ours) + 1), ["Connotations", *ours]]
    note = "In brackets: Google's TIDAL, as Tables 4 and 5 of the TIDE paper give it."
    write_text(output, _text([*aligned(table + rows[4:]), "", note]), inputs=lexicons.files)


def check(
    paths: Annotated[list[Path], Argument(metavar="FILE...", help="Lexicons, as CSV or XML.")],
) -> None:
    """List every bad or doubtful row. Exits with 2 if a file would be refused."""
    refused = []
    for path in paths:
        reading = read_file(path, Lexicon.default)
        doubts = list(advise(reading.entries, Lexicon.default()))
        lines = [f"{path}, {place}: error: {cause}" for place, cause in reading.problems]
        lines += [f"{path}, {place}: note: {doubt}" for place, doubt in doubts]
        lexicon = Lexicon(entry for _, entry in reading.entries)
        lines.append(
            f"{path}: {len(lexicon):,} sense(s) in {', '.join(lexicon.groups) or 'no group'}, "
            f"{len(reading.problems):,} error(s), {len(doubts):,} note(s)"
        )
        write_text(None, _text(lines))
        refused += [str(path)] if reading.problems else []
    if refused:
        raise InputError(f"{', '.join(refused)} cannot be used until the errors are fixed.")


def convert(
    sources: Annotated[
        list[str],
        Argument(metavar="FILE...", help='Lexicons to merge; "default" and "roles" are ours.'),
    ],
    output: Output = None,
    to: Annotated[
        str | None, Option(metavar="FORMAT", help="csv or xml, if the output's name does not say.")
    ] = None,
) -> None:
    """Write lexicons as one CSV or LMF XML file. Reading it back gives the same entries."""
    layout = (to or (output.suffix[1:] if output else "") or "csv").lower()
    if layout not in _WRITERS:
        raise InputError(f"Cannot write a lexicon as {quote(layout)}. Use csv or xml.")
    check_output(output, inputs=sources)
    lexicon = Lexicon.load(sources)
    with atomic_output(output, inputs=sources) as file:
        _WRITERS[layout](lexicon, file)
    logger.info(f"Wrote {len(lexicon):,} sense(s).")


def _json(content: dict[str, Any]) -> str:
    return json.dumps({"format": 1, **content}, ensure_ascii=False, indent=2) + "\n"


def _text(lines: list[str]) -> str:
    return "".join(f"{printable(line).rstrip()}\n" for line in lines)


commands = {"lookup": lookup, "counts": counts, "check": check, "convert": convert}
