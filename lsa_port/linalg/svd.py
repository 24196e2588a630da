"""The truncated singular value decomposition."""

from typing import NamedTuple

import numpy as np

from lsa_port.linalg.norms import Matrix
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent


class SVD(NamedTuple):
    """``a ≈ u @ diag(s) @ v.T``."""

    u: np.ndarray
    s: np.ndarray
    v: np.ndarray
    spectrum: np.ndarray


def truncated_svd(a: Matrix, k: int, *, progress: Progress = silent) -> SVD:
    """The ``k`` largest singular values of ``a`` and their vectors."""
    progress("Fitting the space", 0.0)
    dense = _dense(a)
    u, s, vt = np.linalg.svd(dense, full_matrices=False)
    u, v = u[:, :k].copy(), vt[:k].T.copy()
    live = s[:k] > 1e-9 * s[0]
    u[np.ix_(~dense.any(axis=1), live)] = 0
    v[np.ix_(~dense.any(axis=0), live)] = 0
    first = (np.abs(u) >= np.abs(u).max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    signs = np.sign(u[first, np.arange(k)])
    progress("Fitting the space", 1.0)
    return SVD(u * signs, s[:k].copy(), v * signs, s)


def singular_values(a: Matrix, *, progress: Progress = silent) -> np.ndarray:
    """All singular values of ``a``, largest first."""
    progress("Fitting the space", 0.0)
    return np.linalg.svd(_dense(a), compute_uv=False)


def _dense(a: Matrix) -> np.ndarray:
    require_floats(4 * a.shape[0] * a.shape[1], "The decomposition", "Use lsa(m, dims=100).")
    return a if isinstance(a, np.ndarray) else a.toarray()
