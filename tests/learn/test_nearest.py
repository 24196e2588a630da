import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

import lsa_port as lp

LABELS = np.repeat(["a", "b", "c"], 8)
POINTS = np.random.default_rng(0).normal(size=(24, 2)) + np.repeat([[3, 0], [0, 2], [-1, -2]], 8, 0)


def winners_and_places(regions):
    places = np.stack(np.meshgrid(regions.x, regions.y), axis=2).reshape(-1, 2)
    return regions.classes[regions.scores.argmax(axis=2).ravel()], places


@pytest.mark.parametrize("shift", [0, 1e9])
@pytest.mark.parametrize(
    ("method", "peer"), [("rocchio", NearestCentroid()), ("knn", KNeighborsClassifier(1))]
)
def test_the_regions_are_those_of_scikit_learn(method, peer, shift):
    winners, places = winners_and_places(lp.decision_regions(POINTS + shift, LABELS, method))
    assert (winners == peer.fit(POINTS, LABELS).predict(places - shift)).mean() > 0.9995


def test_by_cosine_the_regions_are_what_rocchio_predicts():
    regions = lp.decision_regions(POINTS, LABELS, metric="cosine")
    winners, places = winners_and_places(regions)
    model = lp.rocchio(lp.TextMatrix(POINTS.T), LABELS)
    assert (winners[::7] == model.predict(lp.TextMatrix(places[::7].T))).all()
    directions = regions.centroids / np.linalg.norm(regions.centroids, axis=1, keepdims=True)
    assert (winners == directions.index[(places @ directions.T.to_numpy()).argmax(axis=1)]).all()


def test_a_point_without_a_label_is_kept_but_not_learnt_from():
    regions = lp.decision_regions([[0, 0], [9, 9], [2, 0]], ["a", None, "b"])
    assert regions.centroids.to_numpy().tolist() == [[0, 0], [2, 0]]
    assert regions.labels.isna().tolist() == [False, True, False]


@pytest.mark.parametrize("points", [np.ones((3, 3)), [[0, np.nan]] * 3, "abc", [["a", "b"]] * 3])
def test_what_is_not_in_two_dimensions_is_refused(points):
    with pytest.raises(lp.LsaError, match="two numbers"):
        lp.decision_regions(points, ["a", "b", "a"])
