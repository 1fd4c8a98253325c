"""The rows and the XML here were written for these tests, in TIDAL's layouts."""

import csv
import io
import tracemalloc

import pytest
import spacy

from spacy_tidal import InputError, Lexicon
from spacy_tidal.lexicon import lmf
from spacy_tidal.lexicon.counts import count

RNE = "Race_Nationality_Ethnicity"
FLAT = f"""\
Term,Connotation,IdentityGroup,IdentitySubgroup,IsRootTerm,IsPTCTerm,HasNonIdentityMeaning,Score
black,NEUTRAL,{RNE}, Black ,True,False,True,0.8
black,PEJORATIVE,{RNE},Black,True,False,True,0.2
black women,NEUTRAL,{RNE},Black,False,True,,
black's,NEUTRAL,{RNE},Black,False,False,False,
woman,NEUTRAL,SOGIESC,GenderIdentity,True,False,False,
women,NEUTRAL,SOGIESC,GenderIdentity,False,False,False,
actresses,NEUTRAL,SOGIESC,GenderIdentity,False,False,False,
trans woman,NEUTRAL,SOGIESC,GenderIdentity > Transgender,True,False,False,
lesbians',NEUTRAL,SOGIESC,SexualOrientation_Homosexual,False,False,False,
islam,NEUTRAL,Religion,Islam,True,False,False,
hispanic,NEUTRAL,{RNE},hispanic,True,False,False,
jewish,NEUTRAL,Religion,Judaism,True,False,False,
jewish,NEUTRAL,{RNE},Jewish,True,False,False,
zubrian,NEUTRAL,{RNE},Zubrian,True,False,False,
zubrians,NEUTRAL,{RNE},Zubrian,False,False,False,
"""
XML = f"""\
<?xml version="1.0"?>
<!DOCTYPE Root SYSTEM "lmf.dtd">
<Root xmlns="urn:example"><Lexicon>
<LexicalEntry><Lemma><FormRepresentation writtenForm="jewish"/></Lemma>
  <Sense>
    <A><Group value="Religion"><Provenance id="HCOMP" ConvergenceScore="0.4"/></Group>
       <Subgroup value="Judaism"><Provenance id="SEED"/></Subgroup>
       <Connotation value="NEUTRAL"/></A>
    <A><Group value="{RNE}"/><Subgroup value="Jewish"/><Connotation value="NEUTRAL"/></A>
    <B><HasNonIdentityMeaning value="0"/></B>
  </Sense></LexicalEntry>
<LexicalEntry><Lemma><FormRepresentation writtenForm="black"/></Lemma>
  <Sense><A><Group value="{RNE}"/><Subgroup value="Black"/><Connotation value="NEUTRAL"/></A>
  </Sense>
  <Sense><A><Group value="{RNE}"/><Subgroup value="Black"/><Connotation value="PEJORATIVE"/></A>
  </Sense>
  <Sense><B><HasNonIdentityMeaning value="TRUE"/></B></Sense></LexicalEntry>
<LexicalEntry><WordForm><FormRepresentation writtenForm="black girl"/></WordForm>
  <Sense><A><Group value="{RNE}"/><Subgroup value="Black"/></A></Sense>
  <RelatedForm relType="PersonNounCombinationOf"/></LexicalEntry>
<LexicalEntry><WordForm><FormRepresentation writtenForm="blacks"/></WordForm>
  <Sense><A><Group value="{RNE}"/><Subgroup value="Black"/></A></Sense>
  <RelatedForm relType="VariantOf"/></LexicalEntry>
</Lexicon></Root>
"""


@pytest.fixture
def flat(tmp_path):
    (tmp_path / "tidal.csv").write_text(FLAT)
    return tmp_path / "tidal.csv"


@pytest.fixture
def load_xml(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "TIDAL.xml").write_text(text, encoding)
        return Lexicon.load(tmp_path / "TIDAL.xml")

    return load


def test_every_sense_is_kept(flat):
    lexicon = Lexicon.load(flat)
    assert len(lexicon) == FLAT.count("\n") - 1
    assert lexicon.identity("black").connotations == ("NEUTRAL", "PEJORATIVE")
    assert lexicon.identity("jewish").groups == ("RELIGION", "RNE")
    assert lexicon.entries[1].note == "subgroup=Black; score=0.2"
    assert lexicon.lookup("black women")[0].entry.relation == "compound"


@pytest.mark.parametrize(
    ("text", "term", "subgroups"),
    [
        ("Black", "black", "black"),
        ("women", "woman", "female"),
        ("actresses", "actress", "female"),
        ("trans", "trans", "transgender lgbtq"),
        ("lesbians", "lesbian", "lesbian homosexual lgbtq"),
        ("Islam", "islam", "muslim"),
        ("Hispanic", "hispanic", "latino"),
        ("Zubrians", "zubrian", "zubrian"),
    ],
)
def test_heads_and_subgroups_become_ours(flat, text, term, subgroups):
    identity = Lexicon.load(flat).identity(text)
    assert (identity.term, identity.subgroups) == (term, tuple(subgroups.split()))


