import numpy as np
import pytest
from scipy import stats

from spacy_tidal.stats import clustered
from spacy_tidal.stats.log_odds import weighted_log_odds


def test_a_slope_and_its_variance_are_those_of_refitting_without_each_unit():
    random = np.random.default_rng(0)
    x, y, weights = random.uniform(1, 9, (3, 60))
    units = random.integers(0, 12, 60)

    def fit(kept):
        return np.polyfit(x[kept], y[kept], 1, w=weights[kept] ** 0.5)[0]

    found = clustered.slope(x, y, weights, units)
    assert found.value == pytest.approx(fit(units >= 0))
    assert found.variance == pytest.approx(11 * np.var([fit(units != u) for u in range(12)]))
    assert clustered.slope(1.0 * (units == 3), y, weights, units) is None


def test_shared_units_make_a_paired_test():
    before, after = np.random.default_rng(0).normal(size=(2, 9))
    ours, theirs = (clustered.mean(y, np.ones(9), np.arange(9)) for y in (before, after))
    assert ours.minus(theirs).p == pytest.approx(stats.ttest_rel(before, after).pvalue)


@pytest.mark.parametrize("count", [8, 40])
def test_bursty_counts_in_uneven_units_keep_the_stated_rates(count):
    random, false_slopes, missed = np.random.default_rng(0), 0, 0
    for _ in range(600):
        units = np.repeat(np.arange(count), random.integers(1, 9, count))
        words = random.lognormal(0, 0.7, len(units))
        rates = random.poisson(random.gamma(2, 1, count)[units] * words) / words
        false_slopes += clustered.slope(np.arange(len(units)), rates, words, units).p < 0.05
        rate = clustered.mean(rates, words, units)
        low, high = clustered.rate_interval(rate, 1 / words.sum(), 1)
        missed += not 0 <= low <= 2 <= high
    most = stats.binom.ppf(0.95, 600, 0.05)  # what a true 5% stays within, 19 times in 20
    assert false_slopes <= most and missed <= most


def test_log_odds_follow_monroes_equations():
    delta = np.log((30 + 40) / (100 + 1000 - 70)) - np.log((10 + 40) / (900 + 1000 - 50))
    assert weighted_log_odds(30, 100, 10, 900) == pytest.approx(delta / (1 / 70 + 1 / 50) ** 0.5)
    assert weighted_log_odds(10, 100, 90, 900) == pytest.approx(0)
    assert weighted_log_odds(5, 5, 0, 0) == 0
