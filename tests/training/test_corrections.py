import spacy

from spacy_tidal.fairness.labelling.judgements import Judgement, Mark
from spacy_tidal.training.corrections import corrected_docs


def corpus_of(texts):
    judgements = [
        Judgement(text, str(rater), {}, marks=frozenset(Mark(*mark) for mark in marks))
        for text, by_rater in texts.items()
        for rater, marks in enumerate(by_rater)
    ]
    return corrected_docs(judgements, spacy.blank("en"))


def test_the_majority_decides_over_whole_tokens():
    marks = [[(0, 7, "RNE")], [(0, 6, "RNE")], [(8, 12, "AGE")]]
    [doc] = corpus_of({"Kenyans sang": marks}).docs
    assert [(span.text, span.label_) for span in doc.spans["identities"]] == [("Kenyans", "RNE")]


def test_a_disputed_word_is_not_taught_as_no_mention():
    corpus = corpus_of(
        {
            "Jews sang": [[(0, 4, "RNE")], [(0, 4, "RELIGION")], []],
            "Poles sang": [[(0, 5, "RNE")], []],
            "White House": [[], []],
        }
    )
    assert ([doc.text for doc in corpus.docs], corpus.disputed) == (["White House"], 2)
