"""Have a packaged transformer scorer label real text, for its student to learn."""

import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import spacy
from spacy.util import minibatch

from spacy_tidal.lexicon import Lexicon
from spacy_tidal.models.architectures import class_probabilities
from spacy_tidal.pipeline.mentions import DEFAULT_KEY
from spacy_tidal.pipeline.portrayal_scorer.view import blind_docs

from ..able.neutral import sentences
from ..common.corpora import training_texts
from ..common.running import run

_FRAMES = ("{}", "The {} came in.", "These are {}.", "I met some {} people there.")
_LONGEST = 600  # characters


def able_texts(texts: list[str], size: int, rng: random.Random) -> list[str]:
    """Whole texts and sentences. Terms and words come alone too, since one word can decide."""
    forms = {form.text for entry in Lexicon.load(["default", "roles"]) for form in entry.forms()}
    counts = Counter(word for text in texts for word in re.findall("[a-z]{3,}", text.lower()))
    chosen = [rng.choice(_FRAMES).format(form) for form in sorted(forms)]
    chosen += [word for word, _ in counts.most_common(size // 3)]
    chosen += [text for text in texts if len(text) <= _LONGEST][: size // 6]
    return chosen + [text for text in sentences(texts) if len(text) <= _LONGEST / 3][: size // 2]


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


def main(data: Path, scorer: str, output: Path, size: int = 50_000) -> None:
    """SCORER is able or portrayal."""
    rng = random.Random(0)
    real = [found.text for found in training_texts(data) if len(found.text) <= 5 * _LONGEST]
    rng.shuffle(real)
    texts = {"able": able_texts, "portrayal": portrayal_texts}[scorer](real, size, rng)
    teacher: Any = spacy.blank("en").add_pipe(f"{scorer}_scorer")
    teacher.initialize(list)
    rows: list[tuple[str, list[float]]] = []
    for batch in minibatch(texts, 5000):
        scores = teacher.model.predict(batch)
        if scorer == "able":
            scores = class_probabilities(teacher.model.ops, scores[1]).reshape(len(batch), -1)
        rows += zip(batch, scores.astype(float).round(3).tolist(), strict=True)
        print(f"{len(rows):,} of {len(texts):,} texts", flush=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(rows), "utf-8")


if __name__ == "__main__":
    run(main)
