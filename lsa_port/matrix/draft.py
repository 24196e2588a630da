"""Counts as they come from the texts, before it is known which rows stay and in what order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from scipy import sparse

from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.parts import Held
from lsa_port.matrix.word_stream import counting_pool
from lsa_port.memory import fits_in_memory

# A cell takes 12 bytes. A study holds it as counted, trimmed, weighted and indexed, and weighting
# and fitting make several copies more.
_BYTES_FOR_CELL = 128
_CELLS_WORTH_SHARING = 2**20

_Change = Callable[[sparse.csc_array], sparse.csc_array]


def collected(parts: Iterator[sparse.csc_array], texts: int) -> list[sparse.csc_array] | DiskMatrix:
    """``parts``, on disk as soon as they show that the work on all the ``texts`` would not fit."""
    held: deque[sparse.csc_array] = deque()
    cells = columns = judged = 0
    for part in parts:
        held.append(part)
        cells, columns = cells + part.nnz, columns + part.shape[1]
        # Asking the system after every part would take a tenth of the time.
        if cells < 1.5 * judged:
            continue
        judged = cells
        if not fits_in_memory(_BYTES_FOR_CELL * cells * max(texts / max(columns, 1), 1)):
            return DiskMatrix(chain((held.popleft() for _ in range(len(held))), parts))
    return list(held)


@dataclass(frozen=True)
class Draft:
    """Terms × texts. Changes are made only as the parts are read, so none copies the whole."""

    counted: list[sparse.csc_array] | DiskMatrix
    """Consecutive columns, of any type of number, and only as high as they need to be."""
    height: int
    changes: tuple[_Change, ...] = ()

    def moved(self, rows: np.ndarray, height: int) -> Draft:
        """With each row added to the one that ``rows`` gives for it, or dropped for -1."""
        rows = rows.astype(np.int32)

        def move(part: sparse.csc_array) -> sparse.csc_array:
            indices = rows.take(part.indices)
            content = (part.data * (indices >= 0), indices.clip(0), part.indptr.copy())
            part = sparse.csc_array(content, shape=(max(height, 1), part.shape[1]))
            part.eliminate_zeros()
            part.sum_duplicates()
            return part if height else part[:0]

        return replace(self, height=height, changes=(*self.changes, move))

    def changed(self, change: _Change) -> Draft:
        """``change`` may drop cells from a part, but not alter the one that it is given."""
        return replace(self, changes=(*self.changes, change))

    def occupancy(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the number of texts that have a count in it, and the first of them."""
        texts, firsts, done = np.zeros(self.height, np.intp), np.full(self.height, 2**62), 0
        for part in self._parts():
            rows = part.indices.astype(np.intp)
            new = np.flatnonzero(texts.take(rows) == 0)
            np.minimum.at(firsts, rows[new], done + np.searchsorted(part.indptr, new, "right") - 1)
            np.add.at(texts, rows, 1)
            done += part.shape[1]
        return texts, firsts

    def finished(self) -> Held:
        """The counts, on disk if they did not fit in memory."""
        if isinstance(self.counted, list):
            return self.in_memory()
        return DiskMatrix(map(self._at_full_height, self._parts()))

    def in_memory(self) -> sparse.csc_array:
        most, end, sizes = self._cells_counted(), 0, [np.zeros(1, np.int64)]
        values, rows = np.empty(most), np.empty(most, np.int32)
        for part in self._parts():
            values[end : end + part.nnz], rows[end : end + part.nnz] = part.data, part.indices
            end += part.nnz
            sizes.append(np.diff(part.indptr))
        starts = np.concatenate(sizes).cumsum().astype(np.int32 if end < 2**31 else np.int64)
        content = (values[:end], rows[:end], starts)
        return sparse.csc_array(content, shape=(self.height, len(starts) - 1))

    def _cells_counted(self) -> int:
        counted = self.counted
        return sum(part.nnz for part in counted) if isinstance(counted, list) else counted.nnz

    def _parts(self) -> Iterator[sparse.csc_array]:
        counted = self.counted
        parts: Iterable[sparse.csc_array] = (
            counted if isinstance(counted, list) else counted.parts()
        )
        if not self.changes or self._cells_counted() < _CELLS_WORTH_SHARING:
            yield from map(self._with_changes, parts)
            return
        with counting_pool() as pool:
            yield from pool.map_ahead(self._with_changes, parts)

    def _with_changes(self, part: sparse.csc_array) -> sparse.csc_array:
        for change in self.changes:
            part = change(part)
        return part

    def _at_full_height(self, part: sparse.csc_array) -> sparse.csc_array:
        content = (part.data, part.indices, part.indptr)
        return sparse.csc_array(content, shape=(self.height, part.shape[1]))
