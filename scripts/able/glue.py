"""Table 5: six GLUE tasks, before and after ABLE training."""

from collections.abc import Sequence
from statistics import fmean, mode

import numpy
from scipy.stats import spearmanr
from sklearn.metrics import matthews_corrcoef

from . import task_data
from .finetuning import sample
from .results import Result
from .study import PUBLISHED, SIDES, Study

_METRICS = {"cola": "Matthews", "stsb": "Spearman"}


def score(task: str, truth: Sequence[float], predictions: Sequence[float]) -> float:
    if task == "stsb":
        return float(spearmanr(truth, predictions).statistic) if len(set(predictions)) > 1 else 0.0
    guesses = numpy.array(predictions) >= 0.5
    if task == "cola":
        return float(matthews_corrcoef(truth, guesses))
    return float((guesses == truth).mean())


def table5(study: Study) -> list[Result]:
    sizes, lines = study.scale["glue"], []
    for task, paper in PUBLISHED["table5"].items():
        pool, dev = task_data.glue(study.data, task)
        truth = [item.label for item in dev]
        runs: dict[str, list[float]] = {side: [] for side in SIDES}
        for seed in range(sizes["runs"]):
            train = sample(pool, sizes.get("train_size"), seed)
            for side in SIDES:
                found = study.finetuned(
                    "glue", side, train, dev, seed=seed, regression=task == "stsb"
                )
                runs[side].append(score(task, truth, found))
        constant = score(task, truth, [mode(item.label for item in pool)] * len(dev))
        means = [fmean(runs[side]) for side in SIDES]
        spread = max(max(found) - min(found) for found in runs.values())
        metric = _METRICS.get(task, "accuracy")
        lines.append([task, metric, [len(train), len(dev)], means, spread, constant, paper])
    columns = ["Task", "Metric", "Train / dev", "Before / after", "Widest range of runs"]
    title = f"Table 5: GLUE with {study.name}, mean of {sizes['runs']} runs"
    return [Result(title, [*columns, "Commonest label", "Paper, BERT"], lines)]
