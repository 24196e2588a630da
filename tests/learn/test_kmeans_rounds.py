import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import lsa_port as lp


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(1, 5))
def test_each_round_averages_the_last_and_assigns_to_the_nearest(seed, k):
    points = 100 + np.random.default_rng(seed).normal(size=(40, 2))
    rounds = lp.kmeans_rounds(points, k, seed=seed)
    assert_allclose(rounds.points, points)
    for number in range(len(rounds)):
        distances = cdist(points, rounds.centroids.loc[number], "sqeuclidean")
        assert (rounds.clusters[number] == distances.argmin(axis=1) + 1).all()
        assert rounds.wcss[number] == pytest.approx(distances.min(axis=1).sum())
        if number:
            means = rounds.points.groupby(rounds.clusters[number - 1]).mean()
            assert_allclose(rounds.centroids.loc[number], means)
    assert rounds.moved.iloc[-1] == 0


def test_the_rounds_are_those_of_kmeans():
    space = lp.Study(lp.example("reviews"), k=8).space
    rounds = lp.kmeans_rounds(space, 4, seed=3)
    found = lp.kmeans(space, 4, seeding="items", starts=1, tolerance=0, seed=3)
    assert_allclose(rounds.wcss, found.history)
    assert lp.nmi(rounds.clusters.iloc[:, -1].tolist(), found) == pytest.approx(1)
    assert rounds.points is None
