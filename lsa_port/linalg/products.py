"""Sparse times dense, over threads."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import ThreadPool, thread_count

# A thread that gets fewer multiplications than this costs more than it saves.
_WORK_PER_THREAD = 2**19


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
