"""From right singular vectors to both factors in their final form."""

import numpy as np
from scipy import sparse

from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.products import PartitionedMatrix, column_blocks

_ORTHONORMAL = 5e-13
# `a @ v / s` loses orthogonality with the square of the spread of the values.
_CHOLESKY_SPREAD = 1e5
_SAME_MAGNITUDE = 1e-9
_CELLS_AT_ONCE = 2**21
_MULTIPLICATIONS_AT_ONCE = 10**10
_NOISE = 1e-6


def both_factors(
    a: PartitionedMatrix, s: np.ndarray, v: np.ndarray, meter: Meter
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """``u``, ``s`` and ``v``, given the values and right vectors."""
    k = len(s)
    meter.begin(0.9)
    dividable = s[0] < _CHOLESKY_SPREAD * s[-1]
    u = np.empty((a.shape[0], k))
    for block in column_blocks(k):
        a.multiply(v[:, block] / s[block] if dividable else v[:, block], u[:, block])
        meter.report(block.stop / k)
    if dividable:
        overlaps = _product(a, u.T, u, meter)
        if is_identity(overlaps):
            return u, s, v
        triangle = call_lapack("cholesky", overlaps, meter).T
        left, s, right = call_lapack("svd", triangle * s, meter)
        left = _product(a, call_lapack("inv", triangle, meter), left, meter)
    else:
        u, triangle = call_lapack("qr", u, meter)
        left, s, right = call_lapack("svd", triangle, meter)
    step = max(k, _CELLS_AT_ONCE // k)
    for start in range(0, len(u), step):
        u[start : start + step] = _product(a, u[start : start + step], left, meter)
    return u, s, _product(a, v, right.T, meter)


def _product(a: PartitionedMatrix, left: np.ndarray, right: np.ndarray, meter: Meter) -> np.ndarray:
    """``left @ right`` on the threads of ``a``, in steps between which it can be cancelled."""
    step = max(_MULTIPLICATIONS_AT_ONCE // right.size, 1)
    result = np.empty((len(left), right.shape[1]))
    for start in range(0, len(left), step):
        result[start : start + step] = a.pool.product(left[start : start + step], right)
        meter.report()
    return result


def is_identity(overlaps: np.ndarray) -> bool:
    """Whether vectors with these inner products are as orthonormal as the contract asks."""
    return bool(np.abs(overlaps - np.eye(len(overlaps))).max() <= _ORTHONORMAL)


def zero_disconnected(a: sparse.csr_array, v: np.ndarray) -> np.ndarray:
    """``v`` with exact zeros where a connected component of ``a`` has no part in a dimension.

    Iteration leaves noise there, which a cosine would blow up into a direction once the space is
    cut down to those dimensions.
    """
    # A component that holds the first dimension is in the space at every k.
    near_zero = np.flatnonzero(np.abs(v[:, 0]) < _NOISE)
    if not len(near_zero):
        return v
    part = a[:, near_zero]
    reached = np.diff(part.indptr) < np.diff(a.indptr)
    if len(np.unique(part[reached].indices)) == len(near_zero):
        return v
    # Imported on use: it loads all of scipy.linalg.
    from scipy.sparse.csgraph import connected_components

    m, n = part.shape
    links = sparse.csr_array((part.data, part.indices, np.pad(part.indptr, (n, 0))), (n + m,) * 2)
    components = connected_components(links, directed=False)[1]
    is_cut_off = ~np.isin(components[:n], components[n:][reached])
    rows, component = (
        near_zero[is_cut_off],
        np.unique(components[:n][is_cut_off], return_inverse=True)[1],
    )
    squares = np.zeros((component.max(initial=0) + 1, v.shape[1]))
    np.add.at(squares, component, np.square(v[rows]))
    v = v.copy()
    v[rows] *= squares[component] > _NOISE**2
    return v @ np.linalg.inv(np.linalg.cholesky(v.T @ v)).T


def pad_factor(factor: np.ndarray, used: np.ndarray, k: int) -> np.ndarray:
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
