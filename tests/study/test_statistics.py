"""Against SciPy and R, and by simulation: where nothing differs, marks are rare."""

import numpy as np
import pytest
from scipy import sparse, stats

from lsa_port.learn.design import Design
from lsa_port.study import statistics


def compare_means(members, values, is_rating=False):
    design = Design(np.arange(len(values)))
    return statistics.compare_means(sparse.csr_array(members), values, design, is_rating)


def test_the_corrections_are_rs_and_scipys():
    p = np.array([0.04, 0.001, np.nan, 0.03, 0.5])
    # p.adjust(c(.04, .001, NA, .03, .5), "holm")
    np.testing.assert_allclose(statistics.holm(p), [0.09, 0.004, np.nan, 0.09, 0.5])
    some = np.array([0.04, 0.001, 0.03])
    expected = stats.false_discovery_control([*some, 1, 1])[:3]
    np.testing.assert_allclose(statistics.benjamini_hochberg(some, 5), expected)


def test_means_are_scipys():
    random = np.random.default_rng(0)
    values, inside = random.integers(1, 6, 80).astype(float), np.arange(80) < 25
    values[inside] += random.integers(0, 2, 25)
    found = compare_means(inside[None, :].astype(float), values, is_rating=True)
    a, b = values[inside], values[~inside]
    interval = stats.ttest_1samp(a, 0).confidence_interval()
    np.testing.assert_allclose([found.low[0], found.high[0]], interval)
    tests = stats.ttest_ind(a, b, equal_var=False), stats.mannwhitneyu(a, b)
    assert found.p[0] == pytest.approx(max(test.pvalue for test in tests))


def test_the_trend_is_cochran_and_armitages():
    counts, sizes = np.array([15, 19, 18, 27, 25, 28]), np.array([100, 110, 90, 120, 100, 100])
    # The statistic is N r² of the documents, here with half a step off for continuity.
    time = np.repeat(np.arange(6), sizes)
    holds = np.concatenate([np.arange(n) < k for k, n in zip(counts, sizes, strict=True)])
    score = (time - time.mean()) @ holds
    z = stats.pearsonr(time, holds).statistic * np.sqrt(sizes.sum()) * (1 - 0.5 / score)
    line, p = statistics.trend_test(counts[None, :], sizes)
    assert p[0] == pytest.approx(2 * stats.norm.sf(z))
    np.testing.assert_allclose(line[0], np.polyval(np.polyfit(time, holds, 1), np.arange(6)))


SHARES = np.array([0.4, 0.25, 0.15, 0.1, 0.05, 0.03, 0.015, 0.005])


def rate_of_false_marks(p_of, rounds=150):
    random = np.random.default_rng(1)
    return np.mean([(p_of(random) < statistics.LEVEL).any() for _ in range(rounds)])


@pytest.mark.parametrize(
    ("draw", "truth", "is_rating", "is_always_shown"),
    [
        (lambda r: r.lognormal(0, 1, 30), np.exp(0.5), False, True),
        (lambda r: r.lognormal(0, 1, 1500), np.exp(0.5), False, True),
        (lambda r: 100 + r.lognormal(0, 1, 30), 100 + np.exp(0.5), False, True),
        (lambda r: 100 - r.exponential(1, 10), 99, False, True),
        (lambda r: r.gamma(0.3, 1, 100), 0.3, False, True),
        (lambda r: r.exponential(1, 30) * (r.random(30) < 0.3), 0.3, False, False),
        (lambda r: r.normal(0, 1, 60) + 5 * (r.random(60) < 0.1), 0.5, False, True),
        (lambda r: r.uniform(0, 100, 20), 50, False, True),
        (lambda r: r.poisson(0.08, 100), 0.08, True, False),
        (lambda r: r.normal(50, 5, 60), 50, False, True),
        (lambda r: r.integers(1, 6, 12), 3, True, True),
        (lambda r: r.choice([1, 3, 4, 5], 60, p=[0.06, 0.06, 0.13, 0.75]), 4.51, True, True),
        (lambda r: r.choice([0, 8, 9, 10], 20, p=[0.1, 0.2, 0.2, 0.5]), 8.4, True, True),
    ],
)
def test_the_interval_of_a_mean_holds_or_is_not_shown(draw, truth, is_rating, is_always_shown):
    random = np.random.default_rng(1)
    samples = (draw(random).astype(float) for _ in range(250))
    found = [compare_means(np.ones((1, len(each))), each, is_rating) for each in samples]
    shown = [(each.low[0], each.high[0]) for each in found if not np.isnan(each.low[0])]
    assert sum(low <= truth <= high for low, high in shown) >= 0.92 * len(shown)
    assert len(shown) == 250 or not is_always_shown


@pytest.mark.parametrize(
    ("draw", "truth", "is_rating"),
    [
        (lambda r: r.lognormal(0, 1, 30), np.exp(0.5), False),
        (lambda r: r.choice([1.0, 3, 4, 5], 30, p=[0.06, 0.06, 0.13, 0.75]), 4.51, True),
    ],
)
def test_the_interval_of_a_mean_holds_for_very_unequal_units(draw, truth, is_rating):
    random, shown = np.random.default_rng(1), []
    for _ in range(150):
        units = np.arange(30).repeat(np.ceil(random.lognormal(1, 1.5, 30)).astype(int))
        members = sparse.csr_array(np.ones((1, len(units))))
        found = statistics.compare_means(members, draw(random)[units], Design(units), is_rating)
        if not np.isnan(found.low[0]):
            shown.append(found.low[0] <= truth <= found.high[0])
    assert len(shown) > 75
    assert np.mean(shown) >= 0.92


def test_a_small_group_of_a_very_skewed_column_has_no_interval():
    values = np.random.default_rng(0).lognormal(0, 2, 2000)
    found = compare_means(np.array([np.arange(2000) < size for size in (10, 1000)], float), values)
    assert np.isnan(found.low).tolist() == [True, False]


@pytest.mark.parametrize("draw", [lambda r: r.lognormal(0, 2, 600), lambda r: r.poisson(0.1, 600)])
def test_false_marks_on_skewed_means_are_rare(draw):
    def p_of(random):
        members = random.multinomial(1, SHARES, 600).T.astype(float)
        return compare_means(members, draw(random).astype(float)).p

    assert rate_of_false_marks(p_of, 60) <= 0.05


@pytest.mark.parametrize(
    ("periods", "swing", "most"),
    [(3, 0, 0.05), (12, 0, 0.05), (12, 0.4, 0.07), *((few, 0.6, 0.05) for few in (2, 3, 4, 5))],
)
def test_false_trends_are_rare_even_if_shares_swing(periods, swing, most):
    """The level is promised where shares stay equal. Where they swing, it holds only roughly."""

    def p_of(random):
        sizes = random.integers(20, 400, periods)
        shares = SHARES * random.lognormal(0, swing, (periods, len(SHARES)))
        counts = random.multinomial(sizes, shares / shares.sum(axis=1, keepdims=True)).T
        return statistics.holm(statistics.trend_test(counts, sizes)[1])

    assert rate_of_false_marks(p_of, 1000) <= most


def test_a_curve_that_only_rises_is_a_trend_and_a_spike_is_none():
    counts = np.array([[10, 20, 40, 80, 300], [50, 48, 52, 300, 51]])
    p = statistics.trend_test(counts, np.full(5, 1000))[1]
    assert p[0] == pytest.approx(2 / 120)  # Of the 5! orders, two go one way throughout.
    assert p[1] > statistics.LEVEL
