import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import lsa_port as lp

POINTS = np.array([[1, 2, 4, 7, 8, 9, 3, 5, 12, 6], [1, 3, 2, 8, 6, 9, 7, 4, 2, 11]], float).T
SEEDINGS = ["k-means++", "items", "points", "groups"]
CLOUD = np.random.default_rng(1).normal(size=(300, 4))
grids = arrays(float, st.tuples(st.integers(1, 14), st.just(2)), elements=st.integers(-3, 3))


@pytest.fixture(scope="module")
def reviews():
    corpus = lp.example("reviews")
    weighted = lp.weight(lp.textmatrix(corpus, stopwords=lp.stopwords("english")))
    return corpus, {"matrix": weighted, "space": lp.lsa(weighted, 20)}


@pytest.mark.parametrize("offset", [0, 1e12])
def test_it_equals_r_from_the_same_seeds(offset):
    # R: kmeans(p, p[1:3, ], algorithm = "Lloyd"), with the clusters numbered by size.
    result = lp.kmeans(POINTS + offset, 3, seeding=POINTS[:3] + offset)
    assert result.clusters.tolist() == [1, 1, 1, 2, 2, 2, 3, 1, 2, 3]
    assert_allclose(result.centroids - offset, [[3, 2.5], [9, 6.25], [4.5, 9]])
    assert result.wcss == pytest.approx(70.25)
    assert result.stopped == "nothing moved"


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("rounds", [1, 3, 300])
def test_each_round_equals_scikit_learn(rounds, form):
    theirs = KMeans(6, init=CLOUD[:6], n_init=1, max_iter=rounds, tol=0).fit(CLOUD)
    ours = lp.kmeans(form(CLOUD), 6, seeding=CLOUD[:6], max_rounds=rounds, tolerance=0)
    assert adjusted_rand_score(theirs.labels_, ours.clusters) == 1
    assert ours.wcss == pytest.approx(theirs.inertia_)
    assert (ours.stopped == "max_rounds") == (len(ours.history) == rounds + 1) == (rounds < 300)


def test_the_tolerance_stops_at_the_first_small_gain():
    result = lp.kmeans(CLOUD, 6, seeding=CLOUD[:6], tolerance=0.02)
    gains = (-result.history.diff() / result.history).dropna()
    assert result.stopped == "tolerance"
    assert gains.iloc[-1] <= 0.02 < gains.iloc[:-1].min()


@given(grids, st.integers(1, 6), st.sampled_from(SEEDINGS), st.sampled_from([1, 300]))
def test_every_cluster_is_filled_and_the_wcss_never_rises(rows, k, seeding, rounds):
    assume(k <= len(np.unique(rows, axis=0)))
    result = lp.kmeans(rows, k, seeding=seeding, starts=2, max_rounds=rounds)
    squares = np.square(rows[:, None] - result.centroids.to_numpy()).sum(axis=2)
    own = squares[np.arange(len(rows)), result.clusters - 1]
    assert set(result.clusters) == set(range(1, k + 1))
    assert result.sizes.is_monotonic_decreasing
    assert (result.history.diff().dropna() <= 1e-9).all()
    assert result.wcss == pytest.approx(own.sum(), abs=1e-9)
    assert_allclose(own, squares.min(axis=1), atol=1e-9)
    assert result.silhouette().between(-1, 1).all()


@given(grids, st.integers(1, 4), st.sampled_from(SEEDINGS))
def test_by_direction_only_the_angles_count(rows, k, seeding):
    rows = rows[rows.any(axis=1)]
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assume(k <= len(np.unique(units.round(9), axis=0)))
    result = lp.kmeans(rows, k, by_direction=True, seeding=seeding, starts=2, tolerance=0)
    sums = pd.DataFrame(units).groupby(result.clusters).sum()
    # Each member is 2 − 2 cos from the unit centroid, and the cosines add up to the sum's length.
    assert result.wcss == pytest.approx(2 * (len(rows) - np.hypot(*sums.T.values).sum()), abs=1e-9)
    assert (result.history.diff().dropna() <= 1e-9).all()


def test_an_emptied_cluster_takes_the_furthest_item():
    result = lp.kmeans([0, 1, 2, 50], 2, seeding=[[1], [-1000]])
    assert result.clusters.tolist() == [1, 1, 1, 2]


def test_more_starts_help_and_a_seed_repeats():
    one, many = (lp.kmeans(CLOUD, 12, starts=starts, seed=3) for starts in (1, 20))
    assert many.wcss < one.wcss
    assert lp.kmeans(CLOUD, 12, starts=1, seed=3).clusters.equals(one.clusters)
    assert not lp.kmeans(CLOUD, 12, starts=1, seed=1).clusters.equals(one.clusters)


@pytest.mark.parametrize("seeding", SEEDINGS)
@pytest.mark.parametrize("kind", ["space", "matrix"])
def test_texts_are_assigned_and_scored_as_they_were_clustered(reviews, kind, seeding):
    corpus, x = reviews[0], reviews[1][kind]
    result = lp.kmeans(x, 5, seeding=seeding)
    rows = x.doc_coordinates() if kind == "space" else np.asarray(x).T
    assert result.assign(corpus).equals(result.clusters)
    assert_allclose(
        result.silhouette(), silhouette_samples(rows, result.clusters, metric="cosine"), atol=1e-9
    )


