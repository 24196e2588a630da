"""The form in which the solver wants a matrix: tall, with no empty column, of moderate size."""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.norms import Matrix, largest_magnitude

SMALL_CELLS = 250_000
"""Up to this size a matrix is made dense."""

# A block of more columns falls out of the cache, unless a few of them hold most of the cells, as
# terms do. So the columns are the terms then, even if there are somewhat more of those.
_CACHED_COLUMNS = 2**16
_MORE_TERMS = 2
# Within this many powers of two from 1, squares are safe in single precision.
_SAFE_EXPONENT = 10


class Core(NamedTuple):
    cells: np.ndarray | sparse.csr_array | DiskMatrix
    """A sparse one keeps its empty rows. The columns of one on disk stand for rows."""
    rows: np.ndarray
    columns: np.ndarray
    """Which of the core's rows and columns held a cell, before any were taken out."""
    is_transposed: bool
    exponent: int
    """The cells were divided by 2 to this power."""


def tall_core(a: Matrix | DiskMatrix) -> Core:
    rows, columns, largest, has_zeros = _survey(a)
    m, n = int(rows.sum()), int(columns.sum())
    is_dense = isinstance(a, np.ndarray) or m * n <= SMALL_CELLS
    is_transposed = m < n or (not is_dense and n > _CACHED_COLUMNS and m < _MORE_TERMS * n)
    long, short = (columns, rows) if is_transposed else (rows, columns)
    if is_dense:
        dense = _dense(a, rows, columns)
        return Core(dense.T if is_transposed else dense, long, short, is_transposed, 0)

    exponent = math.frexp(largest)[1]
    exponent *= abs(exponent) > _SAFE_EXPONENT

    def trimmed(by_column: sparse.csc_array) -> sparse.csc_array:
        part = by_column[short]
        np.ldexp(part.data, -exponent, out=part.data)
        part.eliminate_zeros()
        return part

    is_ready = short.all() and not exponent and not has_zeros
    if isinstance(a, DiskMatrix):
        stored = a if is_transposed else a.transposed()
        cells = stored if is_ready else stored.transformed(trimmed)
    else:
        by_column = sparse.csc_array(a if is_transposed else a.T)
        cells = (by_column if is_ready else trimmed(by_column)).T
    return Core(cells, long, short, is_transposed, exponent)


def _survey(a: Matrix | DiskMatrix) -> tuple[np.ndarray, np.ndarray, float, bool]:
    """Which rows and columns are not all zero, the largest magnitude, and if a zero is stored."""
    if isinstance(a, np.ndarray):
        return np.asarray(a.any(axis=1)), np.asarray(a.any(axis=0)), math.nan, True
    rows, columns, largest = np.zeros(a.shape[0], np.intp), [np.zeros(0, bool)], 0.0
    has_zeros = False
    for part in a.parts() if isinstance(a, DiskMatrix) else [a.tocsc()]:
        cells = part if part.data.all() else part.copy() != 0
        has_zeros |= cells is not part
        np.add.at(rows, cells.indices, 1)
        columns.append(np.diff(cells.indptr) > 0)
        largest = max(largest, largest_magnitude(part.data))
    return rows > 0, np.concatenate(columns), largest, has_zeros


def _dense(a: Matrix | DiskMatrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    cells = a.columns() if isinstance(a, DiskMatrix) else a
    if not (rows.all() and columns.all()):
        cells = (
            cells[np.ix_(rows, columns)]
            if isinstance(cells, np.ndarray)
            else cells[rows][:, columns]
        )
    return cells if isinstance(cells, np.ndarray) else cells.toarray()
