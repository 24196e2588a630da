import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist

import lsa_port as lp

cells = arrays(float, (5, 6), elements=st.sampled_from([0.0, 0.0, 1.0, 2.0, 0.1, -3.0]))


def both_storages(x):
    m = lp.TextMatrix(x)
    return [m.with_cells(cells, m.recipe) for cells in (x.copy(), sparse.csc_array(x))]


@given(cells)
def test_cosines_equal_scipys(x):
    expected = 1 - cdist(x.T, x.T, "cosine")
    for m in both_storages(x):
        assert_allclose(lp.cosine(m, m), expected, atol=1e-12)
        assert_allclose(lp.cosine(m[:, 1], m), expected[1], atol=1e-12)
        assert_allclose(lp.cosine(m), np.where(np.eye(6), 1, expected), atol=1e-12)


@given(cells, st.sampled_from(["pearson", "spearman"]))
def test_correlations_equal_those_of_pandas(x, measure):
    for m in both_storages(x):
        expected = m.to_pandas().T.corr(measure)["t1"].drop("t1").dropna()
        found = lp.associate(m, "t1", measure, threshold=-2)
        assert found.to_dict() == pytest.approx(expected.to_dict(), abs=1e-12)


def test_a_name_that_one_side_lacks_counts_as_zero():
    left, right = pd.Series({"a": 3, "b": 4}), pd.Series({"c": 12, "a": 5})
    assert lp.cosine(left, right) == pytest.approx(3 * 5 / (5 * 13))
    with pytest.raises(lp.LsaError, match="share no row name"):
        lp.cosine(left, right[["c"]])
    with pytest.raises(lp.LsaError, match="2 and 3 entries"):
        lp.cosine([1, 2], [1, 2, 3])


def test_two_series_with_the_same_rows_are_paired_by_index():
    space = lp.lsa(lp.example("ship"), 2)
    texts = pd.Series(["ship", "wood tree", "ocean"], [7, 3, 5])
    cosines = lp.similarity(space, texts, texts[::-1], paired=True)
    assert cosines.to_dict() == pytest.approx({7: 1, 3: 1, 5: 1})


def test_cosine_matches_two_series_by_index_and_an_array_by_position():
    x = pd.Series([1.0, 2.0, 3.0])
    assert lp.cosine(x, x[::-1]) == pytest.approx(1)
    assert lp.cosine([1, 2, 3], x[::-1]) == pytest.approx((3 + 4 + 3) / 14)
