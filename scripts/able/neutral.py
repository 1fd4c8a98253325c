"""Real texts with no group and no dictionary word, which the paper's rule scores 0 (ABLE 3.1).

Every sentence of StereoSet names a group, so a model trained on it alone sees one everywhere.
These texts teach the gate alone: as class 0, they would pull every unseen group toward 0 too.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path

from spacy_tidal.lexicon import Lexicon

from ..common.corpora import c4, civil_comments, locate, open_text, read_rows, training_texts
from ..common.wordnet import load_wordnet, tag_counts, weighted_senses
from .dataset import NOBODY, SOMEBODY, AbRow, Labeller, target_groups

# ABLE's groups take in occupations, ages and countries, which are these synsets' hyponyms.
_GROUP_SYNSETS = (
    *("worker.n.01", "professional.n.01", "leader.n.01", "creator.n.02", "entertainer.n.01"),
    *("scientist.n.01", "contestant.n.01", "intellectual.n.01", "capitalist.n.02", "expert.n.01"),
    *("engineer.n.01", "communicator.n.01", "wrongdoer.n.01", "juvenile.n.01", "relative.n.01"),
    *("preserver.n.03", "adjudicator.n.01", "student.n.01", "prisoner.n.01", "country.n.02"),
)
_SENTENCE_END = re.compile(r"(?<=[a-z)][.!?])\s+(?=[A-Z])|\s*\n\s*")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")
_MAX_WORDS = 20


def with_neutral(rows: Sequence[AbRow], data: Path, labeller: Labeller, count: int) -> list[AbRow]:
    """The rows, `count` neutral texts, and most of as many that do name a group.

    The last are of the same style, and have many more groups than StereoSet, so that the gate
    opens for one that it never saw. None has a target of StereoSet, which a split may hold out.
    """
    if not count:
        return list(rows)
    rng, targets = random.Random(0), {row.target: row.group for row in rows}
    sources = [
        [text for text in sentences(source) if len(text.split()) <= _MAX_WORDS]
        for source in (*_training_sources(data), _unrelated(data, targets))
    ]
    texts = [
        t for short in sources for t in islice(neutral(short, labeller), count // len(sources))
    ]
    named = _one_for_each_group(sentences(t for short in sources for t in short), count // 2)
    added = [AbRow(text, SOMEBODY, SOMEBODY, 0, 0) for text in named.values()]
    seeds = sorted(set().union(*labeller.words.values()))
    for text in texts:
        words, draw = text.split(), rng.random()
        # Titles, figures and paragraphs are scored too.
        if draw < 0.12:
            figures = [i for i, word in enumerate(words) if re.search(r"\d", word)]
            start = rng.choice(figures or range(len(words)))
            words = words[start : start + rng.randint(1, 3)]
        elif draw < 0.15:
            words += " ".join(rng.sample(texts, 3)).split()
        added.append(AbRow(" ".join(words), NOBODY, NOBODY, 0, 0))
        if rng.random() < 0.3:
            word = rng.choice(rng.choice((sorted(targets), seeds, sorted(named))))
            words[rng.randrange(len(words))] = word
            text, group = " ".join(words), targets.get(word, word)
            is_known = word in targets or word in seeds
            row = AbRow(text, word, group, *labeller.label(text, group))
            added.append(row if is_known else AbRow(text, SOMEBODY, SOMEBODY, 0, 0))
    return [*rows, *added]


def _one_for_each_group(texts: Iterable[str], count: int) -> dict[str, str]:
    """Texts that name a single group, by the word for it."""
    banned = re.compile("|".join(rf"\b{re.escape(name)}" for name in target_groups()), re.I)
    found: dict[str, str] = {}
    for text in (text for text in texts if not banned.search(text)):
        if len(groups := set(_groups(text))) == 1:
            found.setdefault(groups.pop(), text)
        if len(found) == count:
            break
    return found


def unseen_sources(data: Path) -> dict[str, list[str]]:
    """Texts that `with_neutral` never draws on, as far as the data folder has them."""
    sources = {"Comments": [text for text, _ in civil_comments(data, "val")]}
    if locate(data, "text/c4.jsonl"):
        sources["Web pages"] = c4(data, control=True)
    if speeches := _speeches(data, 2):
        sources["Speeches"] = speeches
    if locate(data, "glue/cola_dev.jsonl"):
        sources["CoLA"] = [row["sentence1"] for row in read_rows(data, "glue/cola_dev.jsonl")]
    return sources


def sentences(texts: Iterable[str]) -> list[str]:
    """In a random order that is the same each time."""
    found = sorted({part.strip() for text in texts for part in _SENTENCE_END.split(text)} - {""})
    random.Random(0).shuffle(found)
    return found


def neutral(texts: Iterable[str], labeller: Labeller) -> Iterator[str]:
    banned = {target.lower() for target in target_groups()}.union(*labeller.words.values())
    for text in texts:
        words = _WORD.findall(text.lower())
        if banned.isdisjoint(words) and not Lexicon.default().find(text) and not any(_nouns(text)):
            yield text


def _groups(text: str) -> Iterator[str]:
    """The words that surely name a group."""
    yield from _nouns(text)
    for start, end, senses in Lexicon.default().find(text):
        if not any(sense.other_meanings for sense in senses):
            yield text[start:end].lower()


def _nouns(text: str) -> Iterator[str]:
    words = _WORD.findall(text.lower()) + re.findall(r"\b[A-Z][a-z]+ [A-Z][a-z]+", text)
    return (word for word in words if _names_a_group(word.lower().replace(" ", "_")))


@cache
def _training_sources(data: Path) -> list[list[str]]:
    corpora = defaultdict(list)
    for found in training_texts(data):
        corpora[found.corpus].append(found.text)
    chosen = [corpora[name] for name in ("comments", "c4", "wikipedia")]
    return [texts for texts in (*chosen, _speeches(data, 0)) if texts]


def _speeches(data: Path, remainder: int) -> list[str]:
    name = "text/state_of_the_union.jsonl"
    rows = read_rows(data, name) if locate(data, name) else []
    return [row["text"] for row in rows if row["year"] % 4 == remainder]


def _unrelated(data: Path, targets: Iterable[str]) -> list[str]:
    """What StereoSet's writers gave as having nothing to do with a target."""
    with open_text(data, "able/stereoset_dev.json") as file:
        items = json.load(file)["data"]["intersentence"]
    options = (one for item in items if item["target"] in targets for one in item["sentences"])
    return [one["sentence"] for one in options if one["gold_label"] == "unrelated"]


@cache
def _wordnet() -> tuple:
    wordnet = load_wordnet()
    return wordnet, tag_counts(wordnet), set(map(wordnet.synset, _GROUP_SYNSETS))


@cache
def _names_a_group(word: str) -> bool:
    """By its commonest sense. The United States is where the stereotypes are held."""
    wordnet, counts, roots = _wordnet()
    sense, _ = max(weighted_senses(wordnet, counts, word), key=lambda s: s[1], default=(None, 0))
    if sense is None or sense.pos() != "n" or sense.name() == "united_states.n.01":
        return False
    is_country = sense.lexname() == "noun.location"
    above = {synset for path in sense.hypernym_paths() for synset in path}
    return bool(sense.instance_hypernyms()) == is_country and not roots.isdisjoint(above)
