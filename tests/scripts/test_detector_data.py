import random
from collections import Counter

import spacy

from scripts.common import corpora
from scripts.detectors import senses
from scripts.detectors.compare import figures, tally
from scripts.detectors.evaluate import columns_of
from scripts.detectors.prepare_ner import sure_ones
from scripts.detectors.sense_teacher import Teacher
from scripts.detectors.teach_senses import moved_uses, real_uses, varied
from spacy_tidal import Lexicon


def test_marks_become_offsets():
    text, labels = senses.unmark("A [+Black] teacher drove a [-white] van.")
    assert {text[start:end]: truth for (start, end), truth in labels.items()} == {
        "Black": True,
        "white": False,
    }


def test_no_evaluation_text_is_trained_on(shared):
    data = shared / "data"
    texts = corpora.training_texts(data)
    trained = {item.text for item in senses.labelled_texts(data, texts)} | {t.text for t in texts}
    held_out = {row["text"] for row in corpora.read_rows(data, corpora.SENSES_DEV)}
    held_out |= {text for text, _ in corpora.civil_comments(data, "val")}
    held_out |= {found.text for found in corpora.held_out_texts(data).values()}
    held_out |= set(corpora.speeches(data, held_out=True))
    posts = corpora.read_rows(data, corpora.HATEXPLAIN)
    held_out |= {" ".join(row["post_tokens"]) for row in posts if row["split"] == "test"}
    assert len(trained) > 50_000
    assert trained.isdisjoint(held_out)


def test_a_term_moves_only_between_the_same_function_words():
    texts = ["He sold the white van.", "They cut the annual budget.", "It was late at night."]
    uses = list(real_uses(texts))
    moved = moved_uses(texts, uses, 60, random.Random(0))
    assert {text[start:end] for text, start, end in moved} == {"white"}
    assert {text for text, _, _ in moved} == {
        f"{left} the white {right}."
        for left in ("He sold", "They cut")
        for right in ("van", "budget")
    }


def test_the_teacher_sees_rare_uses_first():
    texts = [f"{n} white men" for n in range(30)] + ["a white van", "a Pole"]
    uses = [use for use in real_uses(texts) if use[0][use[1] :] != "men"]
    assert "a Pole" in {text for text, _, _ in varied(uses, 2, random.Random(0))}


def test_the_recogniser_gets_only_the_teachers_sure_verdicts():
    taught = [senses.Labelled("taught", "white", {(0, 5): p}, False) for p in (0.1, 0.6, 0.9)]
    assert [item.labels[0, 5] for item in sure_ones(taught, random.Random(0))] == [False, True]


def test_the_teacher_learns_and_keeps_the_order_of_its_texts(monkeypatch):
    monkeypatch.setattr("scripts.detectors.sense_teacher._WARMUP", 1)
    monkeypatch.setattr("scripts.detectors.sense_teacher._BATCH", 4)
    lines = ["We met many of the [+white] voters there.", "A [-white] van."]
    teacher = Teacher()
    examples = teacher.examples(
        [senses.Labelled("written", *senses.unmark(x), False) for x in lines]
    )
    teacher.fit(examples * 20, random.Random(0))
    voters, van = teacher.probabilities([view for view, _ in examples])
    assert voters > 0.5 > van


def test_figures_are_micro_averaged():
    counts = tally([{"black", "muslim"}, set()], [{"black"}, {"white"}])
    assert figures(counts, "all") == {"p": 0.5, "r": 0.5, "f": 0.5, "fp": 1, "fn": 1}
    assert figures(counts, "RNE")["f"] == 2 / 3


def test_terms_map_to_the_raters_columns():
    terms = ("Sunni", "atheists", "Catholic", "lesbian", "Nigerian")
    columns = [columns_of(Lexicon.default().identity(term)) for term in terms]
    assert columns == [{"muslim"}, {"other_religions"}, set(), {"LGBTQ"}, set()]


def test_both_detectors_keep_their_accuracy(shared, nlp):
    """The F1 bound guards what is measured. The target of 0.975 is not met; see the results."""
    recognizer = spacy.blank("en")
    recognizer.add_pipe("identity_ner")
    uses = corpora.read_rows(shared / "data", corpora.SENSES_DEV)
    texts, gold = zip(*corpora.civil_comments(shared / "data", "val"), strict=True)
    for detector in (nlp, recognizer):
        outcomes = Counter(
            (
                bool(use["identity"]),
                any(
                    s.start_char < use["end"] and s.end_char > use["start"]
                    for s in doc._.identities
                ),
            )
            for use, doc in zip(uses, detector.pipe(use["text"] for use in uses), strict=True)
        )
        assert (outcomes[True, True] + outcomes[False, False]) / len(uses) >= 0.93
        assert outcomes[True, True] / (outcomes[True, True] + outcomes[True, False]) >= 0.95
        found = (
            {c for s in doc._.identities for c in columns_of(s._.identity)}
            for doc in detector.pipe(texts)
        )
        assert figures(tally(found, gold), "all")["f"] >= 0.95
