import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import leaves_list
from scipy.spatial.distance import cdist

import lsa_port as lp

CORPUS = lp.example("landauer")
COUNTS = lp.textmatrix(CORPUS)
SPACE = lp.lsa(COUNTS, 2)


@pytest.fixture(params=["white", "black"])
def ax(request):
    figure = FigureCanvasAgg(Figure(layout="constrained")).figure
    return figure.add_subplot(facecolor=request.param)


def drawn(ax, labels):
    ax.figure.canvas.draw()
    return [label.get_text() for label in labels]


def test_the_wcss_curve(ax):
    curve = lp.kmeans_curve(SPACE, range(1, 5))
    twin = lp.plot.wcss_curve(curve, ax, k=2)
    assert_allclose(ax.lines[0].get_ydata(), curve["wcss"])
    assert_allclose(twin.lines[0].get_ydata(), curve["silhouette"][1:])
    assert drawn(ax, ax.get_legend().get_texts()) == ["WCSS", "silhouette", "k = 2"]


def test_a_small_tree_shows_every_document_and_merge(ax):
    tree = lp.hierarchical(SPACE)
    lp.plot.dendrogram(tree, ax, k=2)
    *branches, cut = ax.lines
    assert drawn(ax, ax.get_yticklabels()) == tree.names[leaves_list(tree.linkage.copy())].tolist()
    assert_allclose([line.get_xdata()[-1] for line in branches[::2]], tree.linkage[:, 2])
    assert tree.linkage[-2, 2] < cut.get_xdata()[0] < tree.linkage[-1, 2]
    assert len({line.get_color() for line in branches}) == 2


def test_a_large_tree_names_its_branches(ax):
    members = lp.plot.dendrogram(lp.hierarchical(SPACE), ax, most_leaves=2)
    assert members[0].tolist() == ["m1", "m2", "m3", "m4"]
    assert drawn(ax, ax.get_yticklabels())[0] == "graph, trees, minors (4)"


def test_a_tree_of_equal_items(ax):
    assert len(lp.plot.dendrogram(lp.hierarchical(np.ones((40, 2))), ax, k=1)[0]) == 40


@pytest.mark.parametrize("terms", [[], ["survey", "graph"]])
def test_the_steps_of_an_explanation(ax, terms):
    result = lp.explain_class(SPACE, COUNTS, CORPUS, "graphs", terms=terms, most_terms=0)
    lp.plot.explanation_steps(result, ax)
    assert [name.strip("+ ") for name in drawn(ax, ax.get_xticklabels())] == terms
    assert list(ax.lines[0].get_ydata()) == [step.r_precision for step in result.steps]


def test_the_similarity_map_shows_names_as_typed(ax):
    cosines = lp.similarity(SPACE, [r"$\user$ user", "graph"], ["human", "trees"], paired=True)
    lp.plot.similarity_map(cosines, ax)
    assert drawn(ax, ax.get_yticklabels()) == [r"$\user$ user ~ human", "graph ~ trees"]
    assert drawn(ax, ax.texts) == [f"{cosine:.2f}" for cosine in cosines]


@pytest.mark.parametrize("text", ["Graph trees.", "Graph trees. What? User system. Human."])
def test_the_coherence_trace(ax, text):
    result = lp.coherence(SPACE, text)
    lp.plot.coherence_trace(result, ax)
    assert_allclose(ax.lines[0].get_ydata(), result.sentences["to_previous"].dropna())
    assert bool(drawn(ax, ax.texts)) == (result.overall is None)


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
        ground = np.array(to_rgb(ax.get_facecolor()))
        tint = 0.17 * (to_rgb(drawn.colors[name]) - ground)
        assert_allclose(picture[y, x], ground + tint, atol=0.01)
    assert np.ptp(ax.get_xlim()) < 10


@pytest.mark.parametrize(("method", "title"), [("rocchio", "Rocchio"), ("knn", "kNN, k = 1")])
def test_the_title_names_the_classifier(method, title):
    ax = Figure().subplots()
    lp.plot.decision_boundaries(lp.decision_regions([[0, 0], [1, 2]], ["a", "b"], method), ax)
    assert ax.get_title("left") == title
