"""The comparison of settings behind configs/able_small.cfg. No held-out target is scored in it.

Of the 79 targets, 39 are held out by none of the five splits. They make two folds. Each fold is
scored by a model that was trained on all the other targets.
"""

import random
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from thinc.api import Config

from spacy_tidal.training.ab_dataset import AbRow, Labeller, split_by_target

from ..prepare_able import read_labeller
from .accuracy import BASELINES
from .results import Result
from .runs import by_target, cached, guess, mean_accuracy, train_able
from .study import Study

SPLITS = range(5)


class Candidate(NamedTuple):
    learn_rate: float
    frozen_layers: int
    triplet_weight: float
    dropout: float = 0.1
    steps: int = 200
    swapped: float = 0.0

    def overrides(self) -> Mapping[str, float]:
        scorer = "components.able_scorer"
        return {
            "training.max_steps": self.steps,
            "training.optimizer.learn_rate.initial_rate": self.learn_rate,
            f"{scorer}.model.frozen_layers": self.frozen_layers,
            f"{scorer}.triplet_weight": self.triplet_weight,
            f"{scorer}.model.transformer_config.hidden_dropout_prob": self.dropout,
        }


CANDIDATES = (
    Candidate(2e-4, 0, 0.1),
    Candidate(2e-4, 0, 1.0),
    Candidate(5e-4, 3, 1.0),
    Candidate(5e-4, 3, 1.0, swapped=0.5),
)


def inner_folds(rows: list[AbRow]) -> list[tuple[list[AbRow], list[AbRow]]]:
    """Each fold's training and validation rows. A group's targets alternate between the folds."""
    held_out = {row.target for seed in SPLITS for row in split_by_target(rows, seed)[1]}
    free = sorted({(row.group, row.target) for row in rows if row.target not in held_out})
    folds = [{target for _, target in free[start::2]} for start in (0, 1)]
    return [
        ([r for r in rows if r.target not in fold], [r for r in rows if r.target in fold])
        for fold in folds
    ]


def swap_targets(rows: Sequence[AbRow], share: float, labeller: Labeller) -> list[AbRow]:
    """Give a share of the rows another of their targets, with its labels.

    Capitals keep places and peoples apart from roles.
    """
    rng = random.Random(0)
    donors = {upper: [r for r in rows if r.target[0].isupper() == upper] for upper in (False, True)}
    swapped = []
    for row in rows:
        if rng.random() < share:
            donor = rng.choice(donors[row.target[0].isupper()])
            text = re.sub(re.escape(row.target), donor.target, row.text, flags=re.IGNORECASE)
            row = AbRow(text, donor.target, donor.group, *labeller.label(text, donor.group))
        swapped.append(row)
    return swapped


def validate(
    study: Study, candidate: Candidate, train: list[AbRow], test: list[AbRow]
) -> dict[str, list[float]]:
    config: Config = study.config(candidate.overrides())
    train = swap_targets(train, candidate.swapped, read_labeller(study.data, study.group_scores))
    return cached(
        study.metrics,
        "tune",
        [config, train, test],
        lambda: by_target(test, guess(train_able(config, train, study.gpu), test)),
    )


def tune(study: Study) -> list[Result]:
    folds, lines = inner_folds(study.rows), []
    for candidate in CANDIDATES:
        first, second = (validate(study, candidate, *fold) for fold in folds)
        lines.append([*(f"{value:g}" for value in candidate), mean_accuracy(first | second)])
    for name, baseline in BASELINES.items():
        first, second = (by_target(test, baseline(train, test)) for train, test in folds)
        lines.append([name, *[""] * (len(Candidate._fields) - 1), mean_accuracy(first | second)])
    columns = ["Learning rate", "Frozen layers", "λ", "Dropout", "Steps", "Targets swapped"]
    title = f"Accuracy on agency / beliefs over the {len(first | second)} validation targets"
    return [Result(title, [*columns, "Accuracy"], lines)]
