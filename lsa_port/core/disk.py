"""Arrays on disk: mapped from a user's file, or in temporary files for work beyond the memory.

The temporary files have no name, so the system takes them back however the process ends.
"""

import io
import math
import mmap
import os
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.core.memory import fits_in_memory

# On many Linux systems /tmp is itself in memory.
_ON_DISK = Path("/var/tmp")
_BYTES_AT_ONCE = 2**24
_ROWS_IN_BLOCK = 4096


class OpenFile:
    """A file as it is now. Deleting it, or renaming another over it, does not affect this."""

    def __init__(self, descriptor: int, name: str) -> None:
        self.descriptor, self.name = os.dup(descriptor), name
        weakref.finalize(self, os.close, self.descriptor)
        self._first_state = self._state()

    def require_unchanged(self) -> None:
        if self._state() != self._first_state:
            raise LsaError(
                f"{self.name!r} was overwritten by another program while it was open here. "
                "Open it again."
            )

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self.descriptor)
        return status.st_size, status.st_mtime_ns


class _Mapping(mmap.mmap):
    file: OpenFile | None = None


class FileArray:
    """An array that starts at ``offset`` in a file. Only the rows that are asked for are mapped."""

    def __init__(
        self, file: OpenFile, offset: int, dtype: np.dtype, shape: tuple[int, ...]
    ) -> None:
        self._file, self._offset, self.dtype, self._shape = file, offset, dtype, shape

    def __len__(self) -> int:
        return self._shape[0]

    def rows(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """Read-only rows that are mapped for as long as the result, or a view of it, is in use."""
        self._file.require_unchanged()
        shape = ((len(self) if stop is None else stop) - start, *self._shape[1:])
        first = self._offset + start * math.prod(shape[1:]) * self.dtype.itemsize
        array = _map_array(self._file.descriptor, repr(self._file.name), first, self.dtype, shape)
        mapping = _owner(array)
        if isinstance(mapping, _Mapping):
            mapping.file = self._file
        return array


def _map_array(
    descriptor: int,
    name: str,
    first: int,
    dtype: np.dtype,
    shape: tuple[int, ...],
    writable: bool = False,
) -> np.ndarray:
    """The array that starts at the byte ``first`` of an open file."""
    size = math.prod(shape) * dtype.itemsize
    if not size:
        return np.empty(shape, dtype)
    lead = first % mmap.ALLOCATIONGRANULARITY
    access = mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ
    try:
        mapping = _Mapping(descriptor, lead + size, access=access, offset=first - lead)
    except OSError as error:
        problem = f"Cannot map {size / 1e6:,.0f} MB of {name}: {error.strerror}."
        raise TooLargeError(problem) from error
    return np.frombuffer(mapping, dtype, offset=lead).reshape(shape)


def is_mapped(array: np.ndarray) -> bool:
    """Whether the numbers lie in a file, the user's or a temporary one."""
    return isinstance(_owner(array), mmap.mmap)


def check_unchanged(array: np.ndarray) -> np.ndarray:
    """``array``, unless its file has been overwritten.

    Reading it would then give other numbers or, beyond the file's new end, kill the process.
    """
    owner = _owner(array)
    if isinstance(owner, _Mapping) and owner.file:
        owner.file.require_unchanged()
    return array


def _owner(array: Any) -> object:
    while isinstance(array, np.ndarray):
        array = array.base
    return array.obj if isinstance(array, memoryview) else array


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
        return _map_array(
            self._file.fileno(), "a temporary file", first, self.dtype, shape, writable
        )


class Spool:
    """Bytes that come once, kept to be read again. Beyond ``most_held`` they go to a file."""

    def __init__(self, blocks: Iterator[bytes], most_held: int) -> None:
        self._held = b""
        self._file: DiskArray | None = None
        buffer = io.BytesIO()
        for block in blocks:
            buffer.write(block)
            if buffer.tell() > most_held:
                self._file = DiskArray(np.uint8)
                for each in chain([buffer.getvalue()], blocks):
                    self._file.append(np.frombuffer(each, np.uint8))
                return
        self._held = buffer.getvalue()

    def __len__(self) -> int:
        return len(self._held if self._file is None else self._file)

    def read(self, start: int, stop: int) -> bytes:
        """As a slice does, this ends early where the bytes do."""
        if self._file is None:
            return self._held[start:stop]
        return self._file.rows(start, min(stop, len(self))).tobytes()


def disk_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """A writable array that the system may move out of memory. Its room on disk is taken now."""
    array, count = DiskArray(dtype), math.prod(shape)
    zeros = np.zeros(_BYTES_AT_ONCE // array.dtype.itemsize, dtype)
    for start in range(0, count, len(zeros)):
        array.append(zeros[: count - start])
    return array.rows(writable=True).reshape(shape)


def take_rows(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A copy of some rows, which goes to a temporary file if it does not fit in memory."""
    if fits_in_memory(len(rows) * array[0].nbytes):
        return array[rows]
    taken = DiskArray(array.dtype, array.shape[1:])
    for start in range(0, len(rows), _ROWS_IN_BLOCK):
        taken.append(array[rows[start : start + _ROWS_IN_BLOCK]])
    return taken.rows()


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
