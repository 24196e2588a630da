"""Cells in memory or on disk, worked through as blocks of consecutive columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np
from scipy import sparse

from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.cells import Cells, keeps_zeros, mapped, read_only, sealed

Held: TypeAlias = Cells | DiskMatrix


def parts_of(held: Held) -> Iterator[Cells]:
    """Consecutive blocks of columns. Cells in memory are one."""
    if not isinstance(held, DiskMatrix):
        return iter([held])
    return map(_marked_as_sealed, held.parts())


def whole(held: Held) -> Cells:
    """All the cells. Those on disk are mapped for as long as the result is in use."""
    return _marked_as_sealed(held.columns()) if isinstance(held, DiskMatrix) else held


def changed(held: Held, change: Callable[[Cells], Cells]) -> Held:
    """The result of a change that treats each column on its own, and keeps sparse cells sparse."""
    if not isinstance(held, DiskMatrix):
        return change(held)
    return _on_disk(map(change, parts_of(held)))


def cellwise(held: Held, function: Callable[[np.ndarray], np.ndarray]) -> Held:
    """``function`` of every cell."""
    held = held if keeps_zeros(function) else whole(held)
    return changed(held, lambda part: mapped(part, function))


def side_by_side(blocks: Sequence[Held]) -> Held:
    """The columns of all the blocks, on disk if one of them is."""
    if any(isinstance(block, DiskMatrix) for block in blocks):
        return _on_disk(sparse.csc_array(part) for block in blocks for part in parts_of(block))
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack([sparse.csc_array(block) for block in blocks], format="csc")
    return np.hstack(list(map(whole, blocks)))


def for_each_row(held: Held, total: Callable[[Cells], np.ndarray]) -> np.ndarray:
    """A ``total`` along each row, added up over the parts."""
    return reduce(np.add, map(total, parts_of(held)))


def for_each_column(held: Held, measure: Callable[[Cells], np.ndarray]) -> np.ndarray:
    return np.concatenate(list(map(measure, parts_of(held))))


def columns_taken(held: Held, columns: np.ndarray) -> Held:
    """The given columns in the given order."""
    if not isinstance(held, DiskMatrix):
        return held[:, columns]
    if not len(columns):
        return sparse.csc_array((held.shape[0], 0))

    def by_part(positions: np.ndarray, cells_before: np.ndarray) -> list[np.ndarray]:
        numbers = cells_before // disk_matrix.CELLS_IN_PART
        return np.split(positions, np.flatnonzero(np.diff(numbers)) + 1)

    def part_of(wanted: np.ndarray) -> sparse.csc_array:
        distinct, order = np.unique(wanted, return_inverse=True)
        near = by_part(distinct, held.starts[distinct])
        blocks = [held.columns(some[0], some[-1] + 1)[:, some - some[0]] for some in near]
        return sparse.hstack(blocks, format="csc")[:, order]

    sizes = held.starts[columns + 1] - held.starts[columns]
    groups = by_part(columns, np.cumsum(sizes) - sizes)
    return part_of(columns) if len(groups) == 1 else _on_disk(map(part_of, groups))


def _on_disk(parts: Iterable[Cells]) -> DiskMatrix:
    return DiskMatrix(map(sealed, parts))


def _marked_as_sealed(cells: sparse.csc_array) -> sparse.csc_array:
    """Cells that were sealed before they were written, so that SciPy need not read them to know."""
    cells.has_canonical_format = True
    read_only(cells.indptr)
    return cells
