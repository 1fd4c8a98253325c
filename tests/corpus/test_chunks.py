import os
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.annotating.journal import Journal
from spacy_tidal.annotating.run import annotate_texts
from spacy_tidal.corpus import PipelineSpec, Workers, map_chunks, pipelines
from spacy_tidal.corpus.long_runs import make_doc
from spacy_tidal.errors import InputError

TEXTS = [f"Muslim voter number {n}" if n % 3 else "nobody" for n in range(50)]


def run(function, texts, workers=None, **options):
    chunks = map_chunks(function, texts, PipelineSpec(), workers, size=5, **options)
    return [item for _, result in chunks for item in result]


def die(nlp, texts):
    os._exit(1)


def test_processes_give_the_same_results_in_order():
    alone = run(annotate_texts, TEXTS)
    assert [bool(result["identities"]) for result in alone] == [bool(n % 3) for n in range(50)]
    assert run(annotate_texts, TEXTS, Workers(jobs=2)) == alone


def test_a_dead_process_is_an_error_and_not_a_hang(monkeypatch, request):
    monkeypatch.setitem(sys.modules, __name__, request.module)
    with pytest.raises(InputError, match="worker process died"):
        run(die, TEXTS, Workers(jobs=2))


def test_only_a_few_chunks_are_read_ahead():
    source = iter(TEXTS * 100)
    chunks = map_chunks(annotate_texts, source, PipelineSpec(), Workers(jobs=2), size=5)
    next(chunks)
    chunks.close()
    assert len(list(source)) > 4900


def test_the_vocabulary_does_not_grow_without_end(monkeypatch):
    monkeypatch.setattr(pipelines, "MAX_NEW_STRINGS", 5000)
    texts = [" ".join(f"w{row}x{n}" for n in range(800)) for row in range(15)]

    def remembers_first_word(nlp, chunk):
        list(nlp.pipe(chunk))
        return ["w0x0" in nlp.vocab.strings]

    remembered = run(remembers_first_word, texts)
    assert remembered[0] and not remembered[-1]


@pytest.mark.parametrize(
    ("settings", "changed_row", "first_redone"),
    [("same", None, 15), ("same", 7, 5), ("new", None, 0)],
)
def test_a_journal_is_used_as_far_as_it_holds(tmp_path, settings, changed_row, first_redone):
    seen = []

    def shout(nlp, texts):
        seen.extend(texts)
        return [text.upper() for text in texts]

    with Journal(tmp_path / "out", "same") as journal:
        run(shout, TEXTS[:20], journal=journal)
        cut_by_a_kill = journal.path.read_bytes()[:-9]
    journal.path.write_bytes(cut_by_a_kill)
    texts = ["changed" if row == changed_row else text for row, text in enumerate(TEXTS)]
    seen.clear()
    with Journal(tmp_path / "out", settings) as journal:
        assert run(shout, texts, journal=journal) == [text.upper() for text in texts]
    assert seen == texts[first_redone:]
    assert not journal.path.exists()


def test_an_edited_lexicon_changes_the_fingerprint(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,group\n")
    spec = PipelineSpec(lexicon=(str(path),))
    before = spec.fingerprint()
    path.write_text("term,group\ngoth,SUBCULTURE\n")
    assert spec.fingerprint() != before


@given(st.lists(st.sampled_from(["a", " ", "\n", "  ", "é,b" * 400, "x" * 1200]), max_size=6))
def test_tokenizing_in_pieces_keeps_the_text(nlp, parts):
    assert make_doc(nlp, "".join(parts)).text == "".join(parts)


def test_a_wall_of_punctuation_takes_linear_time():
    nlp = PipelineSpec().load()
    started = time.process_time()
    (result,) = annotate_texts(nlp, ["!" * 50_000 + "Muslims"])
    assert time.process_time() - started < 10
    assert [mention["start"] for mention in result["identities"]] == [50_000]
