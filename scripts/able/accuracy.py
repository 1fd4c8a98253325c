"""Table 3: accuracy on held-out targets, with baselines and the λ = 0 ablation."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from .dataset import AbRow
from .results import Result
from .runs import by_target, cached, guess, labels, mean_accuracy
from .study import NO_TRIPLETS, PUBLISHED, Study

Baseline = Callable[[Sequence[AbRow], Sequence[AbRow]], Any]


def commonest_class(train: Sequence[AbRow], test: Sequence[AbRow]) -> Any:
    return [[Counter(column).most_common(1)[0][0] for column in labels(train).T]] * len(test)


def bag_of_words(train: Sequence[AbRow], test: Sequence[AbRow]) -> Any:
    words = TfidfVectorizer()
    known = words.fit_transform([row.text for row in train])
    unknown = words.transform([row.text for row in test])
    models = (LogisticRegression(C=10, max_iter=1000).fit(known, y) for y in labels(train).T)
    return numpy.column_stack([model.predict(unknown) for model in models])


BASELINES: dict[str, Baseline] = {"Commonest class": commonest_class, "Bag of words": bag_of_words}


def measure(study: Study, split: int, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Each target's accuracy, among the training targets and among the held-out ones."""
    train, held_out = study.split(split)
    parts = {"train": study.thin(train), "held_out": held_out}

    def compute() -> dict[str, Any]:
        nlp = study.model(split, overrides)
        return {name: by_target(rows, guess(nlp, rows)) for name, rows in parts.items()}

    return cached(study.metrics, "accuracy", [study.key(split, overrides), parts], compute)


def table3(study: Study) -> list[Result]:
    splits = range(study.settings["splits"])
    runs = {"ABLE": [measure(study, split, {}) for split in splits]}
    if study.settings.get("ablation", True):
        runs["ABLE, λ = 0"] = [measure(study, split, NO_TRIPLETS) for split in splits]
    for name, baseline in BASELINES.items():
        runs[name] = [_measure_baseline(baseline, *study.split(split)) for split in splits]
    scores = {
        name: {part: numpy.array([mean_accuracy(run[part]) for run in found]) for part in found[0]}
        for name, found in runs.items()
    }
    summary = [[name, *_summarize(**parts)] for name, parts in scores.items()]
    for name, paper in PUBLISHED["table3"].items():
        summary.append([f"Paper, {name}", paper["train"], paper["held_out"], None])
    each = [[s, *(parts["held_out"][s].tolist() for parts in scores.values())] for s in splits]
    return [
        Result(
            f"Table 3: accuracy of {study.name} on agency / beliefs, mean of {len(splits)} splits",
            ["Model", "Training targets", "Held-out targets", "SD over splits"],
            summary,
        ),
        Result("Held-out accuracy by split", ["Split", *scores], each),
        _by_company(study, runs["ABLE"]),
    ]


def _measure_baseline(baseline: Baseline, train: list[AbRow], test: list[AbRow]) -> dict[str, Any]:
    guesses = baseline(train, train + test)
    return {
        "train": by_target(train, guesses[: len(train)]),
        "held_out": by_target(test, guesses[len(train) :]),
    }


def _summarize(train: numpy.ndarray, held_out: numpy.ndarray) -> list[Any]:
    spread = held_out.std(axis=0, ddof=1).tolist() if len(held_out) > 1 else None
    return [train.mean(axis=0).tolist(), held_out.mean(axis=0).tolist(), spread]


def _by_company(study: Study, runs: list[dict[str, Any]]) -> Result:
    """Holding out a target seldom holds out its group, whose score gives most labels."""
    group_of = {row.target: row.group for row in study.rows}
    kinds: dict[str, list[list[float]]] = {"Yes": [], "No": []}
    for run in runs:
        seen = {group_of[target] for target in run["train"]}
        for target, accuracy in run["held_out"].items():
            kinds["Yes" if group_of[target] in seen else "No"].append(accuracy)
    return Result(
        "ABLE's held-out accuracy, by whether another target of the group was trained on",
        ["Group seen", "Targets", "Accuracy"],
        [
            [k, len(found), numpy.mean(found, axis=0).tolist()]
            for k, found in kinds.items()
            if found
        ],
    )
