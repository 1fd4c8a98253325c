"""From a mention back to its term's characters and to the lexicon that found it."""

import pickle
import re

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span

from spacy_tidal import Lexicon
from spacy_tidal.pipeline import mentions
from spacy_tidal.pipeline.mentions import lexicon_of, term_range


def pipeline(folder, term, factory="tidal_matcher"):
    path = folder / f"{term}.csv"
    path.write_text(f"term,group\n{term},CASTE\n")
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config={"lexicon": ["default", str(path)]})
    nlp.add_pipe("person_disambiguator")
    return nlp


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    return pipeline(tmp_path_factory.mktemp("lexicon"), "Kayastha")


def marked(doc):
    text = doc.text
    for start, end in reversed([term_range(span) for span in doc._.identities]):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


@pytest.mark.parametrize(
    "case",
    [
        "He is [gaY].",
        "<b>a [Kayastha]</b> and a [Muslim]</b>",
        "anti‑[Kayastha] talk",
        "[Sikh]‑[Kayastha] ties",
        "[Sikh]‑[Muslim]‑[Sikh] ties",
        "[African American] and [Māori] voters",
    ],
)
def test_a_term_is_trimmed_also_after_storing_and_merging(own, case):
    doc = own(re.sub(r"[][]", "", case))
    assert marked(doc) == marked(next(DocBin(docs=[doc]).get_docs(own.vocab))) == case
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:])
    assert marked(doc) == case


def test_a_span_with_no_record_loses_only_what_is_glued_on(nlp):
    doc = Doc(nlp.vocab, words=["Muslim</b", "(zork", "folk)", "!!"])
    spans = [Span(doc, 0, 1, "X"), Span(doc, 1, 3, "X"), Span(doc, 3, 4, "X")]
    assert [doc.text[slice(*term_range(span))] for span in spans] == ["Muslim", "zork folk", "!!"]


def test_each_doc_leads_to_its_own_lexicon(own, nlp, tmp_path):
    other = pipeline(tmp_path, "Zork", "identity_ner")
    for doc in other.pipe(["A white car and a Zork", "Nobody"], n_process=2, batch_size=1):
        assert lexicon_of(doc).entries == other.get_pipe("identity_ner").lexicon.entries
    doc = own("A white car and a Kayastha")
    stored = next(DocBin(docs=[doc]).get_docs(nlp.vocab))
    for copy in (doc, doc.copy(), stored, pickle.loads(pickle.dumps(doc))):
        assert ("Kayastha" in lexicon_of(copy), "Zork" in lexicon_of(copy)) == (True, False)
    assert lexicon_of(nlp(doc)) is lexicon_of(nlp.make_doc("a")) is Lexicon.default()


def test_a_lexicon_is_known_once_its_pipeline_is_loaded(own, monkeypatch):
    doc, pickled = own("A Kayastha"), pickle.dumps(own)
    monkeypatch.setattr(mentions, "_LEXICONS", {})
    assert lexicon_of(doc) is Lexicon.default()
    pickle.loads(pickled)
    assert "Kayastha" in lexicon_of(doc)


@pytest.mark.parametrize("minify", [False, True])
def test_displacy_shows_the_label_alone(nlp, minify):
    doc = nlp("Sunni and Black voters")
    for copy in (doc, next(DocBin(docs=[doc]).get_docs(nlp.vocab))):
        page = displacy.render(copy, "span", options={"spans_key": "identities"}, minify=minify)
        shown = re.sub(r"<[^>]*>", " ", page).split()
        assert shown == ["Sunni", "RELIGION", "and", "Black", "RNE", "voters"]
