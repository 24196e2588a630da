"""Arithmetic on a `TextMatrix`, with R's rule that a vector runs down the rows."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError
from lsa_port.matrix.cells import Cells, cells_from, densified, rows_scaled
from lsa_port.matrix.labels import is_named, positions_of, values_by_name
from lsa_port.matrix.parts import Held, cellwise, changed, whole
from lsa_port.matrix.recipe import Recipe
from lsa_port.memory import require_floats

_SPARSE_OPERATIONS = {
    np.add: lambda left, right: left + right,
    np.subtract: lambda left, right: left - right,
    np.multiply: lambda left, right: left.multiply(right),
}


@dataclass(frozen=True)
class Operand:
    """The parts of a `TextMatrix` that arithmetic needs."""

    held: Held
    terms: pd.Index
    docs: pd.Index
    recipe: Recipe

    ndim = 2

    @property
    def cells(self) -> Cells:
        return whole(self.held)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.terms), len(self.docs)


def elementwise(ufunc: np.ufunc, m: Operand, other: Any, m_first: bool) -> tuple[Held, Recipe]:
    """The cells and recipe of ``ufunc(m, other)``, or of ``ufunc(other, m)``."""

    def apply(own: Any, others: Any) -> Any:
        return ufunc(own, others) if m_first else ufunc(others, own)

    operand = _aligned(m, other)
    if operand.ndim < 2 and (ufunc is np.multiply or (ufunc is np.divide and m_first)):
        with np.errstate(all="ignore"):
            factors = np.broadcast_to(apply(1.0, operand), len(m.terms))
        require_finite_factors(factors, m.terms)
        scaled = changed(m.held, lambda part: rows_scaled(part, factors))
        return scaled, m.recipe.after_scaling(m.terms, factors)

    recipe = m.recipe.lost(f"its cells went through {ufunc.__name__}")
    if operand.ndim == 0:
        return cellwise(m.held, lambda cells: apply(cells, operand)), recipe
    if operand.ndim == 1:
        return apply(densified(m.cells), operand[:, None]), recipe
    if sparse.issparse(m.cells) and sparse.issparse(operand) and ufunc in _SPARSE_OPERATIONS:
        pair = (m.cells, operand) if m_first else (operand, m.cells)
        return _SPARSE_OPERATIONS[ufunc](*pair), recipe
    if sparse.issparse(m.cells) and operand.shape[0] == 1:
        with np.errstate(all="ignore"):
            keeps_zeros = not apply(0.0, densified(operand)).any()
        if keeps_zeros:
            cells = m.cells.copy()
            per_cell = np.repeat(densified(operand)[0], np.diff(cells.indptr))  # type: ignore[union-attr]
            cells.data = apply(cells.data, per_cell)  # type: ignore[misc]
            return cells, recipe
    return apply(densified(m.cells), densified(operand)), recipe


def require_finite_factors(factors: np.ndarray, terms: pd.Index) -> None:
    if not np.isfinite(factors).all():
        term = terms[np.isfinite(factors).argmin()]
        raise LsaError(f"The factor for the term {term!r} is missing or infinite.")


def _aligned(m: Operand, other: Any) -> Cells:
    """``other`` as a number, one value for each term, or cells in the order of ``m``."""
    if isinstance(other, pd.Series) and is_named(other.index):
        if m.docs.isin(other.index).all() and not m.terms.isin(other.index).all():
            raise LsaError(
                "A vector applies to the terms, and this one names the documents. "
                "To apply it to the documents, pass vector[m.docs].to_numpy()[None, :]."
            )
        return values_by_name(other, m.terms, "term", "The vector")
    if isinstance(other, Operand):
        _require_shape(m, other.shape, [m.shape])
        cells = other.cells
        if not other.terms.equals(m.terms):
            cells = cells[positions_of(m.terms, other.terms, "term"), :]
        # As in R, documents with other names pair up by position.
        if not other.docs.equals(m.docs) and m.docs.isin(other.docs).all():
            cells = cells[:, other.docs.get_indexer(m.docs)]
        return cells
    operand = cells_from(other) if sparse.issparse(other) else _floats(other)
    terms, docs = m.shape
    _require_shape(m, operand.shape, [(), (terms,), (terms, 1), (1, docs), (terms, docs)])
    return densified(operand)[:, 0] if operand.shape == (terms, 1) != m.shape else operand


def _floats(values: Any) -> np.ndarray:
    # NumPy would take None for NaN, and "2" for 2.
    if values is not None and not isinstance(values, str):
        with suppress(TypeError, ValueError):
            return np.asarray(values, dtype=np.float64)
    raise LsaError(f"Cannot calculate with a matrix and a {type(values).__name__}.")


def _require_shape(m: Operand, shape: tuple[int, ...], allowed: list[tuple[int, ...]]) -> None:
    if shape not in allowed:
        raise LsaError(
            f"The matrix has {len(m.terms):,} terms and {len(m.docs):,} documents, and the other "
            f"operand has the shape {shape}. A vector needs one value for each term."
        )


def product(left: Any, right: Any) -> pd.DataFrame | pd.Series:
    """The matrix product, matched by name along the shared axis where both sides have names."""
    left_cells, row_names, left_inner = _parts(left, vector_is_row=True)
    right_cells, right_inner, column_names = _parts(right, vector_is_row=False)
    if left_cells.shape[1] != right_cells.shape[0]:
        raise LsaError(f"Cannot multiply the shapes {left_cells.shape} and {right_cells.shape}.")
    if is_named(left_inner) and is_named(right_inner) and not left_inner.equals(right_inner):
        order = right_inner.get_indexer(left_inner)
        if (order < 0).any():
            raise LsaError(f"Only the left side has {left_inner[order.argmin()]!r}.")
        right_cells = right_cells[order, :]
    require_floats(
        len(row_names) * len(column_names), "This product", "Multiply the to_scipy() forms instead."
    )
    table = pd.DataFrame(densified(left_cells @ right_cells), row_names, column_names, copy=False)
    if np.ndim(right) == 1:
        return table.iloc[:, 0].rename(None)
    return table.iloc[0].rename(None) if np.ndim(left) == 1 else table


def _parts(operand: Any, vector_is_row: bool) -> tuple[Cells, pd.Index, pd.Index]:
    if isinstance(operand, Operand):
        return operand.cells, operand.terms, operand.docs
    if sparse.issparse(operand):
        return cells_from(operand), *map(pd.RangeIndex, operand.shape)  # type: ignore[return-value]
    if np.ndim(operand) not in (1, 2):
        raise LsaError("@ takes a matrix or a vector on each side. For a number, use *.")
    table = pd.DataFrame(operand)
    if np.ndim(operand) == 1 and vector_is_row:
        table = table.T
    return _floats(table), table.index, table.columns
