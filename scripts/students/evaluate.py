"""Score the packaged fast scorers against their teachers on unseen text, and against people."""

import json
import random
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_tidal.pipeline.portrayal_scorer.record import DIMENSIONS

from ..able.group_maps import FRAMES, mean_scores
from ..able.near_zero import NEAR
from ..able.neutral import neutral, sentences, unseen_sources
from ..able.prepare import read_labeller
from ..common.corpora import civil_comments, read_rows, speeches
from ..common.pipelines import with_detector
from ..common.running import run
from ..portrayal import evaluate as portrayal
from ..portrayal.evaluate import pearson

_FEWEST_MENTIONS = 30


def _pair(name: str) -> list[Language]:
    """The teacher's pipeline and the student's."""
    pipelines = [with_detector(), with_detector()]
    for nlp, suffix in zip(pipelines, ("", "_fast"), strict=True):
        nlp.add_pipe(name + suffix, name=name)
    return pipelines


def able(data: Path, count: int) -> dict[str, Any]:
    (teacher, student), results = _pair("able_scorer"), {}
    sources, labeller = unseen_sources(data), read_labeller(data)
    sets = {"comments": random.Random(0).sample(sources["Comments"], count)}
    sets |= {name: sentences(sources[name])[:count] for name in ("Web pages", "Speeches")}
    for name, texts in sets.items():
        theirs, ours = (
            np.array([(doc._.agency, doc._.beliefs) for doc in nlp.pipe(texts)]).T
            for nlp in (teacher, student)
        )
        results[name] = list(map(pearson, ours, theirs))
    plain = [t for own in sources.values() for t in islice(neutral(sentences(own), labeller), 100)]
    near = [max(abs(d._.agency), abs(d._.beliefs)) <= NEAR for d in student.pipe(plain)]
    results["near_zero"] = [{"share": np.mean(near), "n": len(near)}]
    rated = read_rows(data, "able/cao2022_group_ratings.csv")
    people = [(float(r["agency_mean"]), -float(r["beliefs_progressive_mean"])) for r in rated]
    about = {
        r["group"]: [f.format(n) for n in r["group"].split("/") for f in FRAMES] for r in rated
    }
    for name, nlp in (("teacher", teacher), ("student", student)):
        found = mean_scores(nlp, about)
        scores = np.array([found[group] for group in about])
        results[f"people, {name}"] = list(map(pearson, scores.T, np.array(people).T))
    return results


def wording(data: Path, count: int) -> dict[str, Any]:
    pipelines, results = _pair("portrayal_scorer"), dict[str, Any]()
    rng = random.Random(0)
    comments = rng.sample([text for text, _ in civil_comments(data, "val")], 3 * count)
    paragraphs = rng.sample(speeches(data, held_out=True), 3 * count)
    docs = list(with_detector().pipe(comments + paragraphs))
    scores, members = [], defaultdict(list)
    for nlp in pipelines:
        scorer: Any = nlp.get_pipe("portrayal_scorer")
        found = [one for reading in scorer.predict(docs, whole=False) for one in reading.mentions]
        scores.append(np.array([list(values.values()) for _, values in found]))
    for index, (span, _) in enumerate(found):
        members[span._.identity.subgroups[0]].append(index)
    large = [rows for rows in members.values() if len(rows) >= _FEWEST_MENTIONS]
    means = [np.array([own[rows].mean(axis=0) for rows in large]) for own in scores]
    for name, (theirs, ours) in (("mentions", scores), ("subgroups", means)):
        results[name] = dict(zip(DIMENSIONS, map(pearson, ours.T, theirs.T), strict=True))
    student, rated = pipelines[1], read_rows(data, "portrayal/agency_ratings.csv")
    guesses = [doc._.portrayal.agency for doc in student.pipe(row["text"] for row in rated)]
    people = {"agency": pearson(guesses, [row["agency"] for row in rated])}
    tests = portrayal.beliefs, portrayal.warmth, portrayal.hatecheck
    results["people"] = people | {test.__name__: test(student, data) for test in tests}
    pairs = portrayal.pairs(student).items()
    results["pairs"] = {kind: f"{own['right']} of {own['n']}" for kind, own in pairs}
    return results | {"others": portrayal.others(student)}


def main(data: Path, output: Path, count: int = 500) -> None:
    results = {"able": able(data, count), "portrayal": wording(data, count)}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
    for part, figures in results.items():
        print(part, *(f"  {name}: {json.dumps(own)}" for name, own in figures.items()), sep="\n")


if __name__ == "__main__":
    run(main)
