"""Gathers counts text by text, and renumbers their rows, without a second copy of them."""

from array import array
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

NO_ROW = -1

_CELLS_IN_BAND = 2**17


class Block(NamedTuple):
    """The row and the count of each cell of some texts, and how many cells each text has."""

    rows: np.ndarray
    counts: np.ndarray
    sizes: np.ndarray


class BlockStore(Protocol):
    def append(self, block: Block, /) -> None: ...

    def clear(self) -> None: ...


class Columns:
    """Blocks in memory, end to end in the very arrays that their matrix will have."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._arrays: list[array] = [array("i"), array("d"), array("q")]

    def append(self, block: Block) -> None:
        for kept, new in zip(self._arrays, block, strict=True):
            kept.frombytes(np.ascontiguousarray(new, kept.typecode).view(np.uint8).data)

    def cells(self, height: int) -> sparse.csc_array:
        block = Block(*(np.frombuffer(each, each.typecode) for each in self._arrays))
        return as_cells(block, height)


def as_cells(block: Block, height: int) -> sparse.csc_array:
    starts = np.append(0, block.sizes.cumsum())
    if starts[-1] <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)
    content = (block.counts.astype(np.float64, copy=False), block.rows, starts)
    return sparse.csc_array(content, shape=(height, len(block.sizes)))


def move_rows(cells: sparse.csc_array, targets: np.ndarray, height: int) -> sparse.csc_array:
    """Each row goes to its target, or for `NO_ROW` goes away. Rows that meet are added.

    The result is sorted, and takes over the arrays of ``cells``.
    """
    targets, starts, end = targets.astype(cells.indices.dtype), np.zeros_like(cells.indptr), 0
    for first, last in _bands(cells):
        edges = cells.indptr[first : last + 1]
        rows = targets.take(cells.indices[edges[0] : edges[-1]])
        counts = cells.data[edges[0] : edges[-1]] * (rows != NO_ROW)
        band = sparse.csc_array((counts, rows.clip(0), edges - edges[0]), (height, last - first))
        band.eliminate_zeros()
        band.sum_duplicates()
        starts[first + 1 : last + 1] = band.indptr[1:] + np.int64(end)
        kept = slice(end, end := end + band.nnz)
        cells.indices[kept], cells.data[kept] = band.indices, band.data
    content = (cells.data[:end], cells.indices[:end], starts)
    return sparse.csc_array(content, shape=(height, cells.shape[1]))


def first_columns(cells: sparse.csc_array) -> np.ndarray:
    """For each row its first column with a cell, or the number of columns."""
    found = np.full(cells.shape[0], cells.shape[1])
    for first, last in _bands(cells):
        edges = cells.indptr[first : last + 1]
        columns = np.repeat(np.arange(first, last), np.diff(edges))
        np.minimum.at(found, cells.indices[edges[0] : edges[-1]], columns)
    return found


def _bands(cells: sparse.csc_array) -> Iterator[tuple[int, int]]:
    inner = np.searchsorted(cells.indptr, np.arange(0, cells.nnz, _CELLS_IN_BAND))
    return pairwise(np.unique([0, *inner.tolist(), cells.shape[1]]).tolist())