def test_a_sparse_matrix_stays_sparse():
    size = 200_000
    columns = np.arange(size)
    cells = sparse.csc_array((np.ones(size), (columns % 2, columns)), (size, size))
    result = lp.kmeans(lp.TextMatrix(cells), 2, starts=1)
    assert result.names.tolist() == ["t1", "t2"]
    assert result.silhouette().mean() == pytest.approx(1)


def test_the_euclidean_silhouette_spans_blocks():
    rows = np.random.default_rng(0).normal(size=(2000, 2))
    result = lp.kmeans(rows, 4, starts=1)
    assert_allclose(result.silhouette(), silhouette_samples(rows, result.clusters), atol=1e-9)


def test_telling_terms_and_central_documents():
    corpus = lp.example("landauer")
    m = lp.textmatrix(corpus)
    result = lp.kmeans(lp.lsa(m, 9), 2, seeding=["user system interface", "graph trees"])
    assert lp.purity(corpus, result) == 1
    units = m.to_pandas() / np.linalg.norm(m, axis=0)
    centre = units.iloc[:, 5:].mean(axis=1)
    excess = (centre - units.iloc[:, :5].mean(axis=1)).nlargest(3)
    terms = result.telling_terms(3).query("cluster == 2")
    assert terms["term"].tolist() == excess.index.tolist() == ["trees", "graph", "minors"]
    assert_allclose(terms["excess"], excess)
    cosines = lp.cosine(centre, m).nlargest(2)
    central = result.central_documents(2).query("cluster == 2")
    assert central["document"].tolist() == cosines.index.tolist()
    assert_allclose(central["cosine"], cosines)


def test_a_table_keeps_its_names_and_matches_new_columns_by_name():
    table = pd.DataFrame(POINTS, list("abcdefghij"), ["x", "y"])
    result = lp.kmeans(table, 3, seeding=table.iloc[:3])
    assert result.assign(table[["y", "x"]]).equals(result.clusters)
    assert result.assign(table.loc["g"]).to_dict() == {"g": 3}
    assert result.central_documents(1).iloc[0].tolist() == [1, "b", pytest.approx(1.25**0.5)]
    with pytest.raises(lp.LsaError, match="lack these columns: 'y'"):
        result.assign(table[["x"]])


@pytest.mark.parametrize("fit", [lambda m: m, lambda m: lp.lsa(m, 2)])
def test_an_empty_document_is_in_no_cluster(fit):
    x = fit(lp.TextMatrix([[2, 0, 1, 0], [0, 0, 0, 3]], ["ship", "tree"]))
    with pytest.warns(lp.LsaWarning, match="cluster 0: 'd2'"):
        result = lp.kmeans(x, 2)
    assert result.clusters.tolist() == [1, 0, 1, 2]
    assert result.silhouette().to_dict() == {"d1": 1, "d3": 1, "d4": 0}
    with pytest.warns(lp.LsaWarning, match="cluster 0: 'd1'"):
        assert result.assign(["zebra", "TREE"]).tolist() == [0, 2]
    with pytest.raises(lp.LsaError, match="that differ and are not empty is 2"):
        lp.kmeans(x, 3)


def test_the_curve_repeats_kmeans_at_each_k():
    curve = lp.kmeans_curve(POINTS)
    assert curve.index.tolist() == list(range(1, 11))
    assert curve.loc[1].tolist() == [pytest.approx(len(POINTS) * POINTS.var(axis=0).sum()), 0]
    assert curve.loc[10].tolist() == [0, 0]
    assert curve.loc[4, "wcss"] == lp.kmeans(POINTS, 4, starts=10).wcss


@pytest.mark.parametrize(
    ("x", "k", "options", "message"),
    [
        (POINTS, 11, {}, "number of rows is 10"),
        (POINTS, 0, {}, "at least 1"),
        (POINTS, 2, {"seeding": "best"}, "seeding is one of"),
        (POINTS, 2, {"seeding": POINTS[:3]}, "3 seeds for 2"),
        (POINTS, 2, {"seeding": [1, 2]}, "seeds for 2 clusters"),
        (POINTS, 2, {"starts": 0}, "starts"),
        (POINTS, 2, {"tolerance": -1}, "tolerance"),
        (POINTS * 1e200, 2, {}, "too large"),
        (POINTS * 1e-200, 2, {}, "too close"),
        ([[1, np.nan], [2, 3]], 1, {}, "finite"),
        (["a text", "another"], 2, {}, "Texts need a space"),
        (np.empty((0, 2)), 1, {}, "nothing to cluster"),
        (lp.TextMatrix(np.zeros((2, 2))), 1, {}, "Every item is empty"),
        (lp.LSASpace([[1]], [1], np.empty((0, 1)), ["a"], []), 1, {}, "words alone"),
    ],
)
def test_bad_input_is_named(x, k, options, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.kmeans(x, k, **options)


@pytest.mark.parametrize(
    "work", [lambda **o: lp.kmeans(CLOUD, 5, **o), lambda **o: lp.kmeans_curve(CLOUD, [2, 3], **o)]
)
def test_progress_rises_to_1(work):
    shares = []
    work(progress=lambda _, done: shares.append(done))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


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
