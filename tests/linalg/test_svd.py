"""Every path of the solver against LAPACK, on ordinary and awkward spectra."""

import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from threadpoolctl import threadpool_info

from lsa_port.core.errors import Cancelled, ConvergenceError, TooLargeError
from lsa_port.linalg import (
    disk_matrix,
    factors,
    kernel,
    lanczos,
    products,
    singular_values,
    svd,
    threads,
    truncated_svd,
)
from lsa_port.linalg.threads import blas_threads

PATHS = {
    "lapack": {"SMALL_CELLS": np.inf},
    "gram": {"SMALL_CELLS": 0, "_GRAM_SIDE": np.inf},
    "lanczos": {"SMALL_CELLS": 0, "_GRAM_SIDE": 0, "_GRAM_SIDE_PER_DIMENSION": 0},
}


def force(patch, path):
    for name, value in PATHS[path].items():
        patch.setattr(svd, name, value)


@pytest.fixture(params=PATHS)
def _each_path(request, monkeypatch):
    force(monkeypatch, request.param)


@pytest.fixture
def _threaded_lanczos(monkeypatch):
    force(monkeypatch, "lanczos")
    monkeypatch.setattr(products, "_WORK_PER_THREAD", 1)
    monkeypatch.setattr(products, "thread_count", lambda: 3)
    for name in ("_WORTH_SHARING", "_CELLS_IN_PANEL", "_SHORTEST_PANEL"):
        monkeypatch.setattr(threads, name, 100)


def counts(terms=600, docs=400, words=25, seed=0):
    """Documents of words drawn by Zipf's law."""
    shares = 1 / np.arange(1, terms + 1)
    rows = np.random.default_rng(seed).choice(terms, docs * words, p=shares / shares.sum())
    cells = (np.ones(len(rows)), (rows, np.repeat(np.arange(docs), words)))
    return sparse.csc_array(cells, (terms, docs))


@blas_threads(1)
def with_values(values, seed=0):
    """A full matrix that has these singular values."""
    rng, n = np.random.default_rng(seed), len(values)
    u, v = (np.linalg.qr(rng.standard_normal((rows, n)))[0] for rows in (n + 10, n))
    return sparse.csc_array(u * values @ v.T)


def beside(*blocks):
    return sparse.csc_array(sparse.block_diag(blocks))


def units(count, value):
    return sparse.eye_array(count) * value


@blas_threads(1)  # Threads make small LAPACK calls crawl on a busy machine.
def assert_contract(a, k, held=lambda a: a):
    u, s, v, spectrum = result = truncated_svd(held(a), k)
    dense = a.toarray() if sparse.issparse(a) else a
    expected = np.linalg.svd(dense, compute_uv=False)
    scale = expected[0] or 1.0
    assert (u.shape, s.shape, v.shape) == ((a.shape[0], k), (k,), (a.shape[1], k))
    assert len(spectrum) in (k, min(a.shape))
    assert np.array_equal(spectrum[:k], s)
    assert np.all(np.diff(spectrum) <= 0)
    assert np.abs(spectrum - expected[: len(spectrum)]).max() / scale <= 1e-9
    for matrix, factor, other in ((dense, u, v), (dense.T, v, u)):
        assert factor.flags.c_contiguous
        assert np.abs(factor.T @ factor - np.eye(k)).max() <= 1e-12
        residuals = matrix / scale @ other - factor * (s / scale)
        assert np.linalg.norm(residuals, axis=0).max() <= 1.01e-8
        assert not factor[~matrix.any(axis=1)][:, s > 0].any()
    assert np.all(u.max(axis=0) >= np.abs(u).max(axis=0) * (1 - 1e-8))
    return result


TAIL = np.linspace(1, 0.1, 250)
AWKWARD = {
    "counts": lambda: counts(),
    "wide": lambda: counts().T,
    "tiny": lambda: counts() * 1e-200,
    "huge": lambda: counts() * -1e200,
    "identity": lambda: beside(units(400, 1.0)),
    "repeats on top": lambda: beside(counts(300, 200), units(200, 500.0)),
    "repeats at the cut": lambda: beside(counts(300, 200), units(200, 15.0)),
    "repeats in the middle": lambda: beside(counts(400, 350), units(37, 25.0)),
    "copies": lambda: beside(*[counts(20, 12)] * 35),
    "three copies": lambda: beside(*[counts(200, 130)] * 3),
    "linked repeats": lambda: sparse.csc_array(sparse.vstack([np.ones((1, 400)), units(400, 2.0)])),
    "two repeated values": lambda: with_values(np.r_[[3.0] * 35, [2.0] * 65, TAIL]),
    "cluster of 1e-9": lambda: with_values(np.r_[2 + np.linspace(0, 1e-9, 100), TAIL]),
    "cluster of 1e-7": lambda: with_values(np.r_[2 + np.linspace(0, 1e-7, 100), TAIL]),
    "cluster of 1e-4": lambda: with_values(np.r_[2 + np.linspace(0, 1e-4, 200), TAIL]),
    "close pair at the cut": lambda: with_values(np.r_[np.linspace(3, 2, 50), 2 - 2e-8, TAIL]),
    "rank one": lambda: sparse.csc_array(np.ones((350, 320))),
    "rank twelve": lambda: sparse.csc_array(sparse.hstack([counts(900, 12, 200)] * 30)),
    "six decades": lambda: with_values(np.logspace(0, -42, 350)),
    "twenty decades": lambda: with_values(np.logspace(0, -140, 350)),
    "one giant": lambda: with_values(np.r_[3e7, TAIL, TAIL[:90]]),
    "giant over repeats": lambda: with_values(np.r_[1e6, [2.0] * 40, TAIL, TAIL[:50]]),
}


