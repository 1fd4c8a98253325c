import pytest

from spacy_tidal.lexicon import Entry, Lexicon
from spacy_tidal.lexicon.forms import pluralize


@pytest.mark.parametrize(
    "pair",
    [
        "Kenyan/Kenyans",
        "lady/ladies",
        "Malay/Malays",
        "Welshman/Welshmen",
        "human/humans",
        "witch/witches",
        "old person/old people",
    ],
)
def test_plural_rules(pair):
    singular, plural = pair.split("/")
    assert pluralize(singular) == plural


@pytest.mark.parametrize(
    ("fields", "forms"),
    [
        ({"term": "Muslim", "abstract": "Islam"}, "Muslim Muslims Islam"),
        ({"term": "Irish", "pos": ("adj",)}, "Irish"),
        ({"term": "Danish", "pos": ("adj",), "noun": "Dane"}, "Danish Dane Danes"),
        ({"term": "German", "plural": "Germans"}, "German Germans"),
        ({"term": "Sioux", "number": "invariant"}, "Sioux"),
        ({"term": "Sikh", "variants": ("Seikh",)}, "Sikh Sikhs Seikh Seikhs"),
        ({"term": "Sikh", "relation": "compound", "written": "Sikh man"}, "Sikh"),
        ({"term": "Sikh", "relation": "possessive", "written": "Sikhs'"}, "Sikhs"),
    ],
)
def test_forms_of_a_row(fields, forms):
    assert [form.text for form in Entry(group="RNE", **fields).forms()] == forms.split()


def test_a_form_with_its_own_row_is_governed_by_it():
    shared = {"group": "RNE", "subgroups": ("danish",)}
    danish = Entry("Danish", pos=("adj",), noun="Dane", other_meanings=("word",), **shared)
    dane = Entry("Dane", pos=("noun",), **shared)
    assert Lexicon([danish]).identity("Danes").ambiguous
    assert not Lexicon([danish, dane]).identity("Danes").ambiguous
