"""Check on every corpus of a data folder that skipping text changes no mention.

python -m scripts.speed.same_mentions DATA
"""

from pathlib import Path

import spacy
from spacy.util import minibatch

from spacy_tidal.corpus import Pipeline
from spacy_tidal.errors import InputError
from spacy_tidal.pipeline.mentions import Mention, mentions
from spacy_tidal.tables import read_table
from spacy_tidal.tables.nested import leaves

from ..common.running import run


def texts_of(path: Path) -> list[str]:
    """Every cell that holds words, or a list of them."""
    cells = (cell for row in read_table(path) for _, cell in leaves(row.fields))
    joined = (" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in cells)
    return list(dict.fromkeys(text for text in joined if isinstance(text, str) and " " in text))


def main(data: Path) -> None:
    skipping, whole = Pipeline(only_finds=True), Pipeline(spacy.blank("en"))
    texts = total = 0
    for path in sorted(data.rglob("*.gz")):
        for batch in minibatch(texts_of(path), 1000):
            for text, found, doc in zip(
                batch, skipping.find(batch), whole.pipe(batch), strict=True
            ):
                if found != list(map(Mention.of, mentions(doc))):
                    raise InputError(f"{path.name}: the mentions differ in {text[:200]!r}.")
                texts, total = texts + 1, total + len(found)
    print(f"The same {total:,} mentions in {texts:,} texts.")


if __name__ == "__main__":
    run(main)
