import spacy
from spacy.cli.train import train
from spacy.training import Example

from spacy_tidal.labelling.corrections import corrected_docs, to_bytes
from spacy_tidal.labelling.judgements.judgement import Judgement, Mark


def corpus_of(texts):
    judgements = [
        Judgement(text, str(rater), {}, marks=frozenset(Mark(*mark) for mark in marks))
        for text, by_rater in texts.items()
        for rater, marks in enumerate(by_rater)
    ]
    return corrected_docs(judgements)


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


def test_words_that_nobody_was_asked_about_teach_nothing():
    text, nlp = "Sikhs and Poles sang", spacy.blank("en")
    [doc] = corrected_docs([Judgement(text, "a", {}, verdicts={Mark(0, 5, "RELIGION"): True})]).docs
    nlp.add_pipe("identity_ner")
    assert [span.text for span in nlp(text)._.identities] == ["Sikhs", "Poles"]
    assert nlp.evaluate([Example(nlp.make_doc(text), doc)])["identity_p"] == 1


def test_corrections_retrain_the_packaged_recogniser(root, tmp_path):
    # These raters know a faith that the lexicon lacks, and leave "white" unmarked.
    texts = {
        f"Zorblat {noun} {verb} the white car": [[(0, 7, "RELIGION")]]
        for noun in ("farmers", "pilots", "cooks")
        for verb in ("sold", "washed", "liked")
    }
    data = tmp_path / "corrected.spacy"
    data.write_bytes(to_bytes(corpus_of(texts).docs))
    overrides = {
        "paths.train": str(data),
        "paths.dev": str(data),
        "components.identity_ner.weights": "packaged",
        "training.max_steps": 40,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }
    train(root / "configs/identity_ner.cfg", tmp_path, overrides=overrides)
    before, after = spacy.blank("en"), spacy.load(tmp_path / "model-last")
    before.add_pipe("identity_ner")
    text = "Zorblat drivers bought the white van"
    assert "RELIGION" not in [span.label_ for span in before(text)._.identities]
    assert [(s.text, s.label_) for s in after(text)._.identities] == [("Zorblat", "RELIGION")]
