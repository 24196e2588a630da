import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import lsa_port as lp

CELLS = np.random.default_rng(0).uniform(0.1, 1, (4, 4))
scales = st.lists(
    st.sampled_from([0, 1e-200, 1e-160, 1e-99, 1, 1e99, 1e200]), min_size=3, max_size=3
)


@given(scales)
def test_dense_cosines_do_not_depend_on_the_scale_of_a_column(scales):
    factors = np.array([1, *scales])
    expected = np.where(
        np.outer(factors > 0, factors > 0), 1 - cdist(CELLS, CELLS, "cosine"), np.nan
    )
    np.fill_diagonal(expected, 1)
    cosines = lp.cosine(CELLS.T * factors).to_numpy()
    np.testing.assert_allclose(cosines, expected, atol=1e-14)
    np.testing.assert_array_equal(cosines, cosines.T)


@given(scales)
def test_dense_associations_do_not_depend_on_the_scale_of_a_row(scales):
    m = lp.TextMatrix(CELLS * np.array([1, *scales])[:, None])
    cosines = 1 - cdist(CELLS[:1], CELLS[1:], "cosine")[0]
    expected = {
        term: c for term, c, scale in zip(m.terms[1:], cosines, scales, strict=True) if scale
    }
    assert lp.associate(m, "t1", threshold=0).to_dict() == pytest.approx(expected, abs=1e-14)
