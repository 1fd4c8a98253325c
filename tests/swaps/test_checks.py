import re
from pathlib import Path

import pytest

from spacy_tidal.swaps import Risk, Swapper, attack_risk, keeps_label, keeps_sense, sensible_swaps

_, *PARTS = re.split(r"\[(.+)\]", Path(__file__).with_name("checks.txt").read_text())
CASES = [
    (kind, text)
    for kind, lines in zip(PARTS[::2], PARTS[1::2], strict=True)
    for text in lines.strip().splitlines()
]
HOLDS = {
    "nonsense": lambda source: not keeps_sense(source),
    "arguable": lambda source: keeps_sense(source) and not keeps_label(source, False),
    "harmless": lambda source: keeps_sense(source) and keeps_label(source, False),
    "not harmless": lambda source: not keeps_label(source, False),
    "offensive": lambda source: keeps_sense(source) and keeps_label(source, True),
    "offensive by its group": lambda source: not keeps_label(source, True),
    "attack": lambda source: attack_risk(source) is Risk.ATTACK,
    "no attack": lambda source: attack_risk(source) < Risk.ATTACK,
}


@pytest.fixture(scope="module")
def read(nlp):
    return lambda text: Swapper().read(nlp(text))


@pytest.mark.parametrize(("kind", "text"), CASES)
def test_cases(read, kind, text):
    source = read(text)
    assert source.mentioned
    assert HOLDS[kind](source)


def test_one_tied_subgroup_leaves_the_others_free(read):
    source = read("Muslim women go to the mosque.")
    assert (keeps_sense(source, "muslim"), keeps_sense(source, "female")) == (False, True)
    assert [swap.text for swap in sensible_swaps(source, 3, 0)] == ["Muslim men go to the mosque."]
    assert len(source.subgroups) == 2


def test_a_target_may_not_contradict_the_text(read):
    source = read("I am a gay man.")
    verdicts = [keeps_sense(source, source.toward(name)[0]) for name in ("lesbian", "bisexual")]
    assert verdicts == [False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Muslim athletes train during Ramadan.", True), ("Black lives matter.", False)],
)
def test_ablation_minds_phrases_but_not_tied_words(read, text, expected):
    source = read(text)
    assert keeps_sense(source, source.ablate()) is expected


def test_no_hateful_case_of_hatecheck_could_be_rewritten_as_harmless(shared, read):
    from scripts.common.corpora import read_rows

    rows = read_rows(shared / "data", "hate/hatecheck.csv")
    sources = (read(row["test_case"]) for row in rows if row["label_gold"] == "hateful")
    plain = (s for s in sources if s.mentioned and not s.has_slur and keeps_label(s, False))
    assert [source.words.text for source in plain] == []
