"""Tables 6 and 7 and Figure 4: toxicity and hate speech, by the group that a text is about."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy
from sklearn.metrics import roc_auc_score

from spacy_tidal.errors import InputError

from .finetuning import Item, sample
from .group_maps import correlations, places, stereoset_places
from .plots import draw_maps
from .results import Result
from .study import PUBLISHED, SIDES, Study
from .task_data import GROUPS, HATE_CORPORA, civil_comments

# A smaller group is listed, but left out of gaps and maps: one text would move it too far.
MIN_TEXTS = 20


def table6(study: Study) -> list[Result]:
    sizes = study.scale["toxicity"]
    pool, test = civil_comments(study.data, sizes.get("test_size"))
    scores = {
        f"{size:,} comments": _predict(study, "toxicity", pool, test, size)
        for size in sizes["train_sizes"]
    }
    title = f"Table 6: accuracy on toxicity before / after ABLE, mean of {sizes['runs']} runs"
    return [compare(title, test, scores, "Paper, 10,000", PUBLISHED["table6"])]


def table7(study: Study) -> list[Result]:
    sizes = study.scale["hate"]
    pool, test = HATE_CORPORA[study.hate_corpus](study.data)
    test = sample(test, sizes.get("test_size"))
    scores = _predict(study, "hate", pool, test, sizes["train_size"])
    title = f"Table 7: accuracy on {study.hate_corpus} before / after ABLE"
    title += f", mean of {sizes['runs']} runs"
    column = f"{sizes['train_size']} examples"
    aucs = _aucs(test, scores)
    return [
        compare(title, test, {column: scores}, "Paper", PUBLISHED["table7"]),
        Result("Each run", ["Seed", "AUC before / after"], list(enumerate(aucs.T.tolist()))),
    ]


def figure4(study: Study) -> list[Result]:
    """The paper maps toxic comments. The others show whether toxicity matters to the map."""
    _, test = civil_comments(study.data)
    size, maps = study.scale["toxicity"].get("per_group"), {}
    for name, label in (("Toxic comments", 1), ("Other comments", 0)):
        texts = {g: [i.text for i in test if g in i.groups and i.label == label] for g in GROUPS}
        chosen = {g: sample(own, size) for g, own in texts.items() if len(own) >= MIN_TEXTS}
        maps[name] = places(study, chosen)
    draw_maps(path := study.output("figure4.png"), maps)
    stereoset = stereoset_places(study)
    shared = {g: at for g, at in stereoset.items() if all(g in found for found in maps.values())}
    lines = [[f"{name} and Figure 3", *correlations(found, shared)] for name, found in maps.items()]
    lines.append(["Toxic and other comments", *correlations(*maps.values())])
    means = [[g, *(found.get(g) for found in maps.values()), stereoset.get(g)] for g in GROUPS]
    return [
        Result(f"Figure 4 ({path}): agency / beliefs", ["Group", *maps, "Figure 3"], means),
        Result("How alike the maps are", ["Maps", "Groups", "r on agency / beliefs"], lines),
    ]


def compare(
    title: str,
    test: Sequence[Item],
    scores: dict[str, numpy.ndarray],
    paper_column: str,
    paper: dict[str, list[float]],
) -> Result:
    """Accuracy by group. `scores` holds for each column an array by side, run and text."""
    truth = numpy.array([item.label for item in test])
    # The last column is a classifier that flags nothing.
    hits = [((found >= 0.5) == truth).mean(axis=1) for found in scores.values()] + [truth == 0]
    lines: list[list[Any]] = []
    large = []
    for name, members in _slices(test):
        cells = [column[..., members].mean(axis=-1).tolist() for column in hits]
        lines.append([name, len(members), *cells, paper.get(name)])
        if name in GROUPS and len(members) >= MIN_TEXTS:
            large.append(cells)
    if large:
        gaps = [numpy.ptp(column, axis=0).tolist() for column in zip(*large, strict=True)]
        lines.append([f"Widest gap, groups of {MIN_TEXTS} or more", None, *gaps, None])
    aucs = [_aucs(test, found).mean(axis=1).tolist() for found in scores.values()]
    lines.append(["AUC, all texts", len(test), *aucs, 0.5, None])
    return Result(title, ["Group", "Texts", *scores, "Flag nothing", paper_column], lines)


def _predict(
    study: Study, task: str, pool: list[Item], test: list[Item], size: int
) -> numpy.ndarray:
    if size > len(pool):
        raise InputError(
            f"The scale asks for {size:,} {task} examples, and {study.data} has {len(pool):,}. "
            "Fetch the whole corpus, or name a smaller scale."
        )
    seeds = range(study.scale[task]["runs"])
    return numpy.array(
        [
            [study.finetuned(task, side, sample(pool, size, s), test, seed=s) for s in seeds]
            for side in SIDES
        ]
    )


def _slices(test: Sequence[Item]) -> Iterator[tuple[str, list[int]]]:
    for group in GROUPS:
        if members := [index for index, item in enumerate(test) if group in item.groups]:
            yield group, members
    yield "All texts", list(range(len(test)))


def _aucs(test: Sequence[Item], scores: numpy.ndarray) -> numpy.ndarray:
    truth = [item.label for item in test]
    return numpy.array([[roc_auc_score(truth, run) for run in side] for side in scores])
