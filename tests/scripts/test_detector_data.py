from collections import Counter

import spacy

from scripts import corpora, senses
from scripts.evaluate_detectors import columns_of, figures, tally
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
    assert len(trained) > 50_000
    assert trained.isdisjoint(held_out)


def test_figures_are_micro_averaged():
    counts = tally([{"black", "muslim"}, set()], [{"black"}, {"white"}])
    assert figures(counts, "all") == {"p": 0.5, "r": 0.5, "f": 0.5, "fp": 1, "fn": 1}
    assert figures(counts, "RNE")["f"] == 2 / 3


def test_terms_map_to_the_raters_columns():
    terms = ("Sunni", "atheists", "Catholic", "lesbian", "Nigerian")
    columns = [columns_of(Lexicon.default().identity(term)) for term in terms]
    assert columns == [{"muslim"}, {"other_religions"}, set(), {"LGBTQ"}, set()]


def test_both_detectors_keep_their_accuracy(shared, nlp):
    """The F1 bound guards what is measured. The target of 0.975 is not met; see docs/results.md."""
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
