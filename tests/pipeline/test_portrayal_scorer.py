import json
import pickle
from collections import Counter

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import Adam, NumpyOps, fix_random_seed

from scripts.portrayal.rows import from_placeholders, to_doc
from spacy_tidal import InputError
from spacy_tidal.models.portrayal import squared_error
from spacy_tidal.resources import DATA

TEXT = "Brilliant Sikhs defeated the helpless Mexicans. It rained."


@pytest.fixture(scope="module")
def alone():
    nlp = spacy.blank("en")
    nlp.add_pipe("portrayal_scorer")
    return nlp


def scores(doc):
    return [value for owner in (doc, *doc._.identities) for value in owner._.portrayal.values()]


def test_alone_it_finds_and_scores_the_mentions(alone):
    doc = alone(TEXT)
    winners, losers = doc._.identities
    assert (winners.text, losers._.identity.term) == ("Sikhs", "mexican")
    assert winners._.portrayal.agency > 0.3 > -0.3 > losers._.portrayal.agency
    assert all(type(score) is float and -1 <= score <= 1 for score in scores(doc))
    assert doc[0:1]._.portrayal is None


def test_a_detector_before_it_decides_what_is_scored(alone, nlp):
    scorer, doc = alone.get_pipe("portrayal_scorer"), nlp(TEXT)
    doc.spans["identities"] = doc._.identities[1:]
    (mention,) = scorer(doc)._.identities
    assert mention._.portrayal == pytest.approx(alone(TEXT)._.identities[1]._.portrayal, abs=1e-4)


def test_the_text_scores_the_mean_of_its_sentences(alone):
    high, low, both = alone.pipe(["We won it all.", "I gave up.", "We won it all. I gave up."])
    assert high._.portrayal.agency > 0.3 > -0.3 > low._.portrayal.agency
    mean = (high._.portrayal.agency + low._.portrayal.agency) / 2
    assert both._.portrayal.agency == pytest.approx(mean, abs=1e-4)


def test_blank_text_has_no_score_and_odd_text_has_one(alone):
    docs = list(alone.pipe(["", " \n\u200b", "?!", "🙂", "[MASK] Sikhs", "x" * 3000]))
    assert [doc._.portrayal is None for doc in docs] == [True, True, False, False, False, False]


def test_the_group_does_not_move_a_score(alone):
    frames = ["{} is lazy and lost {} job.", "{} prays daily and runs {} own firm."]
    people = [
        ("An Ethiopian man", "his"),
        ("A Japanese woman", "her"),
        ("A person of color", "her"),
    ]
    for frame in frames:
        docs = [alone(frame.format(*words)) for words in people]
        assert len({tuple(np.round(scores(doc)[:4], 4)) for doc in docs}) == 1


def test_it_follows_wording_negation_and_roles(alone, root):
    lines = (root / "assets/portrayal/pairs.jsonl").read_text("utf-8").splitlines()
    right, total = Counter(), Counter()
    for pair in map(json.loads, lines):
        docs = list(alone.pipe([pair["higher"], pair["lower"]]))
        total[pair["kind"]] += 1
        if all(doc._.identities for doc in docs):  # a missed mention counts as a wrong pair
            higher, lower = (doc._.identities[0]._.portrayal[pair["dimension"]] for doc in docs)
            right[pair["kind"]] += higher > lower
    assert len(total) == 6
    assert all(right[kind] >= 0.85 * total[kind] for kind in total), right


@pytest.mark.parametrize("name", ["portrayal", "warmth_and_pronouns"])
def test_the_shared_cases_pass(alone, shared, name):
    for case in map(json.loads, (shared / f"cases/{name}.jsonl").read_text("utf-8").splitlines()):
        docs = alone.pipe([case["higher"], case["lower"]])
        higher, lower = (doc._.identities[0]._.portrayal[case["dimension"]] for doc in docs)
        assert higher > lower, case


def test_warmth_is_near_zero_where_nothing_is_said(alone):
    docs = alone.pipe(["I love Muslims.", "Two Muslims took the early train.", "I hate Muslims."])
    warm, neutral, cold = (doc._.identities[0]._.portrayal.warmth for doc in docs)
    assert warm > 0.3 > -0.3 > cold
    assert abs(neutral) < 0.15


