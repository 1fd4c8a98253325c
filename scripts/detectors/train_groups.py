"""Learn which group a term names, from labelled uses and from lists of telling words."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Span

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.models.group_picker import PACKAGED_VOTES, Votes, features, pick
from spacy_tidal.resources import read_words

from ..common.corpora import read_rows, training_texts
from ..common.running import run
from .senses import ASSETS, is_tenth, unmark

# Before training, the votes of a telling word, of one next to the term, and of the usual subgroup
_CUE, _NEXT_TO, _USUAL = 2.0, 5.0, 0.7
# How firmly training is held to those
_PENALTY = 1.0

# A use, its subgroup, and whether it is held out
Use = tuple[Span, str, bool]


def labelled_uses(data: Path) -> Iterator[Use]:
    nlp, texts = spacy.blank("en"), {found.key: found.text for found in training_texts(data)}
    uses = [
        (texts[row["text"]], int(row["start"]), int(row["end"]), row["subgroup"], row["text"])
        for row in read_rows(ASSETS, "labels_which.csv")
        if row["text"] in texts
    ]
    for line in read_words(ASSETS / "which.txt"):
        subgroup, _, marked = line.partition(": ")
        text, labels = unmark(marked)
        uses += [(text, start, end, subgroup, text) for start, end in labels]
    for text, start, end, subgroup, key in uses:
        if span := nlp(text).char_span(start, end, alignment_mode="expand"):
            yield span, subgroup, is_tenth(key)


def starting_votes(cues: dict[str, str]) -> dict[str, dict[str, float]]:
    votes = {
        subgroup: {
            form: _NEXT_TO if word[0] in "<>" else _CUE
            for word in words.split()
            for form in (word, f"{word}s")
        }
        for subgroup, words in cues.items()
    }
    next(iter(votes.values()))[""] = _USUAL
    return votes


def fit(start: dict[str, dict[str, float]], uses: list[Use]) -> dict[str, dict[str, float]]:
    """Logistic regression, drawn toward the starting votes."""
    rows = [features(span) for span, _, _ in uses]
    # Function words would learn which subgroup is commoner in our corpora, as would a free bias.
    counts = Counter(name for row in rows for name in row if name.isalpha() or name[1:].isalpha())
    learnt = {name for name, count in counts.items() if count > 2} - STOP_WORDS
    names = sorted(learnt.union(*start.values()))
    inputs = torch.tensor([[row.get(name, 0.0) for name in names] for row in rows])
    prior = torch.tensor([[votes.get(name, 0.0) for votes in start.values()] for name in names])
    is_free = torch.tensor([[name != ""] for name in names])
    truths = torch.tensor([list(start).index(subgroup) for _, subgroup, _ in uses])
    # Old speeches make most uses of "Indian" Native American, so no subgroup outweighs the usual.
    sizes = truths.bincount(minlength=len(start)).clamp(min=1)
    shares = (sizes[0] / sizes).clamp(max=1)
    change = torch.zeros_like(prior, requires_grad=True)
    optimizer = torch.optim.Adam([change], 0.02)
    for _ in range(300):
        logits = inputs @ (prior + change * is_free)
        loss = torch.nn.functional.cross_entropy(logits, truths, shares, reduction="sum")
        optimizer.zero_grad()
        (loss + _PENALTY * change.square().sum()).backward()
        optimizer.step()
    columns = zip(start, (prior + change).T.tolist(), strict=True)
    return {
        subgroup: {n: round(w, 2) for n, w in zip(names, column, strict=True) if abs(w) >= 0.03}
        for subgroup, column in columns
    }


def main(data: Path, output: Path = PACKAGED_VOTES) -> None:
    cues: Any = srsly.read_yaml(ASSETS / "which_cues.yml")
    by_term: dict[str, list[Use]] = defaultdict(list)
    for use in labelled_uses(data):
        identity = Lexicon.default().identity(use[0].text)
        if identity and use[1] in cues.get(identity.term, ()):
            by_term[identity.term].append(use)
    votes: Votes = {}
    for term, own in cues.items():
        start, free = starting_votes(own), [use for use in by_term[term] if not use[2]]
        votes[term] = fit(start, free) if free else start
        if held := [use for use in by_term[term] if use[2]]:
            right = sum(pick(votes[term], span) == subgroup for span, subgroup, _ in held)
            commonest = max(Counter(subgroup for _, subgroup, _ in held).values())
            print(f"{term} validation: {right} of {len(held)} (its commonest group: {commonest})")
    output.write_text(json.dumps(votes, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    run(main)
