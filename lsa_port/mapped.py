"""Arrays that are mapped from a file, and the check that a user's file still holds them."""

import math
import mmap
import os
import weakref
from typing import Any

import numpy as np

from lsa_port.errors import LsaError, TooLargeError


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
        array = mapped(self._file.descriptor, repr(self._file.name), first, self.dtype, shape)
        if isinstance(mapping := _owner(array), _Mapping):
            mapping.file = self._file
        return array


def mapped(
    descriptor: int,
    name: str,
    first: int,
    dtype: np.dtype,
    shape: tuple[int, ...],
    writable: bool = False,
) -> np.ndarray:
    """The array that starts at the byte ``first`` of an open file."""
    if not (size := math.prod(shape) * dtype.itemsize):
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


def unchanged(array: np.ndarray) -> np.ndarray:
    """``array``, unless its file has been overwritten.

    Reading it would then give other numbers or, beyond the file's new end, kill the process.
    """
    if isinstance(owner := _owner(array), _Mapping) and owner.file:
        owner.file.require_unchanged()
    return array


def _owner(array: Any) -> object:
    while isinstance(array, np.ndarray):
        array = array.base
    return array.obj if isinstance(array, memoryview) else array
