"""The numbers in a matrix, sparse or dense, without their names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix

Cells: TypeAlias = np.ndarray | sparse.csc_array
"""Float64 and read-only. A sparse one is sorted and stores no zero."""


def cells_from(values: Any) -> Cells:
    """A private copy of a user's array, nested list or sparse matrix."""
    if not sparse.issparse(values):
        try:
            values = np.asarray(values)
            values = values if np.iscomplexobj(values) else values.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise LsaError(f"A matrix is rows of numbers, all of one length: {error}.") from error
    if np.iscomplexobj(values):
        raise LsaError("A matrix holds real numbers, and this one holds complex numbers.")
    if values.ndim == 1:
        values = values.reshape(-1, 1)
    if values.ndim != 2:
        raise LsaError(f"A matrix has rows and columns, and this has {values.ndim} dimensions.")
    if sparse.issparse(values) or np.count_nonzero(values) < values.size / 2:
        return sealed(sparse.csc_array(values, dtype=np.float64, copy=True))
    return sealed(values)


def sealed(cells: Any) -> Cells:
    """``cells``, which nobody else may change, in canonical form and read-only."""
    if not sparse.issparse(cells):
        return read_only(np.asarray(cells, dtype=np.float64))
    cells = sparse.csc_array(cells, dtype=np.float64)
    if not (cells.has_canonical_format and cells.data.all()):
        cells = cells.copy()
        cells.sum_duplicates()
        cells.eliminate_zeros()
    for buffer in (cells.data, cells.indices, cells.indptr):
        read_only(buffer)
    return cells


def read_only(array: np.ndarray) -> np.ndarray:
    array.flags.writeable = False
    return array


def stored(cells: Cells) -> np.ndarray:
    """All the values that can differ from zero."""
    return cells if isinstance(cells, np.ndarray) else cells.data


def densified(cells: Cells) -> np.ndarray:
    if isinstance(cells, np.ndarray):
        return cells
    rows, columns = cells.shape
    require_floats(
        rows * columns,
        f"A dense {rows:,} × {columns:,} matrix",
        "Use m.to_scipy(), or take a part such as m[:100, :100].",
    )
    return cells.toarray()


def with_data(cells: sparse.csc_array, data: np.ndarray) -> sparse.csc_array:
    """The same pattern of cells holding other values."""
    return sparse.csc_array((data, cells.indices, cells.indptr), shape=cells.shape)


def keeps_zeros(function: Callable[[np.ndarray], np.ndarray]) -> bool:
    with np.errstate(all="ignore"):
        return bool(function(np.zeros(1))[0] == 0)


def mapped(cells: Cells, function: Callable[[np.ndarray], np.ndarray]) -> Cells:
    """``function`` of every cell. The result stays sparse if zero stays zero."""
    if isinstance(cells, np.ndarray) or not keeps_zeros(function):
        return function(densified(cells))
    return with_data(cells, function(cells.data).astype(np.float64, copy=False))


def scale_rows(cells: Cells, factors: np.ndarray) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells * factors[:, None]
    return with_data(cells, cells.data * factors[cells.indices])


def scale_columns(cells: Cells, factors: np.ndarray) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells * factors
    return with_data(cells, cells.data * np.repeat(factors, np.diff(cells.indptr)))


def rows_taken(cells: Cells, rows: np.ndarray) -> Cells:
    """The given rows in the given order, with a row of zeros for each -1."""
    found = np.flatnonzero(rows >= 0)
    if isinstance(cells, np.ndarray):
        taken = np.zeros((len(rows), cells.shape[1]))
        taken[found] = cells[rows[found]]
        return taken
    part = cells[rows[found], :]
    if len(found) == len(rows):
        return part
    indices = found.astype(part.indices.dtype)[part.indices]
    return sparse.csc_array((part.data, indices, part.indptr), shape=(len(rows), cells.shape[1]))


def column_norms(cells: Cells) -> np.ndarray:
    # Scaling first keeps the squares of very large and very small cells in range.
    scale = np.abs(stored(cells)).max(initial=0) or 1.0
    return scale * np.sqrt(mapped(cells, lambda x: np.square(x / scale)).sum(axis=0))


def column_groups(cells: Cells) -> np.ndarray:
    """A number for each column, shared by equal ones, in the order of their first appearance."""
    if isinstance(cells, np.ndarray):
        contents = (column.tobytes() for column in cells.T)
    else:
        cells = cells.tocsc()
        spans = (slice(*ends) for ends in pairwise(cells.indptr.tolist()))
        contents = (cells.indices[at].tobytes() + cells.data[at].tobytes() for at in spans)
    numbers: dict[bytes, int] = {}
    return np.fromiter((numbers.setdefault(each, len(numbers)) for each in contents), np.intp)


def is_ordinary(lengths: np.ndarray) -> np.ndarray:
    """Where a length from plain squares has lost nothing to the range of a float."""
    return (lengths > 1e-100) & (lengths < 1e100)


def first_position(
    cells: Cells, test: Callable[[np.ndarray], np.ndarray]
) -> tuple[int, int] | None:
    """The row and column of a non-zero cell that passes ``test``, if there is one."""
    passes = test(stored(cells))
    if not passes.any():
        return None
    at = int(passes.argmax())
    if isinstance(cells, np.ndarray):
        return divmod(at, cells.shape[1])
    return int(cells.indices[at]), int(np.searchsorted(cells.indptr, at, side="right")) - 1


# GATHERED from matrix.parts: Cells in memory or on disk, worked through as blocks of consecutive
# columns.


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
