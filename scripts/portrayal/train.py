"""Train the packaged weights of `portrayal_scorer` in one pass over the prepared examples.

`spacy train` takes the same config, but batches by the length of a Doc. Much of a sentence is
hidden from the model, so batching by what it sees saves the time that padding would take.
"""

import json
import random
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from thinc.api import Adam, fix_random_seed

from spacy_tidal.models.encoder import shim_of
from spacy_tidal.models.portrayal import OTHER, TARGET, squared_error
from spacy_tidal.models.trained_part import save_trained_part
from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS

from ..common.running import run

_PIECES = 600
_RATE, _WARMUP = 2e-4, 40


def learn_rate(step: int, steps: int) -> float:
    """Level after the warm-up, and down to nothing over the last half."""
    return _RATE * min(step / _WARMUP, 1, 2 * (steps - step + 1) / steps)


def make_batches(lengths: list[int]) -> list[list[int]]:
    """Of like lengths, each with about `_PIECES` pieces, in a random order."""
    batches: list[list[int]] = [[]]
    for index in sorted(range(len(lengths)), key=lambda i: lengths[i] + random.random()):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[index] > _PIECES:
            batches.append([])
        batches[-1].append(index)
    return random.sample(batches, len(batches))


def main(
    config: Path,
    corpus: Path,
    output: Path,
    steps: Annotated[int | None, typer.Option(help="Train on this many batches only.")] = None,
    gpu_id: int = -1,
) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    settings = spacy.util.load_config(config)
    fix_random_seed(settings["system"]["seed"])
    scorer: Any = spacy.util.load_model_from_config(settings, auto_fill=True).get_pipe(
        "portrayal_scorer"
    )
    model = scorer.model.initialize()
    examples = json.loads((corpus / "train.json").read_text("utf-8"))
    texts = [text.replace(TARGET, "a").replace(OTHER, "a") for text, _ in examples]
    pieces = shim_of(model.get_ref("encoder")).tokenizer(texts)["input_ids"]
    batches = make_batches(list(map(len, pieces)))[:steps]
    optimizer = Adam(use_averages=False, L2=0.0)
    total = 0.0
    for step, batch in enumerate(batches, 1):
        scores, backprop = model.begin_update([examples[i][0] for i in batch])
        truths = [[examples[i][1].get(name) for name in DIMENSIONS] for i in batch]
        loss, gradient = squared_error(model.ops, scores, truths)
        backprop(gradient)
        optimizer.learn_rate = learn_rate(step, len(batches))
        model.finish_update(optimizer)
        total += loss
        if step % 50 == 0:
            print(f"step {step} of {len(batches)}: loss {total / 50:.3f}", flush=True)
            total = 0.0
    output.parent.mkdir(parents=True, exist_ok=True)
    save_trained_part(model, output)


if __name__ == "__main__":
    run(main)
