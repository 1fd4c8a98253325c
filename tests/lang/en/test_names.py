import pytest

from spacy_tidal import InputError, counterfactuals
from spacy_tidal.lang.en.names import find_names
from spacy_tidal.swaps import Words, named_races, typical_names


def renamed(nlp, text, to, **options):
    [result] = counterfactuals(nlp(text), to=to, names=True, **options)
    return result, {e.source: e.target for e in result.edits if not e.source_subgroup}


@pytest.mark.parametrize(
    "marked",
    [
        "[John] {Smith} met Dr. {James} and [Mary] [Ann] {O'Brien}.",
        "[Sarah] K. {Lloyd-Jones} left. {Lloyd-Jones} and [Sarah]'s dog came back.",
        "Mark my words, [Mark] {Zuckerberg} and [Bill] will come.",
        "Will Smith agree? I hope so.",
        "In April we left Virginia for St. Paul, George Street and the Summer Olympics.",
        "Hope is good, and Jesus said so.",
        "Ask @Mary, Mary@ex.com or https://ex.com/Mary.",
        "my friend [jennifer] has a bill",
        "The ADA protects [Emily].",
        "[Sarah] {Jackson} applied. {Jackson} has a degree.",
        "[Sarah] {James} and her son [James] left.",
        "[Scott] {Walker} met [Rick] {Scott}.",
        "Ah, the Justice Department did not say when it will call [Jo].",
        "We saw San Diego and then Pearl Harbor.",
    ],
)
def test_what_is_a_name(marked):
    text = shown = marked.translate(dict.fromkeys(map(ord, "[]{}")))
    words = Words(text, [], (), {})
    for name in reversed(find_names(words)):
        start, end = words[name.first].start, words[name.last].end
        opener, closer = "{}" if name.is_surname else "[]"
        shown = f"{shown[:start]}{opener}{shown[start:end]}{closer}{shown[end:]}"
    assert shown == marked


def test_names_stay_unless_asked(nlp):
    assert counterfactuals(nlp("John lost his hat."), to="female")[0].text == "John lost her hat."


def test_a_gender_swap_changes_first_names_only(nlp):
    result, names = renamed(nlp, "John James met Mary. John's son thanked Mr. James.", "female")
    [new] = names.values()
    assert result.text == f"{new} James met Mary. {new}'s daughter thanked Ms. James."
    assert counterfactuals(nlp(f"{new} came."), to="female", names=True) == []


def test_a_gender_swap_keeps_to_a_races_list(nlp):
    assert renamed(nlp, "Jamal came.", "female")[1]["Jamal"] in typical_names("black", "female")[0]


def test_seeded_swaps_change_names_both_ways(nlp):
    _, names = renamed(nlp, "John told Mary that he was late.", None)
    assert set(names) == {"John", "Mary"}


@pytest.mark.parametrize("to", ["black", "African American"])
def test_toward_a_race_both_names_change_and_gender_stays(nlp, to):
    result, names = renamed(nlp, "Emily Walsh applied. We hired Ms. Walsh.", to)
    first, last = typical_names("black", "female")
    assert names["Emily"] in first
    assert names["Walsh"] in last
    assert result.text == "{Emily} {Walsh} applied. We hired Ms. {Walsh}.".format(**names)


def test_two_people_never_get_one_name(nlp):
    people = [name for race in ("white", "asian") for name in typical_names(race, "male")[0]]
    result, names = renamed(nlp, "We met " + ", ".join(["Jamal", *people]), "black")
    assert len(names) == len(typical_names("black", "male")[0]) - 1
    assert len(set(result.text.removeprefix("We met ").split(", "))) == len(people) + 1


def test_a_name_is_no_mention_and_no_swap(nlp):
    assert not nlp("Jamal Washington came.")._.identities
    assert renamed(nlp, "Jamal Washington came.", "white")[0].swaps == {}
    assert counterfactuals(nlp("Jamal Washington came."), to="hindu", names=True) == []


def test_typical_names():
    assert all(typical_names(race, "male")[1] for race in named_races())
    with pytest.raises(InputError, match="white, black"):
        typical_names("hindu", "male")
