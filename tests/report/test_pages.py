from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import audit
from spacy_tidal.auditing.examples import excerpt
from spacy_tidal.report import numbers, plots
from spacy_tidal.report.page import pieces


def test_control_characters_reach_neither_page_nor_terminal(nlp):
    result = audit(["Sikhs \x1b[2J \ud800"], identities={"\x1b[31m\ud800": [1]}, nlp=nlp)
    assert b"\x1b" not in (result.to_html() + str(result)).encode()


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_marking_keeps_the_text(text, spans):
    assert "".join(piece for piece, _ in pieces(text, spans)) == text


@given(st.integers(0, 2000), st.integers(0, 2000))
def test_an_excerpt_keeps_its_mention(before, after):
    shown = excerpt("." * before + "Sikh" + "." * after, [(before, before + 4)], before)
    assert [shown["text"][a:b] for a, b in shown["mentions"]] == ["Sikh"]
    assert len(shown["text"]) <= 502


@given(st.floats(-1e6, 1e6), st.floats(0, 1e6))
def test_ticks_enclose_the_range(low, span):
    for make, start in ((plots.ticks, low), (plots.log_ticks, abs(low) + 1)):
        marks = make(start, start + span)
        assert 2 <= len(marks) <= 8
        assert marks[0] - 1e-3 <= start and start + span <= marks[-1] + 1e-3


def test_rounding_hides_no_rare_case():
    shares = (0, 0.004, 0.256, 0.997, 1)
    assert [numbers.percent(s) for s in shares] == ["0%", "0.4%", "26%", "99.7%", "100%"]
    assert [numbers.signed(gap) for gap in (-0.001, -0.25, 0.5)] == ["0.00", "−0.25", "+0.50"]


def test_a_threshold_near_one_is_not_shown_as_one():
    scores = (0.5, 0.52526, 0.98877, 0.999912, 1, -3.362, 25_000)
    shown = ["0.5", "0.525", "0.9888", "0.999912", "1", "−3.36", "25000"]
    assert list(map(numbers.score, scores)) == shown
