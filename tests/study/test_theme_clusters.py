"""The quick clusters that themes are made from."""

import numpy as np
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.linalg import unit_rows
from lsa_port.study.themes.clusters import direction_groups, held_out_fits, on_grid


def groups_of(rows, most, starts=1):
    return direction_groups(rows, most, starts, 0, lambda: None)


def test_well_parted_rows_get_the_clusters_of_the_exact_kmeans():
    random = np.random.default_rng(0)
    rows = unit_rows(np.eye(6)[random.integers(4, size=200)] + random.normal(0, 0.1, (200, 6)))
    exact = lp.kmeans(rows, 4, by_direction=True).clusters
    pairs = set(zip(groups_of(on_grid(rows), 4, starts=5), exact, strict=True))
    assert len(pairs) == len({group for group, _ in pairs}) == 4


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_adding_changes_a_product_or_a_cluster(seed):
    random = np.random.default_rng(seed)
    rows = on_grid(unit_rows(random.normal(size=(300, 150))))
    assert np.array_equal(rows @ rows.T, rows.astype(float) @ rows.T.astype(float))
    assert np.array_equal(groups_of(rows, 9), groups_of(rows[:, random.permutation(150)], 9))


def test_there_are_no_more_groups_than_rows_that_differ_and_an_empty_row_has_none():
    groups = groups_of(on_grid(unit_rows(np.array([[1, 2], [0, 0], [3, 1], [2, 4]]))), 5)
    assert groups[0] == groups[3]
    assert (groups[1], {groups[0], groups[2]}) == (-1, {0, 1})


def test_a_fit_leaves_out_the_passages_own_part():
    random = np.random.default_rng(0)
    rows = unit_rows(random.random((30, 12)) * (random.random((30, 12)) < 0.4))
    groups = random.integers(-1, 3, 30)
    expected = np.zeros((30, 4))
    for row, group in np.ndindex(30, 3):
        others = rows[(groups == group) & (np.arange(30) != row)].sum(axis=0) ** 0.7
        length = np.linalg.norm(rows[groups == group].sum(axis=0) ** 0.7)
        expected[row, group] = rows[row] @ others / length
    np.testing.assert_allclose(held_out_fits(sparse.csr_array(rows), groups, 4), expected)
