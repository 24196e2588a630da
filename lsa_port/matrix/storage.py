"""The cells of a matrix, whether they are in memory or on disk.

Every function here works on either, by going through the cells in blocks of consecutive columns.
Cells in memory are one block. The folders above pass a `Storage` on, and never ask which it is.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np
from scipy import sparse

from lsa_port.core.disk import DiskArray, FileArray
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import Cells, keeps_zeros, map_values, read_only, seal_cells

Storage: TypeAlias = Cells | DiskMatrix

_Change: TypeAlias = Callable[[Cells], Cells]
_Measure: TypeAlias = Callable[[Cells], np.ndarray]


def is_on_disk(storage: Storage) -> bool:
    return isinstance(storage, DiskMatrix)


def blocks_of(storage: Storage) -> Iterator[Cells]:
    """Consecutive blocks of columns."""
    if isinstance(storage, DiskMatrix):
        return map(_mark_as_sealed, storage.parts())
    return iter([storage])


def all_cells(storage: Storage) -> Cells:
    """The cells as one block. Those on disk are mapped for as long as the result is in use."""
    return _mark_as_sealed(storage.columns()) if isinstance(storage, DiskMatrix) else storage


def sum_over_blocks(storage: Storage, total: _Measure) -> np.ndarray:
    """A ``total`` along each row, added up over the blocks."""
    return reduce(np.add, map(total, blocks_of(storage)))


def measure_columns(storage: Storage, measure: _Measure) -> np.ndarray:
    """A ``measure`` of each column, which is taken a block at a time."""
    return np.concatenate(list(map(measure, blocks_of(storage))))


def document_frequencies(storage: Storage, among: np.ndarray | None = None) -> np.ndarray:
    """For each row, the number of columns that are not 0 in it, ``among`` those of a mask."""
    doc_freq = np.zeros(storage.shape[0], np.intp)
    start = 0
    for block in blocks_of(storage):
        end = start + block.shape[1]
        counted = block if among is None else block[:, among[start:end]]
        if isinstance(counted, np.ndarray):
            doc_freq += np.count_nonzero(counted, axis=1)
        else:
            # Unlike bincount, this makes no wider copy of all the indices.
            np.add.at(doc_freq, counted.indices, 1)
        start = end
    return doc_freq


def empty_columns(storage: Storage) -> np.ndarray:
    """A mask of the columns that hold nothing but 0."""
    if isinstance(storage, DiskMatrix):
        return np.diff(storage.starts) == 0
    return zero_columns(storage)


def change_blocks(storage: Storage, change: _Change) -> Storage:
    """Apply a change that treats each column on its own, and keeps sparse cells sparse."""
    if isinstance(storage, DiskMatrix):
        return _write_to_disk(map(change, blocks_of(storage)))
    return change(storage)


def change_on_use(storage: Storage, change: _Change) -> Storage:
    """As `change_blocks`, but cells on disk are changed only as far as they are read.

    The change must leave the same cells non-zero.
    """
    return _LazyMatrix(storage, change) if isinstance(storage, DiskMatrix) else change(storage)


def change_values(storage: Storage, function: Callable[[np.ndarray], np.ndarray]) -> Storage:
    """``function`` of every cell. If it does not keep zeros, the result is dense and in memory."""
    if not keeps_zeros(function):
        storage = all_cells(storage)
    return change_blocks(storage, lambda block: map_values(block, function))


def join_columns(parts: Sequence[Storage]) -> Storage:
    """The columns of all the parts, on disk if one of them is."""
    if any(map(is_on_disk, parts)):
        blocks = (block for part in parts for block in blocks_of(part))
        return _write_to_disk(map(sparse.csc_array, blocks))
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csc_array(part) for part in parts], format="csc")
    return np.hstack(list(map(all_cells, parts)))


def take_columns(storage: Storage, columns: np.ndarray) -> Storage:
    """The given columns in the given order. They come into memory if they fit in one block."""
    if not isinstance(storage, DiskMatrix):
        return storage[:, columns]
    if not len(columns):
        return sparse.csc_array((storage.shape[0], 0))
    sizes = storage.starts[columns + 1] - storage.starts[columns]
    groups = _group_by_block(columns, np.cumsum(sizes) - sizes)
    if len(groups) == 1:
        return _read_columns(storage, columns)
    return _write_to_disk(_read_columns(storage, group) for group in groups)


def map_saved_cells(
    values: FileArray | DiskArray,
    rows: FileArray | DiskArray,
    starts: np.ndarray,
    shape: tuple[int, int],
) -> Storage:
    """The sparse matrix whose CSC arrays are in a file, where they stay.

    The caller has checked ``starts``. A `ValueError` is raised if the rows are not sound.
    """
    # SciPy trusts the positions, and reads outside its memory if they are wrong.
    for start in range(0, len(rows), disk_matrix.CELLS_IN_PART):
        some = rows.rows(start, min(start + disk_matrix.CELLS_IN_PART, len(rows)))
        if not 0 <= some.min() <= some.max() < shape[0]:
            raise ValueError("the positions of the cells do not fit the matrix")
    saved = _SavedMatrix(values, rows, starts, shape)
    is_sealed = True
    for block in saved.parts():
        if not block.has_canonical_format:
            raise ValueError("cells are repeated or out of order")
        is_sealed = is_sealed and block.data.dtype == np.float64 and block.data.all()
    return saved if is_sealed else _write_to_disk(saved.parts())


class _SavedMatrix(DiskMatrix):
    """Its cells are those in a saved file."""

    def __init__(
        self,
        values: FileArray | DiskArray,
        rows: FileArray | DiskArray,
        starts: np.ndarray,
        shape: tuple[int, int],
    ) -> None:
        self._values, self._rows = values, rows  # type: ignore[assignment]
        self.starts = starts.astype(np.int64)
        self.shape = shape
        self.nnz = len(values)


class _LazyMatrix(DiskMatrix):
    """``source`` after a ``change`` of its values, but not of which cells have one.

    Columns are changed as they are read. Once that has cost as much as changing them all, the
    whole result is written out.
    """

    def __init__(self, source: DiskMatrix, change: _Change) -> None:
        self._source = source
        self._change = change
        self._cells_read = 0
        self.starts, self.shape, self.nnz = source.starts, source.shape, source.nnz

    def columns(self, start: int = 0, stop: int | None = None) -> sparse.csc_array:
        self._cells_read += int(self.starts[-1 if stop is None else stop] - self.starts[start])
        if self._cells_read >= self.nnz:
            return self._written.columns(start, stop)
        return self._change(self._source.columns(start, stop))

    @cached_property
    def _written(self) -> DiskMatrix:
        return DiskMatrix(map(self._change, self._source.parts()))


def _read_columns(storage: DiskMatrix, columns: np.ndarray) -> sparse.csc_array:
    """Some columns in memory. No more than about a block is mapped at a time."""
    distinct, order = np.unique(columns, return_inverse=True)
    pieces = []
    for near in _group_by_block(distinct, storage.starts[distinct]):
        stretch = storage.columns(near[0], near[-1] + 1)
        pieces.append(stretch[:, near - near[0]])
    return sparse.hstack(pieces, format="csc")[:, order]


def _group_by_block(columns: np.ndarray, cells_before: np.ndarray) -> list[np.ndarray]:
    blocks = cells_before // disk_matrix.CELLS_IN_PART
    return np.split(columns, np.flatnonzero(np.diff(blocks)) + 1)


def _write_to_disk(blocks: Iterable[Cells]) -> DiskMatrix:
    return DiskMatrix(map(seal_cells, blocks))


def _mark_as_sealed(cells: sparse.csc_array) -> sparse.csc_array:
    """Cells were sealed before they were written, so SciPy need not read them to know that."""
    cells.has_canonical_format = True
    read_only(cells.indptr)
    return cells
