import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse

from lsa_port.linalg import frobenius_norm, unit_columns, unit_rows

matrices = arrays(
    float, array_shapes(min_dims=2, max_dims=2, min_side=0), elements=st.integers(-3, 3)
)
scales = st.sampled_from([1e-200, 1e-160, 1.0, 1e160, 1e200])


@given(matrices, st.data())
def test_unit_vectors_whatever_the_scale_of_each(x, data):
    expected = np.array([row / (math.hypot(*row) or 1) for row in x]).reshape(x.shape)
    scaled = x * data.draw(arrays(float, (len(x), 1), elements=scales))
    scaled.flags.writeable = False
    columns = sparse.csc_array(scaled.T)
    np.testing.assert_allclose(unit_rows(scaled), expected, 1e-14)
    np.testing.assert_allclose(unit_columns(scaled.T), expected.T, 1e-14)
    np.testing.assert_allclose(unit_columns(columns).toarray(), expected.T, 1e-14)
    assert np.array_equal(columns.toarray(), scaled.T)


def test_a_column_of_stored_zeros_stays_zero():
    a = sparse.csc_array(([0.0, 2.0], [0, 0], [0, 1, 2]), (1, 2))
    assert unit_columns(a).toarray().tolist() == [[0, 1]]


@given(matrices, scales, st.sampled_from([np.asarray, sparse.csc_array]))
def test_frobenius_norm_at_any_scale(x, scale, kind):
    assert frobenius_norm(kind(x * scale)) / scale == pytest.approx(math.hypot(*x.flat), 1e-14)
