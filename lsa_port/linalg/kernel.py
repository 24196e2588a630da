"""Loads the compiled kernel, and calls it. Its callers check what they pass."""

import ctypes
import platform
import sys
import sysconfig
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from lsa_port.linalg.kernel_files import TARGETS, library_path

LANES = 16
"""The width of a block."""

_CACHE_LINE = 64
_NUMBERS = ("product", "rows", "length", "stride", "index_bytes", "prefetch", "busy_count")
_POINTERS = ("starts", "columns", "values", "x", "out", "busy", "carried")


class Product(IntEnum):
    GRAM_SINGLE = 0
    GRAM_DOUBLE = 1
    SPARSE_TIMES = 2
    DENSE_TIMES = 3
    DENSE_TRANSPOSED_TIMES = 4


class _Job(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int64) for name in _NUMBERS),
        *((name, ctypes.c_void_p) for name in _POINTERS),
    )


class Kernel(NamedTuple):
    library: ctypes.CDLL
    instructions: int

    def run(self, product: Product, **fields: int | np.ndarray) -> None:
        """The fields are those of ``Job`` in kernel.c."""
        plain = {
            name: value.ctypes.data if isinstance(value, np.ndarray) else int(value)
            for name, value in fields.items()
        }
        self.library.multiply(_Job(product, **plain), self.instructions)


def _processor() -> str:
    # On Windows for ARM, a Python for x86 is told of the real processor.
    if sys.platform == "win32":
        return sysconfig.get_platform().removeprefix("win-")
    return platform.machine()


@cache
def compiled_kernel() -> Kernel | None:
    """``None`` where it was not built for this platform, or cannot be loaded."""
    target = TARGETS.get((sys.platform, _processor()))
    if target is None:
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
    kernel = compiled_kernel()
    if kernel is None:
        return "SciPy"
    is_x86 = _processor() in ("x86_64", "amd64")
    return ("SSE2", "AVX2", "AVX-512")[kernel.instructions] if is_x86 else "NEON"


def empty_block(rows: int, dtype: DTypeLike) -> np.ndarray:
    """``rows`` × `LANES`, with no row across more cache lines than it needs."""
    size = rows * LANES * np.dtype(dtype).itemsize
    room = np.empty(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    return room[start : start + size].view(dtype).reshape(rows, LANES)


def is_contiguous(array: np.ndarray, shape: tuple[int, ...], dtype: DTypeLike) -> bool:
    """Whether the kernel may read ``array`` as this."""
    flags = array.flags
    return array.shape == shape and array.dtype == dtype and flags.c_contiguous and flags.aligned
