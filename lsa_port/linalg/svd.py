"""The truncated singular value decomposition: which path a matrix takes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.core.errors import ConvergenceError, Message, Setting, TooLargeError, warn
from lsa_port.core.memory import needs_mapping, require_floats, threads_that_fit
from lsa_port.core.progress import Progress
from lsa_port.linalg.cluster import operator_for
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.factors import (
    both_factors,
    fix_signs,
    gram_values,
    gram_vectors,
    pad_factor,
    zero_disconnected,
)
from lsa_port.linalg.lanczos import BLOCK, leading_vectors, workspace
from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.norms import Matrix, largest_magnitude
from lsa_port.linalg.operator import Meter, Operator, require_space
from lsa_port.linalg.products import useful_threads
from lsa_port.linalg.threads import ThreadPool, blas_threads, thread_count

SMALL_CELLS = 250_000
"""Up to this size a matrix is made dense."""

# A block of more columns falls out of the cache, unless a few of them hold most of the cells, as
# terms do. So the columns are the terms then, even if there are somewhat more of those.
_CACHED_COLUMNS = 2**16
_MORE_TERMS = 2
# Within this many powers of two from 1, squares are safe in single precision.
_SAFE_EXPONENT = 10

# Iteration pays where the shorter side is longer than both of these.
_GRAM_SIDE = 800
_GRAM_SIDE_PER_DIMENSION = 6
# The Gram matrix, LAPACK's copy, its workspace of two, and the vectors.
_GRAM_COPIES = 5
# On less work LAPACK's threads gain little, and on a busy machine they cost tenfold.
_THREADED_LAPACK = 2000**3
_MINUTES = 5000**3


class SVD(NamedTuple):
    """``a ≈ u @ diag(s) @ v.T``, largest value first."""

    u: np.ndarray
    s: np.ndarray
    v: np.ndarray
    spectrum: np.ndarray
    """All singular values where the path found them anyway, else the same as ``s``."""


class _TallMatrix(NamedTuple):
    """The form in which the solver wants a matrix: tall, of moderate size, with no empty column."""

    cells: np.ndarray | sparse.csr_array | DiskMatrix
    """A sparse one keeps its empty rows. The columns of one on disk stand for rows."""
    rows: np.ndarray
    columns: np.ndarray
    """Which of the matrix's rows and columns held a cell, before any were taken out."""
    is_transposed: bool
    exponent: int
    """The cells were divided by 2 to this power."""


def truncated_svd(a: Matrix | DiskMatrix, k: int, *, progress: Progress | None = None) -> SVD:
    """The ``k`` largest singular values of a finite float64 matrix, and their vectors.

    The values are LAPACK's to 1e-9 of the largest, and the factors are orthonormal. The
    largest entry of each column of ``u`` is positive. An empty row or column of ``a`` is exactly
    zero in every dimension whose value is not.
    """
    meter = Meter(progress)
    meter.begin(0.0)
    with _solving(a) as pool:
        if not isinstance(a, DiskMatrix):
            sparse_copy = 0 if isinstance(a, np.ndarray) else 2 * a.size
            require_space(k * sum(a.shape) + sparse_copy, k)
        core = _make_tall(a)
        most = int(min(core.rows.sum(), core.columns.sum()))
        if k > most:
            # The factors are widened in a copy.
            require_space((k + most) * sum(a.shape), k)
        u, s, v, spectrum = _decompose(core, min(k, most), pool, meter)
        meter.report()
        u, v = pad_factor(u, core.rows, k), pad_factor(v, core.columns, k)
        if core.is_transposed:
            u, v = v, u
        fix_signs(u, v, pool)
    s = _pad(s, k)
    spectrum = _pad(spectrum, min(a.shape)) if len(spectrum) >= most else s.copy()
    meter.finish()
    return SVD(u, s, v, spectrum)


def singular_values(
    a: Matrix | DiskMatrix, *, progress: Progress | None = None, if_slow: Message | None = None
) -> np.ndarray:
    """All singular values of ``a``, largest first, as accurate as those of `truncated_svd`.

    ``if_slow`` is the warning to give first, if they and then their vectors would take minutes.
    """
    meter = Meter(progress)
    meter.begin(0.0)
    with _solving(a) as pool:
        cells, *_, exponent = _make_tall(a)
        core = cells if isinstance(cells, np.ndarray) else Operator(cells, pool)
        m, n = core.shape
        require_floats(
            2 * m * n if isinstance(core, np.ndarray) else _GRAM_COPIES * n * n,
            f"Finding every singular value of a {a.shape[0]:,} × {a.shape[1]:,} matrix",
            Message("Give a number of dimensions instead, such as ", Setting("dims", 100), "."),
        )
        if if_slow and (2 * m if isinstance(core, np.ndarray) else n) * n * n >= _MINUTES:
            warn(if_slow)
        if isinstance(core, np.ndarray):
            values = call_lapack("svd", core, meter, compute_uv=False)
        else:
            values = np.ldexp(gram_values(core, meter), exponent)
    meter.finish()
    return _pad(values, min(a.shape))


