"""Random rows that `debias` adds to Civil Comments, for a reader to judge.

python -m scripts.debiasing.sample DATA sample.jsonl

There are two samples: "added", of all added rows, and "rewritten", of the counterfactuals alone.
The comments are those that the checks were not developed on, or with --tune those that they were.
"""

from pathlib import Path
from random import Random

import typer

from spacy_tidal import debias
from spacy_tidal.tables import write_rows

from ..common.corpora import read_rows
from .classifiers import as_comment


def main(data: Path, output: Path, size: int = 200, seed: int = 0, tune: bool = False) -> None:
    rows = read_rows(data, "civil_comments/identities.csv")
    rows = [row for row in rows if row["split"] == ("train" if tune else "val")]
    if not tune:
        rows += read_rows(data, "civil_comments/toxicity.csv")
    texts, toxic, attacks = zip(*map(as_comment, rows), strict=True)
    result = debias(texts, toxic, attacks=attacks, seed=seed)
    rewritten = [row for row in result.added if row.strategy != "repeat"]
    with write_rows(output) as write:
        for name, added in (("added", result.added), ("rewritten", rewritten)):
            for row in Random(seed).sample(added, min(size, len(added))):
                shown = {
                    "label": "toxic" if row.label else "harmless",
                    "original": texts[row.origin],
                }
                write({"sample": name, **row._asdict(), **shown})
    typer.echo(result, err=True)


if __name__ == "__main__":
    typer.run(main)
