"""Rows of a sparse matrix times dense blocks, by the compiled kernel or else by SciPy."""

import ctypes
import platform
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from lsa_port.linalg.kernel_files import TARGETS, library_path
from lsa_port.linalg.ranking import top_n

LANES = 16
"""The width of a block."""

_CACHE_LINE = 64
_GRAM_PRODUCTS = {np.dtype(np.float32): 0, np.dtype(np.float64): 1}
_PLAIN_PRODUCT = 2
_NUMBERS = ("product", "rows", "width", "index_bytes", "prefetch", "busy_count")
_POINTERS = ("starts", "columns", "values", "x", "out", "busy", "carried")
_CELLS_IF_BUSY = 2**8
_MOST_BUSY = 2**12
_NONE_BUSY = np.empty(0, np.int64)
# Larger blocks are in main memory, from where it pays to ask for rows early.
_CACHED_BYTES = 2**22


class _Job(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in _NUMBERS),
        *((name, ctypes.c_void_p) for name in _POINTERS),
    )


class Kernel(NamedTuple):
    library: ctypes.CDLL
    instructions: int


def _processor() -> str:
    # On Windows for ARM, a Python for x86 is told of the real processor.
    if sys.platform == "win32":
        return sysconfig.get_platform().removeprefix("win-")
    return platform.machine()


@cache
def compiled_kernel() -> Kernel | None:
    """``None`` where it was not built for this platform, or cannot be loaded."""
    if (target := TARGETS.get((sys.platform, _processor()))) is None:
        return None
    try:
        # A call through CDLL releases the interpreter lock.
        library = ctypes.CDLL(str(library_path(target)))
    except OSError:
        return None
    library.multiply.argtypes = (ctypes.POINTER(_Job), ctypes.c_int)
    library.multiply.restype = None
    return Kernel(library, library.best_instructions())


def sparse_kernel() -> str:
    """Which code does the solver's sparse products on this machine.

    Returns
    -------
    str
        The instructions of the compiled kernel, "AVX-512", "AVX2", "SSE2" or "NEON"; or "SciPy",
        which gives the same results more slowly.

    Examples
    --------
    >>> lp.sparse_kernel() in ("AVX-512", "AVX2", "SSE2", "NEON", "SciPy")
    True
    """
    if (kernel := compiled_kernel()) is None:
        return "SciPy"
    is_x86 = _processor() in ("x86_64", "amd64")
    return ("SSE2", "AVX2", "AVX-512")[kernel.instructions] if is_x86 else "NEON"


def busy_columns(parts: Iterable[sparse.csr_array], width: int) -> np.ndarray:
    """The columns of a matrix with the most cells, for `SparseRows.add_gram_product`."""
    sizes = np.zeros(width, np.int64)
    for part in parts:
        np.add.at(sizes, part.indices, 1)
    busy = top_n(sizes, _MOST_BUSY)
    return np.sort(busy[sizes[busy] > _CELLS_IF_BUSY])


def empty_block(rows: int, dtype: DTypeLike) -> np.ndarray:
    """``rows`` × `LANES`, with no row across more cache lines than it needs."""
    size = rows * LANES * np.dtype(dtype).itemsize
    room = np.empty(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(dtype).reshape(rows, LANES)


class SparseRows:
    """Consecutive rows of a float64 CSR matrix that nobody changes, checked for the kernel."""

    def __init__(self, a: sparse.csr_array, start: int = 0, stop: int | None = None) -> None:
        starts = a.indptr[start : None if stop is None else stop + 1].astype(np.int64)
        if (
            a.format != "csr"
            or a.dtype != np.float64
            or a.indices.dtype not in (np.int32, np.int64)
        ):
            raise ValueError("The kernel takes float64 rows with 32- or 64-bit indices.")
        if (np.diff(starts, prepend=0, append=min(len(a.indices), len(a.data))) < 0).any():
            raise ValueError("The rows of this sparse matrix do not follow each other.")
        cells = slice(starts[0], starts[-1])
        self._starts, self.shape = starts - starts[0], (len(starts) - 1, a.shape[1])
        self._columns = np.require(a.indices[cells], requirements=("C", "A"))
        self._values = np.require(a.data[cells], requirements=("C", "A"))
        _require_within(self._columns, a.shape[1])

    def add_gram_product(
        self, x: np.ndarray, out: np.ndarray, busy: np.ndarray = _NONE_BUSY
    ) -> None:
        """``out += a.T @ a @ x`` for blocks of `LANES` columns, in their own precision.

        ``busy`` names distinct columns with many cells, whose sums are taken with more care.
        """
        if x.dtype not in _GRAM_PRODUCTS:
            raise ValueError("The kernel takes blocks of float32 or float64.")
        _require_operands(x, out, (self.shape[1], LANES), (self.shape[1], LANES), x.dtype)
        if (kernel := compiled_kernel()) is None:
            a = self._to_scipy(x.dtype)
            out += a.T @ (a @ x)
            return
        busy = np.array(busy, np.int64).ravel()
        _require_within(busy, len(out))
        carried, out[busy] = out[busy], 0
        self._run(kernel, _GRAM_PRODUCTS[x.dtype], x, out, busy, carried)
        out[busy] += carried

    def multiply(self, x: np.ndarray, out: np.ndarray) -> None:
        """``out[:] = a @ x``, in double precision."""
        (m, n), width = self.shape, x.shape[-1]
        _require_operands(x, out, (n, width), (m, width), np.dtype(np.float64))
        if width < LANES or (kernel := compiled_kernel()) is None:
            out[:] = self._to_scipy(x.dtype) @ x
        else:
            self._run(kernel, _PLAIN_PRODUCT, x, out, _NONE_BUSY)

    def _run(
        self,
        kernel: Kernel,
        product: int,
        x: np.ndarray,
        out: np.ndarray,
        busy: np.ndarray,
        *carried: np.ndarray,
    ) -> None:
        numbers = (
            self.shape[0],
            x.shape[1],
            self._columns.itemsize,
            x.nbytes > _CACHED_BYTES,
            len(busy),
        )
        arrays = (self._starts, self._columns, self._values, x, out, busy, *carried)
        job = _Job(product, *numbers, *(array.ctypes.data for array in arrays))
        kernel.library.multiply(job, kernel.instructions)

    def _to_scipy(self, dtype: np.dtype) -> sparse.csr_array:
        # The constructor would copy a slice that is less than half of its array.
        a = sparse.csr_array(self.shape, dtype=dtype)
        a.data, a.indices = self._values.astype(dtype, copy=False), self._columns
        a.indptr = self._starts.astype(self._columns.dtype)
        return a


def _require_within(indices: np.ndarray, count: int) -> None:
    # Read as unsigned, a negative index is larger than any that is valid.
    limit = min(count, np.iinfo(indices.dtype).max + 1)
    if len(indices) and int(indices.view(f"u{indices.itemsize}").max()) >= limit:
        raise ValueError("An index lies outside the matrix.")


def _require_operands(
    x: np.ndarray, out: np.ndarray, *expected: tuple[int, int] | np.dtype
) -> None:
    *shapes, dtype = expected
    for array, shape in zip((x, out), shapes, strict=True):
        flags = array.flags
        if (
            array.shape != shape
            or array.dtype != dtype
            or not (flags.c_contiguous and flags.aligned)
        ):
            raise ValueError(f"The kernel needs a contiguous {shape} array of {dtype}.")
    if not out.flags.writeable or np.may_share_memory(x, out):
        raise ValueError("The kernel needs an array of its own to write to.")
