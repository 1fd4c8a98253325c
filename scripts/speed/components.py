"""The components, each beside what a user would otherwise run. Loading is not timed."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable
from typing import Any

from spacy_tidal.errors import InputError, require_extra

from .timing import Comparison, race, rate

# In a process of its own, since the lexicon is read once and then kept.
_TIME_TO_READY = """
import time, spacy
nlp = spacy.blank("en")
started = time.perf_counter()
nlp.add_pipe("tidal_matcher")
nlp("Black voters")
print(time.perf_counter() - started)
"""


def _pipeline(*factories: str) -> Any:
    import spacy

    nlp = spacy.blank("en")
    for factory in factories:
        nlp.add_pipe(factory)
    return nlp


def _runner(pipe: Callable[..., Any], texts: list[str]) -> Callable[[], object]:
    deque(pipe(texts[:32]), maxlen=0)  # weights load on first use
    return lambda: deque(pipe(texts), maxlen=0)


def detector(texts: list[str]) -> Comparison:
    """By the CPU time of all threads, in a process with no limit on numpy's."""
    usual = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    command = [sys.executable, "-m", __name__]
    timed = subprocess.check_output(command, input=json.dumps(texts).encode(), env=usual)
    ours, theirs, widened = json.loads(timed)
    return Comparison(
        "`tidal_matcher` + `person_disambiguator`, by CPU time",
        rate(len(texts), ours),
        "The bare tokenizer",
        rate(len(texts), theirs),
        f"{theirs / ours:.2f} of its speed; {widened / ours:.2f} if it has our wider cache too",
        "0.85",
        theirs / ours >= 0.85,
    )


def _detector_seconds(texts: list[str]) -> list[float]:
    bare, widened = _pipeline().tokenizer, _pipeline("tidal_matcher").tokenizer
    pipes = _pipeline("tidal_matcher", "person_disambiguator").pipe, bare.pipe, widened.pipe
    return race(*(_runner(pipe, texts) for pipe in pipes), clock=time.process_time)


def matcher(texts: list[str]) -> Comparison:
    """Both put their longest matches in a span group, on texts that are already tokenized."""
    from spacy.matcher import PhraseMatcher
    from spacy.util import filter_spans

    from spacy_tidal import Lexicon

    nlp = _pipeline("tidal_matcher")
    component = nlp.get_pipe("tidal_matcher")
    phrases = PhraseMatcher(nlp.vocab, attr="LOWER")
    forms = {form.text for entry in Lexicon.default() for form in entry.forms()}
    phrases.add("TERM", list(nlp.tokenizer.pipe(forms)))
    docs = list(nlp.tokenizer.pipe(texts))
    component(docs[0])

    def match_phrases() -> None:
        for doc in docs:
            doc.spans["identities"] = filter_spans(phrases(doc, as_spans=True))

    ours, theirs = race(lambda: deque(component.pipe(docs), maxlen=0), match_phrases, rounds=5)
    ready = float(subprocess.check_output([sys.executable, "-c", _TIME_TO_READY]))
    return Comparison(
        "`tidal_matcher`, without tokenizing",
        rate(len(texts), ours),
        f"`PhraseMatcher` with the same {len(forms):,} forms",
        rate(len(texts), theirs),
        f"{theirs / ours:.2f} times as fast; ready in {ready:.2f} s",
        "No slower; 0.5 s",
        ours <= theirs and ready <= 0.5,
    )


def recogniser(texts: list[str]) -> Comparison:
    import spacy

    if not spacy.util.is_package("en_core_web_sm"):
        raise InputError("It needs en_core_web_sm: python -m spacy download en_core_web_sm")
    pipelines = _pipeline("identity_ner"), spacy.load("en_core_web_sm")
    ours, theirs = race(*(_runner(nlp.pipe, texts) for nlp in pipelines))
    return Comparison(
        "`identity_ner`",
        rate(len(texts), ours),
        "`en_core_web_sm`",
        rate(len(texts), theirs),
        f"{theirs / ours:.1f} times as fast",
        "3",
        theirs / ours >= 3,
    )


def able(texts: list[str]) -> Comparison:
    """The plain loop has the same trained encoder and heads, and pads each batch as it comes."""
    require_extra("transformers", "able_scorer")
    import numpy
    import torch
    from transformers import AutoModel, AutoTokenizer

    nlp = _pipeline("able_scorer")
    scorer: Any = nlp.get_pipe("able_scorer")
    with tempfile.TemporaryDirectory() as folder:
        scorer.export_encoder(folder)
        tokenizer = AutoTokenizer.from_pretrained(folder)
        encoder = AutoModel.from_pretrained(folder).eval()
    # The plain loop would cut a longer text, and so give it another score.
    texts = [text for text in texts if text.strip() and len(tokenizer.tokenize(text)) <= 510]
    heads = scorer.model.get_ref("heads")
    scores: dict[str, Any] = {}

    def component(batch: list[str]) -> list[Any]:
        scores["ours"] = [(doc._.agency, doc._.beliefs) for doc in nlp.pipe(batch)]
        return []

    def plain_loop(batch: list[str]) -> list[Any]:
        scores["plain"] = []
        for start in range(0, len(batch), 32):
            pieces = tokenizer(batch[start : start + 32], padding=True, return_tensors="pt")
            with torch.inference_mode():
                hidden = encoder(**pieces).last_hidden_state
                mask = pieces["attention_mask"].unsqueeze(-1)
                pooled = (hidden * mask).sum(1) / mask.sum(1)
            classes = heads.ops.softmax(heads.predict(pooled.numpy()).reshape(-1, 2, 3))
            scores["plain"] += (classes[..., 2] - classes[..., 0]).tolist()
        return []

    ours, theirs = race(_runner(component, texts), _runner(plain_loop, texts), rounds=1)
    gap = float(numpy.abs(numpy.subtract(scores["ours"], scores["plain"])).max())
    return Comparison(
        "`able_scorer`",
        rate(len(texts), ours),
        "A plain transformers loop, batches of 32",
        rate(len(texts), theirs),
        f"{theirs / ours:.2f} times as fast; scores within {gap:.0e}",
        "1.5; 0.001",
        theirs / ours >= 1.5 and gap <= 0.001,
    )


def student(name: str, texts: list[str]) -> Comparison:
    """From the text to the scores, by CPU time on one thread."""
    require_extra("transformers", name)
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    runners = [_runner(_pipeline(factory).pipe, texts) for factory in (f"{name}_fast", name)]
    ours, theirs = race(*runners, rounds=1, clock=time.process_time)
    torch.set_num_threads(threads)
    return Comparison(
        f"`{name}_fast`, by CPU time",
        rate(len(texts), ours),
        f"`{name}`",
        rate(len(texts), theirs),
        f"{theirs / ours:.0f} times as fast",
        "20",
        theirs / ours >= 20,
    )


if __name__ == "__main__":
    print(json.dumps(_detector_seconds(json.load(sys.stdin))))
