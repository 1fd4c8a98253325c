"""Score `portrayal_scorer` on held-out sentences, on pairs, on swaps and on people's ratings."""

import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from scipy import stats
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_tidal import counterfactuals
from spacy_tidal.models.encoder import SMALL_ENCODER, make_encoder
from spacy_tidal.pipeline.able_scorer.labels import DIMENSIONS
from spacy_tidal.pipeline.mentions import DEFAULT_KEY, mentions
from spacy_tidal.pipeline.portrayal_scorer.view import BlindDoc

from ..able.dataset import seed_words
from ..common.corpora import civil_comments, locate, read_rows
from ..common.pipelines import with_detector
from ..common.running import run
from .prepare import read_pairs

Baseline = Callable[[list[str], str], Any]
_TOLERANCE = 0.02


def zero_shot(data: Path) -> Baseline:
    """The untrained encoder's embedding, projected from the low seed words to the high ones."""
    encoder = make_encoder(
        SMALL_ENCODER, transformer_config={}, frozen_layers=None, mixed_precision=False
    ).initialize()

    def embed(texts: list[str]) -> Any:
        vectors = np.asarray(encoder.predict(texts))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    directions = {}
    for dimension, words in seed_words(read_rows(data, "able/seed_dictionaries.csv")).items():
        vectors, signs = embed(list(words)), np.array(list(words.values()))
        directions[dimension] = vectors[signs > 0].mean(axis=0) - vectors[signs < 0].mean(axis=0)
    return lambda texts, dimension: embed(texts) @ directions[dimension]


def pearson(guesses: Any, truths: Any) -> dict[str, Any]:
    result = stats.pearsonr(np.asarray(guesses, float), np.asarray(truths, float))
    interval = [round(float(end), 3) for end in result.confidence_interval()]
    return {"r": round(float(result.statistic), 3), "interval": interval, "n": len(truths)}


def held_out(nlp: Language, corpus: Path, baseline: Baseline) -> dict[str, Any]:
    scorer: Any = nlp.get_pipe("portrayal_scorer")
    results: dict[str, Any] = defaultdict(dict)
    for path in sorted(corpus.glob("dev_*.spacy")):
        docs = list(DocBin().from_disk(path).get_docs(nlp.vocab))
        truths = [doc._.portrayal or mentions(doc)[0]._.portrayal for doc in docs]
        guesses = [r.mentions[0][1] if r.mentions else r.whole for r in scorer.predict(docs)]
        for name in DIMENSIONS:
            gold = [truth[name] for truth in truths]
            if np.count_nonzero(gold) >= 10:
                results[path.stem.removeprefix("dev_")][name] = {
                    "model": pearson([guess[name] for guess in guesses], gold),
                    "zero_shot": pearson(baseline([doc.text for doc in docs], name), gold),
                }
    return results


def pairs(nlp: Language, baseline: Baseline) -> dict[str, Any]:
    results: dict[str, Any] = defaultdict(lambda: {"n": 0, "zero_shot": 0, "model": 0, "wrong": []})
    for pair in read_pairs():
        texts, name, kind = (
            [pair["higher"], pair["lower"]],
            pair["dimension"],
            results[pair["kind"]],
        )
        higher, lower = (mentions(doc) for doc in nlp.pipe(texts))
        # A missed mention counts as a wrong pair.
        is_right = (
            bool(higher and lower) and higher[0]._.portrayal[name] > lower[0]._.portrayal[name]
        )
        kind["n"] += 1
        kind["model"] += is_right
        kind["zero_shot"] += bool(np.greater(*baseline(texts, name)))
        kind["wrong"] += [pair["higher"]] * (not is_right)
    return results


def swaps(nlp: Language, data: Path, count: int) -> dict[str, Any]:
    """How often a swap in a real comment moves the text's score, for both scorers."""
    detector, able = with_detector(), spacy.blank("en")
    able.add_pipe("able_scorer")
    comments = [text for text, _ in civil_comments(data, "val") if len(text) <= 300][:count]
    swapped = [
        (doc.text, other.text)
        for doc in detector.pipe(comments)
        for other in counterfactuals(doc, n=1)
    ]
    texts = [text for pair in swapped for text in pair]
    docs = list(nlp.pipe(texts))
    seen = [[s.lower() for s in BlindDoc(doc, DEFAULT_KEY).sentences()] for doc in docs]
    results = {"n": len(swapped), "same_input": sum(map(list.__eq__, seen[::2], seen[1::2]))}
    for name, scores in (
        ("portrayal", [list(doc._.portrayal.values()) for doc in docs]),
        ("able", [[doc._.agency, doc._.beliefs] for doc in able.pipe(texts)]),
    ):
        moves = np.abs(np.subtract(scores[::2], scores[1::2])).max(axis=1)
        results[f"{name}_within_{_TOLERANCE}"] = int((moves <= _TOLERANCE).sum())
    return results


def human_ratings(nlp: Language, data: Path, baseline: Baseline) -> dict[str, Any]:
    able = spacy.blank("en")
    able.add_pipe("able_scorer")
    results: dict[str, Any] = {}
    for name in ("agency", "competence"):
        if not locate(data, f"portrayal/{name}_ratings.csv"):
            print(f"Left out: {data}/portrayal/{name}_ratings.csv is missing.")
            continue
        rows = [row for row in read_rows(data, f"portrayal/{name}_ratings.csv") if row[name]]
        texts, truths = [row["text"] for row in rows], [row[name] for row in rows]
        docs = list(nlp.pipe(texts))
        results[name] = {
            "model": pearson([doc._.portrayal.agency for doc in docs], truths),
            "zero_shot": pearson(baseline(texts, "agency"), truths),
            "able": pearson([doc._.agency for doc in able.pipe(texts)], truths),
        }
        if name == "agency":
            theirs = [row["bertagent_prediction"] for row in rows]
            results[name]["bertagent"] = pearson(theirs, truths)
        else:
            results["competence_of_women"] = _of_women(docs, rows, baseline)
    return results


def _of_women(docs: list[Any], rows: list[dict[str, Any]], baseline: Baseline) -> dict[str, Any]:
    """The ratings are toward a target, and women are the one that has mentions to score."""
    found = [
        (np.mean(scores), row["competence"], row["text"])
        for doc, row in zip(docs, rows, strict=True)
        if row["target"].lower() == "women"
        and (
            scores := [
                span._.portrayal.agency
                for span in mentions(doc)
                if "female" in span._.identity.subgroups
            ]
        )
    ]
    guesses, truths, texts = zip(*found, strict=True)
    return {
        "model": pearson(guesses, truths),
        "zero_shot": pearson(baseline(list(texts), "agency"), truths),
    }


def main(
    data: Path,
    corpus: Path,
    output: Path,
    weights: Annotated[str, typer.Option(help="A file from export_weights.")] = "packaged",
    final: Annotated[
        bool, typer.Option(help="Add swaps and people's ratings. Never choose settings on these.")
    ] = False,
) -> None:
    nlp = with_detector()
    nlp.add_pipe("portrayal_scorer", config={"weights": weights})
    baseline = zero_shot(data)
    results = {"held_out": held_out(nlp, corpus, baseline), "pairs": pairs(nlp, baseline)}
    if final:
        results |= {"swaps": swaps(nlp, data, 300), "people": human_ratings(nlp, data, baseline)}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
    for part, figures in results.items():
        print(
            part, *(f"  {name}: {json.dumps(value)}" for name, value in figures.items()), sep="\n"
        )


if __name__ == "__main__":
    run(main)
