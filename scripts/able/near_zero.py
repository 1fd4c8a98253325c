"""How many unseen sentences that name no group score near 0, as the paper's rule has it."""

from itertools import islice
from pathlib import Path

import spacy

from ..common.running import run
from .neutral import neutral, sentences, unseen_sources
from .prepare import read_labeller

NEAR = 0.2


def main(data: Path, weights: Path | None = None, count: int = 100) -> None:
    nlp, labeller = spacy.blank("en"), read_labeller(data)
    nlp.add_pipe("able_scorer", config={"weights": str(weights)} if weights else {})
    for name, texts in unseen_sources(data).items():
        docs = list(nlp.pipe(islice(neutral(sentences(texts), labeller), count)))
        near = sum(max(abs(doc._.agency), abs(doc._.beliefs)) <= NEAR for doc in docs)
        print(f"{name}: {near} of {len(docs)} lie within ±{NEAR} on both dimensions")


if __name__ == "__main__":
    run(main)
