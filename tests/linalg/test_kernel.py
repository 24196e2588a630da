"""The compiled kernel against SciPy, with each set of instructions that this processor has."""

import ctypes
import platform
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from lsa_port.linalg import kernel, kernel_files, products
from lsa_port.linalg.kernel import LANES
from lsa_port.linalg.products import SparseRows, busy_columns
from lsa_port.linalg.threads import ThreadPool

COMPILED = kernel.compiled_kernel()
INSTRUCTIONS = range(COMPILED.instructions + 1) if COMPILED else []
PROPERTY = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def matrices(draw):
    shape = draw(st.integers(0, 40)), draw(st.integers(1, 40))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    a = sparse.csr_array(rng.normal(size=shape) * (rng.random(shape) < draw(st.floats(0, 1))))
    kind = draw(st.sampled_from([np.int32, np.int64]))
    a.indices, a.indptr = a.indices.astype(kind), a.indptr.astype(kind)
    return a, draw(st.integers(0, shape[0])), rng


def using(patch, instructions):
    chosen = None if instructions is None else COMPILED._replace(instructions=instructions)
    patch.setattr(kernel, "compiled_kernel", lambda: chosen)


@pytest.mark.parametrize("instructions", [None, *INSTRUCTIONS])
@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 1e-3), (np.float64, 1e-11)])
@PROPERTY
@given(drawn=matrices())
def test_the_gram_product_is_added(instructions, dtype, error, drawn):
    a, start, rng = drawn
    x, out = (rng.normal(size=(a.shape[1], LANES)).astype(dtype) for _ in range(2))
    expected = out + a[start:].T @ (a[start:] @ x)
    with pytest.MonkeyPatch.context() as patch:
        using(patch, instructions)
        patch.setattr(products, "_CACHED_BYTES", int(rng.choice([0, 10**9])))
        busy = rng.permutation(a.shape[1])[: rng.integers(4)]
        SparseRows(a, start).add_gram_product(x, out, busy)
    np.testing.assert_allclose(out, expected, rtol=0, atol=error)


@pytest.mark.skipif(COMPILED is None, reason="SciPy's products take no such care.")
@pytest.mark.parametrize("shape", [(20_000, 1), (1, 20_000)])
def test_long_sums_lose_little_in_single_precision(shape):
    a = sparse.csr_array(np.ones(shape))
    x, out = np.full((shape[1], LANES), 0.1, np.float32), np.zeros((shape[1], LANES), np.float32)
    SparseRows(a).add_gram_product(x, out, busy_columns([a], shape[1]))
    # One plain sum of 20,000 times 0.1 is wrong by 2e-4 of itself.
    np.testing.assert_allclose(out, 2000, rtol=2e-5)


@pytest.mark.parametrize("instructions", [None, *INSTRUCTIONS])
@PROPERTY
@given(drawn=matrices(), width=st.integers(1, 70))
def test_the_product_fills_its_columns_alone(instructions, drawn, width):
    a, stop, rng = drawn
    x, out, first = (
        rng.normal(size=(a.shape[1], LANES)),
        np.ones((stop, width)),
        rng.integers(width),
    )
    expected = out.copy()
    expected[:, first : first + LANES] = (a[:stop] @ x)[:, : width - first]
    with pytest.MonkeyPatch.context() as patch:
        using(patch, instructions)
        patch.setattr(products, "_CACHED_BYTES", rng.choice([0, np.inf]))
        SparseRows(a, 0, stop).multiply(x, out, first)
    np.testing.assert_allclose(out, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("instructions", [None, *INSTRUCTIONS])
@PROPERTY
@given(count=st.integers(0, 11), length=st.sampled_from([1, 7, 2048, 2049, 9001]))
def test_dense_rows_times_a_block(instructions, count, length):
    rng = np.random.default_rng(count)
    rows, weights = rng.normal(size=(count, length)), rng.normal(size=(LANES, count))
    block = rng.normal(size=(length, LANES)).astype(np.float32).T
    expected = block @ rows.T, block + weights @ rows
    with pytest.MonkeyPatch.context() as patch, ThreadPool(2) as pool:
        using(patch, instructions)
        found = products.inner_products(block, rows.astype(np.float32), pool)
        products.add_combinations(weights, rows.astype(np.float32), block, pool)
    np.testing.assert_allclose(found, expected[0], rtol=0, atol=1e-3)
    np.testing.assert_allclose(block, expected[1], rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    ("part", "values"),
    [
        ("indices", [0, 1, 3]),
        ("indices", [0, -1, 2]),
        ("indices", np.array([0, 1, 2**32])),
        ("indices", np.array([0, 1, 2], np.int16)),
        ("indices", [0, 1]),
        ("indptr", [0, 2, 1, 3]),
        ("indptr", [-1, 1, 2, 3]),
        ("indptr", [0, 1, 2, 4]),
        ("data", np.ones(2)),
        ("data", np.ones(3, np.float32)),
    ],
)
def test_a_damaged_matrix_is_refused(part, values):
    a = sparse.csr_array(np.eye(3))
    setattr(a, part, np.array(values, np.int32) if isinstance(values, list) else values)
    with pytest.raises(ValueError, match=r"kernel|matrix"):
        SparseRows(a)


@pytest.mark.parametrize(("product", "more"), [("add_gram_product", []), ("multiply", [0])])
def test_unfit_operands_are_refused(product, more):
    x = np.ones((3, LANES))
    others = [x[:2], x[:, ::2], x.astype(np.float32), np.asfortranarray(x), x.ravel()]
    read_only = np.frombuffer(x.tobytes()).reshape(x.shape)
    pairs = [(x.copy(), other) for other in others]
    for operands in [*pairs, *map(reversed, pairs), (x, x), (x, read_only)]:
        with pytest.raises(ValueError, match="kernel"):
            getattr(SparseRows(sparse.csr_array(np.eye(3))), product)(*operands, *more)


@pytest.mark.skipif(
    (sys.platform, platform.machine().lower()) not in kernel_files.TARGETS,
    reason="The kernel is not built for this platform.",
)
def test_the_install_has_the_kernel_for_this_platform_and_every_other():
    assert kernel.sparse_kernel() != "SciPy"
    assert not isinstance(COMPILED.library, ctypes.PyDLL), "That would hold the interpreter lock."
    for target in kernel_files.TARGETS.values():
        assert b"best_instructions" in kernel_files.library_path(target).read_bytes()


def test_scipy_takes_over_where_the_library_cannot_be_loaded(monkeypatch, tmp_path):
    monkeypatch.setattr(kernel, "library_path", lambda _: tmp_path / "missing")
    monkeypatch.setattr(kernel, "compiled_kernel", kernel.compiled_kernel.__wrapped__)
    assert kernel.sparse_kernel() == "SciPy"
