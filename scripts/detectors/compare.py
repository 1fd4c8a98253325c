"""Compare TIDE's six annotators with our default, as in the paper's Figure 4 and Table 6."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_tidal import Identity, Lexicon
from spacy_tidal.lexicon.lexicon import summarize
from spacy_tidal.pipeline.mentions import identity_of, mentions

from ..common.corpora import c4, civil_comments, locate
from ..common.running import run
from .evaluate import columns_of

GROUPS = {
    "black": "RNE",
    "white": "RNE",
    "muslim": "RELIGION",
    "other_religions": "RELIGION",
    "LGBTQ": "SOGIESC",
}
PAPER_GROUPS = ("RNE", "RELIGION", "SOGIESC")
EXACT = "All forms"
SHORT_LIST = Path(__file__).parents[2] / "assets" / "short_list.yml"

# A factory and its config
Step = tuple[str, dict[str, Any]]


class Mention(NamedTuple):
    start: int
    end: int
    identity: Identity


class Run(NamedTuple):
    found: list[list[Mention]]
    seconds: float


def substring(texts: list[str]) -> Run:
    """The paper's baseline: a term anywhere, also inside a word."""
    terms = [(" ".join(key), summarize(senses)) for key, senses in Lexicon.default().index.items()]

    def search(text: str) -> Iterator[Mention]:
        for term, identity in [pair for pair in terms if pair[0] in text]:
            start = -1
            while (start := text.find(term, start + 1)) >= 0:
                yield Mention(start, start + len(term), identity)

    began = time.process_time()
    return Run([list(search(text.lower())) for text in texts], time.process_time() - began)


def annotate(texts: list[str]) -> dict[str, Run]:
    """Every annotator's mentions, and its CPU time with all that must run before it."""
    runs = {"Substring": substring(texts)}
    blank, english = spacy.blank("en"), spacy.load("en_core_web_sm")
    matcher: Step = ("tidal_matcher", {})
    by_lemma: Step = ("tidal_matcher", {"match": "lemma"})
    prepared = {id(nlp): _timed(nlp.pipe, texts) for nlp in (blank, english)}
    annotators: tuple[tuple[str, Language, list[Step]], ...] = (
        (EXACT, blank, [matcher]),
        ("Lemma on heads", english, [by_lemma]),
        ("Lemma + person lexicon", english, [by_lemma, _disambiguator("lexicon")]),
        ("Lemma + similarity", english, [by_lemma, _disambiguator("similarity")]),
        ("`identity_ner`", blank, [("identity_ner", {})]),
        ("Default: all forms + context", blank, [matcher, _disambiguator("context")]),
    )
    for name, nlp, steps in annotators:
        docs, seconds = prepared[id(nlp)]
        for doc in docs:
            doc.spans.clear()
        seconds += _apply(nlp, steps, docs)
        runs[name] = Run([_mentions(doc) for doc in docs], seconds)
    return runs


def _disambiguator(method: str) -> Step:
    return "person_disambiguator", {"method": method}


def _apply(nlp: Language, steps: list[Step], docs: list[Doc]) -> float:
    sample, seconds = nlp("A white car."), 0.0
    for factory, config in steps:
        component: Any = nlp.create_pipe(factory, config=config)
        component(sample)  # loads its data
        seconds += _timed(component.pipe, docs)[1]
    return seconds


def _timed(pipe: Callable[[Any], Iterable[Doc]], inputs: Any) -> tuple[list[Doc], float]:
    began = time.process_time()
    return list(pipe(inputs)), time.process_time() - began


def _mentions(doc: Doc) -> list[Mention]:
    return [Mention(s.start_char, s.end_char, i) for s in mentions(doc) if (i := identity_of(s))]


def tally(found: Iterable[set[str]], gold: Iterable[set[str]]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for guess, truth in zip(found, gold, strict=True):
        for kind, names in (("tp", guess & truth), ("fp", guess - truth), ("fn", truth - guess)):
            counts.update(
                (group, kind) for name in names for group in ("all", GROUPS.get(name, name))
            )
    return counts


def figures(counts: Counter[tuple[str, str]], group: str) -> dict[str, float]:
    tp, fp, fn = (counts[group, kind] for kind in ("tp", "fp", "fn"))
    rates = {
        "p": tp / max(tp + fp, 1),
        "r": tp / max(tp + fn, 1),
        "f": 2 * tp / max(2 * tp + fp + fn, 1),
    }
    return rates | {"fp": fp, "fn": fn}


def short_list_f1(data: Path, split: str) -> float:
    """The trivial baseline: a few word forms for each column, with no regard to context."""
    patterns: Any = srsly.read_yaml(SHORT_LIST)
    texts, gold = zip(*civil_comments(data, split), strict=True)
    found = (
        {column for column, forms in patterns.items() if re.search(rf"\b({forms})\b", text, re.I)}
        for text in texts
    )
    return figures(tally(found, gold), "all")["f"]


def evaluate(data: Path, split: str) -> dict[str, dict[str, Any]]:
    texts, gold = zip(*civil_comments(data, split), strict=True)
    results: dict[str, dict[str, Any]] = {}
    for name, (found, seconds) in annotate(list(texts)).items():
        counts = tally(({c for m in own for c in columns_of(m.identity)} for own in found), gold)
        results[name] = {group: figures(counts, group) for group in ("all", *PAPER_GROUPS)}
        results[name]["texts_per_second"] = len(texts) / seconds
    if locate(data, "text/c4.jsonl"):
        # C4 has no labels, so as in TIDE B.2 the exact matcher stands in for them.
        groups = {
            name: [
                {g for m in own for g in m.identity.groups if g in PAPER_GROUPS} for own in found
            ]
            for name, (found, _) in annotate(c4(data, control=True)).items()
        }
        for name, own in groups.items():
            results[name]["c4_f"] = figures(tally(own, groups[EXACT]), "all")["f"]
    return results


def as_markdown(results: dict[str, dict[str, Any]]) -> str:
    extras = {"c4_f": ".3f", "texts_per_second": ",.0f"}
    overall = [["Annotator", "Precision", "Recall", "Micro-F1", "C4 F1", "Texts/s"]]
    by_group = [
        ["Annotator", *(f"{g} {part}" for g in PAPER_GROUPS for part in ("P / R / F1", "FP / FN"))]
    ]
    for name, result in results.items():
        rest = [format(result[key], form) if key in result else "" for key, form in extras.items()]
        overall.append([name, *(f"{result['all'][key]:.3f}" for key in "prf"), *rest])
        forms = ("{p:.3f} / {r:.3f} / {f:.3f}", "{fp} / {fn}")
        by_group.append([name, *(form.format(**result[g]) for g in PAPER_GROUPS for form in forms)])
    return "\n\n".join(
        "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))
        for rows in (overall, by_group)
    )


def main(
    data: Path,
    output: Path,
    split: Annotated[str, typer.Option(help="Tune on train, and report on val.")] = "val",
) -> None:
    results = evaluate(data, split)
    srsly.write_json(output, results)
    print(as_markdown(results))
    print(f"\nA short list of word forms: micro-F1 {short_list_f1(data, split):.3f}")


if __name__ == "__main__":
    run(main)
