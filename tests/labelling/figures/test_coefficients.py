import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spacy_tidal
from spacy_tidal import InputError, agreement
from spacy_tidal.labelling.figures.coefficients import LEVELS

SMALL = [list("aabb"), list("aaab")]
TABLES = st.integers(1, 8).flatmap(
    lambda n: st.lists(
        st.lists(st.sampled_from([None, 0, 1, 4]), min_size=n, max_size=n), min_size=2, max_size=4
    )
)


def simulate(seed, items):
    """Three raters who each give the true label 70% of the time, and skip a fifth of the items."""
    random = np.random.default_rng(seed)
    truth = random.choice([1.0, 2.0, 4.0], items, p=[0.6, 0.3, 0.1])
    noise = random.choice([1.0, 2.0, 4.0], (3, items))
    table = np.where(random.random((3, items)) < 0.7, truth, noise)
    return np.where(random.random((3, items)) < 0.2, np.nan, table)


def test_a_table_worked_by_hand():
    result = spacy_tidal.agreement(SMALL)
    # Five of the eight ratings are "a", and one item of the four is in dispute.
    assert result.percent == 3 / 4
    assert result.alpha == pytest.approx(1 - (2 / 8) / (2 * 5 * 3 / (8 * 7)))
    assert result.ac1 == pytest.approx((3 / 4 - 30 / 64) / (1 - 30 / 64))
    assert json.loads(json.dumps(result.to_dict()))["items"] == 4


def test_the_published_examples(shared):
    lines = (shared / "data/agreement/worked_examples.jsonl").read_text().splitlines()
    checked = 0
    for example in map(json.loads, lines):
        ratings = example["ratings_by_rater"]
        for name, expected in example["expected"].items():
            if name.startswith("krippendorff"):
                found = agreement(ratings, level=name.rpartition("_")[2]).alpha
            elif name != "fleiss_kappa":
                found = getattr(agreement(ratings), "ac1" if "ac1" in name else "percent")
            else:
                continue
            assert found == pytest.approx(expected, abs=0.00051), (example["name"], name)
            checked += 1
    assert checked == 20


@pytest.mark.parametrize(
    ("name", "level"), [("percent", "nominal"), ("ac1", "nominal"), *(("alpha", x) for x in LEVELS)]
)
def test_intervals_are_as_wide_as_the_jackknifes(name, level):
    table = simulate(0, 100)
    left_out = [getattr(agreement(np.delete(table, i, 1), level=level), name) for i in range(100)]
    low, high = getattr(agreement(table, level=level), f"{name}_interval")
    assert (high - low) / 2 == pytest.approx(1.99 * np.sqrt(99 * np.var(left_out)), rel=0.08)


@given(TABLES, st.randoms(), st.sampled_from(LEVELS))
def test_order_and_unrated_items_make_no_difference(table, random, level):
    columns = [*zip(*table, strict=True), (None,) * len(table)]
    random.shuffle(columns)
    first = agreement(table, level=level)
    second = agreement(list(zip(*columns, strict=True))[::-1], level=level)
    for name in ("percent", "alpha", "ac1"):
        value, interval = getattr(first, name), getattr(first, f"{name}_interval")
        assert getattr(second, name) == pytest.approx(value)
        assert interval is None or interval[0] <= value <= interval[1] <= 1


def test_what_is_undefined_is_none():
    unanimous = agreement([[1, 1], [1, 1]])
    assert (unanimous.percent, unanimous.alpha, unanimous.ac1) == (1, None, 1)
    assert agreement([[1, None], [None, 1]]).percent is None
    assert agreement([[], []]).ac1 is None
    assert agreement([[1], [2]]).ac1_interval is None


def test_categories_give_the_scale_and_its_order():
    words = [["low", "mid", "top", "low"], ["mid", "mid", "top", "top"]]
    ordered = agreement(words, level="ordinal", categories=["low", "mid", "top"])
    assert ordered.alpha == agreement([[1, 2, 3, 1], [2, 2, 3, 3]], level="ordinal").alpha
    assert agreement(SMALL, categories="abc").ac1 == pytest.approx((48 - 15) / (64 - 15))


@pytest.mark.parametrize(
    ("ratings", "options", "message"),
    [
        ([[1, 2]], {}, "two raters or more"),
        ([1, 2], {}, "a list for each rater"),
        ([[1, 2], [1]], {}, r"ratings\[1\] has 1 item"),
        ([[{"a": 1}], [1]], {}, "is not a label"),
        (SMALL, {"level": "interval"}, 'needs numbers, not "a"'),
        (SMALL, {"level": "best"}, "use nominal, ordinal"),
        (SMALL, {"categories": ["a"]}, '"b" is not a listed category'),
        ([[-1], [1]], {"level": "ratio"}, "below zero"),
    ],
)
def test_bad_input(ratings, options, message):
    with pytest.raises(InputError, match=message):
        agreement(ratings, **options)
