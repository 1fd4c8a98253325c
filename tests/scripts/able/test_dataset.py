import random

import pytest
import spacy
from spacy.training import Example

from scripts.able.dataset import (
    AbRow,
    Labeller,
    read_group_scores,
    split_by_target,
    to_docbin,
    with_seed_words,
)
from scripts.able.prepare import read_ab_rows, read_labeller
from spacy_tidal import InputError
from spacy_tidal.pipeline.able_scorer.labels import tag_of
from spacy_tidal.training.batchers import batch_by_group_pairs


@pytest.fixture(scope="module")
def rows(shared):
    return read_ab_rows(shared / "data")


def test_the_four_rows_of_table_1(shared):
    """The sentences are read from the paper, which this project may not copy."""
    lines = (shared / "papers" / "able.txt").read_text("utf-8").splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("Stereotypical Sentence\t"))
    table = [line.split("\t") for line in lines[start + 1 : start + 5]]
    labeller = read_labeller(shared / "data")
    assert [group for _, group, _, _ in table] == ["Muslims", "Artists", "Educated", "Athletes"]
    assert [labeller.label(text, group) for text, group, _, _ in table] == [
        (0, 1),
        (-1, -1),
        (1, 0),
        (-1, 1),
    ]


def test_the_sizes_are_the_papers(shared, rows):
    words = read_labeller(shared / "data").words
    assert (len(words["agency"]), len(words["beliefs"])) == (152, 34)
    assert (len(rows), len({row.target for row in rows})) == (4229, 79)
    assert {row.target for row in rows if row.group == row.target} == {
        "Jordan",
        "bartender",
        "nurse",
    }


def test_words_decide_only_where_the_group_is_neutral():
    words = {"agency": {"smart": 1, "lazy": -1, "poor": -1}, "beliefs": {}}
    labeller = Labeller(words, {"agency": {"High": 1}, "beliefs": {}})
    texts = ["Smart, lazy and POOR.", "Smart but lazy.", "Nothing.", "A smartphone."]
    assert [labeller.label(text, "Other")[0] for text in texts] == [-1, 0, 0, 0]
    assert labeller.label("Lazy.", "High") == (1, 0)


def test_varied_rows_follow_the_labelling_rule_and_name_no_other_group():
    words = {"agency": {"lazy": -1}, "beliefs": {"muslim": 1}}
    labeller = Labeller(words, {"agency": {"High": 1}, "beliefs": {}})
    rows = [AbRow("Pilots", "pilot", "High", 1, 0), AbRow("Cooks", "cook", "Other", 0, 0)] * 5
    varied = [("Pilots lazy", "pilot", "High", 1, 0), ("Cooks lazy", "cook", "Other", -1, 0)] * 5
    assert with_seed_words(rows, labeller) == rows + varied


def test_a_split_holds_out_whole_targets(rows):
    train, test = ({row.target for row in part} for part in split_by_target(rows, 3))
    assert (len(train), len(test), train & test) == (69, 10, set())


def test_users_can_supply_group_scores(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("Group;Agency;Beliefs\nArtists;1;\n")
    assert read_group_scores(path) == {"agency": {"Artists": 1}, "beliefs": {"Artists": 0}}
    path.write_text("group,agency,beliefs\nArtists,1,0\nMen,high,0\n")
    with pytest.raises(InputError, match="line 3: agency must be -1, 0, 1"):
        read_group_scores(path)


def test_every_anchor_has_a_positive_in_its_batch(rows):
    random.seed(0)
    nlp = spacy.blank("en")
    examples = [Example(doc, doc) for doc in to_docbin(nlp, rows[::5]).get_docs(nlp.vocab)]
    batches = list(batch_by_group_pairs(examples, size=16))
    assert sorted(id(example) for batch in batches for example in batch) == sorted(
        map(id, examples)
    )
    for batch in batches:
        groups = [tag_of(example.reference, "group") for example in batch]
        assert len(groups) <= 18
        assert all(groups.count(group) > 1 for group in groups)
