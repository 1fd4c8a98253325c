"""The life cycle of a trainable component that ships with weights."""

import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ...errors import InputError
from ...models.paths import forget_folders
from ...resources import DATA
from .member import Member
from .stored import Stored

PACKAGED = "packaged"


class PretrainedPipe(Member, Stored, TrainablePipe):
    """Loads its weights on first use, unless a saved pipeline has brought its own.

    `weights` is "packaged", the path of a weights file, or None for a model that is to be trained.
    """

    PACKAGED_FILE: str

    def __init__(self, vocab: Vocab, model: Model, name: str, weights: str | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.weights = weights
        self._has_parameters = False
        self._is_trained = False

    def _english_part(self) -> tuple[str, str] | None:
        advice = "Set weights to null, and train it on your language."
        return ("the packaged weights", advice) if self.weights == PACKAGED else None

    def _load_weights(self, path: Path) -> None:
        raise NotImplementedError

    def _learn(self, examples: list[Example], drop: float) -> float:
        """Backpropagate the loss on a batch, and return it."""
        raise NotImplementedError

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Make the model ready to train. Weights that it has, or is set to load, are kept."""
        self._load()
        if not self._has_parameters:
            self.model.initialize()
            self._has_parameters = True

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if batch := [example for example in examples if self._teaches(example)]:
            self._check_docs([batch[0].predicted])
            self.initialize(lambda: batch)
            losses[self.name] += self._learn(batch, drop)
            self._is_trained = True
            if sgd:
                self.finish_update(sgd)
        return losses

    def _teaches(self, example: Example) -> bool:
        return len(example.predicted) > 0

    def _load(self) -> None:
        if not self._has_parameters and self.weights is not None:
            packaged = DATA / "weights" / self.PACKAGED_FILE
            path = packaged if self.weights == PACKAGED else Path(self.weights)
            if not path.is_file():
                raise InputError(f"{self.name}: the weights file {path} does not exist.")
            if not zipfile.is_zipfile(path):
                raise InputError(f"{self.name}: {path} is not a file written by save_weights.")
            self._load_weights(path)
            self._has_parameters = self._is_trained = True

    def _require_trained(self) -> None:
        self._load()
        if not self._is_trained:
            raise InputError(
                f"{self.name} has not been trained, so its output would mean nothing. Train it on "
                f'labelled examples, or leave its weights setting at "{PACKAGED}".'
            )

    def _dump(self) -> dict[str, Any]:
        self._load()
        if any(node.shims for node in self.model.walk()):
            self.initialize(list)  # so that even an untrained pipeline holds its encoder
        forget_folders(self.model)
        model = self.model.to_bytes() if self._has_parameters else None
        return {"model": model, "trained": self._is_trained}

    def _restore(self, state: dict[str, Any]) -> None:
        if state["model"] is not None:
            self.model.from_bytes(state["model"])
            self._has_parameters, self._is_trained = True, state["trained"]
