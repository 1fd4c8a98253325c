"""What the two debiasing experiments share: the comments, the classifier and the intervals."""

import json
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config, minibatch, registry

from spacy_tidal.stats import estimates as stats

from ..common.corpora import locate, read_rows

CONFIG = Path("configs/textcat_clp_cpu.cfg")
FORMAT = 1
RESAMPLES = 1000
# Upstream's table is over ten times the size of the sample that the documented results used.
MOST_ROWS = {"train": 40_000, "val": 5_000}
TUNING_ROWS = 3_000


class Comment(NamedTuple):
    text: str
    toxic: bool
    attack: bool = False


def read_comments(data: Path, *, tune: bool) -> tuple[list[Comment], list[Comment]]:
    """The training and the held-out comments. With `tune`, a slice of the first stands in."""
    rows = read_rows(data, "civil_comments/identities.csv")
    splits = {}
    for split, most in MOST_ROWS.items():
        comments = [as_comment(row) for row in rows if row["split"] == split]
        splits[split] = Random(0).sample(comments, min(most, len(comments)))
    train, held_out = splits["train"], splits["val"]
    if tune:
        size = min(TUNING_ROWS, len(train) // 5)
        train, held_out = train[size:], train[:size]
    if locate(data, "civil_comments/toxicity.csv"):
        train += map(as_comment, read_rows(data, "civil_comments/toxicity.csv"))
    banned = {comment.text for comment in held_out}
    return [comment for comment in train if comment.text not in banned], held_out


def as_comment(row: dict[str, str]) -> Comment:
    attack = float(row.get("identity_attack") or 0) >= 0.5
    return Comment(row["comment_text"], float(row["toxicity"]) >= 0.5, attack)


class Trainer:
    """Trains from the config as `spacy train` does, but tokenizes a text once for all models."""

    def __init__(self, config: Path = CONFIG) -> None:
        self.config = config
        self._blank = spacy.blank("en")
        self._docs: dict[str, Doc] = {}

    def train(
        self, comments: Sequence[Comment], weights: Sequence[float] = (), **overrides: Any
    ) -> Language:
        """`overrides` are the component's, with __ for a dot: counterfactuals__n=1.

        A row is seen, on average, as often in each epoch as its weight says.
        """
        named = {f"components.textcat_clp.{k.replace('__', '.')}": v for k, v in overrides.items()}
        config = load_config(self.config, overrides=named, interpolate=True)
        nlp = load_model_from_config(config, vocab=self._blank.vocab, auto_fill=True)
        nlp.tokenizer = self._blank.tokenizer
        settings = config["training"]
        fix_random_seed(settings["seed"])
        optimizer = registry.resolve({"optimizer": settings["optimizer"]})["optimizer"]
        examples = [self._example(comment) for comment in comments]
        nlp.initialize(lambda: examples)
        classifier: Any = nlp.get_pipe("textcat_clp")
        random, step = Random(settings["seed"]), 0
        while True:
            epoch = examples
            if any(weight != 1 for weight in weights):
                pairs = zip(examples, weights, strict=True)
                epoch = [one for one, weight in pairs for _ in range(int(weight + random.random()))]
            for batch in minibatch(random.sample(epoch, len(epoch)), settings["batcher"]["size"]):
                classifier.update(batch, drop=settings["dropout"], sgd=optimizer)
                optimizer.step_schedules()
                if (step := step + 1) == settings["max_steps"]:
                    return nlp

    def scores(self, nlp: Language, texts: Sequence[str]) -> np.ndarray:
        """The probability of toxicity of each text."""
        classifier: Any = nlp.get_pipe("textcat_clp")
        batches = minibatch(map(self._doc, texts), 1000)
        return np.concatenate([classifier.predict(docs)[:, 0] for docs in batches])

    def _doc(self, text: str) -> Doc:
        if text not in self._docs:
            self._docs[text] = self._blank.make_doc(text)
        return self._docs[text]

    def _example(self, comment: Comment) -> Example:
        # The classifier reads only the labels of a reference, so it needs no tokens.
        reference = Doc(self._blank.vocab, user_data={"identity_attack": comment.attack})
        reference.cats = {"toxic": float(comment.toxic)}
        return Example(self._doc(comment.text), reference)


def auc(positives: np.ndarray, negatives: np.ndarray) -> stats.Estimate:
    return stats.auc(stats.Sample(np.sort(positives)), stats.Sample(np.sort(negatives)))


def resamples(n: int) -> np.ndarray:
    """Rows of indices for a bootstrap. The same each time, so that models are compared in pairs."""
    return np.random.default_rng(0).integers(n, size=(RESAMPLES, n))


def interval(value: float, draws: Any) -> dict[str, float]:
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return {"value": float(value), "low": float(low), "high": float(high)}


def figure(estimate: stats.Estimate) -> dict[str, float]:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def auc_change(labels: np.ndarray, scores: np.ndarray, base: np.ndarray) -> dict[str, float]:
    def change(rows: Any) -> float:
        y, ours, theirs = labels[rows], scores[rows], base[rows]
        return auc(ours[y], ours[~y]).value - auc(theirs[y], theirs[~y]).value

    return interval(change(slice(None)), [change(rows) for rows in resamples(len(labels))])


def cell(figure: dict[str, float] | None, pattern: str = ".3f", scale: float = 1) -> str:
    if figure is None:
        return "-"
    value, low, high = (format(figure[key] * scale, pattern) for key in ("value", "low", "high"))
    return f"{value} ({low} to {high})"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


def save(path: Path, results: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": FORMAT, **results}, indent=1) + "\n", "utf-8")
