"""One interface for the models that can be audited: functions, spaCy and Hugging Face."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language

from ..corpus.long_runs import tokenize
from ..errors import InputError
from ..models.hub_classifier import HubClassifier
from ..report.results import public_name
from .users_code import import_object

_BATCH = 512
_ROUNDING = 1e-6
_CONTRACT = "It must take a list of texts and return one score for each."


@dataclass(frozen=True)
class Classifier:
    name: str
    function: Callable[[list[str]], Any]
    positive: str | None = None
    """The class whose probability is the score, where the model names its classes."""
    travels: bool = False
    """Whether a pickle holds all of it."""
    has_threshold: bool = True
    """False while the threshold is the default, which suits probabilities only."""

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        scores = self.unchecked(texts)
        for index in np.flatnonzero(~np.isfinite(scores))[:1]:
            text = texts[index][:60]
            raise InputError(f"The model {self.name} scored {text!r} as {scores[index]}.")
        return scores

    def unchecked(self, texts: Sequence[str]) -> np.ndarray:
        """The scores, which may be NaN."""
        starts = range(0, len(texts), _BATCH)
        parts = [self._score(list(texts[start : start + _BATCH])) for start in starts]
        return np.concatenate([np.empty(0), *parts])

    def _score(self, texts: list[str]) -> np.ndarray:
        try:
            output = self.function(texts)
        except (Exception, SystemExit) as error:
            # Left alone, these would end a command with the code of a failed or a passed gate.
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
        if not self.has_threshold:
            require_probabilities(scores, f"The scores of {self.name}")
        return scores


def require_probabilities(scores: np.ndarray, whose: str) -> None:
    for score in scores[(scores < -_ROUNDING) | (scores > 1 + _ROUNDING)][:1]:
        raise InputError(
            f"{whose} include {score:.4g}, so they are not probabilities, and 0.5 may not be where "
            "they flag a text. Pass --threshold with the score that is: often 50 for percentages "
            "and 0 for logits."
        )


def as_classifier(
    model: Any, model_class: str | None = None, function_to_apply: str | None = None
) -> Classifier:
    """Wrap a function, a spaCy pipeline, a transformers pipeline, or the name of any of them."""
    name = None
    if isinstance(model, str | PathLike):
        name = public_name(str(model))
        model = _load(str(model), function_to_apply)
    if any(kind.__name__ == "TextClassificationPipeline" for kind in type(model).__mro__):
        model = HubClassifier.from_pipeline(model, function_to_apply)
    if isinstance(model, HubClassifier):
        name = public_name(model.name)
        chosen = _choose(model.classes, model_class, name)
        return Classifier(name, partial(_column, model, model.classes.index(chosen)), chosen, True)
    if function_to_apply is not None:
        raise InputError("--function-to-apply is for Hugging Face classifiers only.")
    if isinstance(model, Language):
        return _from_spacy(model, name, model_class)
    if not callable(model):
        raise InputError(
            f"The model must be a function, a spaCy pipeline or a Hugging Face classifier, not "
            f"{type(model).__name__}. For scikit-learn, pass the model's predict_proba."
        )
    if model_class is not None:
        raise InputError(f'A function has no classes to choose "{model_class}" from. {_CONTRACT}')
    return Classifier(name or getattr(model, "__name__", type(model).__name__), model)


def _load(name: str, function_to_apply: str | None) -> Any:
    path = Path(name)
    if (path / "config.cfg").is_file() or (name.isidentifier() and _is_spacy_package(name)):
        return spacy.load(name)
    where, _, attribute = name.rpartition(":")
    if where and not path.exists():
        return import_object(where, attribute)
    if path.suffix == ".py":
        raise InputError(f"Name the function in {name} too, as in {name}:predict.")
    if not path.exists() and name.startswith((".", "/", "~")):
        raise InputError(f"There is no model at {name}.")
    return HubClassifier.load(name, function_to_apply)


def _is_spacy_package(name: str) -> bool:
    return (
        spacy.util.is_package(name) and (spacy.util.get_package_path(name) / "meta.json").is_file()
    )


def _from_spacy(nlp: Language, name: str | None, model_class: str | None) -> Classifier:
    name = name or f"{nlp.lang}_{nlp.meta['name']}"
    classes = list(nlp("A text.").cats)
    if not classes:
        raise InputError(f"The spaCy pipeline {name} sets no doc.cats. It needs a text classifier.")
    stated = (getattr(pipe, "cfg", {}).get("positive_label") for _, pipe in nlp.pipeline)
    chosen = _choose(classes, model_class or next(filter(None, stated), None), name)
    return Classifier(name, partial(_category, nlp, chosen), chosen, True)


def _category(nlp: Language, name: str, texts: list[str]) -> list[float]:
    return [doc.cats[name] for doc in nlp.pipe(tokenize(nlp, text) for text in texts)]


def _column(model: HubClassifier, index: int, texts: list[str]) -> np.ndarray:
    return model(texts)[:, index]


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
        f"{name} has the classes {', '.join(classes)}. Name the one to audit with --model-class."
    )
