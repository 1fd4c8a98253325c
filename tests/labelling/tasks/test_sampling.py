from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from spacy_tidal.labelling.tasks.sampling import balanced_sample
from spacy_tidal.labelling.tasks.task import Task

SIZES = {"A": 100, "B": 30, "C": 4, "": 50}
TASKS = [Task(f"{g}{i}", [], frozenset(g), {}) for g, n in SIZES.items() for i in range(n)]


def groups(tasks):
    return Counter("".join(task.groups) for task in tasks)


def test_a_rare_group_leaves_its_share_to_the_others():
    assert groups(balanced_sample(TASKS, 12)) == {"A": 4, "B": 4, "C": 4}
    assert groups(balanced_sample(TASKS, 30)) == {"A": 13, "B": 13, "C": 4}
    assert groups(balanced_sample(TASKS, 8, with_no_mention=True))[""] == 2
    assert len(balanced_sample(TASKS, 1000)) == 134


def test_a_text_of_two_groups_is_drawn_once():
    both = [Task(str(i), [], frozenset("AB"), {}) for i in range(5)]
    assert sorted(task.text for task in balanced_sample(both, 9)) == list("01234")


@given(st.integers(0, 99))
def test_the_seed_decides_and_the_order_of_rows_does_not(seed):
    sample = balanced_sample(TASKS, 20, seed=seed)
    assert sample == balanced_sample(TASKS[::-1], 20, seed=seed)
    assert sample != balanced_sample(TASKS, 20, seed=seed + 1)
