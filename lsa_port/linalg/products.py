"""Products with sparse rows and with a few very long dense rows, shared among threads.

The compiled kernel does those on the solver's blocks. SciPy and BLAS do the rest, and stand in for
the kernel where there is none.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy import sparse

from lsa_port.linalg import kernel
from lsa_port.linalg.kernel import LANES, Kernel, Product, is_contiguous
from lsa_port.linalg.ranking import top_n
from lsa_port.linalg.threads import ThreadPool, thread_count

_CELLS_IF_BUSY = 2**9
_MOST_BUSY = 2**12
_NONE_BUSY = np.empty(0, np.int64)
# Larger blocks are in main memory, from where it pays to ask for rows early.
_CACHED_BYTES = 2**22

# A thread that gets fewer multiplications than this costs more than it saves.
_WORK_PER_THREAD = 2**19


def busy_columns(parts: Iterable[sparse.csr_array], width: int) -> np.ndarray:
    """The columns of a matrix with the most cells, for `SparseRows.add_gram_product`."""
    sizes = np.zeros(width, np.int64)
    for part in parts:
        np.add.at(sizes, part.indices, 1)
    busy = top_n(sizes, _MOST_BUSY)
    return np.sort(busy[sizes[busy] > _CELLS_IF_BUSY])


class SparseRows:
    """Consecutive rows of a float64 CSR matrix that nobody changes, checked for the kernel."""

    def __init__(self, a: sparse.csr_array, start: int = 0, stop: int | None = None) -> None:
        starts = a.indptr[start : None if stop is None else stop + 1].astype(np.int64)
        if (
            a.format != "csr"
            or a.dtype != np.float64
            or a.indices.dtype not in (np.int32, np.int64)
        ):
            raise ValueError("The kernel takes float64 rows with 32- or 64-bit indices.")
        if (np.diff(starts, prepend=0, append=min(len(a.indices), len(a.data))) < 0).any():
            raise ValueError("The rows of this sparse matrix do not follow each other.")
        cells = slice(starts[0], starts[-1])
        self._starts, self.shape = starts - starts[0], (len(starts) - 1, a.shape[1])
        self._columns = np.require(a.indices[cells], requirements=("C", "A"))
        self._values = np.require(a.data[cells], requirements=("C", "A"))
        _require_within(self._columns, a.shape[1])

    def add_gram_product(
        self, x: np.ndarray, out: np.ndarray, busy: np.ndarray = _NONE_BUSY
    ) -> None:
        """``out += a.T @ a @ x`` for blocks of `LANES` columns, in their own precision.

        ``busy`` names distinct columns with many cells, whose sums are taken with more care.
        """
        is_single = x.dtype == np.float32
        block = (self.shape[1], LANES)
        _require_operands(x, block, out, block, np.float32 if is_single else np.float64)
        compiled = kernel.compiled_kernel()
        if compiled is None:
            a = self._to_scipy(x.dtype)
            out += a.T @ (a @ x)
            return
        busy = np.array(busy, np.int64).ravel()
        _require_within(busy, len(out))
        carried, out[busy] = out[busy], 0
        compiled.run(
            Product.GRAM_SINGLE if is_single else Product.GRAM_DOUBLE,
            **self._fields(x, out),
            busy=busy,
            busy_count=len(busy),
            carried=carried,
        )
        out[busy] += carried

    def multiply(self, x: np.ndarray, out: np.ndarray, first: int) -> None:
        """Write ``a @ x`` to the columns of ``out`` from ``first``, as far as there are any."""
        (m, n), width = self.shape, out.shape[-1]
        _require_operands(x, (n, LANES), out, (m, width), np.float64)
        part = out[:, first:][:, :LANES]
        compiled = kernel.compiled_kernel()
        if compiled is None:
            part[:] = self._to_scipy(x.dtype) @ x[:, : part.shape[1]]
        else:
            fields = self._fields(x, part)
            compiled.run(Product.SPARSE_TIMES, **fields, stride=width, length=part.shape[1])

    def _fields(self, x: np.ndarray, out: np.ndarray) -> dict[str, int | np.ndarray]:
        return {
            "rows": self.shape[0],
            "starts": self._starts,
            "columns": self._columns,
            "index_bytes": self._columns.itemsize,
            "values": self._values,
            "x": x,
            "out": out,
            "prefetch": x.nbytes > _CACHED_BYTES,
        }

    def _to_scipy(self, dtype: np.dtype) -> sparse.csr_array:
        # The constructor would copy a slice that is less than half of its array.
        a = sparse.csr_array(self.shape, dtype=dtype)
        a.data, a.indices = self._values.astype(dtype, copy=False), self._columns
        a.indptr = self._starts.astype(self._columns.dtype)
        return a


def _require_within(indices: np.ndarray, count: int) -> None:
    # Read as unsigned, a negative index is larger than any that is valid.
    limit = min(count, np.iinfo(indices.dtype).max + 1)
    if len(indices) and int(indices.view(f"u{indices.itemsize}").max()) >= limit:
        raise ValueError("An index lies outside the matrix.")


def _require_operands(
    x: np.ndarray,
    x_shape: tuple[int, int],
    out: np.ndarray,
    out_shape: tuple[int, int],
    dtype: type,
) -> None:
    if not (is_contiguous(x, x_shape, dtype) and is_contiguous(out, out_shape, dtype)):
        raise ValueError(f"The kernel needs contiguous arrays of {x_shape} and {out_shape} floats.")
    if not out.flags.writeable or np.may_share_memory(x, out):
        raise ValueError("The kernel needs an array of its own to write to.")


def inner_products(a: np.ndarray, rows: np.ndarray, pool: ThreadPool) -> np.ndarray:
    """``a @ rows.T``."""
    length, width = a.shape[1], max(len(a), len(rows))
    compiled = _kernel_for(a, rows)
    if compiled is None:
        return pool.total(lambda at: a[:, at] @ rows[:, at].T, length, width)

    def within(at: slice) -> np.ndarray:
        result = np.zeros((len(rows), LANES), np.float32)
        compiled.run(Product.DENSE_TIMES, **_fields(rows[:, at]), x=a.T[at], out=result)
        return result.T

    return pool.total(within, length, LANES)


def add_combinations(
    weights: np.ndarray, rows: np.ndarray, out: np.ndarray, pool: ThreadPool
) -> None:
    """``out += weights @ rows``."""
    x, compiled = np.array(weights.T, rows.dtype, order="C"), _kernel_for(out, rows)
    if x.shape != (len(rows), len(out)) or not out.flags.writeable:
        raise ValueError("The weights do not fit the rows, or the result cannot be written.")

    def within(at: slice) -> None:
        if compiled is None:
            out[:, at] += x.T @ rows[:, at]
        else:
            compiled.run(Product.DENSE_TRANSPOSED_TIMES, **_fields(rows[:, at]), x=x, out=out.T[at])

    pool.over_panels(within, out.shape[1], LANES if compiled else 4 * len(out))


def combine(weights: np.ndarray, rows: np.ndarray, out: np.ndarray, pool: ThreadPool) -> np.ndarray:
    """``out[:] = weights @ rows``. ``out`` may be a part of ``rows``."""
    weights = weights.astype(rows.dtype)
    pool.over_panels(lambda at: np.matmul(weights, rows[:, at], out=out[:, at]), *rows.T.shape)
    return out


def _kernel_for(transposed_block: np.ndarray, rows: np.ndarray) -> Kernel | None:
    is_block = is_contiguous(transposed_block.T, (rows.shape[1], LANES), np.float32)
    if is_block and is_contiguous(rows, rows.shape, np.float32):
        return kernel.compiled_kernel()
    return None


def _fields(rows: np.ndarray) -> dict[str, int | np.ndarray]:
    stride = rows.strides[0] // rows.itemsize
    return {"values": rows, "rows": len(rows), "length": rows.shape[1], "stride": stride}


def sparse_product(a: sparse.csr_array | sparse.csc_array, x: np.ndarray) -> np.ndarray:
    """``a @ x`` for sparse ``a`` and a dense vector or matrix, the same on any number of threads.

    A CSC matrix is converted first, so pass CSR where the product is repeated.
    """
    a, x = a.tocsr(), np.ascontiguousarray(x)
    threads = useful_threads(a.nnz * x[:1].size)
    if threads == 1:
        return a @ x
    with ThreadPool(threads) as pool:
        return np.concatenate(pool.map(lambda band: band @ x, _bands(a, threads)))


def useful_threads(multiplications: int) -> int:
    """How many threads a sparse product of this size keeps busy."""
    return max(1, min(thread_count(), multiplications // _WORK_PER_THREAD))


def _bands(a: sparse.csr_array, count: int) -> list[sparse.csr_array]:
    """Consecutive rows of ``a`` in ``count`` bands with about as many cells each."""
    inner = np.searchsorted(a.indptr, np.linspace(0, a.nnz, count + 1)[1:-1])
    bands = []
    for first, last in pairwise([0, *inner, a.shape[0]]):
        cells = slice(a.indptr[first], a.indptr[last])
        # The constructor would copy a slice that is less than half of its array.
        band = sparse.csr_array((last - first, a.shape[1]), dtype=a.dtype)
        band.data, band.indices = a.data[cells], a.indices[cells]
        band.indptr = a.indptr[first : last + 1] - a.indptr[first]
        bands.append(band)
    return bands
