import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal import Identity, InputError
from spacy_tidal.lexicon.identity import decode, encode

WORDS = st.text(st.characters(codec="utf-8") | st.sampled_from(";,=?%<&> "), min_size=1, max_size=8)
IDENTITIES = st.builds(
    Identity,
    term=WORDS,
    groups=st.lists(WORDS, min_size=1, max_size=3).map(tuple),
    subgroups=st.lists(WORDS, max_size=3).map(tuple),
    connotations=st.sampled_from([("NEUTRAL",), ("PEJORATIVE",), ("NEUTRAL", "PEJORATIVE")]),
    ambiguous=st.booleans(),
    reason=st.none() | WORDS,
)


@given(IDENTITIES)
def test_any_record_reads_back_and_holds_no_markup(identity):
    kb_id = encode(identity)
    assert decode(identity.groups[0], kb_id) == identity
    assert not set(kb_id) & set('<>&"')


def test_the_stored_form_stays_as_it_is():
    assert encode(Identity("sunni", ("RELIGION",), ("sunni", "muslim"))) == "sunni;in=sunni,muslim"
    assert encode(Identity("black", ("RNE",), ("black",), ambiguous=True)) == "black?"


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="Upgrade"):
        decode("RNE", "black;v=2")
