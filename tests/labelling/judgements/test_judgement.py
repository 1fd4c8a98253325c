import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.labelling.judgements.judgement import Mark, read_mark
from spacy_tidal.tables import BadRow


@given(st.text("a 😀é\n", max_size=12), st.booleans())
def test_a_span_is_found_by_code_points_or_by_utf16(before, as_javascript):
    start = len(before.encode("utf-16-le")) // 2 if as_javascript else len(before)
    span = {"start": start, "end": start + 6, "text": " Sikh "}
    mark = read_mark(f"{before} Sikh men", span, "RELIGION")
    assert mark == Mark(len(before) + 1, len(before) + 5, "RELIGION")


@pytest.mark.parametrize(
    "span",
    [{"start": 0, "end": 3, "text": "men"}, {"start": 5, "end": 99}, {"start": "0", "end": 4}],
)
def test_a_span_that_does_not_fit_its_text_is_refused(span):
    with pytest.raises(BadRow, match="span"):
        read_mark("Sikh men", span, "X")
