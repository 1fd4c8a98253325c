"""Terms that name unrelated groups, in both detectors."""

import pytest
import spacy

from spacy_tidal import Lexicon, counterfactuals
from spacy_tidal.models.group_picker import packaged_votes


def make(name, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config=config)
    if name == "tidal_matcher":
        nlp.add_pipe("person_disambiguator")
    return nlp


@pytest.fixture(scope="module", params=["tidal_matcher", "identity_ner"])
def detector(request):
    return make(request.param)


@pytest.mark.parametrize(
    ("text", "label", "subgroups"),
    [
        (
            "Congress made a treaty with the Indians on the frontier.",
            "RNE",
            "native_american indigenous",
        ),
        ("Indians in Mumbai went to the polls.", "RNE", "indian"),
        ("I am Indian.", "RNE", "indian"),
        ("Indians are kind.", "RNE", "indian"),
        ("Georgians in Atlanta voted early.", "RNE", "us_georgian american"),
        ("Georgians marched in Tbilisi.", "RNE", "georgian"),
        ("Two Dominican friars preached.", "RELIGION", "dominican_order catholic christian"),
        ("Many Dominicans voted.", "RNE", "dominican"),
        ("Orthodox families walk to the synagogue.", "RELIGION", "orthodox_jewish jewish"),
        ("She is Caucasian.", "RNE", "white"),
    ],
)
def test_the_context_picks_one_group(detector, text, label, subgroups):
    (span,) = detector(text)._.identities
    assert (span.label_, span._.identity.groups) == (label, (label,))
    assert span._.identity.subgroups == tuple(subgroups.split())


def test_related_senses_stay_together(detector):
    (span,) = detector("Jewish voters came.")._.identities
    assert span._.identity.groups == ("RELIGION", "RNE")


def test_a_group_that_is_not_looked_for_is_set_aside():
    nlp = make("tidal_matcher", groups=["RELIGION"])
    assert len(nlp("Two Dominican friars preached.")._.identities) == 1
    doc = nlp("Many Dominicans voted.")
    assert doc._.identities == []
    assert doc.spans["identities_rejected"][0]._.identity.reason == "another group: dominican"


def test_a_users_own_sense_stays(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,group,subgroups\nIndian,REGION,desi\n")
    nlp = make("tidal_matcher", lexicon=["default", str(path)])
    (span,) = nlp("Indians in Mumbai voted.")._.identities
    assert span._.identity.subgroups == ("indian", "desi")


def test_a_saved_pipeline_still_picks(detector):
    loaded = spacy.util.load_model_from_config(detector.config).from_bytes(detector.to_bytes())
    (span,) = loaded("The Indians signed a treaty at the fort.")._.identities
    assert span._.identity.subgroups[0] == "native_american"


def test_a_swap_starts_from_the_picked_group(nlp):
    # A race is swapped only for a race.
    (swap,) = counterfactuals(nlp("The Indians signed a treaty at the fort."), to="latino")
    assert swap.text == "The Latinos signed a treaty at the fort."
    assert counterfactuals(nlp("The Indians in Mumbai voted."), to="latino") == []


def test_every_term_of_unrelated_groups_has_votes():
    for senses in Lexicon.load(["default", "roles"]).index.values():
        named = {sense.entry.subgroups[0] for sense in senses}
        # Some slurs take a religion and a race for one, and so keep both.
        is_slur = {sense.entry.group for sense in senses} == {"RELIGION", "RNE"} and all(
            sense.entry.connotations == ("PEJORATIVE",) for sense in senses
        )
        if len(named) > 1 and not is_slur:
            assert named == set(packaged_votes()[senses[0].entry.term.lower()]), senses[0].form
