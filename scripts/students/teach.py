"""Have a packaged transformer scorer read real text and single words, for its student to learn."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.strings import get_string_id
from spacy.util import minibatch

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.models.portrayal import TARGET, spell_marks
from spacy_tidal.models.students import TAUGHT_WIDTH
from spacy_tidal.models.word_table import WordTable, find_rows
from spacy_tidal.pipeline.mentions import DEFAULT_KEY
from spacy_tidal.pipeline.portrayal_scorer.view import blind_docs

from ..able.neutral import sentences
from ..common.corpora import training_texts
from ..common.running import run

_FRAMES = ("{}", "The {} came in.", "These are {}.", "I met some {} people there.")
_LONGEST, _LONGEST_WHOLE, _LONGEST_SENTENCE = 3000, 1000, 200  # characters
_WORDS = 30_000


def able_texts(texts: list[str], size: int, rng: random.Random) -> list[str]:
    """Whole texts and sentences, and the lexicon's terms, since one rare word can decide."""
    forms = {form.text for entry in Lexicon.load(["default", "roles"]) for form in entry.forms()}
    chosen = [rng.choice(_FRAMES).format(form) for form in sorted(forms)]
    chosen += [text for text in texts if len(text) <= _LONGEST_WHOLE]
    chosen += [text for text in sentences(texts) if len(text) <= _LONGEST_SENTENCE]
    return list(dict.fromkeys(chosen))[:size]


def portrayal_texts(texts: list[str], size: int, rng: random.Random) -> list[str]:
    """What the scorer sees: mostly the words around a mention, and some whole sentences."""
    nlp, seen = spacy.blank("en"), dict[str, None]()
    for batch in minibatch(texts, 500):
        for view in blind_docs(list(nlp.pipe(batch)), DEFAULT_KEY):
            seen |= dict.fromkeys(text for _, text in view.targets()[:3])
            seen |= dict.fromkeys(rng.sample(view.sentences(), rng.random() < 0.6))
        if len(seen) >= size:
            break
    return list(seen)


def word_vectors(model: Any, texts: list[str], frame: str) -> numpy.ndarray:
    """For the word table's rows: what the teacher makes of each common word, in a few numbers."""
    keys = WordTable.packaged().keys
    counts = Counter(word for text in texts for word in re.findall("[a-z]+", text.lower()))
    words = [word for word, _ in counts.most_common()]
    rows = find_rows(keys, numpy.array(list(map(get_string_id, words)), "uint64"))
    known = rows.nonzero()[0][:_WORDS]
    vectors = numpy.zeros((len(keys), TAUGHT_WIDTH), "float32")
    states, outputs = _read(model, [frame.format(words[index]) for index in known])
    outputs = (outputs - numpy.median(outputs, axis=0)) / outputs.std()
    vectors[rows[known]] = numpy.hstack([outputs, _main(states, TAUGHT_WIDTH - outputs.shape[1])])
    return vectors


def _read(model: Any, texts: list[str]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Each text's vector, and the heads' outputs."""
    if model.name == "portrayal":
        model, texts = model.layers[0], spell_marks(model, texts)
    states, outputs = zip(*map(model.predict, minibatch(texts, 5000)), strict=True)
    return numpy.vstack(states), numpy.vstack(outputs)


def _main(states: numpy.ndarray, count: int) -> numpy.ndarray:
    """The first principal components, with a spread of about 1."""
    centred = states - states.mean(axis=0)
    found = centred @ numpy.linalg.eigh(centred.T @ centred)[1][:, -count:]
    return found / found.std()


def main(data: Path, scorer: str, output: Path, size: int = 100_000) -> None:
    """SCORER is able or portrayal."""
    rng = random.Random(0)
    real = [found.text for found in training_texts(data) if len(found.text) <= _LONGEST]
    rng.shuffle(real)
    texts = {"able": able_texts, "portrayal": portrayal_texts}[scorer](real, size, rng)
    teacher: Any = spacy.blank("en").add_pipe(f"{scorer}_scorer")
    teacher.initialize(list)
    words = word_vectors(teacher.model, real, "{}" if scorer == "able" else TARGET + " is {}")
    states, outputs = _read(teacher.model, texts)
    output.parent.mkdir(parents=True, exist_ok=True)
    joined = "\0".join(text.replace("\0", " ") for text in texts)
    numpy.savez(output, texts=joined, outputs=outputs, states=_main(states, 32), words=words)


if __name__ == "__main__":
    run(main)
