"""Sparse times dense, over threads."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import ThreadPool, thread_count

# A thread that gets fewer multiplications than this costs more than it saves.
_WORK_PER_THREAD = 2**19
# Wider blocks fall out of the cache, and narrower ones read the matrix too often.
_COLUMNS_AT_ONCE = 32
# About as many rows of a dense block stay in the cache.
_CACHED_ROWS = 2**13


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


def column_blocks(count: int) -> list[slice]:
    """``count`` columns in nearly equal blocks of the width at which products are quickest."""
    blocks = max(1, round(count / _COLUMNS_AT_ONCE))
    return [slice(count * i // blocks, count * (i + 1) // blocks) for i in range(blocks)]


class PartitionedMatrix:
    """A sparse matrix laid out for repeated products, its rows divided among a pool's threads.

    A product runs in the precision of its dense operand, single or double.
    """

    def __init__(self, a: sparse.csr_array, pool: ThreadPool) -> None:
        self.shape: tuple[int, int] = a.shape
        self.pool = pool
        sizes = np.diff(a.indptr)
        # Taking turns by size gives each thread the same work, and short rows first round less.
        order = np.argsort(sizes, kind="stable")
        # Rows of one cell only add to the diagonal of aᵀa, so they are summed once.
        self._singleton_rows, order = np.split(order, [np.count_nonzero(sizes <= 1)])
        self._singletons = a[self._singleton_rows]
        self._diagonal = np.bincount(
            self._singletons.indices, self._singletons.data**2, a.shape[1]
        )[:, None]
        partitions = [order[i :: pool.size] for i in range(pool.size)]
        self._partitions = pool.map(lambda rows: _Partition(a, rows), partitions)

    def multiply(self, x: np.ndarray, out: np.ndarray) -> None:
        """Write ``a @ x`` into ``out``."""
        x = np.ascontiguousarray(x)
        self.pool.map(lambda part: part.multiply(x, out), self._partitions)
        out[self._singleton_rows] = self._singletons @ x

    def gram_times(self, x: np.ndarray) -> np.ndarray:
        """``a.T @ a @ x``."""
        x = np.ascontiguousarray(x)
        result = self.pool.total(lambda part: part.gram_times(x), self._partitions)
        if len(self._singleton_rows):
            result += self._diagonal.astype(x.dtype, copy=False) * x
        return result


class _Partition:
    """One thread's rows, in both precisions."""

    def __init__(self, a: sparse.csr_array, rows: np.ndarray) -> None:
        self._rows = rows
        double = a[rows]
        if _is_quicker_by_column(double):
            double = double.tocsc()
        values = double.data.astype(np.float32)
        single = type(double)((values, double.indices, double.indptr), double.shape)
        self._cells = {cells.dtype: (cells, cells.T) for cells in (single, double)}

    def multiply(self, x: np.ndarray, out: np.ndarray) -> None:
        out[self._rows] = self._cells[x.dtype][0] @ x

    def gram_times(self, x: np.ndarray) -> np.ndarray:
        cells, transposed = self._cells[x.dtype]
        return transposed @ (cells @ x)


def _is_quicker_by_column(a: sparse.csr_array) -> bool:
    """Whether products miss the cache less in CSC form, where they give the very same sums.

    A product walks along one side and jumps about the other. It should jump among the terms, as a
    few of them hold most of the cells.
    """
    if a.shape[1] <= _CACHED_ROWS:
        return False
    in_columns = np.zeros(a.shape[1], np.intp)
    np.add.at(in_columns, a.indices, 1)
    in_fullest = [np.sort(sizes)[-_CACHED_ROWS:].sum() for sizes in (np.diff(a.indptr), in_columns)]
    return bool(in_fullest[0] > in_fullest[1])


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
