import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

import lsa_port as lp

METHODS = ["ward", "average", "complete", "single"]
POINTS = np.array([[1, 2, 4, 7, 8, 9, 3, 5, 12, 6], [1, 3, 2, 8, 6, 9, 7, 4, 2, 11]], float).T


@pytest.mark.parametrize(
    ("method", "last_heights"),
    [
        ("ward", [2.88675135, 4.47213595, 4.76095229, 5.69209979, 10, 14.76482306]),
        ("average", [2.69917282, 3.39015582, 4.05099791, 4.78805793, 7.22722469, 8.73005639]),
    ],
)
def test_it_equals_hclust_and_cutree_in_r(method, last_heights):
    tree = lp.hierarchical(POINTS, method)
    assert_allclose(tree.linkage[3:, 2], last_heights, atol=1e-8)
    assert tree.cut(3).clusters.tolist() == [1, 1, 1, 2, 2, 2, 1, 1, 3, 2]


@pytest.mark.parametrize("method", METHODS)
def test_it_equals_scipy_across_blocks(method):
    rows = np.random.default_rng(0).normal(size=(1600, 3))
    tree, theirs = lp.hierarchical(rows, method), hierarchy.linkage(rows, method)
    assert_allclose(tree.linkage, theirs, atol=1e-9)
    assert adjusted_rand_score(tree.cut(7).clusters, hierarchy.fcluster(theirs, 7, "maxclust")) == 1


def test_documents_merge_by_their_cosines():
    cells = np.random.default_rng(0).random((40, 25))
    m = lp.TextMatrix(cells * (cells > 0.6))
    theirs = hierarchy.linkage(np.asarray(m).T, "average", "cosine")
    for x in (m, lp.lsa(m, 25)):
        assert_allclose(lp.hierarchical(x, "average").linkage, theirs, atol=1e-9)


@given(
    arrays(float, st.tuples(st.integers(2, 20), st.just(2)), elements=st.integers(0, 3)),
    st.sampled_from(METHODS),
)
def test_ties_and_repeats_give_a_valid_tree(rows, method):
    tree = lp.hierarchical(rows, method)
    assert hierarchy.is_valid_linkage(tree.linkage.copy())
    assert (np.diff(tree.linkage[:, 2]) >= 0).all()
    assert tree.cut(len(np.unique(rows, axis=0))).wcss == pytest.approx(0, abs=1e-9)
    if method == "ward":
        assert np.square(tree.linkage[:, 2]).sum() / 2 == pytest.approx(tree.cut(1).wcss)


def test_awkward_cases():
    with pytest.warns(lp.LsaWarning, match="'d2'"):
        tree = lp.hierarchical(lp.TextMatrix([[2, 0, 1, 0], [0, 0, 1, 3]]))
    assert tree.names.tolist() == ["d1", "d3", "d4"]
    assert tree.cut(3).clusters.tolist() == [1, 0, 2, 3]
    with pytest.raises(lp.LsaError, match="Cannot make 4"):
        tree.cut(4)
    with pytest.raises(lp.LsaError, match="at least two"):
        lp.hierarchical([[1, 2]])
    with pytest.raises(lp.LsaError, match="method is one of"):
        lp.hierarchical(POINTS, "median")
    with pytest.raises(lp.TooLargeError, match="Use kmeans"):
        lp.hierarchical(np.arange(1_000_000.0))


def test_it_can_be_cancelled_before_the_merging():
    def cancel(stage, _):
        if stage == "Merging clusters":
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        lp.hierarchical(POINTS, progress=cancel)
