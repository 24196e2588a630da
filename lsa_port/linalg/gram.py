"""The whole spectrum of a tall sparse matrix, from its dense Gram matrix ``a.T @ a``."""

import numpy as np
from scipy import sparse

from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.meter import Meter

RESOLVED = 1e-4
"""Squaring blurs singular values below this share of the largest, so they get a second pass."""

# BLAS multiplies a row that is fuller than this faster, zeros and all.
_FULL_ROW = 0.04
_CELLS_AT_ONCE = 2**21


def gram_values(a: sparse.csr_array, meter: Meter) -> np.ndarray:
    """All singular values, largest first."""
    gram = _gram_matrix(a, meter)
    squares = call_lapack("eigvalsh", gram, meter)[::-1]
    if squares[-1] >= RESOLVED**2 * squares[0]:
        return np.sqrt(squares)
    return _decomposed(a, gram, meter)[0]


def gram_vectors(a: sparse.csr_array, k: int, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    """All singular values, largest first, and the first ``k`` right vectors as columns."""
    values, vectors = _decomposed(a, _gram_matrix(a, meter), meter)
    return values, vectors[:, :k].copy()


def _gram_matrix(a: sparse.csr_array, meter: Meter) -> np.ndarray:
    n = a.shape[1]
    meter.begin(0.2)
    is_full = np.diff(a.indptr) > _FULL_ROW * n
    full, thin = a[is_full], a[~is_full]
    thin_columns = thin.T.tocsr()
    gram = np.empty((n, n))
    for rows in _row_blocks(n, n):
        (thin_columns[rows] @ thin).toarray(out=gram[rows])
        meter.report(rows.start / n / 2)
    for rows in _row_blocks(*full.shape):
        _add_inner_products(full[rows].toarray(), gram, meter)
        meter.report(0.5 + rows.start / full.shape[0] / 2)
    meter.report(1.0)
    return gram


def _decomposed(
    a: sparse.csr_array, gram: np.ndarray, meter: Meter
) -> tuple[np.ndarray, np.ndarray]:
    meter.begin(0.7)
    squares, vectors = call_lapack("eigh", gram, meter)
    meter.report(1.0)
    blurred = int(np.searchsorted(squares, RESOLVED**2 * squares[-1]))
    if blurred:
        # Within their own subspace the small values are the largest, and squaring spares them.
        subspace = vectors[:, :blurred].copy()
        small_gram = np.zeros((blurred, blurred))
        for rows in _row_blocks(a.shape[0], blurred):
            _add_inner_products(a[rows] @ subspace, small_gram, meter)
        squares[:blurred], rotation = call_lapack("eigh", small_gram, meter)
        for rows in _row_blocks(*subspace.shape):
            vectors[rows, :blurred] = subspace[rows] @ rotation
            meter.report()
    return np.sqrt(np.sort(squares.clip(min=0))[::-1]), vectors[:, ::-1]


def _add_inner_products(block: np.ndarray, total: np.ndarray, meter: Meter) -> None:
    """Add ``block.T @ block`` to the lower triangle of ``total``, the one that LAPACK reads."""
    for rows in _row_blocks(*total.shape):
        total[rows, : rows.stop] += block[:, rows].T @ block[:, : rows.stop]
        meter.report()


def _row_blocks(rows: int, width: int) -> list[slice]:
    step = max(256, _CELLS_AT_ONCE // width)
    return [slice(start, start + step) for start in range(0, rows, step)]
