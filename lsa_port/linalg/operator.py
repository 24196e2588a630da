"""A tall sparse matrix as the solver sees it, and the meter by which the solver reports."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from lsa_port.core.disk import disk_zeros
from lsa_port.core.errors import Message, Setting
from lsa_port.core.memory import needs_mapping, require_floats
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.kernel import LANES, empty_block
from lsa_port.linalg.products import SparseRows, busy_columns
from lsa_port.linalg.threads import ThreadPool

# Starting and ending a row takes about as long as this many of its cells.
_CELLS_PER_ROW = 2


class Meter:
    """Reports the steps of a job whose length is not known when it starts."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress = check_progress(progress)
        self._done = self._start = self._end = 0.0

    def begin(self, share_of_rest: float) -> None:
        """Start a step that is expected to take this share of the remaining time."""
        self._start = self._done
        self._end = 1 - (1 - self._done) * (1 - share_of_rest)
        self.report(0.0)

    def report(self, share_of_step: float = 0.0) -> None:
        """Call the callback, which may raise to cancel."""
        reached = self._end - (self._end - self._start) * (1 - share_of_step)
        self._done = max(self._done, reached)
        self._progress("Fitting the space", self._done)

    def finish(self) -> None:
        """Report that all is done."""
        self.begin(1.0)
        self.report(1.0)


def require_space(floats: int, k: int) -> None:
    fewer = Setting("dims", 100 if k > 100 else max(1, k // 2))
    require_floats(
        floats,
        f"A space of {k:,} dimensions for this matrix",
        Message("Ask for fewer dimensions, such as ", fewer, "."),
    )


class Operator:
    """The rows of a CSR matrix, or the columns of a `DiskMatrix` taken as rows."""

    def __init__(self, a: sparse.csr_array | DiskMatrix, pool: ThreadPool) -> None:
        self.pool, self._a, self.is_on_disk = pool, a, isinstance(a, DiskMatrix)
        self.shape: tuple[int, int] = a.shape[::-1] if self.is_on_disk else a.shape
        self.starts: np.ndarray = a.starts if isinstance(a, DiskMatrix) else a.indptr
        # Each thread maps one span of a matrix on disk at a time.
        each = math.ceil(a.nnz / (pool.size * disk_matrix.CELLS_IN_PART)) if self.is_on_disk else 1
        self._spans = self.spans(pool.size * each)
        self._shares = [self._spans[i * each : (i + 1) * each] for i in range(pool.size)]
        self._kept: dict[tuple[int, int], SparseRows] = {}
        self.maps_vectors = False
        """Whether the solver's vectors, too, are on disk."""
        self._blocks: list[np.ndarray] = []

    def spans(self, count: int) -> list[tuple[int, int]]:
        """The first row and the end of ``count`` runs of rows that are equally much work."""
        work = self.starts + _CELLS_PER_ROW * np.arange(len(self.starts))
        inner = np.searchsorted(work, np.linspace(0, work[-1], count + 1)[1:-1]).tolist()
        return list(pairwise([0, *inner, self.shape[0]]))

    def rows(self, start: int, stop: int) -> sparse.csr_array:
        if isinstance(self._a, DiskMatrix):
            return self._a.columns(start, stop).T
        return self._a if stop - start == self.shape[0] else self._a[start:stop]

    def parts(self) -> Iterator[sparse.csr_array]:
        """Runs of rows that fit in memory, in order."""
        spans = self._spans if self.is_on_disk else [(0, self.shape[0])]
        return (self.rows(*span) for span in spans)

    @cached_property
    def busy(self) -> np.ndarray:
        return busy_columns(self.parts(), self.shape[1])

    def gram_times(self, vectors: np.ndarray) -> np.ndarray:
        """``vectors @ a.T @ a`` for up to `LANES` rows, in their precision.

        The next call overwrites the result.
        """
        count, n = vectors.shape
        if not self._blocks or self._blocks[0].dtype != vectors.dtype:
            self.release()
            self._blocks = [empty_block(n, vectors.dtype) for _ in range(self.pool.size + 1)]
        x, *sums = self._blocks

        def lay_out(panel: slice) -> None:
            x[panel, :count], x[panel, count:] = vectors[:, panel].T, 0

        self.pool.over_panels(lay_out, n, LANES)
        self._sum_gram_products(x, sums)
        return sums[0][:, :count].T

    def _sum_gram_products(self, x: np.ndarray, sums: list[np.ndarray]) -> None:
        """Leave ``a.T @ a @ x`` in the first of ``sums``, of which each thread has one."""
        busy = self.busy

        def multiply(thread: int) -> None:
            sums[thread].fill(0)
            for span in self._shares[thread]:
                self._kernel_rows(*span).add_gram_product(x, sums[thread], busy)

        def add(panel: slice) -> None:
            for other in sums[1:]:
                sums[0][panel] += other[panel]

        self.pool.map(multiply, range(self.pool.size))
        self.pool.over_panels(add, len(x), LANES)

    def release(self) -> None:
        """Give back the memory of the blocks that `gram_times` works in."""
        self._blocks = []

    def times(self, vectors: np.ndarray, factors: np.ndarray, meter: Meter) -> np.ndarray:
        """``a @ (vectors * factors)``, which is on disk if ``a`` is."""
        shape = (self.shape[0], len(factors))
        out = disk_zeros(shape, np.float64) if self.is_on_disk else np.empty(shape)
        x = empty_block(len(vectors), np.float64)

        def lay_out(block: slice, at: slice) -> None:
            scaled = vectors[at, block] * factors[block]
            x[at, : scaled.shape[1]], x[at, scaled.shape[1] :] = scaled, 0

        def multiply(first: int, share: list[tuple[int, int]]) -> None:
            for start, stop in share:
                self._kernel_rows(start, stop).multiply(x, out[start:stop], first)

        for first in range(0, len(factors), LANES):
            self.pool.over_panels(partial(lay_out, slice(first, first + LANES)), len(x), 8 * LANES)
            self.pool.map(partial(multiply, first), self._shares)
            meter.report(min(1.0, (first + LANES) / len(factors)))
        return out

    def require_room(self, floats: int, in_vectors: int, k: int) -> None:
        """Refuse a search that cannot fit. The vectors of a matrix on disk may go there too."""
        self.maps_vectors = self.is_on_disk and needs_mapping(8 * (floats + in_vectors))
        require_space(floats if self.maps_vectors else floats + in_vectors, k)

    def empty(self, shape: tuple[int, int], dtype: DTypeLike) -> np.ndarray:
        """An array of long vectors, to fill."""
        return disk_zeros(shape, dtype) if self.maps_vectors else np.empty(shape, dtype)

    def _kernel_rows(self, start: int, stop: int) -> SparseRows:
        """Rows in memory are checked once. Those on disk are mapped only while they are in use."""
        if self.is_on_disk:
            return SparseRows(self.rows(start, stop))
        if (start, stop) not in self._kept:
            self._kept[start, stop] = SparseRows(self._a, start, stop)
        return self._kept[start, stop]
