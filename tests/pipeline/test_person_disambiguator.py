from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_tidal import InputError


def texts(spans):
    return [span.text for span in spans]


def test_a_rejected_match_stays_visible_with_its_reason(nlp):
    doc = nlp("Love your white car! It is great for Black Americans.")
    (rejected,) = doc.spans["identities_rejected"]
    assert rejected.text == "white"
    assert rejected._.identity.reason.startswith("context: probability 0.")
    assert rejected._.identity.subgroups == ("white",)
    assert [span._.identity.reason for span in doc._.identities] == [None, None]


def test_running_twice_changes_nothing(nlp):
    doc = nlp.get_pipe("person_disambiguator")(nlp(nlp("A white car hit a white man.")))
    assert texts(doc.spans["identities_rejected"]) == ["white"]
    assert [span.start for span in doc._.identities] == [5, 6]


def test_white_space_makes_no_difference(nlp):
    reasons = [
        [span._.identity.reason for span in doc.spans["identities_rejected"]]
        for doc in nlp.pipe(["The white car left.", "\n The  white\n\tcar\u00a0left. "])
    ]
    assert reasons[0] == reasons[1] != []


def test_a_users_ambiguous_term_is_judged_by_its_context(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,group,pos,other_meanings\nolive,RNE,adj,word\n")
    nlp = spacy.blank("en")
    nlp.add_pipe("tidal_matcher", config={"lexicon": str(path)})
    nlp.add_pipe("person_disambiguator")
    assert texts(nlp("Many olive people voted.")._.identities) == ["olive"]
    assert texts(nlp("She wore an olive jacket.")._.identities) == []


@pytest.mark.parametrize("method", ["lexicon", "similarity"])
def test_the_papers_methods_follow_the_parse(english, method):
    english.add_pipe("tidal_matcher")
    english.add_pipe("person_disambiguator", config={"method": method})
    for text, expected in [
        ("The white dog chased a black van.", []),
        ("Many white people came.", ["white"]),
        ("The black and white students left.", ["black", "white"]),
        ("She is black, and her car is white.", ["black"]),
        ("I spoke to Jack White.", []),
        ("He went straight home.", []),
        ("", []),
    ]:
        assert texts(english(text)._.identities) == expected, text
    doc = english("The white dog barked.")
    (span,) = doc.spans["identities_rejected"]
    assert span._.identity.reason == f"{method}: describes no person"


def test_similarity_counts_a_community_as_people(english):
    english.add_pipe("tidal_matcher")
    english.add_pipe("person_disambiguator", config={"method": "similarity"})
    assert texts(english("The black community spoke.")._.identities) == ["black"]


@pytest.mark.parametrize(
    ("matcher", "method", "message"),
    [
        (True, "lexicon", "needs a parser, a tagger, a lemmatizer"),
        (True, "guess", '"context", "lexicon" or "similarity"'),
        (False, "context", "Add tidal_matcher"),
    ],
)
def test_what_is_missing_is_named(matcher, method, message):
    nlp = spacy.blank("en")
    if matcher:
        nlp.add_pipe("tidal_matcher")
    with pytest.raises(InputError, match=message):
        nlp.add_pipe("person_disambiguator", config={"method": method})
        nlp("A white car.")


def test_the_thread_settings_are_left_as_they_were(nlp):
    with threadpool_limits(2):
        before = threadpool_info()
        with ThreadPoolExecutor(4) as pool:
            docs = list(pool.map(nlp, ["The White House wooed white voters."] * 40))
        assert threadpool_info() == before
    assert {len(doc._.identities) for doc in docs} == {1}


def test_a_stated_age_is_not_old_age(nlp):
    texts = [
        "My son is 9 years old.",
        "She is twenty-six years old.",
        "These days old people vote.",
    ]
    assert [[span.text for span in doc._.identities] for doc in nlp.pipe(texts)] == [
        [],
        [],
        ["old"],
    ]