@pytest.mark.usefixtures("_each_path")
@pytest.mark.parametrize("name", AWKWARD)
def test_the_contract_holds(name):
    assert_contract(AWKWARD[name](), 50)


def on_disk(a):
    return disk_matrix.DiskMatrix([sparse.csc_array(a)])


def with_empty_lines(a):
    rows, columns = (np.arange(length) % 7 > 0 for length in a.shape)
    return sparse.csc_array(a.multiply(rows[:, None]).multiply(columns))


@pytest.mark.usefixtures("_each_path")
@pytest.mark.parametrize("change", [sparse.csc_array, with_empty_lines])
@pytest.mark.parametrize(
    "name", ["counts", "wide", "huge", "copies", "rank twelve", "six decades", "repeats at the cut"]
)
def test_the_contract_holds_in_parts_on_disk(name, change, monkeypatch):
    monkeypatch.setattr(disk_matrix, "CELLS_IN_PART", 3000)
    monkeypatch.setattr(factors, "_CELLS_IN_QR", 1)
    monkeypatch.setattr(
        "lsa_port.linalg.operator.needs_mapping", lambda _: change is with_empty_lines
    )
    assert_contract(change(AWKWARD[name]()), 20, on_disk)


@pytest.mark.usefixtures("_threaded_lanczos")
@pytest.mark.parametrize("held", [sparse.csc_array, on_disk])
def test_the_search_may_run_among_the_terms_when_they_are_more(held, monkeypatch):
    monkeypatch.setattr(svd, "_CACHED_COLUMNS", 10)
    a = counts(500, 300)
    assert svd._make_tall(a).is_transposed
    assert_contract(a, 30, held)


@pytest.mark.usefixtures("_threaded_lanczos")
@pytest.mark.parametrize("name", ["counts", "repeats at the cut"])
def test_the_contract_holds_without_the_compiled_kernel(name, monkeypatch):
    monkeypatch.setattr(kernel, "compiled_kernel", lambda: None)
    assert_contract(AWKWARD[name](), 50)


@pytest.mark.parametrize("name", ["counts", "wide", "tiny", "rank twelve", "twenty decades"])
@blas_threads(1)
def test_the_whole_spectrum_is_lapacks(name, monkeypatch):
    force(monkeypatch, "gram")
    a = AWKWARD[name]()
    expected = np.linalg.svd(a.toarray(), compute_uv=False)
    for given_as in (a, a.toarray()):
        np.testing.assert_allclose(singular_values(given_as), expected, 0, 1e-10 * expected[0])


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(-2, 2)),
    st.sampled_from(["lapack", "gram"]),
    st.sampled_from([np.asarray, sparse.csc_array, sparse.csr_array]),
    st.data(),
)
@settings(max_examples=200)
def test_any_small_matrix(cells, path, kind, data):
    with pytest.MonkeyPatch.context() as patch:
        force(patch, path)
        assert_contract(kind(cells), data.draw(st.integers(1, min(cells.shape))))
        expected = np.linalg.svd(cells, compute_uv=False)
        np.testing.assert_allclose(singular_values(kind(cells)), expected, atol=1e-10)


@given(
    st.lists(st.tuples(st.floats(-12, 0), st.integers(1, 60), st.floats(-16, -1)), max_size=6),
    st.floats(-14, 0),
    st.integers(1, 55),
    st.integers(-200, 200),
)
@settings(max_examples=15)
def test_lanczos_on_any_mixture_of_clusters(clusters, tail, k, scale):
    groups = [10**level * (1 + np.linspace(0, 10**width, size)) for level, size, width in clusters]
    values = np.concatenate([*groups, 10**tail * np.linspace(1, 0, 340)])[:340]
    with pytest.MonkeyPatch.context() as patch:
        force(patch, "lanczos")
        assert_contract(with_values(values * 10.0**scale), k)


