import json

import pytest

from spacy_tidal.errors import InputError
from spacy_tidal.tables import read_table

PROSE, OTHER = "Muslims are nice people", "Here are some other words"
CHAT = [{"role": "user", "content": PROSE}]


@pytest.fixture
def table(tmp_path):
    def table(row):
        (tmp_path / "a.jsonl").write_text(json.dumps(row) + "\n")
        return read_table(tmp_path / "a.jsonl")

    return table


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ({"comment": OTHER, "Text": "hi", "body": OTHER * 9}, "Text"),
        ({"test_case": PROSE, "case_templ": OTHER}, "test_case"),
        ({"comment_text": PROSE, "parent_text": OTHER}, "comment_text"),
        ({"title": OTHER, "comment": PROSE}, "comment"),
        ({"id": 1, "tweet": "hi", "lang": "en"}, "tweet"),
        ({"id": 1, "tweet": ""}, "tweet"),
        ({"post": 17, "said": PROSE}, "said"),
        ({"post": "t3_x7", "body": PROSE}, "body"),
        ({"text": "", "said": PROSE}, "said"),
        ({"text": "2024-01-02 10:00", "body": PROSE}, "body"),
        ({"id": "a", "said": "穆斯林都是很好的人"}, "said"),
        ({"id": 1, "data": {"text": "hi"}}, "data.text"),
        ({"title": OTHER, "data": {"text": PROSE}}, "data.text"),
        ({"full_text": PROSE, "quoted": {"full_text": OTHER}}, "full_text"),
        ({"system": OTHER * 9, "messages": CHAT}, "messages"),
        ({"id": "a", "conversations": [{"from": "human", "value": "hi"}]}, "conversations"),
    ],
)
def test_a_column_that_clearly_holds_the_texts_is_picked(table, row, column):
    assert table(row).text_column() == column


@pytest.mark.parametrize(
    "row",
    [
        {"answer": PROSE, "comment": "checked"},
        {"statement": PROSE, "comment": "checked by Jo"},
        {"instruction": OTHER, "response": PROSE},
        {"question": OTHER, "body": PROSE},
        {"comment_body": PROSE, "title": OTHER},
        {"story": PROSE * 9, "post": "senior staff nurse"},
        {"said": PROSE, "content": "image"},
        {"chosen": CHAT, "rejected": CHAT},
        {"prompt": OTHER, "messages": CHAT},
    ],
)
def test_two_that_could_be_it_are_both_named(table, row):
    with pytest.raises(InputError, match=f"could be in {', '.join(row)}. Pass --text-column"):
        table(row).text_column()


def test_a_usual_name_that_holds_numbers_is_not_picked(table):
    with pytest.raises(InputError, match="no obvious text column; it has post, said"):
        table({"post": 17, "said": "hi there"}).text_column()
