"""Brings new documents into the form of those that something was fitted on."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, silent
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.cells import changed
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix, encoded


def over_terms(values: MatrixLike, terms: pd.Index) -> TextMatrix:
    """``values`` with exactly these rows: matched by name if it has names, else by position."""
    m = as_matrix(values)
    has_names = isinstance(values, pd.Series | pd.DataFrame) and is_named(values.index)
    if has_names or isinstance(values, TextMatrix):
        return m.over(terms)
    if len(m.terms) != len(terms):
        raise LsaError(f"The matrix has {len(m.terms):,} unnamed rows for {len(terms):,} terms.")
    return m.with_cells(m._held, m.recipe, terms)


def conformed(new: Any, encoder: Encoder, progress: Progress = silent) -> TextMatrix:
    """Texts or a matrix as columns over the encoder's terms, weighted by its recipe.

    Texts and matrices of plain counts are weighted here. A matrix that is already weighted is
    taken as it is, unless its recipe shows that it was weighted in another way.
    """
    if not is_matrix(new):
        return encoded(new, encoder, progress)
    m = over_terms(new, encoder.terms)
    m.require_finite()
    recipe = encoder.recipe
    if recipe.unknown or m.recipe.unknown:
        return m
    if m.recipe.is_weighted:
        _require_same_weighting(m, encoder)
        return m
    if not recipe.is_weighted:
        return m
    m = (new if isinstance(new, TextMatrix) else m).over(encoder.counted_terms)
    m.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
    return m.with_cells(changed(m._held, encoder.weighted), recipe, encoder.terms)


def result_index(new: Any, names: pd.Index) -> pd.Index:
    """The index for results on ``new``. A Series of texts keeps its own, so that they align."""
    return new.index if isinstance(new, pd.Series) and not is_matrix(new) else names


def is_matrix(new: Any) -> bool:
    if isinstance(new, pd.Series | np.ndarray):
        # pandas gives a column of blank answers a numeric type.
        return pd.api.types.is_numeric_dtype(new.dtype) and not pd.isna(new).all()
    return isinstance(new, TextMatrix | pd.DataFrame) or sparse.issparse(new)


def _require_same_weighting(m: TextMatrix, encoder: Encoder) -> None:
    own, fitted = m.recipe, encoder.recipe
    same = own.describe() == fitted.describe()
    if same and own is not fitted and own.global_weights is not None:
        ours, theirs = own.global_weights.align(fitted.global_weights, join="inner")
        same = np.allclose(ours, theirs, rtol=1e-9, atol=0)
    if not same:
        raise LsaError(
            f"This matrix was weighted on its own ({own.describe()}), not as the training matrix "
            f"was ({fitted.describe()}). Pass the texts or their plain counts instead."
        )


# GATHERED from study.deferred: Weights saved counts only as far as they are used, so that a large
# study opens at once.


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
