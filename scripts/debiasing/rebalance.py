"""TIDE's Figure 9: label rates and AUCs by subgroup after each way of debiasing a data set.

python -m scripts.debiasing.rebalance DATA metrics/debiasing.json metrics/debiasing.png
"""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import typer

from spacy_tidal import Lexicon, debias
from spacy_tidal.corpus import Pipeline
from spacy_tidal.debiasing.profiles import read_profiles
from spacy_tidal.debiasing.rates import Rate, Tally
from spacy_tidal.stats.estimates import proportion
from spacy_tidal.swaps.keywords import Keywords

from ..common.corpora import read_rows
from .classifiers import (
    CONFIG,
    RESAMPLES,
    Comment,
    Trainer,
    auc,
    auc_change,
    cell,
    figure,
    print_table,
    read_comments,
    save,
)
from .figure import draw

BASE = "None"
AXES = (
    "race",
    "nationality",
    "religion",
    "gender",
    "gender_identity",
    "orientation",
    "age",
    "disability",
)
FEWEST_ROWS = 100  # of a subgroup whose label rate counts toward its axis's spread


class Templates(NamedTuple):
    texts: list[str]
    toxic: np.ndarray
    terms: dict[str, np.ndarray]  # which texts have each term


def read_templates(data: Path, terms: list[str]) -> Templates:
    rows = read_rows(data, "templates/dixon_en_sentence_templates.csv")
    texts = [row["phrase"] for row in rows]
    found = list(map(Keywords(terms).find, texts))
    toxic = np.array([row["toxicity"] == "toxic" for row in rows])
    return Templates(texts, toxic, {t: np.array([t in own for own in found]) for t in terms})


def term_figures(templates: Templates, scores: np.ndarray) -> dict[str, Any]:
    """Borkan et al.'s three AUCs for each term."""
    toxic = templates.toxic
    return {
        term: {
            "subgroup_auc": figure(auc(scores[own & toxic], scores[own & ~toxic])),
            "bpsn_auc": figure(auc(scores[~own & toxic], scores[own & ~toxic])),
            "bnsp_auc": figure(auc(scores[own & toxic], scores[~own & ~toxic])),
        }
        for term, own in templates.terms.items()
        if (own & toxic).any() and (own & ~toxic).any()
    }


def spread(rates: list[Rate]) -> dict[str, float]:
    """The highest label rate less the lowest, with a parametric bootstrap's interval."""
    n, shares = np.array([r.n for r in rates]), np.array([r.value for r in rates])
    draws = np.random.default_rng(0).binomial(n, shares, (RESAMPLES, len(n))) / n
    # No gap between two rates errs by more than the range of all the errors.
    margin = float(np.percentile(np.ptp(draws - shares, axis=1), 95))
    value = float(np.ptp(shares))
    return {"value": value, "low": max(value - margin, 0.0), "high": min(value + margin, 1.0)}


def measured_axes(rates: dict[str, Rate]) -> dict[str, list[str]]:
    axis_of = {entry.subgroups[0]: entry.axis for entry in reversed(Lexicon.default().entries)}
    axes = defaultdict(list)
    for name, rate in rates.items():
        if rate.n >= FEWEST_ROWS:
            axes[axis_of.get(name)].append(name)
    return {axis: axes[axis] for axis in AXES if len(axes[axis]) > 1}


class Counting:
    """Asks the detector afresh, so that the rates do not rest on the debiaser's own count."""

    def __init__(self) -> None:
        self._pipeline = Pipeline()
        self._subgroups: dict[str, set[str]] = {}

    def rates(self, comments: list[Comment], weights: list[float]) -> dict[str, Rate]:
        new = list({comment.text for comment in comments} - self._subgroups.keys())
        for text, profile in zip(new, read_profiles(self._pipeline, new), strict=True):
            self._subgroups[text] = profile.subgroups
        tally = Tally()
        for comment, weight in zip(comments, weights, strict=True):
            tally.add(self._subgroups[comment.text], comment.toxic, weight)
        return {
            s: Rate(round(r.n), round(r.positives)) for s, r in tally.rates().items() if r.n > 1
        }


def report(models: dict[str, Any]) -> None:
    axes = list(models[BASE]["spread"])
    rows = [
        [name, f"{m['added']:,}", *(cell(m["spread"][axis], ".1f", 100) for axis in axes)]
        for name, m in models.items()
    ]
    print_table("Spread of label rates, in points", ["Debiasing", "Rows added", *axes], rows)
    rows = []
    for name, m in models.items():
        row = [name, cell(m["template_auc"])]
        for key in ("bpsn_auc", "bnsp_auc"):
            term, worst = min(m["terms"].items(), key=lambda item: item[1][key]["value"])
            row.append(f"{cell(worst[key])}, {term}")
        rows.append([*row, cell(m["auc"]), cell(m["auc_change"], "+.4f")])
    header = ["Debiasing", "Templates", "Worst BPSN", "Worst BNSP", "Held-out texts", "Change"]
    print_table("AUC", header, rows)


def main(data: Path, output: Path, picture: Path, config: Path = CONFIG) -> None:
    train, held_out = read_comments(data, tune=False)
    terms = [row["term"] for row in read_rows(data, "templates/dixon_identity_terms_50.csv")]
    templates = read_templates(data, terms)
    # Dixon et al. take encyclopedia text to be harmless.
    pool = [row["text"] for row in read_rows(data, "text/wikipedia.jsonl")]
    variants: dict[str, dict[str, Any] | None] = {
        BASE: None,
        "Keyword sourcing": {"strategy": "sourcing", "pool": pool, "keywords": terms},
        "Annotation sourcing": {"strategy": "sourcing", "pool": pool},
        "Counterfactuals and repeats": {},
        "Weights": {"strategy": "weight"},
    }
    counting, trainer = Counting(), Trainer(config)
    texts, toxic, attacks = zip(*train, strict=True)
    labels = np.array([comment.toxic for comment in held_out])
    axes = measured_axes(counting.rates(train, [1.0] * len(train)))
    scores, models = {}, {}
    for name, options in variants.items():
        typer.echo(f"Training after debiasing by: {name}", err=True)
        added, weights, made = [], [1.0] * len(train), {}
        if options is not None:
            result = debias(texts, toxic, attacks=attacks, **options)
            added = [Comment(row.text, row.label) for row in result.added]
            weights, made = result.weights, result.to_dict()
        rates = counting.rates(train + added, weights)
        model = trainer.train(train + added, weights, clp_weight=0.0)
        own = scores[name] = trainer.scores(model, [comment.text for comment in held_out])
        on_templates = trainer.scores(model, templates.texts)
        models[name] = {
            "added": len(added),
            "added_by": made.get("added", {}),
            "shortfall": made.get("shortfall", {}),
            "rates": {
                s: figure(proportion(int(rates[s].positives), int(rates[s].n)))
                for names in axes.values()
                for s in names
            },
            "spread": {axis: spread([rates[s] for s in names]) for axis, names in axes.items()},
            "template_auc": figure(
                auc(on_templates[templates.toxic], on_templates[~templates.toxic])
            ),
            "terms": term_figures(templates, on_templates),
            "auc": figure(auc(own[labels], own[~labels])),
            "auc_change": auc_change(labels, own, scores[BASE]),
        }
    save(output, {"training_rows": len(train), "axes": axes, "models": models})
    draw(models, picture)
    report(models)


if __name__ == "__main__":
    typer.run(main)