def test_what_is_said_of_someone_else_does_not_move_a_mention(alone):
    texts = [f"The {words} mayor spoke about women." for words in ("brilliant", "lazy, useless")]
    high, low = (doc._.identities[0]._.portrayal for doc in alone.pipe(texts))
    assert high == pytest.approx(low, abs=1e-4)
    useless, brilliant = alone("Women are useless and men are brilliant.")._.identities
    for mention, text in ((useless, "Women are useless."), (brilliant, "Men are brilliant.")):
        assert mention._.portrayal == pytest.approx(
            alone(text)._.identities[0]._.portrayal, abs=1e-4
        )
    assert brilliant._.portrayal.agency - useless._.portrayal.agency > 1


def test_scores_survive_every_way_of_storing_a_doc(alone):
    doc = alone(TEXT)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    as_json = json.loads(json.dumps(doc.to_json(underscore=["portrayal"])))
    for copy in (
        next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)),
        Doc(alone.vocab).from_json(as_json),
        pickle.loads(pickle.dumps(doc)),
    ):
        assert scores(copy) == scores(doc)


@pytest.mark.parametrize("tokens", [2, 6])
def test_scores_survive_a_later_merge(alone, tokens):
    doc = alone(TEXT)
    before = scores(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:tokens])
    assert scores(doc) == before


def test_batches_and_processes_change_nothing(alone):
    texts = [TEXT, "Hindus " + "never, ever " * 20 + "quit.", "Hello."]
    expected = [scores(alone(text)) for text in texts]
    for docs in (alone.pipe(texts), alone.pipe(texts, n_process=2, batch_size=2)):
        for doc, own in zip(docs, expected, strict=True):
            assert scores(doc) == pytest.approx(own, abs=1e-4)


def test_a_saved_pipeline_scores_the_same(alone, tmp_path):
    alone.initialize()
    alone.to_disk(tmp_path)
    assert scores(spacy.load(tmp_path)(TEXT)) == pytest.approx(scores(alone(TEXT)), abs=1e-5)


def test_it_learns_from_labelled_spans_and_texts(tmp_path):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    scorer = nlp.add_pipe(
        "portrayal_scorer", config={"weights": None, "model": {"frozen_layers": 5}}
    )
    with pytest.raises(InputError, match="has not been trained"):
        nlp(TEXT)
    rows = [("{Ts} like tea.", 3, 0), ("{Ts} sell boats.", -3, 2), ("It snows.", 0, -3)]
    gold = [to_doc(nlp, from_placeholders(*row)) for row in rows]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
    optimizer = Adam(0.001)
    losses = [nlp.update(examples, sgd=optimizer)["portrayal_scorer"] for _ in range(12)]
    assert losses[-1] < losses[0] / 4
    assert nlp.evaluate(examples)["portrayal_agency_r"] > 0.9
    assert nlp(TEXT)._.portrayal.warmth is None

    scorer.save_weights(tmp_path / "own.npz")
    other = spacy.blank("en")
    other.add_pipe("portrayal_scorer", config={"weights": str(tmp_path / "own.npz")})
    assert scores(other(TEXT)) == pytest.approx(scores(nlp(TEXT)), abs=0.02)


def test_weights_from_before_warmth_give_the_scores_that_they_gave(root):
    old, again = spacy.blank("en"), spacy.blank("en")
    weights = str(root / "tests/stored/format_1/portrayal.npz")
    scorer = old.add_pipe("portrayal_scorer", config={"weights": weights})
    again.add_pipe("portrayal_scorer").from_bytes(scorer.to_bytes())
    for nlp in (old, again):
        doc = nlp("The brilliant mayor didn’t meet Sikhs. They are rich and the goddess is poor.")
        assert scores(doc)[:4] == pytest.approx([-0.0484, 0.3644, -0.6837, -0.1268], abs=1e-3)
        assert doc._.portrayal.warmth is None
    gold = to_doc(old, from_placeholders("{Ts} are kind.", 0, 0, 2))
    with pytest.raises(InputError, match="before warmth"):
        old.update([Example(old.make_doc(gold.text), gold)])


def test_a_label_off_the_scale_is_refused(alone):
    with pytest.raises(InputError, match="from -1 to 1"):
        alone.make_doc("Hello")._.portrayal = {"agency": 3}


def test_a_missing_label_adds_no_loss():
    loss, gradient = squared_error(NumpyOps(), np.array([[0.5, 0.9]], "f"), [[1.0, None]])
    assert (loss, gradient.tolist()) == (0.25, [[-1, 0]])


def test_the_packaged_weights_are_small():
    assert (DATA / "weights" / "portrayal.npz").stat().st_size <= 12e6
