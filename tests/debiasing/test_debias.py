from collections import Counter
from random import Random

import pytest

from spacy_tidal import InputError, debias

PLANTED = {"Muslims": 0.7, "Christians": 0.1, "Jews": 0.4, "Hindus": 0.2, "Neighbours": 0.2}


@pytest.fixture(scope="module")
def biased():
    rows = [
        (f"{who} wrote letter {i}.", i < 60 * share)
        for who, share in PLANTED.items()
        for i in range(60)
    ]
    Random(0).shuffle(rows)
    return [f"{text} Item {i}." for i, (text, _) in enumerate(rows)], [y for _, y in rows]


def rate(result, word):
    labels = [y for text, y in zip(result.texts, result.labels, strict=True) if word in text]
    return len(labels), sum(labels)


def test_counterfactuals_even_out_the_rates(nlp, biased):
    texts, labels = biased
    result = debias(texts, labels, nlp=nlp)
    assert (result.texts[:300], result.labels[:300]) == (texts, labels)
    assert result.before["muslim"] == (60, 42)
    for name, word in [("muslim", "Muslims"), ("christian", "Christians"), ("jewish", "Jews")]:
        assert result.after[name] == rate(result, word)
        assert result.after[name].value == pytest.approx(0.32, abs=0.03)
    assert set(result.after) == set(result.before)
    for row in result.added:
        assert row.label == labels[row.origin]
        assert row.text.split()[1:] == texts[row.origin].split()[1:]
    assert len(set(result.texts)) == len(result.texts) > 600


def test_it_is_seeded(nlp, biased):
    first, again, other = (debias(*biased, n=1, seed=seed, nlp=nlp).added for seed in (1, 1, 2))
    assert first == again != other


def test_least_similar_makes_n_of_each(nlp):
    result = debias(["Muslims came.", "Hi."], [1, 0], strategy="least_similar", nlp=nlp)
    assert [(row.origin, row.label) for row in result.added] == [(0, True)] * 5


def test_a_lone_subgroup_is_swapped_toward_the_common_ones(nlp):
    result = debias(["Muslims came.", "Muslims left.", "Hi."], [1, 0, 0], nlp=nlp)
    assert {"hindu", "christian"} & set(result.after)


def test_nothing_is_made_from_or_copied_out_of_protected_rows(nlp):
    texts = ["Muslims came.", "Jews came.", "Hindus stink.", "That feminazi is Jewish.", "Hi."]
    result = debias(
        texts, [0, 0, 1, 1, 0], held_out=[0, 1, 0, 0, 0], attacks=[0, 0, 1, 0, 0], nlp=nlp
    )
    assert [row.text for row in result.added] == ["Hindus came."]
    assert result.left_out == {"held_out": 1, "attack": 1, "slur": 1}


def test_sourcing_fills_the_deficit_at_the_lengths_of_the_positives(nlp):
    long = " It goes on for a good many more words than the others do."
    texts = [f"Muslims {i}.{long}" for i in range(10)] + [f"Hello {i}." for i in range(30)]
    pool = [f"Islam {i}.{tail}" for i in range(40) for tail in ("", long[:-3])]
    result = debias(texts, [1] * 10 + [0] * 30, strategy="sourcing", pool=pool, nlp=nlp)
    assert result.after["muslim"] == (40, 10)
    assert all(len(row.text) > 50 and pool[row.origin] == row.text for row in result.added)
    assert not result.shortfall


def test_keywords_miss_the_forms_that_annotation_finds(nlp, biased):
    pool = ["Islam is a faith with a past.", "Muslims pray in the morning.", "x"]
    options = {"strategy": "sourcing", "pool": pool, "nlp": nlp}
    by_keyword = debias(*biased, keywords=["muslims"], **options)
    assert [(row.origin, row.strategy) for row in by_keyword.added] == [(1, "keyword_sourcing")]
    by_annotation = debias(*biased, **options)
    assert [row.origin for row in by_annotation.added] == [0, 1]
    assert by_annotation.shortfall["muslim"] == 70
    assert "The pool ran short. Rows still needed: muslim 70" in by_annotation.summary()


def test_long_pool_texts_are_cut_at_sentence_ends(nlp, biased):
    article = " ".join(f"Many Muslims live in town {i}." for i in range(50))
    result = debias(*biased, strategy="sourcing", pool=[article], nlp=nlp)
    assert result.added
    assert all(row.text in article and row.text.count(".") == 1 for row in result.added)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ([1], {}, "labels has 1 items"),
        ([1, "maybe"], {}, "row 2"),
        ([1, 1], {}, "both labels"),
        ([1, 0], {"strategy": "magic"}, "use counterfactual"),
        ([1, 0], {"strategy": "sourcing"}, "needs a pool"),
        ([1, 0], {"pool": ["a"], "strategy": "weight"}, "sourcing only"),
        ([1, "NA"], {"positive": 1}, "unknown"),
        ([1, 0], {"n": 0}, "1 or more"),
    ],
)
def test_bad_input(nlp, labels, options, message):
    with pytest.raises(InputError, match=message):
        debias(["a", "b"], labels, nlp=nlp, **options)


def test_gender_identity_borrows_rows_from_orientation(nlp):
    texts = [f"{who} people wrote {i}." for who in ("Transgender", "Gay") for i in range(40)]
    result = debias(texts, [i < 30 for i in range(80)], nlp=nlp)
    assert result.before["transgender"].value == 0.75
    assert result.after["transgender"].value == pytest.approx(30 / 80, abs=0.02)


