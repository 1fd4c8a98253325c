"""The comparison of settings behind configs/able_small.cfg. No held-out target is scored in it.

Of the 79 targets, 39 are held out by none of the five splits. They make two folds. Each fold is
scored by a model that was trained on all the other targets.
"""

from collections.abc import Mapping
from typing import NamedTuple

from thinc.api import Config

from spacy_tidal.models.encoder import SCORING_ENCODER, SMALL_ENCODER

from .accuracy import BASELINES
from .dataset import AbRow, split_by_target, with_seed_words
from .results import Result
from .runs import by_target, cached, guess, mean_accuracy, train_able
from .study import Study

SPLITS = range(5)


class Candidate(NamedTuple):
    encoder: str
    frozen_layers: int
    head_rate: float
    seed_words: bool

    def overrides(self) -> Mapping[str, object]:
        scorer = "components.able_scorer"
        return {
            f"{scorer}.model.name": self.encoder,
            f"{scorer}.model.frozen_layers": self.frozen_layers,
            f"{scorer}.head_rate": self.head_rate,
        }


# Each trains six layers, which is as many as fit the 12 MB of the packaged file.
CANDIDATES = (
    Candidate(SMALL_ENCODER, 0, 1.0, seed_words=False),
    Candidate(SMALL_ENCODER, 0, 10.0, seed_words=True),
    Candidate(SCORING_ENCODER, 6, 10.0, seed_words=True),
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


def validate(
    study: Study, candidate: Candidate, train: list[AbRow], test: list[AbRow]
) -> dict[str, list[float]]:
    config: Config = study.config(candidate.overrides())
    if candidate.seed_words:
        train = with_seed_words(train, study.labeller)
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
        lines.append([*map(str, candidate), mean_accuracy(first | second)])
    for name, baseline in BASELINES.items():
        first, second = (by_target(test, baseline(train, test)) for train, test in folds)
        lines.append([name, *[""] * (len(Candidate._fields) - 1), mean_accuracy(first | second)])
    columns = ["Encoder", "Frozen layers", "Head rate", "Seed words"]
    title = f"Accuracy on agency / beliefs over the {len(first | second)} validation targets"
    return [Result(title, [*columns, "Accuracy"], lines)]