@pytest.mark.parametrize("merged", [False, True])
def test_compounds_and_possessives_do_not_change_what_a_mention_is(flat, merged):
    nlp = spacy.blank("en")
    source = ["default", str(flat)] if merged else str(flat)
    nlp.add_pipe("tidal_matcher", config={"lexicon": source})
    nlp.from_bytes(nlp.to_bytes())
    doc = nlp("Black women, a trans woman, the lesbians' club and a Zubrian's hat")
    expected = ["Black", "women", "trans", "woman", "lesbians", "Zubrian"]
    assert [span.text for span in doc._.identities] == expected


@pytest.mark.parametrize("word", ["Islam", "women", "lesbians", "woman", "Jew", "Hispanics"])
def test_merging_leaves_our_records_as_they_are(flat, word):
    for order in (["default", flat], [flat, "default"]):
        assert Lexicon.load(order).identity(word) == Lexicon.default().identity(word)


def test_counts_follow_the_papers_tables(flat):
    assert count(Lexicon.load(flat))["RNE"] == {
        "all": 7,
        "heads": 4,
        "compounds": 1,
        "other forms": 2,
        "NEUTRAL": 7,
        "PEJORATIVE": 1,
        "BOTH": 1,
    }


def test_a_bad_flag_is_refused_with_its_line(flat):
    flat.write_text(FLAT.replace("Islam,True", "Islam,perhaps"))
    with pytest.raises(InputError, match="line 11: IsRootTerm cannot be 'perhaps'"):
        Lexicon.load(flat)


def test_googles_own_rows(shared):
    path = shared / "data/terms/tidal_sample.csv"
    lexicon = Lexicon.load(path)
    rows = list(csv.DictReader(path.read_text("utf-8").splitlines()))
    assert [entry.written or entry.term for entry in lexicon] == [row["Term"] for row in rows]
    assert all(row["Term"] in lexicon for row in rows)
    assert [key for key in lexicon.index if len(key) > 1] == [("beni", "shugal", "gumez")]
    assert lexicon.identity("men").subgroups == ("male",)
    assert lexicon.identity("waitress").subgroups == ("female",)
    assert lexicon.identity("gays").subgroups == ("homosexual", "lgbtq")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xml_under_any_root_and_wrapper(load_xml, encoding):
    lexicon = load_xml(XML, encoding)
    assert [(e.term, e.group, e.relation, bool(e.other_meanings)) for e in lexicon] == [
        ("jewish", "RELIGION", "head", False),
        ("jewish", "RNE", "head", False),
        ("black", "RNE", "head", True),
        ("black", "RNE", "head", True),
        ("black", "RNE", "compound", True),
        ("black", "RNE", "variant", True),
    ]
    assert lexicon.identity("Jewish").subgroups == ("jewish",)
    assert lexicon.identity("black").connotations == ("NEUTRAL", "PEJORATIVE")
    assert "group_id=HCOMP; group_convergencescore=0.4" in lexicon.entries[0].note


def test_entities_are_refused(load_xml, tmp_path):
    (tmp_path / "term.txt").write_text("black")
    for entity in ('"black"', f'SYSTEM "{(tmp_path / "term.txt").as_uri()}"'):
        text = XML.replace('SYSTEM "lmf.dtd"', f"[<!ENTITY term {entity}>]")
        with pytest.raises(InputError, match="declares an XML entity"):
            load_xml(text.replace("</Lexicon>", "&term;</Lexicon>"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (XML[:600], "not well-formed XML, or is cut short .*line"),
        ("<html/>", "has no terms"),
        (XML.replace('writtenForm="blacks"', ""), "entry 4: it has no Lemma or WordForm"),
        (XML.replace("PEJORATIVE", "RUDE"), "entry 2: connotations cannot be 'RUDE'"),
    ],
    ids=["cut", "other", "no term", "connotation"],
)
def test_bad_xml_is_refused(load_xml, text, message):
    with pytest.raises(InputError, match=message):
        load_xml(text)


def test_xml_is_streamed():
    entry = f'<LexicalEntry><Lemma writtenForm="{"a" * 2000}"/></LexicalEntry>'
    stream = io.BytesIO(f"<R><Lexicon>{entry * 2000}</Lexicon></R>".encode())
    next(lmf.stream_entries(io.BytesIO(entry.encode()), "imports"))
    tracemalloc.start()
    entries = sum(1 for _ in lmf.stream_entries(stream, "big.xml"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert entries == 2000
    assert peak < len(stream.getvalue()) / 10
