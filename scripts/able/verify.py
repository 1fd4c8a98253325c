"""Check the data by its contents: `spacy project assets` exits 0 even when a download fails."""

import csv
import json
from pathlib import Path

from spacy_tidal.errors import InputError

from ..common.corpora import civil_comments
from ..common.running import run
from .prepare import read_ab_rows, read_labeller


def main(data: Path) -> None:
    try:
        words, rows = read_labeller(data).words, read_ab_rows(data)
        comments = civil_comments(data, "val")
    except (KeyError, EOFError, OSError, UnicodeError, csv.Error, json.JSONDecodeError) as error:
        raise InputError(
            f"A file in {data} is damaged or is not the one named: {error!r}"
        ) from None
    for what, found, expected in (
        ("StereoSet sentences", len(rows), 4229),
        ("StereoSet targets", len({row.target for row in rows}), 79),
        ("agency words", len(words["agency"]), 152),
        ("beliefs words", len(words["beliefs"]), 34),
    ):
        if found != expected:
            raise InputError(f"{data} has {found:,} {what}, not {expected:,}. Fetch it again.")
        print(f"{found:,} {what}")
    if not comments:
        raise InputError(f"{data} has no Civil Comments rows whose split is val.")
    print(f"{len(comments):,} Civil Comments val rows")


if __name__ == "__main__":
    run(main)
