import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from threadpoolctl import threadpool_info

from lsa_port.core.errors import LsaError
from lsa_port.linalg import products, set_threads, sparse_product, thread_count
from lsa_port.linalg.products import combine, inner_products
from lsa_port.linalg.threads import ThreadPool, blas_threads


@pytest.fixture
def cores(monkeypatch):
    monkeypatch.delenv("LSA_PORT_THREADS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(6), raising=False)
    yield 6
    set_threads(None)


def test_the_call_overrides_the_variable_and_neither_exceeds_the_cores(cores, monkeypatch):
    assert thread_count() == cores
    monkeypatch.setenv("LSA_PORT_THREADS", "2")
    for cap, expected in [(4, 4), (99, cores), (None, 2)]:
        set_threads(cap)
        assert thread_count() == expected


@pytest.mark.parametrize("bad", [0, -1, 1.5, "two", True])
def test_a_bad_cap_is_refused(bad, monkeypatch):
    with pytest.raises(LsaError, match="whole number"):
        set_threads(bad)
    monkeypatch.setenv("LSA_PORT_THREADS", str(bad))
    with pytest.raises(LsaError, match="LSA_PORT_THREADS"):
        thread_count()


def test_blas_is_restored_when_calls_end_out_of_order():
    before = threadpool_info()
    first, second = blas_threads(1), blas_threads(1)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert threadpool_info() == before


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 2)),
    st.sampled_from([sparse.csr_array, sparse.csc_array]),
    st.sampled_from([(), (1,), (3,)]),
    st.integers(1, 5),
)
def test_sparse_product_equals_the_dense_one(cells, kind, width, threads):
    x = np.random.default_rng(0).integers(-9, 9, (cells.shape[1], *width))
    before = threading.enumerate()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(products, "useful_threads", lambda _: threads)
        assert np.array_equal(sparse_product(kind(cells), x), cells @ x)
    assert threading.enumerate() == before


@pytest.mark.parametrize("length", [1, 50, 30_001])
def test_a_pool_multiplies_long_rows_in_panels(length):
    rng = np.random.default_rng(0)
    rows, weights = rng.random((60, length)), rng.random((20, 60))
    expected = weights @ rows
    with ThreadPool(3) as pool:
        np.testing.assert_allclose(inner_products(rows[:7], rows, pool), rows[:7] @ rows.T, 1e-12)
        np.testing.assert_allclose(combine(weights, rows, rows[:20], pool), expected, 1e-12)
