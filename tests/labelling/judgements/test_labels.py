import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import InputError, agreement
from spacy_tidal.labelling.judgements.labels import label

CELLS = st.sampled_from(["", "NA", "n/a", "Yes", " yes", "NO", "none", "1", "1.0", "2", "-"])


def sheet(*rows):
    return "id,rater_1,rater_2\n" + "".join(f'{i},"{a}","{b}"\n' for i, (a, b) in enumerate(rows))


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (" Ｙes.", "yes"),
        ("1.0", 1),
        (0, 0),
        ("0,5", 0.5),
        ("2, 2", "2, 2"),
        ("N/A", None),
        (None, None),
        (np.float32("nan"), None),
        ("none", "none"),
        ("TRUE", 1),
        (np.True_, 1),
        (np.float32(0.1), 0.1),
        (np.int64(3), 3),
    ],
)
def test_cells_become_labels(cell, expected):
    assert label(cell) == expected


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6))
def test_lists_are_read_as_a_file_is(tmp_path_factory, rows):
    rows = [("a", "b"), *rows]
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_text(sheet(*rows))
    assert agreement(list(zip(*rows, strict=True))) == agreement(path)


def test_a_gaps_spelling_can_be_a_label():
    regions = [["NA", "EU"], ["EU", "EU"]]
    assert agreement(regions).items == 1
    assert agreement(regions, categories=["NA", "EU"]).percent == 0.5
    assert agreement([["+", "-"], ["+", "+"]]).percent == 0.5


@pytest.mark.parametrize("mark", ["#", "|", "; ", ", ", ",", "/", " + ", " ", "\n"])
@pytest.mark.parametrize("pair", [("insult", "threat"), ("1", "2")])
def test_several_answers_in_a_cell_need_their_separator(measure, mark, pair):
    a, b = pair
    table = sheet((a + mark + b, b + mark + a), (a + mark + a, a), (b, b))
    flag = {"\n": "newline", " ": " "}.get(mark, mark.strip())
    with pytest.raises(InputError, match="several answers in one cell") as error:
        measure(table)
    assert flag in str(error.value).partition("--separator")[2]
    assert measure(table, separator=flag).percent == 1
    assert measure(table, separator="none").percent == pytest.approx(1 / 3)


def test_a_mark_inside_a_label_or_a_decimal_is_no_separator(measure):
    assert (
        measure(sheet(("race/ethnicity", "Race/Ethnicity"), ("not toxic", "toxic"))).percent == 0.5
    )
    assert measure(sheet(("1,5", "1.5"), ("1", "5")), level="interval").percent == 0.5
    assert measure(sheet(("1,2", "2,1"), ("1", "1")), decimal=",", level="ratio").percent == 0.5
    with pytest.raises(InputError, match="--decimal"):
        measure(sheet(("1,2", "1"), ("2", "2")))


def test_a_saved_list_is_a_set_of_choices(measure):
    assert measure(sheet(("['a', 'B']", '[""b"", ""a""]'), ("['a']", "a"))).percent == 1
