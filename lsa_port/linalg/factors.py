"""From right singular vectors to both factors in their final form."""

import numpy as np
from scipy import sparse

from lsa_port.linalg.meter import Meter
from lsa_port.linalg.products import BandedMatrix, column_blocks

# `a @ v / s` loses orthogonality with the square of the spread of the values.
_NARROW_SPREAD = 20
_CHOLESKY_SPREAD = 1e5
_SAME_MAGNITUDE = 1e-9
_STRAY_LENGTH = 1e-6
_CELLS_AT_ONCE = 2**21


def both_factors(
    a: BandedMatrix, s: np.ndarray, v: np.ndarray, meter: Meter
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """``u``, ``s`` and ``v``, given the values and right vectors."""
    product, k = a.team.product, len(s)
    meter.begin(0.9)
    dividable = s[0] < _CHOLESKY_SPREAD * s[-1]
    u = np.empty((a.shape[0], k))
    for block in column_blocks(k):
        a.multiply(v[:, block] / s[block] if dividable else v[:, block], u[:, block])
        meter.report(block.stop / k)
    if s[0] < _NARROW_SPREAD * s[-1]:
        return u, s, v
    if dividable:
        triangle = np.linalg.cholesky(product(u.T, u)).T
        left, s, right = np.linalg.svd(triangle * s)
        left = np.linalg.solve(triangle, left)
    else:
        u, triangle = np.linalg.qr(u)
        left, s, right = np.linalg.svd(triangle)
    step = max(k, _CELLS_AT_ONCE // k)
    for start in range(0, len(u), step):
        u[start : start + step] = product(u[start : start + step], left)
        meter.report()
    return u, s, product(v, right.T)


def clear_unreached(a: sparse.csr_array, v: np.ndarray) -> None:
    """Zero the rows of ``v`` for each island of ``a`` that no kept dimension belongs to.

    Iteration leaves a trace there, which a cosine would blow up into a direction.
    """
    weights = np.einsum("ij,ij->i", v, v)
    if weights.min() > _STRAY_LENGTH**2:
        return
    # Imported on use: it loads all of scipy.linalg.
    from scipy.sparse.csgraph import connected_components

    m, n = a.shape
    links = sparse.csr_array((a.data, a.indices, np.pad(a.indptr, (n, 0))), (n + m, n + m))
    islands = connected_components(links, directed=False)[1][:n]
    v[np.bincount(islands, weights)[islands] <= _STRAY_LENGTH**2] = 0


def spread_out(factor: np.ndarray, used: np.ndarray, k: int) -> np.ndarray:
    """``factor`` with zero rows where ``used`` is false, widened to ``k`` orthonormal columns."""
    rows, found = factor.shape
    if rows == len(used) and found == k:
        return np.ascontiguousarray(factor)
    result = np.zeros((len(used), k))
    result[used, :found] = factor
    unused = np.flatnonzero(~used)[: k - found]
    result[unused, found + np.arange(len(unused))] = 1
    if missing := k - found - len(unused):
        extra = np.random.default_rng(0).standard_normal((rows, missing))
        for _ in range(2):
            extra = np.linalg.qr(extra - factor @ (factor.T @ extra))[0]
        result[used, -missing:] = extra
    return result


def fix_signs(u: np.ndarray, v: np.ndarray) -> None:
    """Make the largest entry of each column of ``u`` positive; of equals, the earliest."""
    highest, lowest = u.max(axis=0), -u.min(axis=0)
    signs = np.where(highest >= lowest, 1.0, -1.0)
    nearly_largest = np.maximum(highest, lowest) * (1 - _SAME_MAGNITUDE)
    for j in np.flatnonzero(np.minimum(highest, lowest) >= nearly_largest):
        signs[j] = np.sign(u[np.argmax(np.abs(u[:, j]) >= nearly_largest[j]), j])
    u *= signs
    v *= signs
