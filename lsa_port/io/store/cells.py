"""The record of a matrix's cells, which may be too many for memory."""

import numpy as np
from scipy import sparse

from lsa_port.io.store.container import Blocks, Reader, Record, Writer
from lsa_port.linalg.disk_matrix import CELLS_IN_PART, DiskMatrix
from lsa_port.matrix.cells import Cells, sealed
from lsa_port.matrix.parts import Held

_OUT_OF_PLACE = "the positions of the cells do not fit the matrix"


def write_cells(cells: Held, writer: Writer, name: str) -> Record:
    arrays: dict[str, np.ndarray | Blocks]
    if isinstance(cells, np.ndarray):
        arrays = {"dense": cells}
    elif isinstance(cells, DiskMatrix):
        shape = (cells.nnz,)
        arrays = {
            "data": Blocks(np.dtype(np.float64), shape, (part.data for part in cells.parts())),
            "indices": Blocks(np.dtype(np.int32), shape, (part.indices for part in cells.parts())),
            "indptr": cells.starts,
        }
    else:
        arrays = {"data": cells.data, "indices": cells.indices, "indptr": cells.indptr}
    return {key: writer.array(f"{name}/{key}", array) for key, array in arrays.items()}


def read_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Cells:
    if "dense" in record:
        return reader.array(record, "dense", ndim=2)
    data, rows = reader.array(record, "data"), reader.array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    _require_within(rows, shape[0])
    return _in_order(sparse.csc_array((data, rows, starts), shape=shape))


def read_held(record: Record, reader: Reader, shape: tuple[int, int]) -> Held:
    """As `read_cells`, but a large sparse matrix stays on disk."""
    if "dense" in record or not all(shape) or not reader.is_large(record, "data"):
        return read_cells(record, reader, shape)
    saved = _SavedMatrix(record, reader, shape)
    is_sealed = [
        _in_order(part).data.all() and part.data.dtype == np.float64 for part in saved.parts()
    ]
    return saved if all(is_sealed) else saved.transformed(sealed)


class _SavedMatrix(DiskMatrix):
    """Its cells are those in a saved file."""

    def __init__(self, record: Record, reader: Reader, shape: tuple[int, int]) -> None:
        values = reader.on_disk(record, "data")
        rows = reader.on_disk(record, "indices", kinds="i")
        for start in range(0, len(rows), CELLS_IN_PART):
            _require_within(rows.rows(start, min(start + CELLS_IN_PART, len(rows))), shape[0])
        self._values, self._rows = values, rows  # type: ignore[assignment]
        starts = _read_starts(record, reader, shape[1], len(values), len(rows))
        self.starts, self.shape, self.nnz = starts.astype(np.int64), shape, len(values)


# SciPy trusts the positions, and reads outside its memory if they are wrong.
def _read_starts(record: Record, reader: Reader, columns: int, *lengths: int) -> np.ndarray:
    starts = reader.array(record, "indptr", kinds="i")
    if not (
        len(starts) == columns + 1
        and starts[0] == 0
        and {int(starts[-1])} == set(lengths)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise ValueError(_OUT_OF_PLACE)
    return starts


def _require_within(rows: np.ndarray, height: int) -> None:
    if len(rows) and not 0 <= rows.min() <= rows.max() < height:
        raise ValueError(_OUT_OF_PLACE)


def _in_order(cells: sparse.csc_array) -> sparse.csc_array:
    if not cells.has_canonical_format:
        raise ValueError("cells are repeated or out of order")
    return cells
