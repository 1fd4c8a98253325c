"""From the named columns and models to what is audited: one model, several, or classes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from ..corpus import Corpus
from ..corpus.cells import LabelReader
from ..errors import InputError
from ..tables.columns import Names, unique_names
from ..tables.values import quote
from .classifiers import Classifier


@dataclass(frozen=True, kw_only=True)
class Target:
    """The sources of one view's labels and scores. A model scores the rows if no column does."""

    name: str
    label_column: str | None
    read_label: LabelReader
    score_column: str | None = None
    model: Classifier | None = None
    classes: list[str] = field(default_factory=list)
    """The model's classes that stand for positive."""


def as_list(value: Any) -> list[Any]:
    """An argument that is one thing or several, as a flag that can be repeated is."""
    return (
        [] if value is None else list(value) if isinstance(value, list | tuple | set) else [value]
    )


def named_models(predict: Any) -> list[tuple[str | None, Any]]:
    if isinstance(predict, Mapping):
        return [(str(name), model) for name, model in predict.items()]
    return [(None, model) for model in as_list(predict)]


def model_paths(predict: Any) -> list[str]:
    return [str(model) for _, model in named_models(predict) if isinstance(model, str | PathLike)]


def named_columns(corpus: Corpus, given: Any, argument: str, flag: str) -> dict[str, str]:
    """The columns of an argument: a name, several, one column's values, or values by name."""
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        return {
            str(name): str(corpus.column(values, f"{argument}[{name!r}]", flag, str(name)))
            for name, values in given.items()
        }
    names = [given] if isinstance(given, str) else given if _names_columns(corpus, given) else None
    if names is None:
        column = corpus.column(given, argument, flag)
        return {} if column is None else {column: column}
    columns = [str(corpus.column(name, argument, flag)) for name in names]
    if len(set(columns)) < len(columns):
        raise InputError(f"{flag} names one column twice.")
    return dict(zip(columns, columns, strict=True))


def _names_columns(corpus: Corpus, given: Any) -> bool:
    """A list of strings may also be a label for each row, and then they repeat or name nothing."""
    if not isinstance(given, list | tuple) or not all(isinstance(item, str) for item in given):
        return False
    is_set = bool(given) and len(set(given)) == len(given) <= len(corpus.columns)
    return isinstance(given, Names) or (is_set and all(map(corpus.table.find, given)))


def by_model(
    label: str | None,
    read_label: LabelReader,
    scores: dict[str, str],
    models: list[Classifier],
    classes: list[str],
    has_baseline: bool,
) -> list[Target]:
    """A target for each column and model. One of each are one model, unless one is the baseline."""
    sources: list[tuple[str, str | None, Classifier | None]]
    sources = [(name, column, None) for name, column in scores.items()]
    if len(scores) == len(models) == 1 and not has_baseline:
        sources = [(models[0].name, sources[0][1], models[0])]
    else:
        sources += [(model.name, None, model) for model in models]
    sources = sources or [("labels", None, None)]
    names = unique_names(name for name, _, _ in sources)
    known = {name.casefold() for model in models for name in model.classes}
    for name in (name for name in classes if len(models) > 1 and name.casefold() not in known):
        raise InputError(f"No model has the class {quote(name)}.")
    return [
        Target(
            name=name,
            label_column=label,
            read_label=read_label,
            score_column=column,
            model=model,
            classes=model.choose(classes, shared=len(models) > 1) if model else [],
        )
        for name, (_, column, model) in zip(names, sources, strict=True)
    ]


def find_baseline(baseline: object, predict: Any, targets: list[Target]) -> str:
    """The target that it names. Two paths can end alike, so a model's is matched as given."""
    names = [target.name for target in targets]
    given = [str(name or model) for name, model in named_models(predict)]
    given = [*names[: len(names) - len(given)], *given]
    short = [target.model.name if target.model else target.name for target in targets]
    for spellings in (given, short):
        if len(names) > 1 and spellings.count(str(baseline)) == 1:
            return names[spellings.index(str(baseline))]
    raise InputError(
        f"--baseline {quote(baseline, 200)} must be just one of two or more models or score "
        f"columns, written as it was given; the audit has {', '.join(names)}."
    )


def by_class(
    corpus: Corpus,
    labels: dict[str, str],
    label_threshold: float,
    scores: dict[str, str],
    models: list[Classifier],
    classes: list[str],
) -> list[Target]:
    """Each class against the rest: a label column each, or the values of one."""
    if len(models) > 1:
        raise InputError(
            "An audit by class takes one --model. Audit each model in a run of its own."
        )
    model = models[0] if models else None
    is_multi_label = len(labels) > 1
    names = list(labels) if is_multi_label else classes or list(scores) or (model and model.classes)
    if not names:
        raise InputError(
            "--by-class needs the classes: a --score-column named for each, or a --model, with "
            "--model-class for each if it does not name them itself."
        )
    for flag, given in (("--score-column", scores), ("--model-class", classes)):
        if given and len(given) != len(names):
            raise InputError(
                f"The classes are {', '.join(names)}. Give one {flag} for each, in order."
            )
    targets = []
    for index, name in enumerate(names):
        label = labels[name] if is_multi_label else next(iter(labels.values()), None)
        positive = None if is_multi_label else name
        target = Target(
            name=name,
            label_column=label,
            read_label=LabelReader(positive, label_threshold, corpus.classes.get(label or "")),
            score_column=list(scores.values())[index] if scores else None,
            model=model,
            classes=model.choose([(classes or names)[index]]) if model else [],
        )
        targets.append(target)
    return targets
