"""Draw random mentions from the held-out speeches, as a CSV file for a judge to fill in."""

import csv
import random
from pathlib import Path

from ..common.corpora import speeches
from ..common.running import run
from .evaluate import detector

_CONTEXT = 200


def main(data: Path, output: Path, count: int = 100, seed: int = 0) -> None:
    rows = []
    for doc in detector().pipe(speeches(data, held_out=True)):
        for span in doc._.identities:
            text, start, end = doc.text, span.start_char, span.end_char
            before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
            subgroups = "|".join(span._.identity.subgroups)
            rows.append((f"{before}[[{span.text}]]{after}", span.label_, subgroups, ""))
    with output.open("w", encoding="utf-8", newline="") as file:
        header = "text", "group", "subgroups", "names_that_group"
        csv.writer(file).writerows([header, *random.Random(seed).sample(rows, count)])
    print(f"Wrote {count} of {len(rows):,} mentions to {output}")


if __name__ == "__main__":
    run(main)
