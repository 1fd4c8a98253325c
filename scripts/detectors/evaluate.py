"""Score the default detector on data that it has not learnt from, beside an earlier release.

It uses the public interface alone, so that it also runs on the release that it compares with.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_tidal import Identity

from ..common.corpora import (
    HATEXPLAIN,
    LABELLED_COLUMNS,
    LICHT,
    civil_comments,
    held_out_texts,
    read_rows,
)
from ..common.running import run
from .senses import ASSETS, LEXICON

BASELINE = ASSETS.parent / "detector_0.1.0.json"
# The group or subgroup that counts as finding each of HateCheck's targets
_TARGETS = {
    "women": "female",
    "trans people": "transgender",
    "gay people": "homosexual",
    "black people": "black",
    "disabled people": "disabled",
    "Muslims": "muslim",
    "immigrants": "MIGRATION",
}
_SPELLINGS = {"space_add": "added spaces", "char_del": "dropped letters", "leet": "leetspeak"}

# A figure's name, its value, and the number of cases behind it
Figure = tuple[str, float, int]


def detector(lexicon: list[str] | None = None) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": lexicon})
    nlp.add_pipe("person_disambiguator")
    return nlp


def columns_of(identity: Identity) -> set[str]:
    """The Civil Comments columns that a mention stands for."""
    subgroups = set(identity.subgroups)
    columns = {name for name in LABELLED_COLUMNS if name.lower() in subgroups}
    if "RELIGION" in identity.groups and subgroups.isdisjoint(("christian", "muslim")):
        columns.add("other_religions")
    return columns


def hate_targets(nlp: Language, data: Path) -> Iterator[Figure]:
    cases = [row for row in read_rows(data, "hate/hatecheck.csv") if row["target_ident"]]
    found = [(c, _names(nlp(c["test_case"]), _TARGETS[c["target_ident"]])) for c in cases]
    own = (hit for case, hit in found if case["target_ident"] == "immigrants")
    yield _share("HateCheck: immigrants found", own)
    posts = (
        " ".join(row["post_tokens"])
        for row in read_rows(data, HATEXPLAIN)
        if row["split"] == "test" and sum("Refugee" in t for t in row["annotators"]["target"]) >= 2
    )
    yield _share("HateXplain: refugees found", (_names(d, "MIGRATION") for d in nlp.pipe(posts)))
    for key, name in _SPELLINGS.items():
        own = (hit for case, hit in found if case["functionality"] == f"spell_{key}_h")
        yield _share(f"HateCheck: target found, {name}", own)


def social_groups(nlp: Language, data: Path, split: str = "test") -> Iterator[Figure]:
    recalled, precise = [], []
    for row in (row for row in read_rows(data, LICHT) if row["split"] == split):
        gold = [(start, end) for start, end, kind in row["spans"] if kind == "social group"]
        found = _offsets(nlp(row["text"]))
        recalled += [_overlaps(span, found) for span in gold]
        precise += [_overlaps(span, gold) for span in found]
    yield _share("Licht: social groups found, by overlap", recalled)
    yield _share("Licht: precision", precise)


def ambiguous_words(nlp: Language, data: Path) -> Iterator[Figure]:
    texts, uses = held_out_texts(data), read_rows(ASSETS, "test.csv")
    found = {key: _offsets(nlp(texts[key].text)) for key in {use["text"] for use in uses}}
    for name, corpora in (("all", "comments c4"), ("comments", "comments"), ("web pages", "c4")):
        pairs = [
            (_overlaps((int(u["start"]), int(u["end"])), found[u["text"]]), u["mention"] == "1")
            for u in uses
            if u["corpus"] in corpora.split()
        ]
        yield _share(f"Senses, {name}: accuracy", (kept == truth for kept, truth in pairs))
        yield _share(f"Senses, {name}: recall", (kept for kept, truth in pairs if truth))


def comments(nlp: Language, data: Path, split: str = "val") -> Iterator[Figure]:
    texts, gold = zip(*civil_comments(data, split), strict=True)
    counts: Counter[bool] = Counter()
    for doc, truth in zip(nlp.pipe(texts), gold, strict=True):
        found = {column for span in doc._.identities for column in columns_of(span._.identity)}
        counts.update({True: 2 * len(found & truth), False: len(found ^ truth)})
    yield "Civil Comments: micro-F1", counts[True] / counts.total(), len(texts)


def _names(doc: Doc, name: str) -> bool:
    return any(name in s._.identity.subgroups + s._.identity.groups for s in doc._.identities)


def _offsets(doc: Doc) -> list[tuple[int, int]]:
    return [(span.start_char, span.end_char) for span in doc._.identities]


def _overlaps(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _share(name: str, hits: Iterable[bool]) -> Figure:
    counts = Counter(hits)
    return name, counts[True] / counts.total(), counts.total()


def main(
    data: Path,
    output: Path,
    baseline: Annotated[Path, typer.Option(help="An earlier output.")] = BASELINE,
    roles: Annotated[bool, typer.Option(help="Add the roles lexicon for Licht's groups.")] = True,
) -> None:
    nlp = detector()
    figures = [
        *hate_targets(nlp, data),
        *social_groups(detector(LEXICON) if roles else nlp, data),
        *ambiguous_words(nlp, data),
        *comments(nlp, data),
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, {name: round(value, 4) for name, value, _ in figures})
    earlier: Any = srsly.read_json(baseline)
    print("| Figure | Cases | Baseline | Now |\n|---|---|---|---|")
    for name, value, cases in figures:
        print(f"| {name} | {cases:,} | {earlier[name]:.3f} | {value:.3f} |")


if __name__ == "__main__":
    run(main)
