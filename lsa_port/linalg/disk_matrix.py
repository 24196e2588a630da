"""A sparse matrix on disk, to be worked through in parts of consecutive columns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from lsa_port.core.disk import DiskArray

CELLS_IN_PART = 2**22


class DiskMatrix:
    """The columns of ``parts`` side by side, as float64. It is as high as the highest of them."""

    def __init__(self, parts: Iterable[sparse.csc_array]) -> None:
        self._values, self._rows = DiskArray(np.float64), DiskArray(np.int32)
        height, sizes = 0, [np.zeros(1, np.int64)]
        for part in parts:
            self._values.append(part.data)
            self._rows.append(part.indices)
            sizes.append(np.diff(part.indptr))
            height = max(height, part.shape[0])
        self.starts = np.concatenate(sizes).cumsum()
        """Where the cells of each column start, and where the last ones end."""
        self.shape, self.nnz = (height, len(self.starts) - 1), len(self._values)

    def __reduce__(self) -> tuple[type, tuple[list[sparse.csc_array]]]:
        return DiskMatrix, ([self.columns()],)

    def parts(self) -> Iterator[sparse.csc_array]:
        """Read-only matrices of about `CELLS_IN_PART` cells, each mapped while it is in use."""
        return (self.columns(*span) for span in pairwise(_edges(self.starts)))

    def columns(self, start: int = 0, stop: int | None = None) -> sparse.csc_array:
        """Consecutive columns, by default all, as a read-only matrix that is mapped from disk."""
        starts = self.starts[start : None if stop is None else stop + 1]
        cells, starts = (int(starts[0]), int(starts[-1])), starts - starts[0]
        if starts[-1] <= np.iinfo(np.int32).max:
            starts = starts.astype(np.int32)
        content = (self._values.rows(*cells), self._rows.rows(*cells), starts)
        return sparse.csc_array(content, shape=(self.shape[0], len(starts) - 1))

    def transformed(self, change: Callable[[sparse.csc_array], sparse.csc_array]) -> "DiskMatrix":
        """The matrix of ``change`` applied to each part."""
        return DiskMatrix(map(change, self.parts()))

    def transposed(self) -> "DiskMatrix":
        """Each part is cut into bands of rows, and then the pieces of each band are joined."""
        sizes = np.zeros(self.shape[0] + 1, np.int64)
        for part in self.parts():
            np.add.at(sizes[1:], part.indices, 1)
        edges, first_column = _edges(sizes.cumsum()), 0
        cell = np.dtype([("row", np.int32), ("column", np.int32), ("value", np.float64)])
        pieces, cuts = DiskArray(cell), []
        for part in self.parts():
            by_row = part.tocsr()
            cuts.append((len(pieces) + by_row.indptr[edges].astype(np.int64)).tolist())
            found = by_row.tocoo()
            pieces.append(
                np.rec.fromarrays([found.row, found.col + first_column, found.data], cell)
            )
            first_column += part.shape[1]

        def band(at: int) -> sparse.csc_array:
            cells = np.concatenate([pieces.rows(each[at], each[at + 1]) for each in cuts])
            places = (cells["column"], cells["row"] - edges[at])
            return sparse.csc_array(
                (cells["value"], places), (first_column, edges[at + 1] - edges[at])
            )

        return DiskMatrix(map(band, range(len(edges) - 1)))


def _edges(starts: np.ndarray) -> list[int]:
    """Where to cut lines whose cells have these ``starts`` into parts, with both ends."""
    inner = np.searchsorted(starts, np.arange(CELLS_IN_PART, starts[-1], CELLS_IN_PART))
    return np.unique([0, *inner, len(starts) - 1]).tolist()
