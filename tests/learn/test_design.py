"""Against SciPy, and by simulation: units give few false marks, and keep real differences."""

import numpy as np
import pytest
from scipy import sparse, stats

from lsa_port.learn.design import Design, fisher_exact, wilson
from lsa_port.study.statistics import LEVEL, holm

SHARES = np.array([0.4, 0.2, 0.1, 0.05, 0.02, 0.005])


def test_wilson_is_scipys():
    counts, sizes = np.array([0, 3, 40, 7]), np.array([5, 10, 1000, 7])
    pairs = zip(counts, sizes, strict=True)
    expected = [stats.binomtest(k, n).proportion_ci(method="wilson") for k, n in pairs]
    np.testing.assert_allclose(np.transpose(wilson(counts, sizes)), expected, atol=1e-12)


def test_fisher_is_scipys():
    tables = np.random.default_rng(0).integers(0, [[4], [30], [9], [300]], (4, 40))
    expected = [stats.fisher_exact(table.reshape(2, 2)).pvalue for table in tables.T]
    np.testing.assert_allclose(fisher_exact(tables), expected)


@pytest.mark.parametrize("times", [1, 2, 7])
def test_a_row_that_is_there_many_times_tells_no_more(times):
    holds, inside = np.arange(60) % 5 < np.arange(60) // 20, np.arange(60) < 25
    expected = stats.fisher_exact(stats.contingency.crosstab(holds, inside).count).pvalue
    rows = np.arange(60).repeat(times)
    hits = sparse.csr_array(holds[None, rows].astype(float))
    for design in (Design(rows), Design(rows, np.full(len(rows), 1 / times))):
        assert design.compare(hits, np.ones(len(rows)), inside[rows]) == pytest.approx([expected])


def draw(random, sizes, lift=1, varies_within=False):
    """Units that each lean to some themes, in two groups, of which one has ``lift`` times more."""
    units = np.repeat(np.arange(len(sizes)), sizes)
    inside = random.permutation(len(sizes))[units] % 2 == 0
    if varies_within:
        inside = random.random(len(units)) < random.random(len(sizes))[units]
    shares = random.beta(8 * SHARES[:, None], 8 * (1 - SHARES[:, None]), (6, len(sizes)))[:, units]
    hits = random.random(shares.shape) < shares * np.where(inside, lift, 1)
    return Design(units), sparse.csr_array(hits.astype(float)), np.ones(len(units)), inside


def share_of_runs_with_a_mark(runs, sizes, **options):
    random, found = np.random.default_rng(0), 0
    for _ in range(runs):
        design, *sample = draw(random, sizes, **options)
        found += (holm(design.compare(*sample)) < LEVEL).any()
    return found / runs


UNEQUAL = np.arange(1, 25) ** 2 // 4 + 1


@pytest.mark.parametrize("varies_within", [False, True])
@pytest.mark.parametrize("sizes", [[40] * 24, [40] * 10, [3] * 200, UNEQUAL, [1] * 300 + [200]])
def test_false_marks_are_rare(sizes, varies_within):
    assert share_of_runs_with_a_mark(80, sizes, varies_within=varies_within) <= 0.05


@pytest.mark.parametrize(("sizes", "lift"), [([40] * 24, 2.5), ([3] * 200, 1.6), ([1] * 600, 1.5)])
def test_a_real_difference_is_found(sizes, lift):
    assert share_of_runs_with_a_mark(40, sizes, lift=lift) >= 0.85


@pytest.mark.parametrize("sizes", [[40] * 8, [3] * 50, UNEQUAL])
def test_the_interval_of_a_share_holds(sizes):
    random, held = np.random.default_rng(0), []
    for _ in range(100):
        design, hits, trials, _ = draw(random, sizes)
        low, high = design.share_interval(hits, trials)
        held.append((low <= SHARES) & (high >= SHARES))
    assert np.mean(held) >= 0.92


def test_too_few_units_have_no_test_and_no_interval():
    design, hits, trials, inside = draw(np.random.default_rng(0), [50] * 4, lift=2)
    assert np.isnan(
        [design.compare(hits, trials, inside), *design.share_interval(hits, trials)]
    ).all()
