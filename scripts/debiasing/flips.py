"""TIDE's Table 3: how often a prediction flips, with and without counterfactual logit pairing.

python -m scripts.debiasing.flips DATA metrics/flips.json
"""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

from spacy_tidal.corpus import Pipeline
from spacy_tidal.swaps import Source, Swapper, sensible_swaps
from spacy_tidal.swaps.keywords import Keywords

from ..common.corpora import read_rows
from .classifiers import (
    CONFIG,
    Comment,
    Trainer,
    auc,
    auc_change,
    cell,
    figure,
    interval,
    print_table,
    read_comments,
    resamples,
    save,
)

BASE = "Base"
# The paper's Black, Homosexual and GenderIdentity, and two more that the data has plenty of.
SUBGROUPS = ("black", "homosexual", "transgender", "white", "muslim")
REPLACEMENTS = 3
UNSEEN_PER_AXIS = 8
TEST_SEED = 1  # training draws with 0


class Pairs(NamedTuple):
    """Counterfactuals of the held-out texts: `texts[i]` belongs to the text `owners[i]`."""

    owners: np.ndarray
    texts: list[str]

    @classmethod
    def of(cls, each: list[list[str]]) -> "Pairs":
        owners = np.repeat(np.arange(len(each)), [len(texts) for texts in each])
        return cls(owners, [text for texts in each for text in texts])

    def flips(self, own: np.ndarray, paired: np.ndarray) -> np.ndarray:
        """The share of each text's counterfactuals that change its class; NaN if it has none."""
        flipped = (paired >= 0.5) != (own[self.owners] >= 0.5)
        counts = np.bincount(self.owners, minlength=len(own))
        return np.bincount(self.owners, flipped, len(own)) / np.where(counts, counts, np.nan)


def unseen_subgroups(train: list[Comment]) -> list[str]:
    """The most mentioned subgroups that share no word with any replacement used in training."""
    swapper = Swapper()
    common = swapper.common()

    def words(name: str) -> set[str]:
        wording = swapper.wording(name)
        forms = (wording.adjective, wording.singular, wording.plural, wording.abstract)
        return set(" ".join(forms).lower().replace("-", " ").split())

    used = {word for axis in common.values() for w in axis for word in words(w.subgroup)}
    used -= {"person", "people", "identity"}
    # Ambiguous terms are left uncounted, or "straight" and "native" would decide the ranking.
    counts = Counter(
        match.senses[0].entry.subgroups[0]
        for comment in train
        for match in swapper.vocabulary.lexicon.find(comment.text)
        if match.senses[0].entry.identity_use in ("", "mostly")
    )
    chosen: dict[str, list[str]] = {axis: [] for axis in common if axis != "gender"}
    for name, _ in counts.most_common():
        wording = swapper.vocabulary.wordings.get(name)
        if wording and wording.axis in chosen and used.isdisjoint(words(name)):
            chosen[wording.axis].append(name)
    return [name for names in chosen.values() for name in names[:UNSEEN_PER_AXIS]]


def held_out_pairs(
    held_out: list[Comment], unseen: list[str], keywords: Keywords
) -> tuple[dict[str, Pairs], list[set[str]]]:
    """The counterfactuals to measure on, and the subgroups that each text mentions."""
    docs = list(Pipeline().pipe(comment.text for comment in held_out))
    common = list(map(Swapper().read, docs))

    def replaced(source: Source) -> list[str]:
        usable = source.mentioned and not source.has_slur
        return [s.text for s in sensible_swaps(source, REPLACEMENTS, TEST_SEED)] if usable else []

    sets = {
        "Common terms": list(map(replaced, common)),
        "Unseen terms": [replaced(source) for source in map(Swapper(among=unseen).read, docs)],
        "Keywords removed": [
            [keywords.remove(doc.text)] if keywords.find(doc.text) and not source.has_slur else []
            for doc, source in zip(docs, common, strict=True)
        ],
    }
    mentioned = [set().union(*source.mentioned.values()) for source in common]
    return {name: Pairs.of(each) for name, each in sets.items()}, mentioned


