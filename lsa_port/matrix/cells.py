"""The numbers of a matrix in memory, sparse or dense, without their names."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.linalg.norms import largest_magnitude

Cells: TypeAlias = np.ndarray | sparse.csc_array
"""Float64 and read-only. A sparse one is sorted and stores no zero."""


def cells_from(values: Any) -> Cells:
    """A private copy of a user's array, nested list or sparse matrix."""
    if not sparse.issparse(values):
        try:
            values = np.asarray(values)
            if not np.iscomplexobj(values):
                values = values.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise LsaError(f"A matrix is rows of numbers, all of one length: {error}.") from error
    if np.iscomplexobj(values):
        raise LsaError("A matrix holds real numbers, and this one holds complex numbers.")
    if values.ndim == 1:
        values = values.reshape(-1, 1)
    if values.ndim != 2:
        raise LsaError(f"A matrix has rows and columns, and this has {values.ndim} dimensions.")
    if sparse.issparse(values) or np.count_nonzero(values) < values.size / 2:
        return seal_cells(sparse.csc_array(values, dtype=np.float64, copy=True))
    return seal_cells(values)


def seal_cells(cells: Any) -> Cells:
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
    """The same array, which can no longer be written to."""
    array.flags.writeable = False
    return array


def stored_values(cells: Cells) -> np.ndarray:
    """All the values that can differ from zero."""
    return cells if isinstance(cells, np.ndarray) else cells.data


def to_dense(cells: Cells) -> np.ndarray:
    """``cells`` as an array, or a `TooLargeError` if that would not fit in memory."""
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
    """Whether ``function`` of 0 is 0, so that sparse cells stay sparse."""
    with np.errstate(all="ignore"):
        return bool(function(np.zeros(1))[0] == 0)


def map_values(cells: Cells, function: Callable[[np.ndarray], np.ndarray]) -> Cells:
    """``function`` of every cell. The result stays sparse if zero stays zero."""
    if isinstance(cells, np.ndarray) or not keeps_zeros(function):
        return function(to_dense(cells))
    return with_data(cells, function(cells.data).astype(np.float64, copy=False))


def scale_rows(cells: Cells, factors: np.ndarray) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells * factors[:, None]
    return with_data(cells, cells.data * factors[cells.indices])


def scale_columns(cells: Cells, factors: np.ndarray) -> Cells:
    if isinstance(cells, np.ndarray):
        return cells * factors
    return with_data(cells, cells.data * np.repeat(factors, np.diff(cells.indptr)))


def select_rows(cells: Cells, rows: np.ndarray) -> Cells:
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
    """The Euclidean length of each column."""
    # Scaling first keeps the squares of very large and very small cells in range.
    scale = largest_magnitude(stored_values(cells)) or 1.0
    return scale * np.sqrt(map_values(cells, lambda x: np.square(x / scale)).sum(axis=0))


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


def is_in_safe_range(lengths: np.ndarray) -> np.ndarray:
    """Where a length from plain squares has lost nothing to the range of a float."""
    return (lengths > 1e-100) & (lengths < 1e100)


def first_position(
    cells: Cells, test: Callable[[np.ndarray], np.ndarray]
) -> tuple[int, int] | None:
    """The row and column of a non-zero cell that passes ``test``, if there is one."""
    passes = test(stored_values(cells))
    if not passes.any():
        return None
    at = int(passes.argmax())
    if isinstance(cells, np.ndarray):
        return divmod(at, cells.shape[1])
    return int(cells.indices[at]), int(np.searchsorted(cells.indptr, at, side="right")) - 1
