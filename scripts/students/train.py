"""Train a fast scorer on its teacher's labels, and write its weights file."""

import json
import random
from pathlib import Path
from typing import Annotated, Any

import numpy
import spacy
import typer
from thinc.api import Adam, fix_random_seed, set_dropout_rate

from spacy_tidal.models.parameters import save_parameters
from spacy_tidal.models.portrayal import squared_error
from spacy_tidal.models.threads import one_thread
from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS

from ..common.running import run
from ..detectors.senses import is_tenth

_BATCH, _RATE, _DROPOUT = 96, 3e-3, 0.1


def scores_of(model: Any, output: Any) -> numpy.ndarray:
    """Of ABLE's student, as `doc._.agency` and `doc._.beliefs` give them."""
    if not isinstance(output, tuple):
        return output
    return model.ops.softmax(output[1].reshape(-1, 2, 3)) @ [-1, 0, 1]


def learn(model: Any, texts: list[str], truths: list[list[Any]]) -> None:
    output, backprop = model.begin_update(texts)
    if isinstance(output, tuple):  # cross-entropy with the teacher's probabilities
        guesses = model.ops.softmax(output[1].reshape(-1, 2, 3)).reshape(len(texts), -1)
        backprop((0 * output[0], (guesses - numpy.array(truths, "float32")) / len(texts)))
    else:
        backprop(squared_error(model.ops, output, truths)[1])


def main(
    scorer: str,
    taught: Path,
    output: Path,
    labelled: Annotated[Path | None, typer.Option(help="The teacher's own examples.")] = None,
    epochs: int = 6,
) -> None:
    """SCORER is able or portrayal. A fiftieth of the teacher's labels are held out."""
    fix_random_seed(0)
    student: Any = spacy.blank("en").add_pipe(f"{scorer}_scorer_fast", config={"weights": None})
    model = set_dropout_rate(student.model.initialize(), _DROPOUT)
    rows = json.loads(taught.read_text("utf-8"))
    held = [row for row in rows if is_tenth(row[0]) and row[0].count(" ") > 6][::5]
    banned = {text for text, _ in held}
    if labelled:
        own = dict(json.loads(labelled.read_text("utf-8")))
        rows += [(text, list(map(labels.get, DIMENSIONS))) for text, labels in own.items()]
    rows = [row for row in rows if row[0] not in banned]
    expected = numpy.array([truth for _, truth in held])
    expected = expected.reshape(-1, 2, 3) @ [-1, 0, 1] if scorer == "able" else expected
    optimizer, starts = Adam(use_averages=False, L2=0.01), range(0, len(rows), _BATCH)
    for epoch in range(epochs):
        random.shuffle(rows)
        for step, start in enumerate(starts):
            done = (epoch + (step + 1) / len(starts)) / epochs
            optimizer.learn_rate = _RATE * min(20 * done, 1.001 - done)
            with one_thread():
                learn(model, *map(list, zip(*rows[start : start + _BATCH], strict=True)))
            model.finish_update(optimizer)
        found = scores_of(model, model.predict([text for text, _ in held]))
        each = [
            f"{numpy.corrcoef(a, b)[0, 1]:.3f}" for a, b in zip(found.T, expected.T, strict=True)
        ]
        print(f"epoch {epoch + 1}: r with the teacher {' / '.join(each)}", flush=True)
    save_parameters(model, output)


if __name__ == "__main__":
    run(main)
