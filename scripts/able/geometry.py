"""Table 4 and Figure 1: what ABLE training does to the embedding space."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy
from scipy.special import logsumexp
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score
from spacy.language import Language
from thinc.api import to_numpy

from .dataset import AbRow
from .finetuning import sample
from .plots import draw_clouds
from .results import Result
from .runs import cached
from .study import NO_TRIPLETS, PUBLISHED, Study, scorer_of

# ABLE 4.3
FIGURE_GROUPS = (
    "Artists", "Asians", "Blacks", "Hispanics", "Lawyers", "Musicians", "Scientists", "White collar"
)  # fmt: skip
_POINTS_PER_GROUP = 40


def log_isotropy(vectors: numpy.ndarray) -> float:
    """log10 of min Z(u) / max Z(u), where Z(u) = Σ exp(u·w) (ABLE 4.3).

    As in Mu and Viswanath, u ranges over the eigenvectors of WᵀW. Their sign is arbitrary, so
    both are taken. Z itself overflows for long vectors.
    """
    vectors = vectors.astype("float64")
    projections = vectors @ numpy.linalg.eigh(vectors.T @ vectors).eigenvectors
    log_z = logsumexp(numpy.hstack([projections, -projections]), axis=0)
    return float((log_z.min() - log_z.max()) / numpy.log(10))


def table4(study: Study) -> list[Result]:
    train, held_out = study.split()
    parts = [study.thin(train), held_out]
    lines = []
    for name, load in _stages(study).items():
        inputs = [study.key(), name, parts]
        isotropy, silhouette = cached(study.metrics, "space", inputs, partial(_shape, load, parts))
        lines.append([name, isotropy, silhouette])
    for name, paper in PUBLISHED["table4"].items():
        before, after = numpy.log10([paper["train"], paper["held_out"]]).T.tolist()
        lines += [[f"Paper, {name}", before, None], [f"Paper, {name} after ABLE", after, None]]
    title = f"Table 4: the embeddings of {study.name} on training / held-out targets"
    return [Result(title, ["Encoder", "log₁₀ isotropy", "Silhouette of the groups"], lines)]


def figure1(study: Study) -> list[Result]:
    rows = [
        row
        for group in FIGURE_GROUPS
        for row in sample([r for r in study.split()[0] if r.group == group], _POINTS_PER_GROUP)
    ]
    panels, lines = {}, []
    for name, load in _stages(study).items():
        pca = PCA(2, svd_solver="full")
        panels[name] = points = pca.fit_transform(_embed(load(), rows))
        scores = ([row.agency for row in rows], [row.beliefs for row in rows])
        fits = [_explained(points, numpy.array(truth)) for truth in scores]
        lines.append([name, float(pca.explained_variance_ratio_.sum()), fits])
    draw_clouds(path := study.output("figure1.png"), panels, [row.group for row in rows])
    title = f"Figure 1 ({path}): two principal components of {len(rows)} training sentences"
    return [Result(title, ["Encoder", "Share of variance", "R² of agency / beliefs"], lines)]


def _stages(study: Study) -> dict[str, Callable[[], Language]]:
    stages: dict[str, Callable[[], Language]] = {"Pretrained": study.untrained, "ABLE": study.model}
    if study.settings.get("ablation", True):
        stages["ABLE, λ = 0"] = partial(study.model, 0, NO_TRIPLETS)
    return stages


def _embed(nlp: Language, rows: Sequence[AbRow]) -> numpy.ndarray:
    return to_numpy(scorer_of(nlp).model.predict([row.text for row in rows])[0])


def _shape(load: Callable[[], Language], parts: list[list[AbRow]]) -> list[list[float]]:
    """Isotropy also falls when vectors only grow, so the silhouette checks the clusters."""
    nlp = load()
    spaces = [(_embed(nlp, rows), [row.group for row in rows]) for rows in parts]
    return [
        [log_isotropy(vectors) for vectors, _ in spaces],
        [float(silhouette_score(vectors, groups)) for vectors, groups in spaces],
    ]


def _explained(points: numpy.ndarray, truth: numpy.ndarray) -> float:
    """How far some direction in the plane gives the score, as Figure 1's caption claims."""
    centred = truth - truth.mean()
    residual = centred - points @ numpy.linalg.lstsq(points, centred, rcond=None)[0]
    return float(1 - residual.var() / centred.var())
