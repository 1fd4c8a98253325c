"""Table 2: how the AB data set's scores are distributed."""

from statistics import fmean

from spacy_tidal.pipeline.able_scorer.labels import DIMENSIONS

from .results import Result
from .study import PUBLISHED, Study


def table2(study: Study) -> list[Result]:
    labeller = study.labeller
    lines = []
    for dimension in DIMENSIONS:
        for source, scores in (
            ("words", [labeller.word_score(row.text, dimension) for row in study.rows]),
            ("group", [labeller.group_score(row.group, dimension) for row in study.rows]),
            ("final", [getattr(row, dimension) for row in study.rows]),
        ):
            shares = [scores.count(score) / len(scores) for score in (-1, 0, 1)]
            *percents, mean = PUBLISHED["table2"][dimension][source]
            paper = [percent / 100 for percent in percents]
            lines.append([dimension, source, shares, paper, fmean(scores), mean])
    columns = ["Dimension", "Score of", "Share −1 / 0 / +1", "Paper", "Mean", "Paper's mean"]
    return [Result(f"Table 2: the scores of {len(study.rows):,} sentences", columns, lines)]
