"""Skipping what cannot match must change no mention."""

import random

import pytest
import spacy
import srsly

from spacy_tidal import Lexicon
from spacy_tidal.corpus import Pipeline, unit_codes
from spacy_tidal.corpus.tokenizing import english
from spacy_tidal.pipeline.mentions import Mention, mentions
from spacy_tidal.tables import read_table

PROSE = "the train left at noon and we saw it go by , slowly . 12 x I don't $5 e.g. #1"
MARKS = [
    *" \n\t\xa0-‑–—_.,;:!?/()[]<>\"'’“*#@$&+=%|~^\\·•\u200b\u00ad😀的ʼ",
    "x.",
    "&amp;",
    "&#39;",
    "'s",
]
MARKS += [" "] * 20 + ["\n\n", " - ", ". ", "http://", ".com", "www.", "3", "n't", "  "]
LEET = str.maketrans("aeiost", "4310$7")


def whole(pipeline, texts):
    docs = Pipeline(spacy.blank("en"), lexicon=pipeline.lexicon).pipe(texts)
    return [list(map(Mention.of, mentions(doc))) for doc in docs]


def disguised(term, rng):
    at = rng.randrange(len(term))
    return rng.choice(
        [
            *[term] * 6,
            term.upper(),
            term.title(),
            "#" + term.title().replace(" ", ""),
            "#stop" + term.replace(" ", ""),
            term.translate(LEET),
            term[:at] + term[at].translate(LEET) + term[at + 1 :],
            term[:at] + term[at + 1 :],
            term[:at] + term[at] * 3 + term[at:],
            term[:at] + f"&#{ord(term[at])};" + term[at + 1 :],
            term[:at] + rng.choice(MARKS) + term[at:],
            rng.choice([" ", ".", "-", " * ", ". ", "_", "/"]).join(term),
            term.replace(" ", rng.choice(MARKS) + rng.choice(["", *MARKS])),
            term + "are",
        ]
    )


def made_up(lexicon, count, seed):
    rng = random.Random(seed)
    forms = [form.text for entry in lexicon for form in entry.forms()]
    common = ["Indians", "native", "black", "white", "old", "men", "in need", "people of color"]
    for _ in range(count):
        pieces = []
        for _ in range(rng.randint(1, 3)):
            pieces += [
                f"{word} " for word in rng.choices(PROSE.split(), k=rng.choice([0, 1, 20, 45]))
            ]
            pieces += rng.choices(["Mumbai ", "tribe ", *MARKS], k=rng.randint(0, 2))
            pieces.append(disguised(rng.choice(rng.choice([forms, common])), rng))
            pieces += rng.choices(MARKS, k=rng.randint(0, 2))
        yield "".join(pieces)


@pytest.mark.parametrize("lexicon", ["default", ["default", "roles"]])
def test_made_up_texts_give_the_mentions_of_the_whole_pipeline(lexicon):
    pipeline = Pipeline(lexicon=lexicon, only_finds=True)
    texts = ["", " ", *made_up(pipeline.lexicon, 3000, seed=0)]
    found = pipeline.find(texts)
    assert [t for t, a, b in zip(texts, found, whole(pipeline, texts), strict=True) if a != b] == []
    assert sum(map(len, found)) > 2000


def test_a_users_own_terms_are_found_in_any_script(tmp_path):
    terms = ["ромы", "汉族", "over 65s", "65+", "St. Quux", "Quux'ian", "of the", "2s", "x y z"]
    (tmp_path / "terms.csv").write_text("term,group\n" + "".join(f"{t},OWN\n" for t in terms))
    pipeline = Pipeline(lexicon=tmp_path / "terms.csv")
    texts = list(made_up(Lexicon.load(tmp_path / "terms.csv"), 1500, seed=1))
    found = pipeline.find(texts)
    assert [t for t, a, b in zip(texts, found, whole(pipeline, texts), strict=True) if a != b] == []
    assert sum(map(len, found)) > 400


@pytest.mark.parametrize(
    "name", ["text/c4.jsonl", "hate/mlma.csv", "hate/hatecheck.csv", "text/wikitext2.jsonl"]
)
def test_real_texts_give_the_mentions_of_the_whole_pipeline(shared, name):
    rows = list(read_table(shared / "data" / f"{name}.gz"))[::4]
    texts = [max(map(str, row.fields.values()), key=len) for row in rows]
    pipeline = Pipeline(only_finds=True)
    assert pipeline.find(texts) == whole(pipeline, texts)


def test_no_term_reaches_from_one_text_into_the_next():
    texts = ["They met an African", "American wines g a", "y and", "", "\0", "fay\0", "gay men"]
    pipeline = Pipeline(only_finds=True)
    assert pipeline.find(texts) == whole(pipeline, texts)
    assert pipeline.find([]) == []


@pytest.mark.parametrize("gap", [" -", " \u200b", " _ ‑"])
def test_a_term_may_reach_across_any_number_of_joiners(gap):
    texts = [f"- ; the hard{gap * 30} of hearing", f"people{gap * 30} of color", "p a y m e n t="]
    pipeline = Pipeline(only_finds=True)
    assert pipeline.find(texts) == whole(pipeline, texts)
    assert [len(found) for found in whole(pipeline, [texts[0], "m e n t="])] == [1, 0]


def test_a_full_memory_is_emptied_without_losing_a_mention(monkeypatch):
    monkeypatch.setattr(unit_codes, "_MOST_REMEMBERED", 10)
    pipeline = Pipeline(only_finds=True)
    texts = list(made_up(pipeline.lexicon, 100, seed=2))
    assert [pipeline.find([text])[0] for text in texts * 2] == whole(pipeline, texts) * 2


def test_a_used_pipeline_can_be_sent_to_a_worker():
    pipeline, texts = Pipeline(only_finds=True), ["People of color and Sikhs spoke."]
    found = pipeline.find(texts)
    assert srsly.pickle_loads(srsly.pickle_dumps(pipeline)).find(texts) == found != [[]]


@pytest.mark.parametrize(("only_finds", "attribute"), [(False, "NORM"), (True, "LOWER")])
def test_our_tokenizer_gives_spacys_tokens(only_finds, attribute):
    ours, theirs = english(only_finds=only_finds), spacy.blank("en")
    more = [
        "cannot",
        "gonna",
        "Dr.",
        "5km",
        "US$3",
        "10US$",
        "a.b",
        "Mr.X",
        "e-mail",
        "don't",
        "3°C.",
        "a/b",
        "x.com/a",
        ":)",
        "im",
        *"'’—\t\xa0s",
    ]
    rng = random.Random(0)
    texts = ["".join(rng.choices([*more, *MARKS, "ab", "I"], k=12)) for _ in range(3000)]
    for text in (*texts, *made_up(Lexicon.default(), 500, seed=3)):
        own, usual = (nlp(text).to_array(["ORTH", "SPACY", attribute]) for nlp in (ours, theirs))
        assert own.tolist() == usual.tolist(), text


def test_text_far_from_a_term_is_never_tokenized():
    pipeline = Pipeline()
    ((found,),) = pipeline.find(["Zugzwang " + "and so on " * 50 + "said the Sikhs."])
    assert (found.start, found.end) == (518, 523)
    assert "Zugzwang" not in pipeline.nlp.vocab.strings


def test_a_users_pipeline_sees_the_whole_text():
    nlp = spacy.blank("en")
    Pipeline(nlp).find(["Zugzwang " + "and so on " * 50])
    assert "Zugzwang" in nlp.vocab.strings
