"""Sparse times dense, over threads."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import Team, thread_count

# A thread that gets fewer multiplications than this costs more than it saves.
_WORK_PER_THREAD = 2**19
# Wider blocks fall out of the cache, and narrower ones read the matrix too often.
_COLUMNS_AT_ONCE = 32
_FULL_ROW = 0.12


def sparse_product(a: sparse.csr_array | sparse.csc_array, x: np.ndarray) -> np.ndarray:
    """``a @ x`` for sparse ``a`` and a dense vector or matrix, the same on any number of threads.

    A CSC matrix is converted first, so pass CSR where the product is repeated.
    """
    a, x = a.tocsr(), np.ascontiguousarray(x)
    threads = useful_threads(a.nnz * x[:1].size)
    if threads == 1:
        return a @ x
    with Team(threads) as team:
        return np.concatenate(team.map(lambda band: band @ x, _bands(a, threads)))


def useful_threads(multiplications: int) -> int:
    """How many threads a sparse product of this size keeps busy."""
    return max(1, min(thread_count(), multiplications // _WORK_PER_THREAD))


def column_blocks(count: int) -> list[slice]:
    """``count`` columns in nearly equal blocks of the width at which products are quickest."""
    blocks = max(1, round(count / _COLUMNS_AT_ONCE))
    return [slice(count * i // blocks, count * (i + 1) // blocks) for i in range(blocks)]


class SharedMatrix:
    """A sparse matrix laid out for repeated products, its rows dealt out to a team's threads.

    A product runs in the precision of its dense operand, single or double.
    """

    def __init__(self, a: sparse.csr_array, team: Team) -> None:
        self.shape: tuple[int, int] = a.shape
        self.team = team
        # Dealing the fullest first gives each thread the same work, and makes loops predictable.
        order = np.argsort(-np.diff(a.indptr), kind="stable")
        hands = [order[i :: team.size] for i in range(team.size)]
        self._shares = team.map(lambda rows: _Share(a, rows), hands)

    def multiply(self, x: np.ndarray, out: np.ndarray) -> None:
        """Write ``a @ x`` into ``out``."""
        x = np.ascontiguousarray(x)
        self.team.map(lambda share: share.multiply(x, out), self._shares)

    def gram_times(self, x: np.ndarray) -> np.ndarray:
        """``a.T @ a @ x``."""
        x = np.ascontiguousarray(x)
        return self.team.total(lambda share: share.gram_times(x), self._shares)


class _Share:
    """One thread's rows. The fullest are dense, for BLAS multiplies them faster and rounds less."""

    def __init__(self, a: sparse.csr_array, rows: np.ndarray) -> None:
        is_full = np.diff(a.indptr)[rows] > _FULL_ROW * a.shape[1]
        self._full_rows, self._thin_rows = rows[is_full], rows[~is_full]
        full, thin = a[self._full_rows].toarray(), a[self._thin_rows]
        self._cells = {}
        for precision in map(np.dtype, (np.float32, np.float64)):
            values = thin.data.astype(precision, copy=False)
            cast = sparse.csr_array((values, thin.indices, thin.indptr), thin.shape)
            self._cells[precision] = full.astype(precision, copy=False), cast, cast.T

    def multiply(self, x: np.ndarray, out: np.ndarray) -> None:
        full, thin, _ = self._cells[x.dtype]
        out[self._full_rows] = full @ x
        out[self._thin_rows] = thin @ x

    def gram_times(self, x: np.ndarray) -> np.ndarray:
        full, thin, thin_transposed = self._cells[x.dtype]
        result = thin_transposed @ (thin @ x)
        if len(full):
            result += full.T @ (full @ x)
        return result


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
