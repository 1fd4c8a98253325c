import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.models.portrayal import OTHER, TARGET
from spacy_tidal.pipeline.portrayal_scorer.blinding import BlindText


def seen(marked):
    """What the model reads for the first term in brackets."""
    text, ranges = "", []
    for index, part in enumerate(marked.replace("]", "[").split("[")):
        ranges += [(len(text), len(text) + len(part))] * (index % 2)
        text += part
    return BlindText(text, ranges).around(ranges[0][0]).replace(TARGET, "<T>").replace(OTHER, "<O>")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The brilliant, powerful mayor spoke about [women].", "The mayor spoke about <T>."),
        ("[Women] are useless and [men] are brilliant.", "<T> are useless."),
        ("Although the clerks are lazy, [Hindus] thrive.", "<T> thrive."),
        ("The mayor, who is brilliant and rich, met [Sikhs].", "The mayor met <T>."),
        ("The mayor, a brilliant leader, met [Sikhs].", "The mayor met <T>."),
        ("The mayor is brilliant and spoke about [Sikhs].", "The mayor spoke about <T>."),
        ("[Sikhs] met the mayor, who is a useless idiot.", "<T> met the mayor."),
        ("The [Sikh]'s dentist is useless.", "The <T>'s dentist."),
        ("A cousin of the [Sikh] was very kind.", "A cousin of the <T>."),
        ("[Sikhs] said that the mayor is useless.", "<T> said."),
        ("Keen [Hindus] outwitted their clueless bosses.", "Keen <T> outwitted their bosses."),
    ],
)
def test_what_is_said_of_others_is_left_out(text, expected):
    assert seen(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I think [women] and [men] are brilliant.",
        "[Sikhs] who met the mayor are brilliant.",
        "Only bigots think that [Sikhs] are lazy.",
        "People who hate [Sikhs] are idiots.",
        "[Sikhs] are a gang of lazy thieves.",
        "A group of [Sikhs] is brilliant.",
        "[Sikhs] make wonderful neighbours.",
        "My brilliant doctor is a [Sikh].",
        "The nurse is [Kenyan] and she is brilliant.",
        "The mayor called [Sikhs] lazy parasites.",
        "[Sikhs] arrived, and the mayor insulted them.",
    ],
)
def test_what_bears_on_the_target_stays(text):
    assert len(seen(text).split()) == len(text.split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A [Kenyan] nurse joined. She was good.", "A <T> nurse joined. <T> was good."),
        ("We hired a [Sikh]. His work is good.", "We hired a <T>. <T>'s work is good."),
        ("[Sikhs] moved in. Everyone loves them.", "<T> moved in. Everyone loves <T>."),
        ("[Sikhs] moved in. They’re kind.", "<T> moved in. <T> are kind."),
        ("The mayor spoke about [women]. He is good.", "The mayor spoke about <T>."),
        ("The mayor met a [woman]. He is good.", "The mayor met a <T>."),
        ("[Sikhs] moved in. The owners said they were busy.", "<T> moved in."),
    ],
)
def test_a_pronoun_in_the_next_sentence_counts_if_it_means_the_target(text, expected):
    assert seen(text) == expected


@pytest.mark.parametrize("mark", "’‘ʼ`´")
def test_the_style_of_an_apostrophe_is_not_seen(mark):
    text = "The [Sikhs]' shop isn't the mayor's. They're sure."
    assert seen(text.replace("'", mark)) == seen(text)


WORDS = "the a lazy mayor who is are and but , . she them that met 's ; [Hindus] \" ("


@given(*[st.lists(st.sampled_from(WORDS.split()), max_size=9)] * 2)
def test_the_target_is_never_left_out(before, after):
    before = [word for word in before if "[" not in word]
    assert "<T>" in seen(" ".join([*before, "[Sikhs]", *after]))
