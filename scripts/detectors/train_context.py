"""Train the `context` method of person_disambiguator."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import spacy
import torch
from spacy.strings import get_string_id

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.lexicon.lexicon import summarize
from spacy_tidal.models.context_model import PACKAGED_WEIGHTS, ContextModel
from spacy_tidal.models.context_windows import OUTSIDE, REACH, TITLE, UPPER, WindowCutter, Windows
from spacy_tidal.models.word_table import WordTable, find_rows

from ..common.running import run
from .context_network import ContextNetwork
from .senses import LEXICON, SOURCES, Labelled, drills, read_corpus

_BATCH = 256
# These hold the hard kinds, which the many examples of the teacher and the rules would drown.
_REPEATS = {"real": 2, "written": 3, "drill": 2}


class Terms:
    """The ambiguous terms: their rows, their flags, and which of their forms behave alike."""

    def __init__(self, table: WordTable) -> None:
        self.rows = {"": 0}
        flags = [{"sometimes", "word"}]
        self._kind: dict[int, Any] = {}
        self._members: dict[Any, list[tuple[int, int]]] = defaultdict(list)
        for key, senses in Lexicon.load(LEXICON).index.items():
            sense = next((sense for sense in senses if sense.other_meanings), None)
            if sense is None:
                continue
            entry, form = sense
            row = self.rows.setdefault(summarize(senses).term, len(self.rows))
            traits = (entry.axis, entry.identity_use, *entry.other_meanings, *entry.connotations)
            if row == len(flags):
                flags.append({*traits, *entry.pos})
            word = int(find_rows(table.keys, numpy.array([get_string_id(key[0])], "uint64"))[0])
            if word and len(key) == 1 and form.role != "variant":
                self._kind[word] = kind = (traits, entry.pos, form.role, form.is_plural)
                self._members[kind].append((row, word))
        names = sorted(set().union(*flags))
        self.traits = numpy.array([[name in own for name in names] for own in flags])

    def like(self, word: int) -> list[tuple[int, int]]:
        return self._members.get(self._kind.get(word), [])


class Uses(NamedTuple):
    words: numpy.ndarray
    shapes: numpy.ndarray
    terms: numpy.ndarray
    sources: numpy.ndarray
    truths: numpy.ndarray


def featurize(texts: list[Labelled], table: WordTable, terms: Terms) -> Uses:
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": LEXICON})
    docs = list(nlp.pipe(labelled.text for labelled in texts))
    matches, columns = [], []
    for index, (doc, labelled) in enumerate(zip(docs, texts, strict=True)):
        for span in doc._.identities:
            truth, identity = labelled.label_of(span.start_char, span.end_char), span._.identity
            if truth is not None and identity.ambiguous:
                matches.append((index, span.start, span.end))
                columns.append((terms.rows[identity.term], SOURCES[labelled.source], truth))
    rows, sources, truths = map(numpy.array, zip(*columns, strict=True))
    return Uses(*WindowCutter(table.keys)(docs, matches), rows, sources, truths.astype("float32"))


def vary(uses: Uses, terms: Terms, rng: numpy.random.Generator) -> Uses:
    """Some texts in lower case or capitals, some with a like term, and some words unknown."""
    words, rows = uses.words.copy(), uses.terms.copy()
    lot, caseless = rng.random((len(words), 1)), uses.shapes & ~(TITLE | UPPER)
    shapes = numpy.where(lot < 0.12, caseless, uses.shapes)
    shapes = numpy.where((lot > 0.95) & (shapes != OUTSIDE), caseless | UPPER, shapes)
    for i in numpy.flatnonzero(rng.random(len(words)) < 0.1):
        if others := terms.like(words[i, REACH]):
            rows[i], words[i, REACH] = others[rng.integers(len(others))]
    words *= rng.random(words.shape) > 0.03
    rows *= rng.random(len(rows)) > 0.02
    return uses._replace(words=words, shapes=shapes, terms=rows)


def fit(uses: Uses, table: WordTable, terms: Terms, epochs: int, seed: int) -> ContextNetwork:
    torch.manual_seed(seed)
    rng = numpy.random.default_rng(seed)
    network = ContextNetwork(table, terms.traits, max(SOURCES.values()) + 1)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = epochs * -(-len(uses.words) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, steps, pct_start=0.15)
    for _ in range(epochs):
        *inputs, truths = map(torch.tensor, vary(uses, terms, rng))
        for batch in torch.randperm(len(truths)).split(_BATCH):
            logits = network(*(column[batch] for column in inputs))
            smoothed = truths[batch] * 0.98 + 0.01
            optimizer.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(logits, smoothed).backward()
            optimizer.step()
            schedule.step()
    return network.eval()


def main(
    corpora: list[Path], output: Path = PACKAGED_WEIGHTS, epochs: int = 8, seed: int = 0
) -> None:
    table = WordTable.packaged()
    terms, texts = Terms(table), [text for path in corpora for text in read_corpus(path)]
    free = [text for text in texts if not text.is_validation]
    free += drills()
    train = featurize([t for t in free for _ in range(_REPEATS.get(t.source, 1))], table, terms)
    network = fit(train, table, terms, epochs, seed)
    model = ContextModel(network.export(list(terms.rows)))
    for source in ("real", "written"):
        held = featurize([t for t in texts if t.is_validation and t.source == source], table, terms)
        found = model.predict(Windows(held.words, held.shapes), held.terms.tolist())
        with torch.no_grad():
            expected = network(*map(torch.tensor, (*held[:3], held.sources * 0))).sigmoid()
        numpy.testing.assert_allclose(found, expected, atol=0.06, err_msg="the export is wrong")
        accuracy = ((found >= 0.5) == held.truths).mean()
        print(f"{source} validation: {accuracy:.3f} of {len(found):,}", end=" ")
        print(f"(keeping every match: {held.truths.mean():.3f})")
    numpy.savez_compressed(output, **model.arrays)


if __name__ == "__main__":
    run(main)
