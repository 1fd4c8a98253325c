"""Results and pipelines survive each way that spaCy stores or moves them."""

import json
import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin, Span

from spacy_tidal import InputError
from spacy_tidal.corpus import Pipeline

TEXT = "In New York City, a white car hit two Kayasthas. Black Americans and a Sunni helped."
SUMMARY = """
def summary(doc):
    spans = [*doc._.identities, *doc.spans["identities_rejected"]]
    return [[s.start_char, s.end_char, repr(s._.identity)] for s in spans], round(doc._.agency, 4)
"""
exec(SUMMARY, namespace := {})
summary = namespace["summary"]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "castes.csv"
    path.write_text("term,group\nKayastha,CASTE\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": ["default", str(path)]})
    for name in ("person_disambiguator", "identity_ner", "able_scorer"):
        nlp.add_pipe(name)
    path.unlink()
    return nlp


@pytest.fixture(scope="module")
def expected(full):
    doc = full(TEXT)
    assert [span.text for span in doc._.identities] == ["Kayasthas", "Black", "Americans", "Sunni"]
    return summary(doc)


def test_docs_survive_docbin_bytes_and_pickle(full, expected):
    doc, vocab = full(TEXT), spacy.blank("en").vocab
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert summary(next(DocBin().from_bytes(stored).get_docs(vocab))) == expected
    assert summary(Doc(vocab).from_bytes(doc.to_bytes())) == expected
    assert summary(pickle.loads(pickle.dumps(doc))) == expected


def test_mentions_need_no_user_data(full):
    doc, vocab = full(TEXT), spacy.blank("en").vocab
    from_docbin = next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(vocab))
    from_json = Doc(vocab).from_json(json.loads(json.dumps(doc.to_json())))
    for copy in (from_docbin, from_json):
        assert [s._.identity for s in copy._.identities] == [s._.identity for s in doc._.identities]


def test_a_pipeline_survives_pickle_and_initialize(full, expected):
    copy = pickle.loads(pickle.dumps(full))
    assert summary(copy(TEXT)) == expected
    copy.initialize()
    assert summary(copy(TEXT)) == expected


def test_initialize_keeps_weights_that_were_not_yet_loaded(full):
    nlp = spacy.blank("en")
    nlp.add_pipe("able_scorer")
    nlp.initialize()
    assert nlp(TEXT)._.agency == pytest.approx(full(TEXT)._.agency)


def test_a_saved_pipeline_loads_offline_in_a_new_process_and_forks_and_spawns(
    full, expected, tmp_path
):
    full.to_disk(tmp_path / "saved")
    script = tmp_path / "run.py"
    script.write_text(
        f"""
import json, multiprocessing, os
os.environ.update(HF_HUB_OFFLINE="1", HF_HOME="empty", OMP_NUM_THREADS="2")
import spacy
{SUMMARY}
if __name__ == "__main__":
    nlp = spacy.load("saved")
    results = [summary(nlp({TEXT!r}))]
    for method in ("fork", "spawn"):
        multiprocessing.set_start_method(method, force=True)
        results += map(summary, nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1))
    print(json.dumps(results))
"""
    )
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [list(expected)] * 5


def test_a_later_format_is_refused(nlp):
    later = srsly.msgpack_dumps({"format": 99})
    with pytest.raises(InputError, match="format 99"):
        nlp.get_pipe("tidal_matcher").from_bytes(later)


def test_entities_are_untouched_and_may_be_merged_later(english):
    text = "The New York Times wrote that Sunni voters in Los Angeles are gay."
    entities = [(ent.text, ent.label_) for ent in english(text).ents]
    for name in ("tidal_matcher", "person_disambiguator"):
        english.add_pipe(name)
    assert [(ent.text, ent.label_) for ent in english(text).ents] == entities
    english.add_pipe("merge_entities")
    doc = english(text)
    assert doc[0].text == "The New York Times"
    stored = next(DocBin(docs=[english(text)]).get_docs(english.vocab))
    # A Doc that was stored first has spaCy's own kind of span group.
    with english.select_pipes(disable="merge_entities"):
        late = Doc(english.vocab).from_bytes(english(text).to_bytes())
    english.get_pipe("merge_entities")(late)
    for spans in (
        doc.spans["identities"],
        doc._.identities,
        stored._.identities,
        late._.identities,
    ):
        assert [(s.text, s._.identity.term) for s in spans] == [("Sunni", "sunni"), ("gay", "gay")]


def test_two_instances_keep_their_own_results():
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher")
    nlp.add_pipe("person_disambiguator")
    nlp.add_pipe("tidal_matcher", name="race", config={"spans_key": "race", "groups": ["RNE"]})
    doc = nlp("A Jewish chef has a white car.")
    assert [span._.identity.groups for span in doc._.identities] == [("RELIGION", "RNE")]
    assert [(s._.identity.groups, s._.identity.reason) for s in doc.spans["race"]] == [
        (("RNE",), None)
    ] * 2


def test_every_span_is_mended_whatever_its_place_in_the_group(nlp):
    doc = nlp("The New York Muslims met")
    doc.spans["identities"].append(Span(doc, 0, 1, "X"))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    assert [span.text for span in doc._.identities] == ["Muslims", "The"]


def test_a_linked_entity_is_no_mention(nlp):
    doc = nlp("Sikhs in Paris")
    doc.ents = [Span(doc, 0, 1, "NORP", kb_id="Q1"), Span(doc, 2, 3, "GPE", kb_id="Q90")]
    assert [ent._.identity for ent in doc.ents] == [None, None]
    assert doc._.identities[0]._.identity.term == "sikh"


def test_settings_can_be_overridden_on_loading(english, tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text("term,group\nzork,A\nfrob,B\n")
    second.write_text("term,group\nblarg,A\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": str(first), "groups": ["A"]})
    nlp.to_disk(tmp_path / "saved")

    def found(pipeline):
        return [span.text for span in pipeline("zork frob blarg")._.identities]

    def load(**settings):
        return spacy.load(tmp_path / "saved", config={"components": {"tidal_matcher": settings}})

    assert found(load(groups=None)) == ["zork", "frob"]
    assert found(load(lexicon=str(second))) == ["blarg"]
    extended = Pipeline(str(tmp_path / "saved"), lexicon=["default", str(second)])
    assert found(extended) == ["zork", "blarg"]
    english.add_pipe("tidal_matcher")
    by_parse = english.add_pipe("person_disambiguator", config={"method": "lexicon"})
    by_parse.from_bytes(nlp.add_pipe("person_disambiguator").to_bytes())
    assert english("The white dog barked.")._.identities == []


def test_a_pipeline_with_another_key_is_refused(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"spans_key": "mine"})
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match="default spans_key"):
        Pipeline(tmp_path)("A text.")
