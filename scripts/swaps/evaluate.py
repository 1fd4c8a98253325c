"""How often a gender swap equals people's own rewrite, character for character.

Both sets are for evaluation only, so this prints figures and never a sentence.

    python -m scripts.swaps.evaluate DATA
"""

import csv
import gzip
from pathlib import Path

import typer

from spacy_tidal import counterfactuals
from spacy_tidal.corpus import Pipeline


def read_pairs(path: Path, source: str, target: str, subset: str = "") -> list[tuple[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        return [(row[source], row[target]) for row in rows if row.get("subset", "") == subset]


def main(data: Path) -> None:
    geneval = data / "rewrites" / "mt_geneval.csv.gz"
    they = data / "rewrites" / "singular_they.csv.gz"
    tasks = {
        "MT-GenEval, to male": ("male", read_pairs(geneval, "feminine", "masculine")),
        "MT-GenEval, to female": ("female", read_pairs(geneval, "masculine", "feminine")),
        "Singular they, gendered": ("they", read_pairs(they, "source", "target", "gendered")),
        "Singular they, other": ("they", read_pairs(they, "source", "target", "nongendered")),
    }
    nlp = Pipeline()
    for name, (to, pairs) in tasks.items():
        exact = unchanged = 0
        for text, expected in pairs:
            doc = nlp(text)
            results = counterfactuals(doc, to=to, keep_slurs=True)
            exact += (results[0].text if results else doc.text) == expected
            unchanged += doc.text == expected
        print(
            f"{name}: {exact} of {len(pairs)} exact ({exact / len(pairs):.1%}); "
            f"with no rewrite {unchanged / len(pairs):.1%}"
        )


if __name__ == "__main__":
    typer.run(main)
