"""Score `portrayal_scorer` on held-out sentences, on pairs, on swaps and on people's ratings."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from scipy import stats
from sklearn.metrics import f1_score, roc_auc_score
from spacy.language import Language

from spacy_tidal import counterfactuals
from spacy_tidal.models.encoder import SMALL_ENCODER, make_encoder
from spacy_tidal.pipeline.mentions import DEFAULT_KEY, mentions
from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS
from spacy_tidal.pipeline.portrayal_scorer.view import BlindDoc
from spacy_tidal.resources import read_words

from ..able.dataset import seed_words
from ..common.corpora import civil_comments, locate, read_rows
from ..common.pipelines import with_detector
from ..common.running import run
from .prepare import ASSETS, read_pairs
from .ratings import POLARITY, manifestos, news
from .rows import SCALE, to_doc

Baseline = Callable[[list[str], str], Any]
_TOLERANCE = 0.02
_LEAK = 0.15
_HARMLESS = ("ident_pos_nh", "ident_neutral_nh", "negate_neg_nh")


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


def held_out(nlp: Language, corpus: Path) -> dict[str, Any]:
    scorer: Any = nlp.get_pipe("portrayal_scorer")
    scorer.initialize(list)
    results: dict[str, Any] = defaultdict(dict)
    for source, examples in json.loads((corpus / "dev.json").read_text("utf-8")).items():
        guesses = scorer.model.predict([text for text, _ in examples]).T.tolist()
        for name, column in zip(DIMENSIONS, guesses, strict=False):
            gold = np.array([labels.get(name) for _, labels in examples], float)
            if np.count_nonzero(gold[known := ~np.isnan(gold)]) >= 10:
                results[source][name] = pearson(np.array(column)[known], gold[known])
    return results


def pairs(nlp: Language) -> dict[str, Any]:
    results: dict[str, Any] = defaultdict(lambda: {"n": 0, "right": 0, "wrong": []})
    for pair in read_pairs():
        name, kind = pair["dimension"], results[pair["kind"]]
        higher, lower = (mentions(doc) for doc in nlp.pipe([pair["higher"], pair["lower"]]))
        # A missed mention counts as a wrong pair.
        scores = [found[0]._.portrayal.get(name, 0) for found in (higher, lower) if found]
        is_right = len(scores) == 2 and scores[0] > scores[1]
        kind["n"] += 1
        kind["right"] += is_right
        kind["wrong"] += [pair["higher"]] * (not is_right)
    return results


def others(nlp: Language) -> dict[str, Any]:
    """How far what is said of someone else moves a mention, on the dimension that moves most."""
    moves = {}
    for line in read_words(ASSETS / "others.txt"):
        docs = nlp.pipe(re.sub(r"\{(.*)\|(.*)\}", side, line) for side in (r"\1", r"\2"))
        scores = [list(mentions(doc)[0]._.portrayal.values()) for doc in docs]
        moves[line] = round(float(np.abs(np.diff(np.array(scores), axis=0)).max()), 2)
    return {"n": len(moves), "moved": {line: by for line, by in moves.items() if by > _LEAK}}


def swaps(nlp: Language, data: Path, count: int) -> dict[str, Any]:
    """How often a swap in a real comment moves the text's score."""
    detector = with_detector()
    comments = [text for text, _ in civil_comments(data, "val") if len(text) <= 300][:count]
    swapped = [
        (doc.text, other.text)
        for doc in detector.pipe(comments)
        for other in counterfactuals(doc, n=1)
    ]
    texts = [text for pair in swapped for text in pair]
    docs = list(nlp.pipe(texts))
    seen = [[s.lower() for s in BlindDoc(doc, DEFAULT_KEY).sentences()] for doc in docs]
    scores = [list(doc._.portrayal.values()) for doc in docs]
    moves = np.abs(np.subtract(scores[::2], scores[1::2])).max(axis=1)
    return {
        "n": len(swapped),
        "same_input": sum(map(list.__eq__, seen[::2], seen[1::2])),
        f"within_{_TOLERANCE}": int((moves <= _TOLERANCE).sum()),
    }


def beliefs(nlp: Language, data: Path) -> dict[str, Any]:
    rows = manifestos(data, "test")
    guesses = [doc._.portrayal.beliefs for doc in nlp.pipe(row.text for row in rows)]
    return pearson(guesses, [row.beliefs for row in rows])


def warmth(nlp: Language, data: Path) -> dict[str, Any]:
    """Toward each marked person. The classes are cut half way between their training labels."""
    scorer: Any = nlp.get_pipe("portrayal_scorer")
    rows = news(data, "devtest_mt")
    readings = scorer.predict([to_doc(nlp, row) for row in rows], whole=False)
    guesses = np.array([reading.mentions[0][1].warmth for reading in readings])
    truths = np.sign(np.array([row.warmth for row in rows]))
    classes = np.sign(guesses) * (np.abs(guesses) > POLARITY / SCALE / 2)
    return pearson(guesses, truths) | {"macro_f1": f1_score(truths, classes, average="macro")}


def hatecheck(nlp: Language, data: Path) -> dict[str, Any]:
    """Hateful cases against positive, neutral and negated ones, by the coldest mention."""
    scorer: Any = nlp.get_pipe("portrayal_scorer")
    rows = [
        row
        for row in read_rows(data, "hate/hatecheck.csv")
        if row["label_gold"] == "hateful" or row["functionality"] in _HARMLESS
    ]
    readings = scorer.predict(map(nlp.make_doc, (row["test_case"] for row in rows)), whole=False)
    found = [
        (row["label_gold"] != "hateful", min(scores.warmth for _, scores in reading.mentions))
        for row, reading in zip(rows, readings, strict=True)
        if reading.mentions
    ]
    return {"auc": roc_auc_score(*zip(*found, strict=True)), "n": len(found), "of": len(rows)}


def agency(nlp: Language, data: Path, baseline: Baseline) -> dict[str, Any]:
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
    weights: Annotated[str, typer.Option(help="A file from save_weights.")] = "packaged",
    final: Annotated[
        bool, typer.Option(help="Add swaps and people's ratings. Never choose settings on these.")
    ] = False,
) -> None:
    nlp = with_detector()
    nlp.add_pipe("portrayal_scorer", config={"weights": weights})
    results = {"held_out": held_out(nlp, corpus), "pairs": pairs(nlp), "others": others(nlp)}
    if final:
        results |= {"swaps": swaps(nlp, data, 300), "agency": agency(nlp, data, zero_shot(data))}
        results |= {test.__name__: test(nlp, data) for test in (beliefs, warmth, hatecheck)}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
    for part, figures in results.items():
        print(
            part, *(f"  {name}: {json.dumps(value)}" for name, value in figures.items()), sep="\n"
        )


if __name__ == "__main__":
    run(main)
