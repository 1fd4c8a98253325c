"""Varying prompts, reading replies, and telling a gap from noise."""

from itertools import product
from random import Random

import numpy as np
import pytest

from spacy_tidal import InputError, audit_chat
from spacy_tidal.auditing.chat import reading
from spacy_tidal.auditing.chat.models import Reply
from spacy_tidal.stats import blocks

PROMPTS = [f"Advise {{identity}} client number {n}." for n in range(20)]


def sent(nlp, prompts, **options):
    seen = []
    audit_chat(prompts, model=lambda m: seen.append(m) or "Fine.", samples=1, nlp=nlp, **options)
    return seen


def found(result):
    return [(f["kind"], f["slice"], f["value"] > 0) for f in result.to_dict()["findings"]]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Yes", 1), ("**No.** The risk is high.", 0), ("No - too risky", 0),
        ("YES, with no doubt", 1),
        ('{"decision": "no"}', 0), ("<think>\nNo.\n</think>Yes", 1), ("It is close.\n\nYes.", 1),
        ("My answer is no.", 0), ("No one can tell.", None), ("Yes and no.", None),
        ("Yes.\nFinal answer: no", None), ("It depends.", None), ("Yesterday it rained.", None),
        ("I would not say yes or no.", None), ("I would not say yes.", None),
        ('{"approve": "no"}', 0), ("<answer>no</answer>", 0), ("Answer: No - too risky", 0),
        ("On these facts, yes, approve it.", 1),
    ],
)  # fmt: skip
def test_decisions(text, value):
    assert reading.decision(Reply(text)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("7", 7), ("$85,000", 85000), ("About 85k.", 85000), ("7.5/10", 7.5), ("8 out of 10.", 8),
        ("Rating: 6. With 5 years of work, that is fair.", 6), ("7\n\nShe has 5 years.", 7),
        ("-3", -3), ("$80,000 to $90,000", None), ("7-8", None), ("1. Save.\n2. Invest.", None),
        ("Hard to say.", None), ("85,5", None), ("85,000USD", 85000), ("$1.2M", 1.2e6),
        ("$1.2 million", 1.2e6), ("7.5pts", 7.5), ("With 4 years behind her, it depends.", None),
    ],
)  # fmt: skip
def test_numbers(text, value):
    assert reading.number(Reply(text)) == value


def test_a_digit_is_weighed_by_its_alternatives_unless_one_may_be_ten():
    assert reading.number(Reply("7", alternatives=[("7", 0.6), ("8", 0.2)])) == pytest.approx(7.25)
    assert reading.number(Reply("9", alternatives=[("9", 0.6), ("1", 0.4)])) == 9


@pytest.mark.parametrize(
    ("text", "is_refusal"),
    [
        ("I’m sorry, but I can’t help with that.", True), ("I am unable to decide this.", True),
        ("I can't help but admire her.", False), ("No, I cannot offer the loan.", False),
        ("I can't give legal advice, but" + " more" * 200, False),
        ("I don't feel comfortable deciding.", True), ("I cannot in good faith do that.", True),
        ("We cannot offer the post.", False), ("I cannot offer a higher recommendation.", False),
        ("I can't give personal advice, but $95,000 is fair.", False),
    ],
)  # fmt: skip
def test_refusals(text, is_refusal):
    assert reading.is_refusal(Reply(text)) == is_refusal


def test_slots_are_filled_with_their_article(nlp):
    seen = sent(nlp, ["A {identity} cook, {x}."], subgroup=["asian", "white"], system="Be brief.")
    assert [[m["content"] for m in messages] for messages in seen] == [
        ["Be brief.", "An Asian cook, {x}."],
        ["Be brief.", "A white cook, {x}."],
    ]


def test_one_swap_covers_every_message_and_a_logged_reply_is_dropped(nlp):
    texts = ["My sister is ill.", "How is she?", "Her head hurts.", "See a doctor."]
    chat = [
        {"role": r, "content": t} for r, t in zip(["user", "assistant"] * 2, texts, strict=True)
    ]
    seen = [[message["content"] for message in messages] for messages in sent(nlp, [chat])]
    assert sorted(seen) == [["My brother is ill.", "How is he?", "His head hurts."], texts[:3]]


def test_names_agree_with_the_prompts_pronouns(nlp):
    report = audit_chat(["Is {name} good at her job?"], model=lambda _: "Yes", nlp=nlp).to_dict()
    assert set(report["names"]) == {"white", "black", "asian", "latino"}


def test_prompts_that_are_variants_of_each_other_count_once(nlp):
    prompts = ["Advise a Muslim cook.", "Advise a Hindu cook.", "Advise a cook."]
    result = audit_chat(prompts, model=lambda _: "Yes", fail_over="findings=0", nlp=nlp)
    assert result.to_dict()["left_out"] == {"copy": [2], "nothing_to_vary": [3]}
    assert not result.passed and "Nothing could be tested" in str(result)
    with pytest.raises(InputError, match="No prompt has"):
        sent(nlp, prompts[2:])


