"""The whole spectrum of a tall sparse matrix, from its dense Gram matrix ``a.T @ a``."""

import numpy as np

from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.operator import Operator

RESOLVED = 1e-4
"""Squaring blurs singular values below this share of the largest, so they get a second pass."""

# BLAS multiplies a row that is fuller than this faster, zeros and all.
_FULL_ROW = 0.04
_CELLS_AT_ONCE = 2**21


def gram_values(a: Operator, meter: Meter) -> np.ndarray:
    """All singular values, largest first."""
    gram = _gram_matrix(a, meter)
    squares = call_lapack("eigvalsh", gram, meter)[::-1]
    if squares[-1] >= RESOLVED**2 * squares[0]:
        return np.sqrt(squares)
    return _decomposed(a, gram, meter)[0]


def gram_vectors(a: Operator, k: int, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    """All singular values, largest first, and the first ``k`` right vectors as columns."""
    values, vectors = _decomposed(a, _gram_matrix(a, meter), meter)
    return values, vectors[:, :k].copy()


def _gram_matrix(a: Operator, meter: Meter) -> np.ndarray:
    n = a.shape[1]
    meter.begin(0.2)
    gram, done = np.zeros((n, n)), 0
    for part in a.parts():
        is_full = np.diff(part.indptr) > _FULL_ROW * n
        full, thin = part[is_full], part[~is_full]
        thin_columns = thin.T.tocsr()
        for rows in _row_blocks(n, n):
            gram[rows] += (thin_columns[rows] @ thin).toarray()
            meter.report((done + part.shape[0] * rows.start / n / 2) / a.shape[0])
        for rows in _row_blocks(*full.shape):
            _add_inner_products(full[rows].toarray(), gram, meter)
            share = 0.5 + rows.start / full.shape[0] / 2
            meter.report((done + part.shape[0] * share) / a.shape[0])
        done += part.shape[0]
    meter.report(1.0)
    return gram


def _decomposed(a: Operator, gram: np.ndarray, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    meter.begin(0.7)
    squares, vectors = call_lapack("eigh", gram, meter)
    meter.report(1.0)
    blurred = int(np.searchsorted(squares, RESOLVED**2 * squares[-1]))
    if blurred:
        # Within their own subspace the small values are the largest, and squaring spares them.
        subspace = vectors[:, :blurred].copy()
        small_gram = np.zeros((blurred, blurred))
        for part in a.parts():
            for rows in _row_blocks(part.shape[0], blurred):
                _add_inner_products(part[rows] @ subspace, small_gram, meter)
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
