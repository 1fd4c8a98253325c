"""Skipping what cannot match must change no mention."""

import random

import pytest
import spacy

from spacy_tidal import Lexicon
from spacy_tidal.corpus import Pipeline, skimming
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


@pytest.fixture(autouse=True)
def skim_short_texts_too(monkeypatch):
    monkeypatch.setattr(skimming, "SHORTEST", 0)


def whole(pipeline, texts):
    docs = Pipeline(lexicon=pipeline.lexicon).pipe(texts)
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
    found = list(pipeline.find(texts))
    assert [t for t, a, b in zip(texts, found, whole(pipeline, texts), strict=True) if a != b] == []
    assert sum(map(len, found)) > 2000


def test_a_users_own_terms_are_found_in_any_script(tmp_path):
    terms = ["ромы", "汉族", "over 65s", "65+", "St. Quux", "Quux'ian", "of the", "2s", "x y z"]
    (tmp_path / "terms.csv").write_text("term,group\n" + "".join(f"{t},OWN\n" for t in terms))
    pipeline = Pipeline(lexicon=tmp_path / "terms.csv")
    texts = list(made_up(Lexicon.load(tmp_path / "terms.csv"), 1500, seed=1))
    found = list(pipeline.find(texts))
    assert [t for t, a, b in zip(texts, found, whole(pipeline, texts), strict=True) if a != b] == []
    assert sum(map(len, found)) > 400


@pytest.mark.parametrize(
    "name", ["text/c4.jsonl", "hate/mlma.csv", "hate/hatecheck.csv", "text/wikitext2.jsonl"]
)
def test_real_texts_give_the_mentions_of_the_whole_pipeline(shared, name):
    rows = list(read_table(shared / "data" / f"{name}.gz"))[::4]
    texts = [max(map(str, row.fields.values()), key=len) for row in rows]
    pipeline = Pipeline(only_finds=True)
    assert list(pipeline.find(texts)) == whole(pipeline, texts)


def test_text_far_from_a_term_is_never_tokenized():
    pipeline = Pipeline()
    ((found,),) = pipeline.find(["Zugzwang " + "and so on " * 50 + "said the Sikhs."])
    assert (found.start, found.end) == (518, 523)
    assert "Zugzwang" not in pipeline.nlp.vocab.strings


def test_a_users_pipeline_sees_the_whole_text():
    nlp = spacy.blank("en")
    list(Pipeline(nlp).find(["Zugzwang " + "and so on " * 50]))
    assert "Zugzwang" in nlp.vocab.strings
