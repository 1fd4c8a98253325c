"""Training an ABLE model as `spacy train` does, and scoring its guesses."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from thinc.api import Config

from spacy_tidal.pipeline.able_scorer.labels import CLASSES, DIMENSIONS

from .dataset import AbRow, to_docbin


def cached(folder: Path, name: str, inputs: Any, compute: Callable[[], Any]) -> Any:
    """The result of `compute`, kept as JSON until `inputs` change, so that a run can resume."""
    path = folder / "runs" / f"{name}-{fingerprint(inputs)}.json"
    if not path.is_file():
        result = json.dumps(compute())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(result, encoding="utf-8")
        path.with_suffix(".part").replace(path)
    return json.loads(path.read_text(encoding="utf-8"))


def fingerprint(inputs: Any) -> str:
    return hashlib.sha1(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:10]


def read_config(path: Path, overrides: Mapping[str, Any] | None = None) -> Config:
    return spacy.util.load_config(path, overrides=dict(overrides or {}))


def train_able(config: Config, rows: Sequence[AbRow], gpu: int = -1) -> Language:
    """The model after the last step. It sees only `rows`, also as its dev set."""
    with TemporaryDirectory() as folder:
        paths = {name: f"{folder}/{name}.spacy" for name in ("train", "dev")}
        to_docbin(spacy.blank("en"), rows).to_disk(paths["train"])
        to_docbin(spacy.blank("en"), rows[:8]).to_disk(paths["dev"])
        nlp = init_nlp(config.merge({"paths": paths}), use_gpu=gpu)
        with Path(folder, "log").open("w", encoding="utf-8") as log:
            return train(nlp, use_gpu=gpu, stdout=log)[0]


def probabilities(nlp: Language, texts: Iterable[str]) -> numpy.ndarray:
    """By text, dimension and class."""
    return numpy.array(
        [[[doc._.able[d][c] for c in CLASSES] for d in DIMENSIONS] for doc in nlp.pipe(texts)]
    )


def guess(nlp: Language, rows: Sequence[AbRow]) -> numpy.ndarray:
    return probabilities(nlp, [row.text for row in rows]).argmax(axis=2) - 1


def labels(rows: Sequence[AbRow]) -> numpy.ndarray:
    return numpy.array([(row.agency, row.beliefs) for row in rows])


def by_target(rows: Sequence[AbRow], guesses: Any) -> dict[str, list[float]]:
    """Each target's accuracy on agency and on beliefs."""
    hits = defaultdict(list)
    for row, hit in zip(rows, labels(rows) == guesses, strict=True):
        hits[row.target].append(hit)
    return {target: numpy.mean(found, axis=0).tolist() for target, found in hits.items()}


def mean_accuracy(targets: Mapping[str, Sequence[float]]) -> list[float]:
    """Averaged within each target and then over targets (ABLE 4.2)."""
    return [fmean(column) for column in zip(*targets.values(), strict=True)]
