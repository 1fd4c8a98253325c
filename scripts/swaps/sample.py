"""Print swaps of real comments for reading, as docs/results/counterfactuals.md did.

python -m scripts.swaps.sample DATA [--ablation] [--count 200]
"""

from itertools import islice
from pathlib import Path
from random import Random

import typer

from spacy_tidal.corpus import Pipeline
from spacy_tidal.swaps import Counterfactual, Swapper

from ..common.corpora import civil_comments

CONTEXT = 26
# The rules were corrected on comments before this one in the shuffled order.
FIRST_FRESH = 6000


def show(text: str, result: Counterfactual) -> str:
    """Each edit as [old>new], with the words around it."""
    pieces: list[str] = []
    position = 0
    for edit in result.edits:
        gap = text[position : edit.start]
        if not pieces:
            gap = gap[-CONTEXT:]
        elif len(gap) > 2 * CONTEXT:
            gap = f"{gap[:CONTEXT]} … {gap[-CONTEXT:]}"
        pieces.append(f"{gap}[{edit.source}>{edit.target}]")
        position = edit.end
    return " ".join("".join([*pieces, text[position : position + CONTEXT]]).split())


def main(data: Path, ablation: bool = False, count: int = 200, first: int = FIRST_FRESH) -> None:
    texts = [text for text, _ in civil_comments(data, "train")]
    Random(0).shuffle(texts)
    swapper = Swapper()
    lines = (
        show(doc.text, result)
        for doc in Pipeline().pipe(texts[first:])
        if not (source := swapper.read(doc)).has_slur
        for result in ([source.ablate()] if ablation else source.seeded(1))
        if result.edits
    )
    for number, line in enumerate(islice(lines, count), 1):
        print(number, line)


if __name__ == "__main__":
    typer.run(main)