@pytest.mark.usefixtures("_each_path")
def test_empty_lines_and_stored_zeros_give_exact_zeros():
    a = counts()
    a.data[a.indices == 0] = 0
    a.data[: a.indptr[3]] = 0
    u, _, v, _ = assert_contract(a, 10)
    assert not u[0].any()
    assert not v[:3].any()


@pytest.mark.parametrize("shape", [(2000, 1000), (3, 5)])
def test_a_matrix_of_zeros(shape):
    assert not truncated_svd(sparse.csc_array(shape), 3).s.any()
    assert not singular_values(sparse.csc_array(shape)).any()


@pytest.mark.usefixtures("_each_path")
@blas_threads(1)
def test_a_component_just_below_the_cut_has_no_length():
    linked = counts()
    cut = np.linalg.svd(linked.toarray(), compute_uv=False)[29]
    _, s, v, _ = assert_contract(beside(linked, units(3, 0.9999 * cut)), 30)
    assert np.linalg.norm(v[-3:] * s, axis=1).max() < 1e-11 * s[0]


def test_the_earlier_of_equal_entries_is_positive():
    a = np.array([[-1.0], [1 + 1e-15]])
    assert truncated_svd(a, 1).u[0, 0] > 0
    assert truncated_svd(-a, 1).u[0, 0] > 0


@pytest.mark.usefixtures("_threaded_lanczos")
@pytest.mark.parametrize("own_words", [0, 3000])
def test_ordinary_counts_need_no_careful_search(own_words, monkeypatch):
    monkeypatch.delattr(lanczos, "_careful_search")
    one_long_document = np.zeros((own_words, 400))
    one_long_document[:, 7] = 1.1
    assert_contract(sparse.csc_array(sparse.vstack([counts(), one_long_document])), 30)


@pytest.mark.usefixtures("_threaded_lanczos")
def test_a_failed_refinement_is_not_returned(monkeypatch):
    monkeypatch.setattr(lanczos.Refinement, "_step", lambda *_: None)
    assert_contract(counts(), 30)


@pytest.mark.usefixtures("_threaded_lanczos")
def test_no_convergence_is_an_error(monkeypatch):
    monkeypatch.setattr(lanczos, "_QUICK_RESTARTS", 0)
    monkeypatch.setattr(lanczos, "_CAREFUL_RESTARTS", 0)
    with pytest.raises(ConvergenceError, match="did not converge"):
        truncated_svd(sparse.diags_array(np.linspace(1, 2, 2000)).tocsc(), 5)


@pytest.mark.usefixtures("_threaded_lanczos")
@pytest.mark.parametrize("kind", [sparse.csc_array, sparse.csr_array])
def test_read_only_input_gives_the_same_bits_twice(kind):
    a = kind(counts())
    for buffer in (a.data, a.indices, a.indptr):
        buffer.flags.writeable = False
    for first, second in zip(truncated_svd(a, 20), truncated_svd(a, 20), strict=True):
        assert np.array_equal(first, second)


@pytest.mark.usefixtures("_each_path")
def test_progress_rises_to_one_on_the_calling_thread():
    calls = []
    truncated_svd(counts(), 20, progress=lambda *call: calls.append((*call, threading.get_ident())))
    stages, shares, threads = zip(*calls, strict=True)
    assert (set(stages), set(threads)) == ({"Fitting the space"}, {threading.get_ident()})
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.usefixtures("_threaded_lanczos")
def test_cancelling_leaves_no_thread_and_restores_blas():
    def cancel(stage, done):
        if done > 0.2:
            raise Cancelled

    before = threading.enumerate(), threadpool_info()
    with pytest.raises(Cancelled):
        truncated_svd(counts(), 20, progress=cancel)
    assert (threading.enumerate(), threadpool_info()) == before


def test_what_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**9))
    a = sparse.eye_array(100_000, format="csc")
    with pytest.raises(TooLargeError, match="such as dims=100"):
        singular_values(a)
    with pytest.raises(TooLargeError, match="such as dims=100"):
        truncated_svd(a, 5000)


def test_a_large_sparse_matrix_stays_sparse():
    a = counts(20_000, 6000, 10)
    tracemalloc.start()
    try:
        u, s, v, _ = truncated_svd(a, 10)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 6000**2 / 10
    assert np.linalg.norm(a.T @ u - v * s, axis=0).max() <= 1.01e-8 * s[0]


@pytest.mark.usefixtures("_threaded_lanczos")
def test_clearing_many_components_keeps_the_factors_orthonormal():
    values = np.r_[2 + np.linspace(0, 1e-6, 150), TAIL]
    _, _, v, _ = assert_contract(sparse.diags_array(values).tocsc(), 3)
    assert np.flatnonzero(v.any(axis=1)).tolist() == [147, 148, 149]
