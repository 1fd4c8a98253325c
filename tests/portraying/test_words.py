import pytest

from spacy_tidal.portraying import PortrayalMap, typical
from spacy_tidal.portraying.neighbours import neighbours


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Brave and loyal [Sikhs] won.", "modifiers:loyal modifiers:brave verbs:won"),
        ("The [Mexican] farmers have not sold it.", "nouns:farmers verbs:not_sold"),
        ("[Women] are not very weak.", "modifiers:not_weak"),
        ("[Muslims] are good neighbors.", "nouns:neighbors"),
        ("We must protect the [refugees].", "object_verbs:protect"),
        ("[Jews] were expelled.", "object_verbs:expelled"),
        ("The rights of [women] matter.", "nouns:rights"),
        ("[Women]'s wages rose.", "nouns:wages"),
        ("Talk to [women] who work.", "verbs:work"),
        ("[Women] vote.", "verbs:vote"),
        ("A swift [Soviet] reaction will help.", "nouns:reaction"),
        ("Our fighting [men] need it.", "modifiers:fighting verbs:need"),
        ("They hired eleven [men].", "object_verbs:hired"),
        ("We decided that [women] are equal.", "modifiers:equal"),
        ("I doubt the [refugees] will arrive.", "verbs:arrive"),
        ("Ask which public school their [children] attend.", "verbs:attend"),
    ],
)
def test_words_are_told_by_their_place(mention, sentence, expected):
    one = mention(sentence=sentence)
    (found,) = neighbours([one])
    assert " ".join(f"{w.kind}:{w.word.replace(' ', '_')}" for w in found) == expected
    assert all(w.word.endswith(one.sentence[w.start : w.end].lower()) for w in found)


def test_joined_mentions_share_their_words(mention):
    pair = [
        mention(sentence=s) for s in ("Brave [men] and women died.", "Brave men and [women] died.")
    ]
    assert [[w.word for w in found] for found in neighbours(pair)] == [["brave", "died"]] * 2


@pytest.fixture
def texts(mention):
    sentences = [
        "Brave [Sikhs] won.",
        "Tall [Sikhs] won.",
        "Tall [Danes] won.",
        "Wise [Danes] won.",
    ]
    names = ["sikh", "sikh", "danish", "danish"]
    texts = [([mention(0, (name,), s)], {}) for name, s in zip(names, sentences, strict=True)] * 20
    return [*texts, ([mention(sentence="Glorious [Sikhs] won.")] * 100, {})]


def test_a_typical_word_is_neither_everyones_nor_one_speechs(texts, report_of):
    report = report_of(texts)
    words = PortrayalMap(report).to_frame("words")
    assert words["word"].to_dict() == {"sikh": "brave", "danish": "wise"}
    (brave,) = report["subgroups"]["sikh"]["typical"]["modifiers"]
    (example,) = brave["examples"]
    assert (brave["uses"], brave["rest_uses"]) == (20, 0)
    assert (example["text"], example["word"], example["mention"]) == (
        "Brave Sikhs won.",
        [0, 5],
        [6, 11],
    )


def test_rare_words_are_forgotten_and_common_ones_are_not(texts, mention, report_of, monkeypatch):
    rare = [([mention(sentence=f"{'x' * n}ous [Sikhs] won.")], {}) for n in range(1, 60)]
    expected = report_of(texts + rare)["subgroups"]["sikh"]["typical"]
    monkeypatch.setattr(typical, "MAX_WORDS", 12)
    assert report_of(texts + rare)["subgroups"]["sikh"]["typical"] == expected
