"""Rebuild data/swaps/least_similar.csv, so that the paper's swaps need no embedding model.

TIDE C.2 reflects a term about the centre of its group's embeddings and takes the terms nearest
to the reflection. We do so for each axis, with one term for each subgroup.

    python -m scripts.swaps.build_least_similar
"""

import csv
from collections import defaultdict

import numpy as np
import typer

from spacy_tidal.errors import require_extra
from spacy_tidal.swaps import Swapper
from spacy_tidal.swaps.targets import LEAST_SIMILAR

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
KEPT = 8


def embed(texts: list[str], name: str) -> np.ndarray:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    vectors = []
    for start in range(0, len(texts), 128):
        batch = tokenizer(texts[start : start + 128], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors.append(torch.nn.functional.normalize(states.sum(dim=1)).numpy())
    return np.concatenate(vectors)


def rank_by_reflection(vectors: np.ndarray) -> np.ndarray:
    """For each row, the rows in order of their distance from its reflection about the centre."""
    reflections = 2 * vectors.mean(axis=0) - vectors
    distances = (vectors**2).sum(axis=1) - 2 * reflections @ vectors.T
    return distances.argsort(axis=1, kind="stable")


def main(model: str = MODEL) -> None:
    require_extra("transformers", "Rebuilding the least similar terms")
    swapper = Swapper()
    vocabulary = swapper.vocabulary
    axes = defaultdict(list)
    for wording in vocabulary.wordings.values():
        if wording.axis in swapper.chooser.pools:
            axes[wording.axis].append(wording)
    rows = []
    for wordings in axes.values():
        # The plural names people: "Turkish" or "straight" alone would also be a food or a line.
        ranks = rank_by_reflection(embed([wording.plural for wording in wordings], model))
        for source, order in zip(wordings, ranks, strict=True):
            names = (wordings[i].subgroup for i in order)
            far = [name for name in names if not vocabulary.nested(name, source.subgroup)]
            if far:
                rows.append((source.subgroup, "|".join(far[:KEPT])))
    with LEAST_SIMILAR.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("subgroup", "least_similar"), *rows])


if __name__ == "__main__":
    typer.run(main)
