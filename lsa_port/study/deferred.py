"""Weights saved counts only as far as they are used, so that a large study opens at once."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from scipy import sparse

from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.encoder import Encoder


def conformed_on_use(counts: TextMatrix, encoder: Encoder) -> TextMatrix:
    """The same matrix as `conformed` gives."""
    weights = encoder._global_weights
    keeps_every_cell = (
        encoder.recipe.is_weighted
        and not (counts.recipe.is_weighted or counts.recipe.unknown)
        and counts.terms.equals(encoder.terms)
        and counts.terms.equals(encoder.counted_terms)
        and (weights is None or weights.all())
    )
    if counts._disk is None or not keeps_every_cell:
        return conformed(counts, encoder)
    counts.require_finite()
    counts.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
    return counts.with_cells(_Deferred(counts._disk, encoder.weighted), encoder.recipe)


class _Deferred(DiskMatrix):
    """``source`` after a ``change`` of its values, but not of which cells have one.

    Columns are changed as they are read. Once that has cost as much as changing them all, the
    whole result is written out.
    """

    def __init__(self, source: DiskMatrix, change: Callable[[Any], Any]) -> None:
        self._source, self._change, self._cells_read = source, change, 0
        self.starts, self.shape, self.nnz = source.starts, source.shape, source.nnz

    def columns(self, start: int = 0, stop: int | None = None) -> sparse.csc_array:
        self._cells_read += int(self.starts[-1 if stop is None else stop] - self.starts[start])
        if self._cells_read >= self.nnz:
            return self._written.columns(start, stop)
        return self._change(self._source.columns(start, stop))

    @cached_property
    def _written(self) -> DiskMatrix:
        return self._source.transformed(self._change)
