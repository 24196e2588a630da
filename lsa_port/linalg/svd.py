"""The truncated singular value decomposition: which path a matrix takes."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.errors import ConvergenceError, Message, Setting, warn
from lsa_port.linalg.factors import both_factors, fix_signs, pad_factor, zero_disconnected
from lsa_port.linalg.gram import gram_values, gram_vectors
from lsa_port.linalg.iterative import BLOCK, leading_vectors
from lsa_port.linalg.lanczos import basis_size
from lsa_port.linalg.lapack import call_lapack
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.norms import Matrix, largest_magnitude
from lsa_port.linalg.products import PartitionedMatrix, useful_threads
from lsa_port.linalg.threads import ThreadPool, blas_threads, thread_count
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent

_SMALL_CELLS = 250_000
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


def truncated_svd(a: Matrix, k: int, *, progress: Progress = silent) -> SVD:
    """The ``k`` largest singular values of a finite float64 matrix, and their vectors.

    The values are LAPACK's to 1e-9 of the largest, and the factors are orthonormal. The
    largest entry of each column of ``u`` is positive. An empty row or column of ``a`` is exactly
    zero in every dimension whose value is not.
    """
    meter = Meter(progress)
    meter.begin(0.0)
    with _solving(a):
        _require_space(k * sum(a.shape), k)
        core, rows, columns = _tall_core(a)
        u, s, v, spectrum = _decompose(core, min(k, core.shape[1]), meter)
        if _is_wide(rows, columns):
            u, v = v, u
        meter.report()
        u, v = pad_factor(u, rows, k), pad_factor(v, columns, k)
        fix_signs(u, v)
    s = _padded(s, k)
    spectrum = _padded(spectrum, min(a.shape)) if len(spectrum) == core.shape[1] else s.copy()
    meter.finish()
    return SVD(u, s, v, spectrum)


def singular_values(
    a: Matrix, *, progress: Progress = silent, if_slow: Message | None = None
) -> np.ndarray:
    """All singular values of ``a``, largest first, as accurate as those of `truncated_svd`.

    ``if_slow`` is the warning to give first, if they and then their vectors would take minutes.
    """
    meter = Meter(progress)
    meter.begin(0.0)
    with _solving(a):
        core = _tall_core(a)[0]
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
            exponent = _normalise(core)
            values = np.ldexp(gram_values(core, meter), exponent)
    meter.finish()
    return _padded(values, min(a.shape))


@contextmanager
def _solving(a: Matrix) -> Iterator[None]:
    m, n = max(a.shape), min(a.shape)
    work = (m if isinstance(a, np.ndarray) else n) * n * n
    try:
        with (
            blas_threads(thread_count() if work > _THREADED_LAPACK else 1),
            np.errstate(under="ignore"),
        ):
            yield
    except np.linalg.LinAlgError as error:
        raise ConvergenceError(
            f"The decomposition failed ({error}). Check the matrix for extreme cells, or try "
            "another number of dimensions."
        ) from error


def _tall_core(a: Matrix) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """``a`` without its empty rows and columns, and masks of those that are left.

    It is transposed if it was wide. It is dense if ``a`` is dense or small, else a CSR copy.
    """
    if isinstance(a, np.ndarray):
        rows, columns = np.asarray(a.any(axis=1)), np.asarray(a.any(axis=0))
        core = a if rows.all() and columns.all() else a[np.ix_(rows, columns)]
        return core.T if _is_wide(rows, columns) else core, rows, columns
    # The longer side is nearly always longer without its empty lines too: one conversion.
    turned = a.shape[0] < a.shape[1]
    core = (a.T if turned else a).tocsr(copy=True)
    core.eliminate_zeros()
    long, short = np.diff(core.indptr) > 0, np.zeros(core.shape[1], dtype=bool)
    short[core.indices] = True
    if not long.all():
        core = core[long]
    if not short.all():
        core = core[:, short]
    rows, columns = (short, long) if turned else (long, short)
    if turned != _is_wide(rows, columns):
        core = core.T.tocsr()
    return core.toarray() if math.prod(core.shape) <= _SMALL_CELLS else core, rows, columns


def _is_wide(rows: np.ndarray, columns: np.ndarray) -> bool:
    return bool(rows.sum() < columns.sum())


def _decompose(core: Matrix, k: int, meter: Meter) -> SVD:
    m, n = core.shape
    if isinstance(core, np.ndarray):
        require_floats(
            3 * m * n + 5 * n * n,
            f"Decomposing a dense matrix of {m * n:,} cells",
            "Keep the matrix sparse, or use fewer terms or documents.",
        )
        u, spectrum, vt = call_lapack("svd", core, meter, full_matrices=False)
        return SVD(u[:, :k], spectrum[:k], vt[:k].T, spectrum)

    iterate = n > max(_GRAM_SIDE, _GRAM_SIDE_PER_DIMENSION * k)
    workspace = (basis_size(k, BLOCK) + 3 * k) * n if iterate else _GRAM_COPIES * n * n
    _require_space(workspace + m * k + 3 * core.nnz, k)
    exponent = _normalise(core)
    if not iterate:
        spectrum, v = gram_vectors(core, k, meter)
    # BLAS's idle threads spin, and would take the cores from the sparse products.
    with blas_threads(1), ThreadPool(useful_threads(core.nnz * BLOCK)) as pool:
        partitioned = PartitionedMatrix(core, pool)
        if iterate:
            spectrum, v = leading_vectors(partitioned, k, meter)
            v = zero_disconnected(core, v)
        u, s, v = both_factors(partitioned, spectrum[:k], v, meter)
    spectrum = np.concatenate([s, spectrum[k:].clip(max=s[-1])])
    return SVD(u, np.ldexp(s, exponent), v, np.ldexp(spectrum, exponent))


def _normalise(a: sparse.csr_array) -> int:
    """Divide ``a`` in place by a power of two, so that squares are safe; return the exponent."""
    exponent = math.frexp(largest_magnitude(a.data))[1]
    np.ldexp(a.data, -exponent, out=a.data)
    return exponent


def _padded(values: np.ndarray, length: int) -> np.ndarray:
    return np.concatenate([values, np.zeros(length - len(values))])


def _require_space(floats: int, k: int) -> None:
    fewer = Setting("dims", 100 if k > 100 else max(1, k // 2))
    require_floats(
        floats,
        f"A space of {k:,} dimensions for this matrix",
        Message("Ask for fewer dimensions, such as ", fewer, "."),
    )
