import os

import pytest
import spacy
import torch

from spacy_tidal.annotating.records import annotate_texts
from spacy_tidal.corpus import Pipeline, Workers, loading
from spacy_tidal.errors import InputError

TEXTS = [f"Muslim voter number {n}" if n % 3 else "nobody" for n in range(50)]


def run(function, texts, jobs=1, pipeline=None):
    return [r for _, r in Workers(jobs).each(function, texts, pipeline or Pipeline(), size=5)]


def test_processes_give_the_same_results_in_order():
    alone = run(annotate_texts, TEXTS)
    assert [bool(result["identities"]) for result in alone] == [bool(n % 3) for n in range(50)]
    assert run(annotate_texts, TEXTS, jobs=2) == alone


def test_a_process_that_has_touched_cuda_does_not_fork(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_initialized", lambda: True)
    monkeypatch.setattr(os, "fork", None)
    assert not Workers(2).share_memory
    assert run(annotate_texts, TEXTS[:5], jobs=2) == run(annotate_texts, TEXTS[:5])


def test_a_dead_process_is_an_error_and_not_a_hang():
    with pytest.raises(InputError, match="worker process died"):
        run(lambda pipeline, texts: os._exit(1), TEXTS, jobs=2)


def test_only_a_few_chunks_are_read_ahead():
    source = iter(TEXTS * 100)
    chunks = Workers(jobs=2).map(annotate_texts, source, Pipeline(), size=5)
    next(chunks)
    chunks.close()
    assert len(list(source)) > 4900


def test_the_vocabulary_does_not_grow_without_end(monkeypatch):
    monkeypatch.setattr(loading, "MAX_STRINGS", 2000)
    texts = [" ".join(f"w{row}x{n}" for n in range(500)) + f" Black men {row}" for row in range(20)]
    pipeline = Pipeline(spacy.blank("en"))
    found = run(annotate_texts, texts, pipeline=pipeline)
    assert [[m["text"] for m in one["identities"]] for one in found] == [["Black", "men"]] * 20
    assert "w0x0" in pipeline.nlp.vocab.strings and "w19x0" not in pipeline.nlp.vocab.strings
