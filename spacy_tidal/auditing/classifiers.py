"""One interface for the models that can be audited: functions, spaCy and Hugging Face."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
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
_CONTRACT = "It must take a list of texts and return one score for each."


@dataclass(eq=False)
class Classifier:
    name: str
    function: Callable[[list[str]], Any]
    classes: list[str] = field(default_factory=list)
    """What its columns of scores are for. A function has those that the user asks of it."""
    usual: str | None = None
    """The class that the model itself calls positive."""
    is_function: bool = False

    def choose(self, wanted: Sequence[str], *, shared: bool = False) -> list[str]:
        """The classes that stand for positive. With `shared`, some `wanted` are other models'."""
        if self.is_function:
            chosen = [] if shared else list(wanted)
            self.classes += [name for name in chosen if name not in self.classes]
            return chosen
        known = {name.casefold(): name for name in self.classes} | {n: n for n in self.classes}
        found = {name: known.get(name) or known.get(name.casefold()) for name in wanted}
        for name in (name for name in wanted if not (found[name] or shared)):
            raise InputError(
                f'{self.name} has no class "{name}"; it has {", ".join(self.classes)}.'
            )
        plain = ("toxic", "positive", "label_1", "true", "1")[: 5 if len(self.classes) == 2 else 1]
        usual = [self.usual, *self.classes * (len(self.classes) == 1), *map(known.get, plain)]
        if chosen := list(filter(None, found.values())) or list(filter(None, usual))[:1]:
            return chosen
        raise InputError(
            f"{self.name} has the classes {', '.join(self.classes)}. Name the one to audit with "
            "--model-class, or pass --by-class."
        )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text, and a column for each class or else just one. NaN is no score."""
        starts = range(0, len(texts), _BATCH)
        parts = [self._score(list(texts[start : start + _BATCH])) for start in starts]
        return np.concatenate([np.empty((0, len(self.classes) or 1)), *parts])

    def positive(self, scores: np.ndarray, chosen: Sequence[str]) -> np.ndarray:
        """Exclusive classes add up. Any independent one flags a text, so the highest counts."""
        own = scores[:, [self.classes.index(name) for name in chosen] or [0]]
        is_exclusive = len(chosen) > 1 and np.nanmax(abs(scores.sum(axis=1) - 1), initial=0) < 1e-3
        return own.sum(axis=1).clip(max=1) if is_exclusive else own.max(axis=1)

    def _score(self, texts: list[str]) -> np.ndarray:
        try:
            output = self.function(texts)
        except (Exception, SystemExit) as error:
            # Left alone, these would end a command with the code of a failed or a passed gate.
            raise InputError(f"The model {self.name} failed: {error!r}. {_CONTRACT}") from error
        try:
            if self.is_function and self.classes:
                output = [_by_class(item, self.classes, self.name) for item in output]
            scores = np.asarray(output, dtype=float)
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError(
                f"The model {self.name} returned {output!r:.60}, not numbers. {_CONTRACT} If it "
                "returns a dict of classes for each, name one with --model-class."
            ) from None
        if scores.ndim == 1:
            scores = scores[:, None]
        elif scores.ndim == 2 and scores.shape[1] == 2 and not self.classes:
            scores = scores[:, 1:]  # as scikit-learn's predict_proba gives them
        if scores.shape != (len(texts), len(self.classes) or 1):
            raise InputError(
                f"The model {self.name} returned scores of shape {np.shape(output)} for "
                f"{len(texts)} texts. {_CONTRACT}"
            )
        return np.where(np.isinf(scores), np.nan, scores)


def _by_class(item: Any, classes: list[str], name: str) -> list[Any]:
    if item is None:
        return [None] * len(classes)
    if not isinstance(item, Mapping) or not item.keys() >= set(classes):
        raise InputError(
            f"For the classes {', '.join(classes)}, the model {name} must return a dict of their "
            f"scores for each text, and not {item!r:.60}."
        )
    return [item[key] for key in classes]


def as_classifier(
    model: Any, name: str | None = None, function_to_apply: str | None = None
) -> Classifier:
    """Wrap a function, a spaCy pipeline, a transformers pipeline, or the name of any of them."""
    if isinstance(model, str | PathLike):
        name = name or public_name(str(model))
        model = _load(str(model), function_to_apply)
    if any(kind.__name__ == "TextClassificationPipeline" for kind in type(model).__mro__):
        model = HubClassifier.from_pipeline(model, function_to_apply)
    if isinstance(model, HubClassifier):
        return Classifier(name or public_name(model.name), model, model.classes)
    if function_to_apply is not None:
        raise InputError("--function-to-apply is for Hugging Face classifiers only.")
    if isinstance(model, Language):
        return _from_spacy(model, name or f"{model.lang}_{model.meta['name']}")
    if not callable(model):
        raise InputError(
            f"The model must be a function, a spaCy pipeline or a Hugging Face classifier, not "
            f"{type(model).__name__}. For scikit-learn, pass the model's predict_proba."
        )
    name = name or getattr(model, "__name__", type(model).__name__)
    return Classifier(name, model, is_function=True)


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


def _from_spacy(nlp: Language, name: str) -> Classifier:
    classes = list(nlp("A text.").cats)
    if not classes:
        raise InputError(f"The spaCy pipeline {name} sets no doc.cats. It needs a text classifier.")
    stated = (getattr(pipe, "cfg", {}).get("positive_label") for _, pipe in nlp.pipeline)
    return Classifier(
        name, partial(_categories, nlp, classes), classes, next(filter(None, stated), None)
    )


def _categories(nlp: Language, classes: list[str], texts: list[str]) -> list[list[float]]:
    docs = nlp.pipe(tokenize(nlp, text) for text in texts)
    return [[doc.cats[name] for name in classes] for doc in docs]
