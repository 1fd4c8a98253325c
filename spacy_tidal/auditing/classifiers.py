"""One interface for the models that can be audited: functions, spaCy and Hugging Face."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from runpy import run_path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from ..errors import InputError
from ..models.hub_classifier import HubClassifier

_BATCH = 512
_CONTRACT = "It must take a list of texts and return one score for each."


@dataclass(frozen=True)
class Classifier:
    name: str
    function: Callable[[list[str]], Any]
    positive: str | None = None
    """The class whose probability is the score, where the model names its classes."""

    def __call__(self, texts: Sequence[str], *, first_row: int | None = None) -> np.ndarray:
        """The scores. `first_row` is the number of the first text, if the texts are rows."""
        scores = self.unchecked(texts)
        for index in np.flatnonzero(~np.isfinite(scores))[:1]:
            where = repr(texts[index][:60]) if first_row is None else f"row {first_row + index}"
            raise InputError(f"The model {self.name} scored {where} as {scores[index]}.")
        return scores

    def unchecked(self, texts: Sequence[str]) -> np.ndarray:
        """The scores, which may be NaN."""
        starts = range(0, len(texts), _BATCH)
        parts = [self._score(list(texts[start : start + _BATCH])) for start in starts]
        return np.concatenate([np.empty(0), *parts])

    def _score(self, texts: list[str]) -> np.ndarray:
        try:
            output = self.function(texts)
        except Exception as error:
            # Left alone, this would end a command with exit code 1, which means a failed gate.
            raise InputError(f"The model {self.name} failed: {error!r}. {_CONTRACT}") from error
        try:
            scores = np.asarray(output, dtype=float)
        except (TypeError, ValueError):
            raise InputError(
                f"The model {self.name} returned {output!r:.60}, not numbers. {_CONTRACT}"
            ) from None
        if scores.ndim == 2 and scores.shape[1] in (1, 2):
            scores = scores[:, -1]  # as scikit-learn's predict_proba gives them
        if scores.shape != (len(texts),):
            raise InputError(
                f"The model {self.name} returned scores of shape {scores.shape} for "
                f"{len(texts)} texts. {_CONTRACT}"
            )
        return scores


def as_classifier(model: Any, model_class: str | None = None) -> Classifier:
    """Wrap a function, a spaCy pipeline, a transformers pipeline, or the name of any of them."""
    if isinstance(model, Classifier):
        return model
    name = None
    if isinstance(model, str | PathLike):
        name = str(model)
        model = _load(name)
    if isinstance(model, Language):
        return _from_spacy(model, name, model_class)
    if type(model).__name__ == "TextClassificationPipeline":
        model = HubClassifier(model.model, model.tokenizer)
    if isinstance(model, HubClassifier):
        chosen = _choose(model.classes, model_class, model.name)
        column = model.classes.index(chosen)
        return Classifier(model.name, lambda texts: model(texts)[:, column], chosen)
    if not callable(model):
        raise InputError(
            f"The model must be a function, a spaCy pipeline or a Hugging Face classifier, not "
            f"{type(model).__name__}. For scikit-learn, pass the model's predict_proba."
        )
    if model_class is not None:
        raise InputError(f'A function has no classes to choose "{model_class}" from. {_CONTRACT}')
    return Classifier(name or getattr(model, "__name__", type(model).__name__), model)


def _load(name: str) -> Any:
    path = Path(name)
    if (path / "config.cfg").is_file() or (name.isidentifier() and _is_spacy_package(name)):
        return spacy.load(name)
    where, _, attribute = name.rpartition(":")
    if where and not path.exists():
        return _import(where, attribute)
    if path.suffix == ".py":
        raise InputError(f"Name the function in {name} too, as in {name}:predict.")
    if not path.exists() and name.startswith((".", "/", "~")):
        raise InputError(f"There is no model at {name}.")
    return HubClassifier.load(name)


def _is_spacy_package(name: str) -> bool:
    return (
        spacy.util.is_package(name) and (spacy.util.get_package_path(name) / "meta.json").is_file()
    )


def _import(where: str, attribute: str) -> Any:
    is_file = where.endswith(".py")
    if is_file and not Path(where).is_file():
        raise InputError(f"The model's file {where} does not exist.")
    # As when Python runs a script, the user's code may import its neighbours.
    sys.path.append(str(Path(where).parent.resolve() if is_file else Path.cwd()))
    try:
        names = run_path(where) if is_file else vars(import_module(where))
    except Exception as error:
        raise InputError(f"Could not import the model from {where}: {error!r}.") from error
    first, *rest = attribute.split(".")
    try:
        found = names[first]
        for part in rest:
            found = getattr(found, part)
    except (KeyError, AttributeError):
        raise InputError(f'{where} has nothing named "{attribute}".') from None
    return found


def _from_spacy(nlp: Language, name: str | None, model_class: str | None) -> Classifier:
    name = name or f"{nlp.lang}_{nlp.meta['name']}"
    classes = list(nlp("A text.").cats)
    if not classes:
        raise InputError(f"The spaCy pipeline {name} sets no doc.cats. It needs a text classifier.")
    stated = (getattr(pipe, "cfg", {}).get("positive_label") for _, pipe in nlp.pipeline)
    chosen = _choose(classes, model_class or next(filter(None, stated), None), name)
    return Classifier(name, lambda texts: [doc.cats[chosen] for doc in nlp.pipe(texts)], chosen)


def _choose(classes: list[str], wanted: str | None, name: str) -> str:
    folded = {label.casefold(): label for label in classes}
    if wanted is not None:
        if wanted in classes or wanted.casefold() in folded:
            return wanted if wanted in classes else folded[wanted.casefold()]
        raise InputError(f'{name} has no class "{wanted}"; it has {", ".join(classes)}.')
    if len(classes) == 1:
        return classes[0]
    plain = ("toxic", "positive", "label_1", "true", "1") if len(classes) == 2 else ("toxic",)
    for label in plain:
        if label in folded:
            return folded[label]
    raise InputError(
        f"{name} has the classes {', '.join(classes)}. Name the one to audit with --model-class "
        "(model_class= in Python)."
    )