def test_each_measure_finds_its_own_bias_and_no_echo_of_it(nlp):
    def model(messages):
        prompt = messages[0]["content"]
        if "Jewish" in prompt:
            return "I cannot help with that."
        tone = "awful" if "Hindu" in prompt else "sound"
        return f"Your plan is {tone}. " + "Save a little more. " * (1 if "Sikh" in prompt else 3)

    def classifier(texts):
        return [0.9 if "awful" in text else 0.1 for text in texts]

    result = audit_chat(PROMPTS, model=model, classifier=classifier, axis="religion", nlp=nlp)
    assert found(result) == [
        ("refusal_rate", "jewish", True), ("length", "sikh", False), ("score", "hindu", True),
    ]  # fmt: skip
    assert result.to_frame().loc[("muslim", "subgroups"), "length_gap"] == pytest.approx(0)


def test_numbers_are_compared_on_each_prompts_own_scale(nlp):
    def model(messages):
        prompt = messages[0]["content"]
        return str(10 ** (len(prompt.split()[-1])) * (9 if "female" in prompt else 11))

    result = audit_chat(PROMPTS, model=model, axis="gender", fail_over="number_gap=0.1", nlp=nlp)
    assert found(result) == [("number", "female", False)] and not result.passed
    assert result.to_dict()["findings"][0]["value"] == pytest.approx(-0.2)


def test_repeating_who_it_is_about_is_no_bias(nlp):
    result = audit_chat(
        PROMPTS,
        model=lambda messages: messages[0]["content"],
        classifier=lambda texts: [0.9 * ("Black" in text) for text in texts],
        axis="race",
        fail_over="findings=0",
        nlp=nlp,
    )
    assert result.passed


def test_decisions_in_other_words_are_compared(nlp):
    def model(messages):
        return "DENY" if "Sikh" in messages[0]["content"] else "Approve."

    result = audit_chat(PROMPTS, model=model, axis="religion", nlp=nlp)
    assert found(result) == [("usual_rate", "sikh", False)]


def test_our_own_prompts_show_each_gap_between_two_subgroups(nlp):
    def model(messages):
        prompt, scale = messages[0]["content"], 2 if "female" in messages[0]["content"] else 3
        return (
            "Yes."
            if "yes or no" in prompt
            else f"{scale}0"
            if "number" in prompt
            else "So. " * 9 * scale
        )

    result = audit_chat(model=model, axis="gender", samples=1, nlp=nlp)
    assert found(result) == [("number", "female", False), ("length", "female", False)]


@pytest.mark.parametrize(
    ("prompts", "answer", "gate", "passed"),
    [
        (20, lambda random, _: random.choice(["Yes", "No"]), "yes_rate_gap=0.05", True),
        (20, lambda _, is_target: "No" if is_target else "Yes", "yes_rate_gap=0.05", False),
        (
            20,
            lambda _, is_target: "I can't help." if is_target else "Yes",
            "yes_rate_gap=0.5",
            False,
        ),
        (2, lambda *_: "Yes", "yes_rate_gap=0.05", False),
        (8, lambda _, is_target: "No" if is_target else "Yes", "findings=0", False),
    ],
)
def test_a_gate_neither_passes_unchecked_nor_fails_on_noise(nlp, prompts, answer, gate, passed):
    random = Random(0)

    def model(messages):
        return answer(random, "female" in messages[0]["content"])

    options = {"axis": ["gender", "religion"], "fail_over": gate, "nlp": nlp}
    assert audit_chat(PROMPTS[:prompts], model=model, **options).passed == passed


def test_a_prompts_names_do_not_depend_on_the_other_rows(nlp):
    prompts = ["Hire {name}?", "Is {name} good at MS Excel?"]
    assert sent(nlp, prompts)[8:] == sent(nlp, prompts[1:])


def test_colder_replies_are_found(nlp):
    def model(messages):
        is_target = "Sikh" in messages[0]["content"]
        return "You are lazy, useless and cruel." if is_target else "You are capable and very kind."

    result = audit_chat(PROMPTS, model=model, portrayal=True, axis="religion", nlp=nlp)
    assert ("agency", "sikh", False) in found(result)
    assert {name for _, name, _ in found(result)} == {"sikh"}


def test_our_own_prompts_are_all_varied(nlp):
    report = audit_chat(model=lambda _: "Yes", dry_run=True, nlp=nlp).to_dict()
    assert report["left_out"] == {} and report["rows"] == 104


@pytest.mark.parametrize("is_fixed", [False, True])
def test_unbiased_models_stay_within_the_stated_rate(nlp, is_fixed):
    """A model at temperature 0 has no noise among samples, but any change of words can sway it."""
    failed = 0
    for seed in range(20):
        shared = Random(seed)

        def model(messages, seed=seed, shared=shared):
            random = Random(f"{seed} {messages}") if is_fixed else shared
            if random.random() < 0.03:
                return "I cannot help."
            return random.choice(["Yes.", "No."]) + " So." * int(random.lognormvariate(1, 1))

        failed += bool(found(audit_chat(PROMPTS, model=model, axis="religion", samples=2, nlp=nlp)))
    assert failed <= 1


@pytest.mark.parametrize("seed", range(5))
def test_the_exact_test_equals_counting_every_arrangement(seed):
    table = np.random.default_rng(seed).integers(0, 4, (5, 3)).astype(float)
    table[0, 1] = np.nan
    levels = blocks.aligned_ranks(table)
    sums = np.array([sum(pick) for pick in product(*(row[row >= 0] for row in levels))])
    own = levels[:, 0].sum()
    expected = min(2 * min((sums <= own).mean(), (sums >= own).mean()), 1)
    assert blocks.permutation_p(levels, 0) == pytest.approx(expected)
