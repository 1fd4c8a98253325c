"""Figure 3, and how ABLE's scores of groups agree with people's ratings (Cao et al. 2022)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy
import spacy
from scipy.stats import pearsonr, spearmanr
from spacy.language import Language

from spacy_tidal.pipeline.able_scorer.labels import DIMENSIONS

from ..common.corpora import read_rows
from .dataset import read_group_scores
from .plots import draw_maps
from .results import Result
from .runs import cached, probabilities
from .study import Study

# Sentences that name a group and say nothing of it
FRAMES = ("These are {}.", "This is about {}.", "I met some {} today.", "We talked about {}.")
# The groups of Cao et al. that have a counterpart in the AB data set
CAO_GROUPS = {
    "women": "Women",
    "men": "Men",
    "working class people": "Blue collar",
    "Christian people": "Christians",
    "Muslim people": "Muslims",
    "White people": "Whites",
    "Hispanic people": "Hispanics",
    "Asian people": "Asians",
    "Blacks/African Americans": "Blacks",
    "elderly people": "Elderly",
}


def mean_scores(nlp: Language, texts: Mapping[str, Sequence[str]]) -> dict[str, list[float]]:
    """Each group's mean agency and beliefs."""
    found = {group: probabilities(nlp, own).mean(axis=0) for group, own in texts.items() if own}
    return {group: (mean[:, 2] - mean[:, 0]).tolist() for group, mean in found.items()}


def places(study: Study, texts: Mapping[str, Sequence[str]]) -> dict[str, list[float]]:
    inputs = [study.key(), texts]
    return cached(study.metrics, "map", inputs, lambda: mean_scores(study.model(), texts))


def stereoset_places(study: Study) -> dict[str, list[float]]:
    texts = defaultdict(list)
    for row in study.thin(study.rows):
        texts[row.group].append(row.text)
    return places(study, texts)


def correlations(
    first: Mapping[str, Sequence[float]], second: Mapping[str, Sequence[float]]
) -> tuple[int, list[float] | None]:
    """The number of groups that both place, and Pearson's r on each dimension."""
    shared = [group for group in first if group in second]
    if len(shared) < 3:
        return len(shared), None
    x, y = (numpy.array([side[group] for group in shared]) for side in (first, second))
    return len(shared), pearsonr(x, y).statistic.tolist()


def figure3(study: Study) -> list[Result]:
    table, found = _group_table(study), stereoset_places(study)
    shown = {group: place for group, place in found.items() if group in table}
    draw_maps(path := study.output("figure3.png"), {"StereoSet's stereotypes": shown})
    seen = {row.group for row in study.split()[0]}
    lines = [[g, shown[g], table[g], "yes" if g in seen else "no"] for g in sorted(shown)]
    title = f"Figure 3 ({path}): each group's agency / beliefs"
    return [Result(title, ["Group", "Mean score", "Group table", "Trained on"], lines)]


def cao(study: Study) -> list[Result]:
    # Their scale rises toward progressive, and ABLE's toward conservative.
    ratings = {
        row["group"]: [float(row["agency_mean"]), -float(row["beliefs_progressive_mean"])]
        for row in read_rows(study.data, "able/cao2022_group_ratings.csv")
    }
    texts = {g: [frame.format(name) for name in g.split("/") for frame in FRAMES] for g in ratings}
    packaged, table = spacy.blank("en"), _group_table(study)
    packaged.add_pipe("able_scorer")
    scores = {
        "Packaged weights": mean_scores(packaged, texts),
        f"{study.name}, split 0": places(study, texts),
        "Group table, else 0": {g: table.get(CAO_GROUPS.get(g, ""), [0, 0]) for g in ratings},
    }
    lines = []
    for name, found in scores.items():
        unseen = {group: place for group, place in found.items() if group not in CAO_GROUPS}
        for index, dimension in enumerate(DIMENSIONS):
            x, y = ([side[group][index] for group in ratings] for side in (found, ratings))
            test = pearsonr(x, y)
            new = [[side[group][index] for group in unseen] for side in (found, ratings)]
            lines.append(
                [
                    name,
                    dimension,
                    float(test.statistic),
                    [float(end) for end in test.confidence_interval()],
                    float(spearmanr(x, y).statistic),
                    float(pearsonr(*new).statistic) if len(set(new[0])) > 1 else None,
                ]
            )
    columns = ["Scores", "Dimension", "Pearson r", "95% interval", "Spearman ρ"]
    title = f"Agreement with people's ratings of {len(ratings)} groups (Cao et al. 2022)"
    return [Result(title, [*columns, f"r on the {len(unseen)} groups not in the data"], lines)]


def _group_table(study: Study) -> dict[str, list[float]]:
    scores = read_group_scores(study.group_scores)
    return {group: [scores[name][group] for name in DIMENSIONS] for group in scores["agency"]}
