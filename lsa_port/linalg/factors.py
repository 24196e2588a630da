"""Singular vectors from the Gram matrix, and from there to both factors in their final form.

Where the shorter side of a tall matrix ``a`` is short enough, the dense ``a.T @ a`` gives the whole
spectrum. Lanczos' vectors are finished here too.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy import sparse

from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.operator import Meter, Operator
from lsa_port.linalg.products import combine, inner_products
from lsa_port.linalg.threads import ThreadPool

RESOLVED = 1e-4
"""Squaring blurs singular values below this share of the largest, so they get a second pass."""

# BLAS multiplies a row that is fuller than this faster, zeros and all.
_FULL_ROW = 0.04
_CELLS_AT_ONCE = 2**21

_ORTHONORMAL = 5e-13
# `a @ v / s` loses orthogonality with the square of the spread of the values.
_CHOLESKY_SPREAD = 1e5
_SAME_MAGNITUDE = 1e-9
_CELLS_IN_QR = 2**24
_MULTIPLICATIONS_AT_ONCE = 10**10
_NOISE = 1e-6


def gram_values(a: Operator, meter: Meter) -> np.ndarray:
    """All singular values, largest first."""
    gram = _gram_matrix(a, meter)
    squares = call_lapack("eigvalsh", gram, meter)[::-1]
    if squares[-1] >= RESOLVED**2 * squares[0]:
        return np.sqrt(squares)
    return _decompose_gram(a, gram, meter)[0]


def gram_vectors(a: Operator, k: int, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    """All singular values, largest first, and the first ``k`` right vectors as columns."""
    values, vectors = _decompose_gram(a, _gram_matrix(a, meter), meter)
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


def _decompose_gram(a: Operator, gram: np.ndarray, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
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


def both_factors(
    a: Operator, used: np.ndarray, s: np.ndarray, v: np.ndarray, meter: Meter
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """``u``, ``s`` and ``v``, given the values, the right vectors and the rows that have cells."""
    meter.begin(0.9)
    is_dividable = s[0] < _CHOLESKY_SPREAD * s[-1]
    u = a.times(v, 1 / s if is_dividable else np.ones_like(s), meter)
    if is_dividable:
        overlaps = reduce(
            np.add, (inner_products(x.T, x.T, a.pool) for x in _cancellable_runs(u, meter))
        )
        if is_identity(overlaps):
            return u, s, v
        triangle = call_lapack("cholesky", overlaps, meter).T
        left, s, right = call_lapack("svd", triangle * s, meter)
        left = call_lapack("inv", triangle, meter) @ left
    else:
        left, s, right = call_lapack("svd", _orthonormalise(u, np.flatnonzero(used), meter), meter)
    for factor, rotation in ((u, left.T), (v, right)):
        for rows in _cancellable_runs(factor, meter):
            combine(rotation, rows.T, rows.T, a.pool)
    return u, s, v


def _cancellable_runs(factor: np.ndarray, meter: Meter) -> Iterator[np.ndarray]:
    """Runs of rows, between which a product with a square matrix can be cancelled."""
    step = max(_MULTIPLICATIONS_AT_ONCE // factor.shape[1] ** 2, 1)
    for start in range(0, len(factor), step):
        yield factor[start : start + step]
        meter.report()


def _orthonormalise(u: np.ndarray, used: np.ndarray, meter: Meter) -> np.ndarray:
    """Replace the ``used`` rows of ``u`` by the Q of their QR, a run at a time, and return R."""
    k = u.shape[1]
    runs = np.array_split(used, max(1, len(used) // max(_CELLS_IN_QR // k, 8 * k)))
    triangles = []
    for run in runs:
        u[run], triangle = call_lapack("qr", u[run], meter)
        triangles.append(triangle)
    if len(runs) > 1:
        joint, triangle = call_lapack("qr", np.concatenate(triangles), meter)
        for run, rotation in zip(runs, np.split(joint, len(runs)), strict=True):
            u[run] = u[run] @ rotation
            meter.report()
    return triangle


def is_identity(overlaps: np.ndarray) -> bool:
    """Whether vectors with these inner products are as orthonormal as the contract asks."""
    return bool(np.abs(overlaps - np.eye(len(overlaps))).max() <= _ORTHONORMAL)


def zero_disconnected(a: Operator, v: np.ndarray) -> None:
    """Put exact zeros in ``v`` where a connected component of ``a`` has no part in a dimension.

    Iteration leaves noise there, which a cosine would blow up into a direction once the space is
    cut down to those dimensions.
    """
    # A component that holds the first dimension is in the space at every k.
    suspects = np.flatnonzero(np.abs(v[:, 0]) < _NOISE)
    if not len(suspects):
        return
    is_reached, enclosed = np.zeros(len(suspects), bool), []
    for whole in a.parts():
        part = whole[:, suspects]
        sizes = np.diff(part.indptr)
        has_others = sizes < np.diff(whole.indptr)
        is_reached[part[has_others].indices] = True
        enclosed.append(part[~has_others & (sizes > 1)])
    if is_reached.all():
        return
    # Imported on use: it loads all of scipy.linalg.
    from scipy.sparse.csgraph import connected_components

    part = sparse.vstack(enclosed, format="csr")
    m, n = part.shape
    links = sparse.csr_array((part.data, part.indices, np.pad(part.indptr, (n, 0))), (n + m,) * 2)
    components = connected_components(links, directed=False)[1][:n]
    is_cut_off = ~np.isin(components, components[is_reached])
    rows = suspects[is_cut_off]
    component = np.unique(components[is_cut_off], return_inverse=True)[1]
    squares = np.zeros((component.max(initial=0) + 1, v.shape[1]))
    np.add.at(squares, component, np.square(v[rows]))
    v[rows] *= squares[component] > _NOISE**2
    combine(np.linalg.inv(np.linalg.cholesky(inner_products(v.T, v.T, a.pool))), v.T, v.T, a.pool)


def pad_factor(factor: np.ndarray, used: np.ndarray, k: int) -> np.ndarray:
    """``factor`` with zero rows where ``used`` is false, widened to ``k`` orthonormal columns.

    It may have those rows already.
    """
    if factor.shape == (len(used), k):
        return np.ascontiguousarray(factor)
    factor = factor[used] if len(factor) > used.sum() else factor
    rows, found = factor.shape
    result = np.zeros((len(used), k))
    result[used, :found] = factor
    unused = np.flatnonzero(~used)[: k - found]
    result[unused, found + np.arange(len(unused))] = 1
    missing = k - found - len(unused)
    if missing:
        extra = np.random.default_rng(0).standard_normal((rows, missing))
        for _ in range(2):
            extra = np.linalg.qr(extra - factor @ (factor.T @ extra))[0]
        result[used, -missing:] = extra
    return result


def fix_signs(u: np.ndarray, v: np.ndarray, pool: ThreadPool) -> None:
    """Make the largest entry of each column of ``u`` positive; of equals, the earliest."""
    highest, lowest = pool.map(lambda extreme: np.abs(extreme(axis=0, initial=0)), [u.max, u.min])
    signs = np.where(highest >= lowest, 1.0, -1.0)
    nearly_largest = np.maximum(highest, lowest) * (1 - _SAME_MAGNITUDE)
    for j in np.flatnonzero(np.minimum(highest, lowest) >= nearly_largest):
        signs[j] = np.sign(u[np.argmax(np.abs(u[:, j]) >= nearly_largest[j]), j])
    _scale_columns(u, signs, pool)
    _scale_columns(v, signs, pool)


def _scale_columns(factor: np.ndarray, by: np.ndarray, pool: ThreadPool) -> None:
    pool.over_panels(lambda at: np.multiply(factor[at], by, out=factor[at]), *factor.shape)
