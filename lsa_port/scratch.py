"""Arrays in temporary files, for work that does not fit in memory.

The files have no name, so the system takes them back however the process ends.
"""

import math
import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from lsa_port.errors import TooLargeError
from lsa_port.mapped import mapped

# On many Linux systems /tmp is itself in memory.
_ON_DISK = Path("/var/tmp")
_BYTES_AT_ONCE = 2**24


class DiskArray:
    """An array that grows by rows of ``row_shape``. Only the rows that are asked for are mapped."""

    def __init__(self, dtype: DTypeLike, row_shape: tuple[int, ...] = ()) -> None:
        self.dtype, self._row_shape, self._length = np.dtype(dtype), row_shape, 0
        self._row_bytes = self.dtype.itemsize * math.prod(row_shape)
        with _writing():
            self._file = tempfile.TemporaryFile(buffering=0, dir=_folder())  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._length

    def append(self, rows: np.ndarray) -> None:
        # Unlike a write to a mapping, which kills the process, this reports a full disk.
        unwritten = np.ascontiguousarray(rows, self.dtype).reshape(-1).view(np.uint8)
        with _writing():
            self._file.seek(self._length * self._row_bytes)
            while len(unwritten):
                unwritten = unwritten[self._file.write(unwritten[:_BYTES_AT_ONCE].data) :]
        self._length += len(rows)

    def rows(self, start: int = 0, stop: int | None = None, writable: bool = False) -> np.ndarray:
        """Rows that are mapped for as long as the result, or any view of it, is in use."""
        shape = ((self._length if stop is None else stop) - start, *self._row_shape)
        first = start * self._row_bytes
        return mapped(self._file.fileno(), "a temporary file", first, self.dtype, shape, writable)


def disk_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """A writable array that the system may move out of memory. Its room on disk is taken now."""
    array, count = DiskArray(dtype), math.prod(shape)
    zeros = np.zeros(_BYTES_AT_ONCE // array.dtype.itemsize, dtype)
    for start in range(0, count, len(zeros)):
        array.append(zeros[: count - start])
    return array.rows(writable=True).reshape(shape)


def _folder() -> str:
    is_chosen = any(os.environ.get(name) for name in ("TMPDIR", "TEMP", "TMP"))
    has_own = not is_chosen and os.access(_ON_DISK, os.W_OK)
    return str(_ON_DISK) if has_own else tempfile.gettempdir()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TooLargeError(
            f"This job does not fit in memory, and its temporary files cannot be written in "
            f"{_folder()!r}: {error.strerror or error}. Make room there, or set TMPDIR to a folder "
            "on another disk."
        ) from error
