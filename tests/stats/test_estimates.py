import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats as reference
from sklearn.metrics import roc_auc_score

from spacy_tidal.stats import estimates as stats
from spacy_tidal.stats import significance
from spacy_tidal.stats.estimates import Sample

tied_scores = st.lists(st.integers(0, 6), min_size=2, max_size=25)


def sample(kept, removed=()):
    return Sample(np.sort([*kept, *removed])).without(Sample(np.sort(removed)))


@given(tied_scores, tied_scores, tied_scores)
def test_auc_and_its_variance_equal_the_pairwise_definition(high, low, removed):
    wins = np.sign(np.subtract.outer(high, low)) / 2 + 0.5
    variance = wins.mean(1).var(ddof=1) / len(high) + wins.mean(0).var(ddof=1) / len(low)
    expected = roc_auc_score([1] * len(high) + [0] * len(low), high + low)
    for pair in (
        (sample(high), sample(low)),
        (sample(high, removed), sample(low)),
        (sample(high), sample(low, removed)),
    ):
        found = stats.auc(*pair)
        assert found.value == pytest.approx(expected)
        assert found.variance == pytest.approx(variance)
        assert 0 <= found.low <= found.value <= found.high <= 1
        assert found.low < found.high


def test_auc_intervals_cover_the_truth():
    random = np.random.default_rng(0)
    truth = reference.norm.cdf(1.5 / np.sqrt(2))
    found = [
        stats.auc(sample(random.normal(1.5, 1, 25)), sample(random.normal(0, 1, 80)))
        for _ in range(600)
    ]
    assert 0.92 < np.mean([one.low <= truth <= one.high for one in found]) < 0.98


@pytest.mark.parametrize(("hits", "n"), [(0, 7), (3, 10), (41, 41), (250, 100_000)])
def test_shares_have_wilson_intervals(hits, n):
    found = stats.proportion(hits, n)
    expected = reference.binomtest(hits, n).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(tuple(expected))


def test_a_gap_has_newcombes_interval():
    found = stats.gap(stats.proportion(56, 70), stats.proportion(48, 80))
    assert (found.value, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_p_values_equal_scipys():
    fisher = reference.fisher_exact([[9, 21], [30, 270]], alternative="greater")
    assert significance.p_more_often(9, 30, 30, 300) == pytest.approx(fisher.pvalue)
    high, low = np.random.default_rng(0).normal([[0.5], [0]], 1, (2, 40))
    ranks = reference.mannwhitneyu(high, low, alternative="greater", use_continuity=False)
    value = stats.auc(sample(high), sample(low)).value
    assert significance.p_ranks_higher(value, 40, 40) == pytest.approx(ranks.pvalue)
    assert significance.p_mostly_positive(np.ones(9)) == pytest.approx(reference.norm.sf(3))
    assert significance.p_mostly_positive(np.full(99, 1e-9)) == 1


def test_holm():
    assert significance.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert len(significance.holm([])) == 0