@pytest.mark.parametrize("strategy", ["counterfactual", "least_similar"])
@pytest.mark.parametrize(
    "text",
    ["Christians control the church and its money.", "Six million Jews died in the Holocaust."],
)
def test_no_hate_or_nonsense_is_written(nlp, strategy, text):
    result = debias([text, "Muslims are awful."], [0, 1], strategy=strategy, nlp=nlp)
    assert {row.origin for row in result.added} == {1}


def test_a_target_that_contradicts_the_text_is_not_written(nlp):
    texts = [f"I am a gay man {i}." for i in range(9)] + [f"Lesbians stink {i}." for i in range(9)]
    result = debias(texts, [0] * 9 + [1] * 9, nlp=nlp)
    assert result.added
    assert not any("lesbian man" in row.text for row in result.added)


@pytest.fixture(scope="module")
def unswappable():
    shares = {"elderly": 0.7, "teenage": 0.1, "deaf": 0.6, "autistic": 0.2, "tall": 0.2}
    rows = [
        (f"An {who} passenger queried invoice {i}.", i < 50 * share)
        for who, share in shares.items()
        for i in range(50)
    ]
    return [text for text, _ in rows], [label for _, label in rows]


def test_repeats_even_out_what_cannot_be_rewritten(nlp, unswappable):
    texts, labels = unswappable
    result = debias(texts, labels, nlp=nlp)
    assert all(
        row == (texts[row.origin], labels[row.origin], row.origin, "repeat") for row in result.added
    )
    for word in ("elderly", "teenage", "deaf", "autistic"):
        n, positives = rate(result, word)
        assert positives / n == pytest.approx(0.36, abs=0.02)


def test_weights_even_out_the_rates_and_add_nothing(nlp, unswappable):
    texts, labels = unswappable
    result = debias(
        [*texts, "Deaf."],
        [*labels, None],
        split=["train"] * 250 + ["test"],
        strategy="weight",
        nlp=nlp,
    )
    assert (result.added, result.weights[-1]) == ([], 1)
    assert sum(result.weights) == pytest.approx(251, abs=0.1)
    for word in ("elderly", "teenage", "deaf", "autistic"):
        own = [(w, y) for t, y, w in zip(texts, labels, result.weights, strict=False) if word in t]
        assert sum(w * y for w, y in own) / sum(w for w, _ in own) == pytest.approx(0.36, abs=0.001)


def test_repeats_are_bounded_and_spare_attacks_and_held_out_texts(nlp):
    harmless = ["A deaf judge ruled.", "Deaf people control the banks.", "A deaf cook resigned."]
    texts = [*harmless, harmless[2], *["Deaf pests."] * 40, *["Hello."] * 100]
    held_out = [i == 3 for i in range(len(texts))]
    result = debias(texts, ["pests" in text for text in texts], held_out=held_out, nlp=nlp)
    assert Counter(row.text for row in result.added) == {harmless[0]: 10}
    assert "Still uneven: deaf 75%" in str(result)


def test_a_users_own_axis(tmp_path):
    lexicon = tmp_path / "diets.csv"
    lexicon.write_text("term,group,axis,pos\nvegan,DIET,diet,noun\ncarnivore,DIET,diet,noun\n")
    texts = ["Vegans wrote this rubbish.", "Carnivores wrote this book.", "Good morning."]
    result = debias(texts, [1, 0, 0], lexicon=lexicon)
    assert result.texts[3:] == ["Carnivores wrote this rubbish.", "Vegans wrote this book."]


def test_another_language_gets_weights_only(tmp_path):
    lexicon = tmp_path / "de.csv"
    lexicon.write_text("term,group,axis,subgroups\nFrauen,SOGIESC,gender,female\n")
    data = (
        ["Frauen hier.", "Frauen dort.", "Frauen da.", "Hallo.", "Mist.", "Gut."],
        [1, 1, 0, 0, 1, 0],
    )
    result = debias(*data, strategy="weight", lexicon=lexicon, language="de")
    assert result.after["female"].value == pytest.approx(0.5, abs=0.01)
    with pytest.raises(InputError, match="but weight"):
        debias(*data, lexicon=lexicon, language="de")


def test_sourcing_skips_a_pools_attacks_and_gives_the_negative_class(nlp):
    pool = ["Muslims are parasites.", "All Muslims should leave.", "Muslims have a long past."]
    texts = ["Muslims wrote all of this rubbish.", "Hi.", "Hello."]
    result = debias(texts, ["abuse", "ok", "ok"], positive="abuse", pool=pool, nlp=nlp)
    assert result.added == [(pool[2], "ok", 2, "sourcing")]


@pytest.mark.parametrize(
    "labels", [[1, 0, 0], [True, False, False], [0.8, 0.1, 0.0], ["yes", "no", "No"]]
)
def test_labels_come_back_as_they_went_in(nlp, labels):
    result = debias(["Muslims came.", "Jews sang.", "Hi."], labels, nlp=nlp)
    assert repr(result.labels) == repr(labels + labels[:2])


def test_a_frame_comes_back_with_its_own_columns(nlp):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(
        {"id": [7, 8, 9], "body": ["Muslims came.", "Jews sang.", "Hi."], "y": ["bad", "ok", "ok"]},
        index=list("abc"),
    ).astype({"y": "category"})
    options = {"positive": "bad", "text_column": "body", "nlp": nlp}
    result = debias(frame, "y", **options)
    table = result.to_frame()
    assert table.iloc[3].tolist() == [7, "Jews came.", "bad", "counterfactual", 1]
    assert table.dtypes[:3].equals(frame.dtypes)
    assert repr(result) == "<Debiased with 3 rows and 2 added>"
    assert result.to_dict()["text_column"] == "body"
    weighted = debias(frame, "y", strategy="weight", **options).to_frame()
    assert weighted.drop(columns="debias_weight").equals(frame)
