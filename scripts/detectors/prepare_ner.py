"""Cut the labelled uses into short passages, and write the DocBins that train identity_ner."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from spacy_tidal.lexicon import GROUPS

from ..common.corpora import training_texts
from ..common.running import run
from .senses import LEXICON, Labelled, drills, is_tenth, read_corpus

# Tokens kept on each side of a term
_REACH = 5
_MOST_PER_TERM = 25
_RARE_WORDS = 30_000
_SURE = 0.8
_ENDING = re.compile(r"(?<=...)(ian|an|ese|ish|ist|ism|ite|i|sexual|gender|ic)s?$")


def passages(nlp: Language, labelled: Labelled, doc: Doc, rng: random.Random) -> Iterator[Doc]:
    """A passage around each labelled match. Its other ambiguous matches are left unknown."""
    matches = list(doc.spans["identities"])
    for centre in matches:
        truth = labelled.label_of(centre.start_char, centre.end_char)
        if truth is None:
            continue
        passage, start = _cut(nlp, doc, centre, rng, vary=not labelled.is_validation)
        for span in matches:
            first, end = max(span.start - start, 0), min(span.end - start, len(passage))
            if first < end and (truth or span is not centre):
                is_plain = not span._.identity.ambiguous and len(span) == end - first
                key = "identities" if span is centre or is_plain else "identities_unknown"
                passage.spans[key].append(Span(passage, first, end, span.label_))
        yield passage


def sure_ones(taught: list[Labelled], rng: random.Random) -> Iterator[Labelled]:
    """The teacher's confident verdicts. Most moved terms are plain mentions, so fewer of those."""
    for item in taught:
        labels = {at: p > 0.5 for at, p in item.labels.items() if max(p, 1 - p) >= _SURE}
        if labels and not (item.source == "moved" and any(labels.values()) and rng.random() < 0.6):
            yield item._replace(labels=labels)


def plain_terms(docs: list[Doc]) -> Iterator[Labelled]:
    """Uses of terms with one meaning, so that the model learns each group and not a few words."""
    counts: Counter[str] = Counter()
    for doc in docs:
        for span in doc.spans["identities"]:
            counts[span.text.lower()] += 1
            if not span._.identity.ambiguous and counts[span.text.lower()] <= _MOST_PER_TERM:
                around = doc[max(span.start - 2 * _REACH, 0) : span.end + 2 * _REACH]
                at = span.start_char - around.start_char, span.end_char - around.start_char
                yield Labelled("plain", around.text, {at: True}, False)


def rare_words(nlp: Language, docs: list[Doc], rng: random.Random) -> Iterator[Doc]:
    """Passages around rare words that are no terms, or every new word would pass for a mention."""
    counts = Counter(token.lower for doc in docs for token in doc)
    tokens = [t for doc in docs for t in doc if counts[t.lower] <= 2 and t.is_alpha and len(t) > 3]
    for token in rng.sample(tokens, min(len(tokens), _RARE_WORDS)):
        doc, i = token.doc, token.i
        if all(s.end <= i - _REACH or s.start > i + _REACH for s in doc.spans["identities"]):
            yield _cut(nlp, doc, doc[i : i + 1], rng, vary=True)[0]


def with_new_term(passage: Doc, rng: random.Random) -> Doc | None:
    """The passage with an invented stem in one mention, which teaches terms outside the lexicon."""
    for span in passage.spans["identities"]:
        if len(span) == 1 and span.label_ in GROUPS and (ending := _ENDING.search(span.text)):
            sounds = ("bdfghklmnprstvz", "aeiou") * rng.randint(1, 3) + ("klmnrstv",)
            stem = "".join(map(rng.choice, sounds))
            words = [token.text for token in passage]
            words[span.start] = (stem.title() if span.text.istitle() else stem) + ending[0]
            changed = Doc(passage.vocab, words, [bool(token.whitespace_) for token in passage])
            for key, group in passage.spans.items():
                changed.spans[key] = [Span(changed, s.start, s.end, s.label_) for s in group]
            return changed
    return None


def _cut(
    nlp: Language, doc: Doc, centre: Span, rng: random.Random, *, vary: bool
) -> tuple[Doc, int]:
    start = max(centre.start - _REACH, 0)
    tokens, lot = doc[start : centre.end + _REACH], rng.random() if vary else 0.5
    words = [t.lower_ if lot < 0.1 else t.text.upper() if lot > 0.95 else t.text for t in tokens]
    passage = Doc(nlp.vocab, words, [bool(token.whitespace_) for token in tokens])
    passage.spans["identities"], passage.spans["identities_unknown"] = [], []
    return passage, start


def main(data: Path, corpus: Path, taught: Path, output: Path) -> None:
    rng = random.Random(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": LEXICON})
    texts = [*read_corpus(corpus), *drills(), *sure_ones(read_corpus(taught), rng)]
    docs = list(nlp.pipe(found.text for found in training_texts(data) if not is_tenth(found.key)))
    rng.shuffle(docs)
    texts += plain_terms(docs)
    parts = {name: DocBin(attrs=["ORTH"]) for name in ("train", "dev")}
    for passage in rare_words(nlp, docs, rng):
        parts["train"].add(passage)
    for labelled, doc in zip(texts, nlp.pipe(item.text for item in texts), strict=True):
        for passage in passages(nlp, labelled, doc, rng):
            parts["dev" if labelled.is_validation else "train"].add(passage)
            if labelled.source == "plain" and (changed := with_new_term(passage, rng)):
                parts["train"].add(changed)
    output.mkdir(parents=True, exist_ok=True)
    for name, part in parts.items():
        part.to_disk(output / f"{name}.spacy")
        print(f"{name}: {len(part):,} passages")


if __name__ == "__main__":
    run(main)
