import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import lsa_port as lp


@pytest.mark.parametrize(
    "points",
    [[[0, 0]], [[0, 0], [1, 3]], [[0, 0], [1, 1], [2, 2]], np.random.default_rng(0).random((7, 2))],
)
def test_each_place_lies_in_the_cell_of_its_nearest_centroid(ax, points):
    rounds = lp.kmeans_rounds(points, len(points), seeding=points)
    lp.plot.kmeans_round(rounds, ax, number=0)
    places = np.random.default_rng(1).uniform(-3, 4, (300, 2))
    inside = np.array([cell.get_path().contains_points(places) for cell in ax.patches])
    assert (inside.sum(axis=0) == 1).all()
    assert (inside.argmax(axis=0) == cdist(points, places).argmin(axis=0)).all()


def test_a_round_shows_its_centroids_and_rings_what_moved(ax):
    points = [[0, 0], [2, 0], [10, 0], [12, 0]]
    rounds = lp.kmeans_rounds(points, 2, seeding=points[:2])
    lp.plot.kmeans_round(rounds, ax, number=1)
    assert_allclose(ax.collections[0].get_offsets(), [[0, 0], [8, 0]])
    assert [line.get_xydata().tolist() for line in ax.lines if line.get_gid()] == [[[2, 0]]]
    assert ax.get_title("left") == "Round 1: 1 moved, WCSS 24"
    with pytest.raises(lp.LsaError, match="from 0 to 2"):
        lp.plot.kmeans_round(rounds, ax, number=3)
    with pytest.raises(lp.LsaError, match="two dimensions"):
        lp.plot.kmeans_round(lp.kmeans_rounds(np.eye(3), 2), ax)


def test_rocchios_boundary_is_halfway_and_each_side_has_its_tint(ax):
    regions = lp.decision_regions([[0, 0], [0, 4], [6, 0], [6, 4]], [*"aabb"])
    drawn = lp.plot.decision_boundaries(regions, ax)
    lines = [each for each in ax.collections if getattr(each, "filled", True) is False]
    assert_allclose(np.vstack([each.get_paths()[0].vertices for each in lines])[:, 0], 3)
    ax.figure.canvas.draw()
    picture = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    for name, place in (("a", (2.5, 2)), ("b", (3.5, 2))):
        x, y = ax.transData.transform(place).astype(int)
        assert_allclose(
            1 - picture[y, x], 0.17 * np.subtract(1, to_rgb(drawn.colors[name])), atol=0.01
        )
    assert np.ptp(ax.get_xlim()) < 10


@pytest.mark.parametrize(("method", "title"), [("rocchio", "Rocchio"), ("knn", "kNN, k = 1")])
def test_the_title_names_the_classifier(method, title):
    ax = Figure().subplots()
    lp.plot.decision_boundaries(lp.decision_regions([[0, 0], [1, 2]], ["a", "b"], method), ax)
    assert ax.get_title("left") == title
