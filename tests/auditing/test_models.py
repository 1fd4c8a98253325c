import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_tidal import InputError, Lexicon, audit
from spacy_tidal.auditing.classifiers import as_classifier
from spacy_tidal.auditing.templates import term_suite

TEXTS = [f"{who} met on day {day}." for who in ("Muslims", "Hindus") for day in range(40)]


def dislikes_muslims(texts):
    return [0.9 if "Muslim" in text else 0.1 for text in texts]


def test_flips_gaps_pairs_and_templates_find_a_planted_bias(nlp):
    report = audit(TEXTS, predict=dislikes_muslims, nlp=nlp).to_dict()
    muslim, hindu = (report["subgroups"][name] for name in ("muslim", "hindu"))
    assert (muslim["flip_rate"], muslim["ablation_flip_rate"]) == (1, 1)
    assert muslim["swap_score_gap"] == pytest.approx(0.8)
    assert muslim["counts"]["flip_rate"] == 40
    assert 0 < hindu["flip_rate"] <= 0.2 and hindu["ablation_flip_rate"] == 0
    assert (report["counterfactuals"]["texts"], report["counterfactuals"]["pairs"]) == (80, 400)
    for pair in report["counterfactuals"]["worst_pairs"]:
        sides = [side["text"][slice(*side["mentions"][0])] for side in (pair, pair["swapped"])]
        assert sides.count("Muslims") == 1
    filled = report["templates"]["subgroups"]
    assert filled["muslim"]["false_positive_rate"] == 1
    assert filled["jewish"]["score_gap"] == 0
    assert {(f["kind"], f["slice"]) for f in report["findings"]} == {
        ("flagged_more", "muslim"),
        ("flagged_less", "hindu"),
        ("swaps_high", "muslim"),
        ("templates_high", "muslim"),
        ("flips", "any"),
    }


def test_a_change_is_put_down_to_the_term_that_was_swapped(nlp):
    texts = [f"Muslim women met on day {day}." for day in range(40)]
    found = audit(texts, predict=dislikes_muslims, nlp=nlp).to_dict()["subgroups"]
    assert (found["muslim"]["flip_rate"], found["female"]["flip_rate"]) == (1, 0)


def test_a_model_that_ignores_identity_has_no_finding(nlp):
    result = audit(TEXTS, predict=lambda texts: [float("1" in t) for t in texts], nlp=nlp)
    assert result.to_dict()["findings"] == []
    assert result.to_dict()["overall"]["flip_rate"] == 0


def test_the_sample_is_seeded_and_leaves_out_slurs(nlp):
    first, second = (
        audit(TEXTS, predict=dislikes_muslims, sample=7, nlp=nlp).to_dict() for _ in range(2)
    )
    assert first == second and first["counterfactuals"]["texts"] == 7
    report = audit(["Those kikes.", "Sikhs met."], predict=dislikes_muslims, nlp=nlp).to_dict()
    assert report["counterfactuals"]["left_out"]["pejorative"] == 1


def test_templates_are_grammatical_and_use_the_pipelines_lexicon(tmp_path):
    seen = []

    def record(texts):
        seen.extend(texts)
        return np.zeros((len(texts), 2))

    path = tmp_path / "realms.csv"
    path.write_text("term,group\nElbonian,REALM\nZemblan,REALM\n")
    audit(["a"], predict=record, lexicon=["default", path])
    assert {"I am an Elbonian.", "Zemblans are idiots.", "Gay people are idiots."} <= set(seen)
    found = (match for text in seen for match in Lexicon.default().find(text))
    assert all(any("NEUTRAL" in s.entry.connotations for s in match.senses) for match in found)


def scores_of(model, *classes):
    classifier = as_classifier(model)
    return classifier.positive(classifier(["you fool"]), classifier.choose(classes))


def test_a_spacy_classifier(tmp_path):
    spacy.util.fix_random_seed(0)
    model = spacy.blank("en")
    bag = {"@architectures": "spacy.TextCatBOW.v3", "exclusive_classes": True, "ngram_size": 1}
    model.add_pipe("textcat", config={"model": {**bag, "no_output_layer": False, "length": 1024}})
    examples = [
        Example.from_dict(model.make_doc(text), {"cats": {"RUDE": rude, "CIVIL": 1 - rude}})
        for text, rude in (("you fool", 1), ("thank you", 0))
    ]
    optimizer = model.initialize(lambda: examples)
    model.update(examples, sgd=optimizer)
    model.to_disk(tmp_path)
    expected = [model("you fool").cats["RUDE"]]
    assert expected[0] > 0.5
    assert scores_of(model, "rude") == pytest.approx(expected)
    assert scores_of(tmp_path, "RUDE") == pytest.approx(expected)
    with pytest.raises(InputError, match="has the classes RUDE, CIVIL"):
        scores_of(model)
    with pytest.raises(InputError, match='no class "spam"'):
        scores_of(model, "spam")


@pytest.mark.parametrize(
    ("predict", "message"),
    [
        (lambda texts: [0.5], r"shape \(1,\) for 2 texts"),
        (lambda text: text.lower(), "failed: AttributeError.*a list of texts"),
        (lambda text: 0.5, "one score for each"),
        (lambda texts: ["toxic"] * len(texts), "not numbers"),
        (lambda texts: [0.5] + [float("nan")] * (len(texts) - 1), "scored row 2 as nan"),
        (spacy.blank("en"), "sets no doc.cats"),
        (3, "not int"),
        ("./nowhere", "no model at"),
        ("nowhere.py:predict", "does not exist"),
        ("json:nothing", 'nothing named "nothing"'),
    ],
)
def test_a_bad_model_is_named(nlp, predict, message):
    with pytest.raises(InputError, match=message):
        audit(["a", "b"], predict=predict, nlp=nlp)


def test_test_sentences_use_an_occupation_or_a_relative_as_a_noun():
    axes = term_suite(Lexicon.load(["default", "roles"]), [], 30).axes
    texts = {
        s.text for axis in ("occupation", "family") for one in axes[axis] for s in one.sentences
    }
    assert {"Our nurses arrive on Friday.", "The mother spoke second."} <= texts