def _make_tall(a: Matrix | DiskMatrix) -> _TallMatrix:
    rows, columns, largest, has_zeros = _survey(a)
    m, n = int(rows.sum()), int(columns.sum())
    is_dense = isinstance(a, np.ndarray) or m * n <= SMALL_CELLS
    is_transposed = m < n or (not is_dense and n > _CACHED_COLUMNS and m < _MORE_TERMS * n)
    long, short = (columns, rows) if is_transposed else (rows, columns)
    if is_dense:
        dense = _dense(a, rows, columns)
        return _TallMatrix(dense.T if is_transposed else dense, long, short, is_transposed, 0)

    exponent = math.frexp(largest)[1]
    if abs(exponent) <= _SAFE_EXPONENT:
        exponent = 0

    def trim(by_column: sparse.csc_array) -> sparse.csc_array:
        part = by_column[short]
        np.ldexp(part.data, -exponent, out=part.data)
        part.eliminate_zeros()
        return part

    is_ready = short.all() and not exponent and not has_zeros
    if isinstance(a, DiskMatrix):
        stored = a if is_transposed else a.transposed()
        cells = stored if is_ready else stored.transformed(trim)
    else:
        by_column = sparse.csc_array(a if is_transposed else a.T)
        cells = (by_column if is_ready else trim(by_column)).T
    return _TallMatrix(cells, long, short, is_transposed, exponent)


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
    if not isinstance(cells, np.ndarray):
        return cells[rows][:, columns].toarray()
    return cells if rows.all() and columns.all() else cells[np.ix_(rows, columns)]


@contextmanager
def _solving(a: Matrix | DiskMatrix) -> Iterator[ThreadPool]:
    m, n = max(a.shape), min(a.shape)
    cells = a.size if isinstance(a, np.ndarray) else a.nnz
    work = (m if isinstance(a, np.ndarray) else n) * n * n
    try:
        with (
            blas_threads(thread_count() if work > _THREADED_LAPACK else 1),
            np.errstate(under="ignore"),
            ThreadPool(useful_threads(BLOCK * cells)) as pool,
        ):
            yield pool
    except MemoryError as error:
        # The checks are estimates, and other programs can take the memory after them.
        raise TooLargeError(
            "The memory ran out in the decomposition. Use fewer dimensions, terms or documents."
        ) from error
    except np.linalg.LinAlgError as error:
        raise ConvergenceError(
            f"The decomposition failed ({error}). Check the matrix for extreme cells, or try "
            "another number of dimensions."
        ) from error


def _decompose(core: _TallMatrix, k: int, pool: ThreadPool, meter: Meter) -> SVD:
    if isinstance(core.cells, np.ndarray):
        m, n = core.cells.shape
        require_floats(
            3 * m * n + 5 * n * n,
            f"Decomposing a dense matrix of {m * n:,} cells",
            "Keep the matrix sparse, or use fewer terms or documents.",
        )
        u, spectrum, vt = call_lapack("svd", core.cells, meter, full_matrices=False)
        return SVD(u[:, :k], spectrum[:k], vt[:k].T, spectrum)

    m, n = len(core.rows), int(core.columns.sum())
    iterate = n > max(_GRAM_SIDE, _GRAM_SIDE_PER_DIMENSION * k)
    fixed, vectors = workspace(n, k, pool.size) if iterate else (_GRAM_COPIES * n * n, 0)
    is_on_disk = isinstance(core.cells, DiskMatrix)
    if not is_on_disk:
        fixed += m * k
    # Vectors that go to disk leave their room to the threads.
    held = 0 if is_on_disk and needs_mapping(8 * (fixed + vectors)) else max(vectors, (m + n) * k)
    pool.size = threads_that_fit(pool.size, 8 * (fixed + held))
    a = operator_for(core.cells, pool)
    a.require_room(fixed, vectors, k)
    if not iterate:
        spectrum, v = gram_vectors(a, k, meter)
    # BLAS's idle threads spin, and would take the cores from the sparse products.
    with blas_threads(1):
        if iterate:
            spectrum, v = leading_vectors(a, k, meter)
            zero_disconnected(a, v)
        u, s, v = both_factors(a, core.rows, spectrum[:k], v, meter)
    spectrum = np.concatenate([s, spectrum[k:].clip(max=s[-1])])
    return SVD(u, np.ldexp(s, core.exponent), v, np.ldexp(spectrum, core.exponent))


def _pad(values: np.ndarray, length: int) -> np.ndarray:
    return np.pad(values, (0, length))[:length]
