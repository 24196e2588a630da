"""Arithmetic on a `TextMatrix`, with R's rule that a vector runs down the rows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.matrix.cells import (
    Cells,
    Held,
    cells_from,
    cellwise,
    changed,
    densified,
    rows_scaled,
    rows_taken,
    side_by_side,
    whole,
)
from lsa_port.matrix.labels import is_named, name_index, positions_of, values_by_name
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.corpus import made_unique, numbered, repeated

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


# GATHERED from matrix.operators: Hands Python's operators and NumPy's functions on a `TextMatrix`
# to `arithmetic`.


def operand_of(value: Any) -> Any:
    if isinstance(value, Operators):
        return Operand(value._held, value._terms, value._docs, value._recipe)
    return value


def _operator(ufunc: np.ufunc, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if isinstance(other, pd.DataFrame) and is_named(other.index):
            other = type(self)(other)
        result = elementwise(ufunc, operand_of(self), operand_of(other), not reflected)
        return self.with_cells(*result)

    return method


class Operators:
    """The methods of `TextMatrix` that calculate with its cells."""

    _held: Held
    _terms: pd.Index
    _docs: pd.Index
    _recipe: Recipe
    with_cells: Any

    # Makes pandas hand ``series * matrix`` to us.
    __pandas_priority__ = 5000

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc.nout != 1:
            arrays = (np.asarray(each) if isinstance(each, Operators) else each for each in inputs)
            return getattr(ufunc, method)(*arrays, **options)
        if ufunc is np.matmul:
            return product(*map(operand_of, inputs))
        if len(inputs) == 2:
            is_first = inputs[0] is self
            return _operator(ufunc, not is_first)(self, inputs[is_first])
        if ufunc is np.log1p:
            recipe = self._recipe.after_local("logtf")
        else:
            recipe = self._recipe.lost(f"its cells went through {ufunc.__name__}")
        return self.with_cells(cellwise(self._held, ufunc), recipe)

    __add__, __radd__ = _operator(np.add), _operator(np.add, reflected=True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, reflected=True)
    __mul__, __rmul__ = _operator(np.multiply), _operator(np.multiply, reflected=True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, reflected=True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, reflected=True)
    __and__, __or__ = _operator(np.logical_and), _operator(np.logical_or)
    __lt__, __le__ = _operator(np.less), _operator(np.less_equal)
    __gt__, __ge__ = _operator(np.greater), _operator(np.greater_equal)
    __eq__, __ne__ = _operator(np.equal), _operator(np.not_equal)
    __hash__ = None  # type: ignore[assignment]

    def __neg__(self) -> Self:
        return self * -1

    def __invert__(self) -> Self:
        return _operator(np.equal)(self, 0)

    def __abs__(self) -> Self:
        return np.absolute(self)

    def __matmul__(self, other: Any) -> pd.DataFrame | pd.Series:
        return product(operand_of(self), operand_of(other))

    def __rmatmul__(self, other: Any) -> pd.DataFrame | pd.Series:
        return product(operand_of(other), operand_of(self))

    def __round__(self, digits: int = 0) -> Self:
        rounded = cellwise(self._held, lambda cells: cells.round(digits))
        return self.with_cells(rounded, self._recipe.lost("its cells were rounded"))

    def __bool__(self) -> bool:
        raise LsaError("A matrix is neither true nor false. Test np.asarray(m).all() or .any().")


# GATHERED from matrix.joining: Puts the documents of several matrices side by side.


def joined(parts: Sequence[Operand]) -> tuple[Held, pd.Index, pd.Index, Recipe]:
    """All the documents, over the terms of the first part and then the new ones of the others."""
    terms = parts[0].terms
    if not all(part.terms.equals(terms) for part in parts):
        names = (term for part in parts for term in part.terms.tolist())
        terms = name_index(list(dict.fromkeys(names)))
    cells = side_by_side(
        [
            part.held
            if part.terms.equals(terms)
            else changed(part.held, partial(rows_taken, rows=part.terms.get_indexer(terms)))
            for part in parts
        ]
    )
    recipe = parts[0].recipe
    for part in parts[1:]:
        recipe = _common_recipe(recipe, part.recipe)
    return cells, terms, joined_names([part.docs for part in parts]), recipe


def joined_names(parts: Sequence[pd.Index]) -> pd.Index:
    """The names of all the documents. The first part keeps its own, whatever follows."""
    names = parts[0].tolist()
    for part in parts[1:]:
        own = part.tolist()
        if own == numbered("d", len(own)) and not set(names).isdisjoint(own):
            own = _next_default_names(names, len(own))
        names += own
    if taken := repeated(names):
        warn(
            f"These names of documents were taken, so the later ones got a number: {listed(taken)}."
        )
        names = made_unique(names)
    return name_index(names)


def _next_default_names(names: list[str], count: int) -> list[str]:
    taken = set(names)
    later = numbered("d", 2 * len(names) + count)[len(names) :]
    return [name for name in later if name not in taken][:count]


def _common_recipe(first: Recipe, second: Recipe) -> Recipe:
    if first is second or first.unknown:
        return first
    if second.unknown:
        return first.lost(second.unknown)
    weights = _common_weights(first, second)
    # Counts from a file do not say how they were made, and so contradict nothing.
    counted = [recipe for recipe in (first, second) if recipe.tokenizer] or [first]
    if len({(r.tokenizer, r.min_doc_freq, r.max_doc_freq) for r in counted}) > 1:
        return first.lost("it joins matrices that were counted in different ways")
    return replace(counted[0], global_weights=weights)


def _common_weights(first: Recipe, second: Recipe) -> pd.Series | None:
    ours, theirs = first.global_weights, second.global_weights
    is_same = first.describe() == second.describe()
    if is_same and ours is not None and theirs is not None:
        shared = ours.index.intersection(theirs.index)
        is_same = np.allclose(ours[shared], theirs[shared], rtol=1e-9, atol=0)
        ours = pd.concat([ours, theirs.drop(shared)]) if len(shared) < len(theirs) else ours
    if not is_same:
        raise LsaError(
            f"These matrices were not weighted alike ({first.describe()}; {second.describe()}), "
            "so their cells cannot be compared. Join the plain counts and then weight them, or "
            "join m.encode(texts), which has the weights of m."
        )
    return ours
