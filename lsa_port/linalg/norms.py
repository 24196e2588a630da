"""Euclidean lengths that neither overflow nor underflow."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csc_array | sparse.csr_array

ACCURACY = 1e-9
"""The solver's accuracy, relative to the largest singular value. Anything smaller counts as 0."""

# Between these, a sum of squares has lost nothing to the range of a float.
_SHORTEST, _LONGEST = 1e-140, 1e140


def largest_magnitude(values: np.ndarray) -> float:
    """The largest absolute value, or 0 where there is none, without a copy."""
    return float(max(values.max(initial=0), -values.min(initial=0)))


def frobenius_norm(a: Matrix) -> float:
    """The square root of the sum of all squared cells."""
    values = np.ravel(a if isinstance(a, np.ndarray) else a.data, order="K")
    values = values.astype(np.float64, copy=False)
    length = float(_plain_lengths(values[None])[0])
    if _SHORTEST < length < _LONGEST:
        return length
    peak = largest_magnitude(values)
    if not peak:
        return 0.0
    return peak * float(np.linalg.norm(values / peak))


def scale_by_peak(vector: np.ndarray) -> np.ndarray:
    """The same direction, in numbers whose squares stay in range."""
    return vector / (np.abs(vector).max() or 1.0)


def unit_vector(vector: np.ndarray) -> np.ndarray:
    """A copy of ``vector`` of length 1. A vector of zeros stays zero."""
    scaled = scale_by_peak(vector)
    return scaled / (np.linalg.norm(scaled) or 1.0)


def unit_rows(x: np.ndarray) -> np.ndarray:
    """A copy of ``x`` whose rows have length 1. A row of zeros stays zero."""
    x = np.asarray(x, dtype=np.float64)
    lengths = _plain_lengths(x)
    extreme = (lengths < _SHORTEST) | (lengths > _LONGEST)
    lengths[extreme] = 1
    result = x / lengths[:, None]
    if extreme.any():
        rows = x[extreme]
        rows /= _nonzero(np.abs(rows).max(axis=1, initial=0))[:, None]
        result[extreme] = rows / _nonzero(_plain_lengths(rows))[:, None]
    return result


def unit_columns(a: Matrix) -> Matrix:
    """A copy of ``a``, dense or CSC, whose columns have length 1. Zero columns stay zero."""
    if isinstance(a, np.ndarray):
        return unit_rows(a.T).T
    result = sparse.csc_array(a, dtype=np.float64, copy=True)
    sizes = np.diff(result.indptr)
    starts, sizes = result.indptr[:-1][sizes > 0], sizes[sizes > 0]
    values = result.data
    values /= np.repeat(_nonzero(np.maximum.reduceat(np.abs(values), starts)), sizes)
    values /= np.repeat(_nonzero(np.sqrt(np.add.reduceat(values * values, starts))), sizes)
    return result


def _plain_lengths(rows: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore", under="ignore"):
        return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def _nonzero(divisors: np.ndarray) -> np.ndarray:
    return np.where(divisors == 0, 1.0, divisors)


def zero_columns(a: Matrix) -> np.ndarray:
    """A mask of the columns that hold nothing but 0."""
    if isinstance(a, np.ndarray):
        return ~np.any(a, axis=0)
    a = a.tocsc()
    return np.diff((a if a.data.all() else a != 0).indptr) == 0
