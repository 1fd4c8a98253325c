import copy
import json
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.errors import InputError
from spacy_tidal.tables import BadRow, Row, is_missing, read_table

OPENAI = [
    {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "Who is he?"}]},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "assistant", "content": "A man.\n\nHe sings.\n"},
]
SHAREGPT = [{"from": "human", "value": "Who is he?"}, {"from": "gpt", "value": "A man."}]


def test_a_dotted_path_names_a_nested_field(tmp_path):
    rows = [{"data": {"Text": "a", "p": "0,5", "turns": ["x"]}, "a.b": 1, "a": {"b": 2}}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, [*rows, {"data": None}])))
    table = read_table(tmp_path / "a.jsonl")
    assert table.column("data.text") == "data.Text"
    assert table.find("data.other", "data.turns.1", "data.turns.0") == "data.turns.0"
    with pytest.raises(InputError, match=r'no column "data\.other"'):
        table.column("data.other")
    first, second = table
    assert (first.text("data.Text"), first.score("data.p"), first.get("a.b")) == ("a", 0.5, 1)
    assert (second.text("data.Text"), second.label("data.p"), second.get("x.y")) == ("", None, None)


def test_replacing_a_cell_leaves_the_row_as_it_was():
    row = Row({"id": 1, "data": {"text": "a", "n": 2}}, 1)
    assert row.replaced("data.text", "b") == {"id": 1, "data": {"text": "b", "n": 2}}
    assert row.replaced("id", 2) == {"id": 2, "data": {"text": "a", "n": 2}}
    assert row.fields == {"id": 1, "data": {"text": "a", "n": 2}}


def test_a_chat_reads_as_its_contents_and_takes_them_back():
    row = Row({"messages": copy.deepcopy(OPENAI), "conversations": SHAREGPT}, 1)
    assert row.text("conversations") == "Who is he?\n\nA man."
    assert row.text("messages") == "Who is he?\n\nA man.\n\nHe sings.\n"
    new = row.replaced("messages", "Who is she?\n\nA woman.\n\nShe sings.\n")["messages"]
    assert new[0]["content"] == [{"type": "image_url"}, {"type": "text", "text": "Who is she?"}]
    assert new[1:] == [OPENAI[1], {"role": "assistant", "content": "A woman.\n\nShe sings.\n"}]
    assert row.fields["messages"] == OPENAI
    with pytest.raises(BadRow, match="cannot be put back"):
        row.replaced("messages", "One line")


@given(st.lists(st.text("ab \n"), max_size=4))
def test_an_edit_stays_in_its_message(contents):
    row = Row({"m": [{"role": "user", "content": content} for content in contents]}, 1)
    new = row.replaced("m", row.text("m").replace("a", "xy"))["m"]
    assert [turn["content"] for turn in new] == [c.replace("a", "xy") for c in contents]


def test_what_is_missing():
    gaps = [None, float("nan"), np.float32("nan"), Decimal("nan"), "", " NA ", "n/a", "null"]
    assert all(map(is_missing, gaps))
    assert not any(map(is_missing, ["none", "None", "no", "-", 0, False, [], np.zeros(2)]))
