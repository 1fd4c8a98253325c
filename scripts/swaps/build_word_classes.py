"""Rebuild data/swaps/word_classes.txt, the open word classes that swaps use in place of a tagger.

python -m scripts.swaps.build_word_classes [--wordnet /usr/share/wordnet]
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_tidal.lang.en.grammar import WORD_CLASSES, guess_classes
from spacy_tidal.lexicon.forms import pluralize

HEADER = """\
# Format 1. Written by scripts/swaps/build_word_classes.py from WordNet 3.0; see ../NOTICE.md.
# Each line gives a set of classes, commonest first, and words that have it:
#   n noun, p plural noun, a adjective, r adverb, v verb, z verb in -s, d past, g verb in -ing
# A word is left out if its ending gives the same answer.
"""
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
SENSE_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
# WordNet counts lemmas. These are rough shares of a lemma's uses that each form takes.
SHARES = {"n": 0.7, "p": 0.3, "v": 0.35, "z": 0.1, "d": 0.4, "g": 0.15, "a": 1.0, "r": 1.0}
UNSEEN = 0.3


def read_counts(wordnet: Path) -> dict[tuple[str, str], float]:
    """How often each one-word lemma was tagged as each part of speech."""
    counts = {}
    for name, part in PARTS.items():
        for line in (wordnet / f"index.{name}").read_text("utf-8").splitlines():
            if (lemma := line.partition(" ")[0]).isalpha():
                counts[lemma, part] = UNSEEN
    for line in (wordnet / "cntlist.rev").read_text("utf-8").splitlines():
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        if (lemma, SENSE_TYPES[sense[0]]) in counts:
            counts[lemma, SENSE_TYPES[sense[0]]] += int(count)
    return counts


def read_irregular_forms(wordnet: Path) -> dict[str, dict[str, list[str]]]:
    forms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in (wordnet / "verb.exc").read_text("utf-8").splitlines():
        form, lemma, *_ = line.split()
        kind = "g" if form.endswith("ing") else "z" if form.endswith("s") else "d"
        if form.isalpha() and form != lemma:
            forms[lemma][kind].append(form)
    for line in (wordnet / "noun.exc").read_text("utf-8").splitlines():
        form, lemma, *_ = line.split()
        if form.isalpha() and form != lemma:
            forms[lemma]["p"].append(form)
    return forms


def inflect(lemma: str, part: str, irregular: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    yield lemma, part
    if part == "n" and not lemma.endswith("ing"):
        yield from ((form, "p") for form in {pluralize(lemma), *irregular.get("p", ())})
    if part == "v":
        stem = lemma.removesuffix("e")
        regular = {
            "z": lemma + "es" if lemma in ("go", "do") else pluralize(lemma),
            "d": stem + "ed",
            "g": (lemma if lemma.endswith("ee") else stem) + "ing",
        }
        for kind, form in regular.items():
            yield from ((text, kind) for text in irregular.get(kind, [form]))


def main(wordnet: Path = Path("/usr/share/wordnet")) -> None:
    counts, irregular = read_counts(wordnet), read_irregular_forms(wordnet)
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    attested = set()
    for (lemma, part), count in counts.items():
        for form, kind in inflect(lemma, part, irregular.get(lemma, {})):
            weights[form][kind] += count * SHARES[kind]
            if count > UNSEEN or (part == "n" and form.endswith(("ly", "ing"))):
                attested.add(form)
    lines = defaultdict(list)
    for word in sorted(attested):
        classes = "".join(sorted(weights[word], key=lambda kind: -weights[word][kind]))
        if classes != guess_classes(word):
            lines[classes].append(word)
    rows = (
        f"{classes} {row}\n"
        for classes, words in sorted(lines.items())
        for row in textwrap.wrap(" ".join(words), 94)
    )
    WORD_CLASSES.write_text(HEADER + "".join(rows), "utf-8")


if __name__ == "__main__":
    typer.run(main)
