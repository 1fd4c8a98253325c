import numpy as np
import pytest
from scipy.optimize import approx_fprime

from spacy_tidal.models.clp_loss import cross_entropy, pairing_loss

OWNERS = np.array([0, 0, 0, 2])


@pytest.mark.parametrize("exclusive", [True, False])
def test_gradients_match_finite_differences(exclusive):
    logits = np.random.default_rng(0).normal(size=(7, 3))
    truths = np.array([[1, 0, 0], [0.2, 0.8, 0], [0, 0, 0]])
    known = np.array([[1, 1, 1], [1, 1, 0], [0, 0, 0]])

    def total(flat):
        own, paired = np.split(flat.reshape(7, 3), [3])
        loss, d_loss = cross_entropy(own, truths, known, exclusive=exclusive)
        gap, d_own, d_paired = pairing_loss(own, paired, OWNERS, exclusive=exclusive)
        return loss + gap, np.vstack([d_loss + d_own, d_paired]).ravel()

    numerical = approx_fprime(logits.ravel(), lambda flat: total(flat)[0])
    assert total(logits.ravel())[1] == pytest.approx(numerical, abs=1e-6)


def test_each_text_weighs_the_same_however_many_pairs_it_has():
    paired = np.array([[1.0], [2.0], [-3.0], [4.0]])
    assert pairing_loss(np.zeros((3, 1)), paired, OWNERS, exclusive=False)[0] == pytest.approx(2)


def test_a_shift_of_exclusive_logits_is_no_distance():
    assert pairing_loss(np.zeros((3, 2)), np.ones((4, 2)), OWNERS, exclusive=True)[0] == 0


@pytest.mark.parametrize("exclusive", [True, False])
def test_extreme_logits_stay_finite(exclusive):
    logits, truths = np.array([[1000.0, -1000.0]]), np.array([[0.0, 1.0]])
    loss, gradient = cross_entropy(logits, truths, np.ones((1, 2)), exclusive=exclusive)
    assert (loss, gradient.tolist()) == (2000, [[1, -1]])