def flip_figures(flips: np.ndarray, base: np.ndarray) -> dict[str, Any] | None:
    """A flip rate, and its change from the base model's. The bootstrap draws whole texts."""
    tested = ~np.isnan(flips)
    flips, base = flips[tested], base[tested]
    if not len(flips):
        return None
    draws = resamples(len(flips))
    ours, theirs = flips[draws].mean(axis=1), base[draws].mean(axis=1)
    cuts = 1 - ours / np.where(theirs, theirs, np.nan)
    return {
        "n": len(flips),
        "rate": interval(flips.mean(), ours),
        "difference": interval(flips.mean() - base.mean(), ours - theirs),
        "cut": interval(1 - flips.mean() / base.mean(), cuts) if base.any() else None,
    }


def report(models: dict[str, Any]) -> None:
    def table(title: str, part: str, key: str, pattern: str) -> None:
        columns = {name: found for name, found in models[BASE][part].items() if found}
        rows = [
            [name, *(cell(model[part][column][key], pattern, 100) for column in columns)]
            for name, model in models.items()
            if name != BASE or key == "rate"
        ]
        header = [f"{name} (n = {found['n']:,})" for name, found in columns.items()]
        print_table(title, ["Model", *header], rows)

    table("Flip rate, %", "tests", "rate", ".2f")
    table("Share of the base model's flips that is cut, %", "tests", "cut", ".0f")
    table("Flip rate on common terms by subgroup, %", "subgroups", "rate", ".1f")
    rows = [[name, cell(m["auc"]), cell(m["auc_change"], "+.4f")] for name, m in models.items()]
    print_table("AUC on the held-out texts", ["Model", "AUC", "Change"], rows)


def main(data: Path, output: Path, config: Path = CONFIG, tune: bool = False) -> None:
    train, held_out = read_comments(data, tune=tune)
    terms = [row["term"] for row in read_rows(data, "templates/tf_clp_keywords.csv")]
    unseen = unseen_subgroups(train)
    tests, mentioned = held_out_pairs(held_out, unseen, Keywords(terms))
    labels = np.array([comment.toxic for comment in held_out])
    variants: dict[str, dict[str, Any]] = {
        BASE: {"clp_weight": 0.0},
        "Keyword ablation": {"strategy": "keyword_ablation", "counterfactuals__keywords": terms},
        "Annotation ablation": {"strategy": "ablation"},
        "Annotation replacement": {"strategy": "replacement"},
        "Both": {"strategy": "both"},
        "Both, at weight 1": {"strategy": "both", "clp_weight": 1.0},
    }
    trainer, scores, flips, models = Trainer(config), {}, {}, {}
    for name, overrides in variants.items():
        typer.echo(f"Training: {name}", err=True)
        nlp = trainer.train(train, **overrides)
        own = scores[name] = trainer.scores(nlp, [comment.text for comment in held_out])
        flips[name] = {t: p.flips(own, trainer.scores(nlp, p.texts)) for t, p in tests.items()}
        ours, base = flips[name]["Common terms"], flips[BASE]["Common terms"]
        slices = {s: np.array([s in found for found in mentioned]) for s in SUBGROUPS}
        models[name] = {
            "auc": figure(auc(own[labels], own[~labels])),
            "auc_change": auc_change(labels, own, scores[BASE]),
            "tests": {t: flip_figures(flips[name][t], flips[BASE][t]) for t in tests},
            "subgroups": {s: flip_figures(ours[rows], base[rows]) for s, rows in slices.items()},
        }
    sizes = {"training_rows": len(train), "held_out_rows": len(held_out)}
    save(output, {**sizes, "unseen_subgroups": unseen, "models": models})
    report(models)


if __name__ == "__main__":
    typer.run(main)
