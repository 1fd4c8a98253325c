import numpy
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import NumpyOps

from spacy_tidal.models.able_loss import cross_entropy, sample_triplets, triplet_loss


def test_cross_entropy_matches_torch():
    logits = torch.randn(4, 3, generator=torch.manual_seed(0), requires_grad=True)
    expected = (
        torch.nn.functional.cross_entropy(logits, torch.tensor([0, 2, -100, 1]), reduction="sum")
        / 4
    )
    expected.backward()
    loss, gradient = cross_entropy(NumpyOps(), logits.detach().numpy(), [0, 2, None, 1])
    assert loss == pytest.approx(expected.item())
    numpy.testing.assert_allclose(gradient, logits.grad, atol=1e-6)


def test_triplet_loss_matches_torch():
    points = torch.randn(6, 5, generator=torch.manual_seed(0), requires_grad=True)
    triplets = [(0, 1, 2), (1, 0, 5), (2, 3, 0), (4, 5, 0), (5, 4, 3)]
    parts = (points[list(rows)] for rows in zip(*triplets, strict=True))
    expected = torch.nn.functional.triplet_margin_loss(*parts, margin=0.5, eps=0)
    expected.backward()
    loss, gradient = triplet_loss(NumpyOps(), points.detach().numpy(), triplets, 0.5)
    assert loss == pytest.approx(expected.item(), rel=1e-5)
    numpy.testing.assert_allclose(gradient, points.grad, atol=1e-6)


@given(st.lists(st.sampled_from(["a", "b", "c", None]), max_size=12))
def test_a_triplet_is_two_of_a_group_and_one_of_another(groups):
    triplets = sample_triplets(groups)
    for anchor, positive, negative in triplets:
        assert anchor != positive
        assert groups[anchor] == groups[positive] != groups[negative]
    paired = [group for group in groups if group and groups.count(group) > 1]
    assert len(triplets) == (len(paired) if len(set(groups) - {None}) > 1 else 0)
