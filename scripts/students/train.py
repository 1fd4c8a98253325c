"""Train a fast scorer on what its teacher made of real text, and write its weights file."""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy
import spacy
import typer
from thinc.api import Adam, Linear, NumpyOps, fix_random_seed, set_dropout_rate

from spacy_tidal.models.architectures import ABLE_OUTPUTS, class_probabilities, openness
from spacy_tidal.models.parameters import save_parameters
from spacy_tidal.models.threads import one_thread
from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS

from ..common.running import run

_BATCH, _RATE, _HELD_OUT = 96, 3e-3, 1500
_OPS: Any = NumpyOps()


def scores_of(outputs: Any) -> numpy.ndarray:
    """As a user reads them."""
    if outputs.shape[1] < ABLE_OUTPUTS:
        return numpy.tanh(outputs)
    return class_probabilities(_OPS, outputs.copy()) @ [-1, 0, 1]


def gradient(ours: Any, theirs: Any) -> Any:
    """Of the distance between the heads' outputs. A NaN of theirs takes no part."""
    if ours.shape[1] < ABLE_OUTPUTS:
        scores = numpy.tanh(ours)
        return 6 * numpy.nan_to_num(scores - numpy.tanh(theirs)) * (1 - scores**2)
    own, wanted = (_OPS.softmax(x[:, :ABLE_OUTPUTS].reshape(-1, 2, 3)) for x in (ours, theirs))
    gate = openness(_OPS, ours) - openness(_OPS, theirs)
    # The logits still tell where a probability is all but 0 or 1.
    return numpy.hstack([(own - wanted).reshape(len(ours), -1), -gate, gate]) + (ours - theirs) / 10


def main(
    scorer: str,
    taught: Path,
    output: Path,
    labelled: Annotated[Path | None, typer.Option(help="The teacher's own examples.")] = None,
    targets: Annotated[Path | None, typer.Option(help="From teach_targets.")] = None,
    epochs: int = 5,
    dropout: float = 0.1,
) -> None:
    """SCORER is able or portrayal. The student also learns to give its teacher's vectors."""
    fix_random_seed(0)
    student: Any = spacy.blank("en").add_pipe(f"{scorer}_scorer_fast", config={"weights": None})
    model = set_dropout_rate(student.model.initialize(), dropout)
    headed = model.layers[0] if scorer == "portrayal" else model
    with numpy.load(taught) as file:
        texts, outputs, states = str(file["texts"]).split("\0"), file["outputs"], file["states"]
        next(n for n in model.walk() if n.name == "word_vectors").set_param("E", file["words"])
    rng = numpy.random.default_rng(0)
    held = rng.permutation([i for i, text in enumerate(texts) if text.count(" ") > 6])[:_HELD_OUT]
    if labelled:
        own = dict(json.loads(labelled.read_text("utf-8")))
        labels = numpy.array([list(map(row.get, DIMENSIONS)) for row in own.values()], "float32")
        texts, outputs = [*texts, *own], numpy.vstack([outputs, numpy.arctanh(0.9 * labels)])
    if targets:
        with numpy.load(targets) as file:
            texts += str(file["texts"]).split("\0")
            outputs = numpy.vstack([outputs, file["outputs"]])
    states = numpy.pad(states, ((0, len(texts) - len(states)), (0, 0)), constant_values=numpy.nan)
    banned = {texts[i] for i in held}
    rows = [i for i, text in enumerate(texts) if text not in banned]
    extra: Any = Linear(states.shape[1], model.get_ref("encoder").get_dim("nO")).initialize()
    optimizer, count = Adam(use_averages=False, L2=0.01), len(rows) // _BATCH
    for epoch in range(epochs):
        for step, batch in enumerate(numpy.array_split(rng.permutation(rows), count)):
            done = (epoch + (step + 1) / count) / epochs
            optimizer.learn_rate = _RATE * min(20 * done, 1.001 - done)
            with one_thread():
                (vectors, found), backprop = headed.begin_update([texts[i] for i in batch])
                guesses, backprop_extra = extra.begin_update(vectors)
                d_vectors = backprop_extra(numpy.nan_to_num(guesses - states[batch]) / 10 / _BATCH)
                backprop((d_vectors, gradient(found, outputs[batch]).astype("float32") / _BATCH))
            model.finish_update(optimizer)
            extra.finish_update(optimizer)
        ours, theirs = map(scores_of, (headed.predict([texts[i] for i in held])[1], outputs[held]))
        each = (numpy.corrcoef(a, b)[0, 1] for a, b in zip(ours.T, theirs.T, strict=True))
        print(f"epoch {epoch + 1}, r with the teacher:", *(f"{r:.3f}" for r in each), flush=True)
    save_parameters(model, output)


if __name__ == "__main__":
    run(main)
