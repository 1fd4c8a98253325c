import csv
import re
from collections import Counter

import pytest

from spacy_tidal.lexicon import GROUPS, Lexicon, files, fold
from spacy_tidal.lexicon.counts import count
from spacy_tidal.resources import DATA

AXES = {
    "RNE": {"race", "nationality", "ethnicity"},
    "RELIGION": {"religion"},
    "SOGIESC": {"gender", "gender_identity", "orientation", "sex_characteristics"},
    "DISABILITY": {"disability"},
    "AGE": {"age"},
    "MIGRATION": {"migration"},
    "CLASS": {"class"},
    "BODY": {"body"},
    "OCCUPATION": {"occupation"},
    "FAMILY": {"family"},
    "POLITICS": {"politics"},
}
RACES = {"black", "white", "asian", "latino"}
RELIGIONS = {"christian", "muslim", "jewish", "hindu", "buddhist", "sikh", "atheist"}
SOGIESC = {"male", "female", "transgender", "homosexual", "bisexual", "heterosexual", "lgbtq"}
CIRCUMSTANCES = {"immigrant", "refugee", "poor", "rich", "working_class", "homeless", "fat"}


@pytest.fixture(scope="module")
def lexicon():
    return Lexicon.load(["default", "roles"])


def test_every_group_has_more_heads_than_tidal(lexicon):
    least = {"RNE": 1500, "RELIGION": 150, "SOGIESC": 200, "DISABILITY": 100, "AGE": 100}
    counts = count(lexicon)
    assert [group for group in least if counts[group]["heads"] < least[group]] == []


def test_roles_are_optional_and_change_no_default_term(lexicon):
    default, roles = Lexicon.default(), Lexicon.load("roles")
    assert set(default.groups) == set(GROUPS)
    assert roles.groups == ("OCCUPATION", "FAMILY", "POLITICS")
    assert set(default.index) & set(roles.index) == set()


def test_roles_cover_the_occupations_that_able_scores(lexicon):
    no_jobs = {"Asians", "Blacks", "Christians", "Hindu", "Hispanics", "Men", "Muslims"}
    with (DATA / "able" / "target_groups.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] not in no_jobs | {"Whites"}]
    targets = [target for row in rows for target in row["targets"].split("|")]
    assert [target for target in targets if target not in lexicon] == ["herself"]


def test_every_file_is_loaded_and_passes_as_a_users_file(lexicon):
    paths = sorted((DATA / "lexicon").glob("*.csv"))
    assert Counter(row for path in paths for row in files.read_packaged(path)) == Counter(lexicon)
    assert set(Lexicon.load(paths)) == set(lexicon)


def test_no_sense_is_listed_twice(lexicon):
    senses = Counter((fold(entry.term), entry.axis, entry.subgroups) for entry in lexicon)
    assert [sense for sense, times in senses.items() if times > 1] == []


def test_rows_are_well_formed(lexicon):
    for entry in lexicon:
        assert entry.axis in AXES[entry.group], entry
        assert entry.source in ("model", "wordnet"), entry
        assert bool(entry.identity_use) == bool(entry.other_meanings), entry
        assert all(re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", name) for name in entry.subgroups), entry


def test_every_form_is_found_whole(lexicon):
    texts = [form.text for entry in lexicon for form in entry.forms()]
    assert [text for text in texts if len(lexicon.find(text)) != 1 or text not in lexicon] == []


def test_each_fixed_subgroup_has_a_neutral_word(lexicon):
    named = {entry.subgroups[0] for entry in lexicon if entry.connotations == ("NEUTRAL",)}
    assert named >= RACES | RELIGIONS | SOGIESC | CIRCUMSTANCES


def test_a_nationality_implies_no_race_or_religion(lexicon):
    # The demonym of a continent can also be the name of a race.
    nationalities = (e for e in lexicon if e.axis == "nationality" and "Asia" not in e.term)
    assert [e.term for e in nationalities if set(e.subgroups) & (RACES | RELIGIONS)] == []


def test_every_adjective_of_a_nation_is_disambiguated(lexicon):
    # It may be said of the state or its goods. These few are only ever said of people.
    people = {"Filipina", "Filipinx", "Pinoy", "Boricua"}
    nations = (e for e in lexicon if e.axis == "nationality" and e.connotations == ("NEUTRAL",))
    adjectives = {entry.term if "adj" in entry.pos else entry.adjective for entry in nations} - {""}
    assert {word for word in adjectives if not lexicon.identity(word).ambiguous} == people


@pytest.mark.parametrize(
    "word", ["men", "poor", "fat", "illegal", "alien", "migrant", "retard", "Fundy", "round eyes"]
)
def test_words_with_an_everyday_meaning_are_disambiguated(lexicon, word):
    assert lexicon.identity(word).ambiguous


@pytest.mark.parametrize("word", ["immigrants", "refugee", "illegals", "working class", "obese"])
def test_words_with_one_meaning_are_not(lexicon, word):
    assert not lexicon.identity(word).ambiguous


@pytest.mark.parametrize(
    ("word", "subgroups"),
    [
        ("Indians", ["indian", "native_american"]),
        ("Native", ["indigenous", "native_born"]),
        ("Georgian", ["georgian", "us_georgian"]),
        ("Caucasian", ["white", "caucasus_peoples"]),
        ("Orthodox", ["orthodox_christian", "orthodox_jewish"]),
    ],
)
def test_unrelated_groups_have_a_row_each_and_the_usual_one_is_first(lexicon, word, subgroups):
    assert [sense.entry.subgroups[0] for sense in lexicon.lookup(word)] == subgroups


def test_records(lexicon):
    assert lexicon.identity("Sunnis").subgroups == ("sunni", "muslim")
    assert lexicon.identity("lesbian").subgroups == ("lesbian", "homosexual", "lgbtq")
    assert lexicon.identity("Jewish").groups == ("RELIGION", "RNE")
    assert lexicon.identity("Islam").term == "muslim"
    assert lexicon.identity("white").ambiguous
    assert not lexicon.identity("Christianity").ambiguous


@pytest.mark.parametrize("word", ["she", "mosque", "racist", "Jesus", "France", "Black women"])
def test_not_terms(lexicon, word):
    assert word not in lexicon
