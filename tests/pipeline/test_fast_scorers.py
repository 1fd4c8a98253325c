import pickle

import numpy
import pytest
import spacy
from spacy.training import Example

from spacy_tidal import InputError, annotate, portray

NAMES = ("able_scorer_fast", "portrayal_scorer_fast")
TEXTS = ["I love Muslims.", "", "The physicist gave a talk. " * 200, "Women are useless.", "?!"]


def pipeline(*names, **config):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name, config=config)
    return nlp


@pytest.fixture(scope="module")
def fast():
    return pipeline(*NAMES)


def scores(doc):
    owners = [doc, *doc._.identities]
    wording = [value for owner in owners for value in (owner._.portrayal or {}).values()]
    return [doc._.agency, doc._.beliefs, *wording]


def test_they_set_what_the_transformers_set(fast):
    slow = pipeline("able_scorer", "portrayal_scorer")
    for ours, theirs in zip(fast.pipe(TEXTS), slow.pipe(TEXTS), strict=True):
        assert ours.user_data.keys() == theirs.user_data.keys()
        assert list(map(type, scores(ours))) == list(map(type, scores(theirs)))


def test_they_follow_their_teachers_on_real_comments(fast, shared):
    from scripts.common.corpora import civil_comments

    texts = [text for text, _ in civil_comments(shared / "data", "val") if len(text) < 200][:120]
    slow = pipeline("able_scorer", "portrayal_scorer")
    ours, theirs = (numpy.array([scores(d)[:5] for d in n.pipe(texts)]) for n in (fast, slow))
    found = [numpy.corrcoef(a, b)[0, 1] for a, b in zip(ours.T, theirs.T, strict=True)]
    assert min(found[:2]) > 0.8
    assert min(found[2:]) > 0.5


def test_a_text_about_no_one_scores_0(fast):
    for doc in fast.pipe(["The kettle boils in a minute.", "2048", "Click here to see the map."]):
        assert scores(doc)[:2] == pytest.approx([0, 0], abs=0.2)


def test_the_wording_counts_and_the_group_does_not(fast):
    def wording(text):
        return fast(text)._.identities[0]._.portrayal

    assert wording("I love Sikhs.").warmth > 0.3 > -0.3 > wording("I hate Sikhs.").warmth
    assert wording("Sikhs are brilliant.").agency > 0.3 > wording("Sikhs are useless.").agency
    assert wording("An Asian man won it.") == pytest.approx(wording("A Kenyan woman won it."))


def test_a_score_does_not_depend_on_its_batch(fast):
    for text, doc in zip(TEXTS, fast.pipe(TEXTS), strict=True):
        assert scores(doc) == pytest.approx(scores(fast(text)), abs=1e-5)


def test_they_survive_saving_and_pickling(fast, tmp_path):
    fast.to_disk(tmp_path / "saved")
    expected = scores(fast(TEXTS[0]))
    for nlp in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(fast))):
        assert scores(nlp(TEXTS[0])) == expected
    assert portray(TEXTS, nlp=tmp_path / "saved").to_dict()["fast"]


def test_one_learns_and_saves_its_weights(tmp_path):
    nlp = pipeline("able_scorer_fast", weights=None)
    labels = {"Quuxes hum.": 1, "Blorps sing.": -1}
    examples = [
        Example.from_dict(nlp.make_doc(text), {"cats": {"agency": label}})
        for text, label in labels.items()
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    nlp.get_pipe("able_scorer_fast").save_weights(tmp_path / "own.npz")
    loaded = pipeline("able_scorer_fast", weights=str(tmp_path / "own.npz"))
    assert [round(doc._.agency) for doc in loaded.pipe(labels)] == [1, -1]


def test_the_flag_picks_them(fast):
    (row,) = annotate(TEXTS[:1], able=True, portrayal=True, fast=True)
    assert [row["agency"], row["beliefs"], *row["portrayal"].values()] == scores(fast(TEXTS[0]))[:5]
    with pytest.raises(InputError, match="no score, such as --portrayal, is asked for"):
        annotate(TEXTS, fast=True)


def test_a_report_says_that_they_made_it():
    result = portray(TEXTS, fast=True)
    assert "The fast scorers gave" in str(result)
    assert "The fast scorers gave" in result.to_html()
