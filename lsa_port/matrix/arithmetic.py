"""Calculating with matrices: cell by cell, products, and joining their documents.

As in R, a vector runs down the rows. `TextMatrix` hands its parts to these functions as an
`Operand`, and wraps what they return.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Quoted, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.matrix.cells import Cells, cells_from, scale_rows, select_rows, to_dense
from lsa_port.matrix.labels import is_named, name_index, positions_of, values_by_name
from lsa_port.matrix.recipe import Recipe, are_weighted_alike
from lsa_port.matrix.storage import Storage, all_cells, change_blocks, change_values, join_columns
from lsa_port.text.corpus import default_names, make_unique, repeated_names

_SPARSE_OPERATIONS = {
    np.add: lambda left, right: left + right,
    np.subtract: lambda left, right: left - right,
    np.multiply: lambda left, right: left.multiply(right),
}


@dataclass(frozen=True)
class Operand:
    """The parts of a `TextMatrix` that arithmetic needs."""

    storage: Storage
    terms: pd.Index
    docs: pd.Index
    recipe: Recipe

    ndim = 2

    @property
    def cells(self) -> Cells:
        return all_cells(self.storage)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.terms), len(self.docs)


def apply_unary(ufunc: np.ufunc, m: Operand) -> tuple[Storage, Recipe]:
    """The cells and recipe of ``ufunc(m)``."""
    if ufunc is np.log1p:
        recipe = m.recipe.after_local("logtf")
    else:
        recipe = m.recipe.after_unknown_step(f"its cells went through {ufunc.__name__}")
    return change_values(m.storage, ufunc), recipe


def apply_binary(ufunc: np.ufunc, m: Operand, other: Any, m_first: bool) -> tuple[Storage, Recipe]:
    """The cells and recipe of ``ufunc(m, other)``, or of ``ufunc(other, m)``."""

    def apply(own: Any, others: Any) -> Any:
        return ufunc(own, others) if m_first else ufunc(others, own)

    operand = _align(m, other)
    # Scaling the rows is a global weight, which the recipe can repeat on new text.
    if operand.ndim < 2 and (ufunc is np.multiply or (ufunc is np.divide and m_first)):
        with np.errstate(all="ignore"):
            factors = np.broadcast_to(apply(1.0, operand), len(m.terms))
        require_finite_factors(factors, m.terms)
        scaled = change_blocks(m.storage, lambda block: scale_rows(block, factors))
        return scaled, m.recipe.after_scaling(m.terms, factors)

    recipe = m.recipe.after_unknown_step(f"its cells went through {ufunc.__name__}")
    if operand.ndim == 0:
        return change_values(m.storage, lambda values: apply(values, operand)), recipe
    cells = m.cells
    if operand.ndim == 1:
        return apply(to_dense(cells), operand[:, None]), recipe
    if isinstance(cells, np.ndarray):
        return apply(cells, to_dense(operand)), recipe
    if sparse.issparse(operand) and ufunc in _SPARSE_OPERATIONS:
        pair = (cells, operand) if m_first else (operand, cells)
        return _SPARSE_OPERATIONS[ufunc](*pair), recipe
    if operand.shape[0] == 1:
        # With one value for each document, the result is still sparse if zeros stay zero.
        of_document = to_dense(operand)[0]
        with np.errstate(all="ignore"):
            keeps_zeros = not apply(0.0, of_document).any()
        if keeps_zeros:
            cells = cells.copy()
            cells.data = apply(cells.data, np.repeat(of_document, np.diff(cells.indptr)))
            return cells, recipe
    return apply(to_dense(cells), to_dense(operand)), recipe


def multiply_matrices(left: Any, right: Any) -> pd.DataFrame | pd.Series:
    """The matrix product, matched by name along the shared axis where both sides have names."""
    left_cells, row_names, left_inner = _cells_and_names(left, vector_is_row=True)
    right_cells, right_inner, column_names = _cells_and_names(right, vector_is_row=False)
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
    table = pd.DataFrame(to_dense(left_cells @ right_cells), row_names, column_names, copy=False)
    if np.ndim(right) == 1:
        return table.iloc[:, 0].rename(None)
    if np.ndim(left) == 1:
        return table.iloc[0].rename(None)
    return table


def join_documents(parts: Sequence[Operand]) -> Operand:
    """All the documents, over the terms of the first part and then the new ones of the others."""
    terms = parts[0].terms
    if not all(part.terms.equals(terms) for part in parts):
        names = (term for part in parts for term in part.terms.tolist())
        terms = name_index(list(dict.fromkeys(names)))
    columns = []
    for part in parts:
        if part.terms.equals(terms):
            columns.append(part.storage)
        else:
            rows = part.terms.get_indexer(terms)
            columns.append(change_blocks(part.storage, partial(select_rows, rows=rows)))
    recipe = parts[0].recipe
    for part in parts[1:]:
        recipe = _common_recipe(recipe, part.recipe)
    docs = join_names([part.docs for part in parts])
    return Operand(join_columns(columns), terms, docs, recipe)


def join_names(parts: Sequence[pd.Index]) -> pd.Index:
    """The names of all the documents. The first part keeps its own, whatever follows."""
    names = parts[0].tolist()
    for part in parts[1:]:
        own = part.tolist()
        if own == default_names("d", len(own)) and not set(names).isdisjoint(own):
            own = _next_default_names(names, len(own))
        names += own
    taken = repeated_names(names)
    if taken:
        warn(
            "These names of documents were taken, so the later ones got a number: ",
            Quoted(list_items(taken)),
            ".",
        )
        names = make_unique(names)
    return name_index(names)


def require_finite_factors(factors: np.ndarray, terms: pd.Index) -> None:
    if not np.isfinite(factors).all():
        term = terms[np.isfinite(factors).argmin()]
        raise LsaError(f"The factor for the term {term!r} is missing or infinite.")


def _align(m: Operand, other: Any) -> Cells:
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
    is_column = operand.shape == (terms, 1) and docs != 1
    return to_dense(operand)[:, 0] if is_column else operand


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


def _cells_and_names(operand: Any, vector_is_row: bool) -> tuple[Cells, pd.Index, pd.Index]:
    if isinstance(operand, Operand):
        return operand.cells, operand.terms, operand.docs
    if sparse.issparse(operand):
        cells = cells_from(operand)
        return cells, pd.RangeIndex(cells.shape[0]), pd.RangeIndex(cells.shape[1])
    if np.ndim(operand) not in (1, 2):
        raise LsaError("@ takes a matrix or a vector on each side. For a number, use *.")
    table = pd.DataFrame(operand)
    if np.ndim(operand) == 1 and vector_is_row:
        table = table.T
    return _floats(table), table.index, table.columns


def _next_default_names(names: list[str], count: int) -> list[str]:
    taken = set(names)
    later = default_names("d", 2 * len(names) + count)[len(names) :]
    return [name for name in later if name not in taken][:count]


def _common_recipe(first: Recipe, second: Recipe) -> Recipe:
    if first is second or first.unknown:
        return first
    if second.unknown:
        return first.after_unknown_step(second.unknown)
    if not are_weighted_alike(first, second):
        raise LsaError(
            f"These matrices were not weighted alike ({first.describe()}; {second.describe()}), "
            "so their cells cannot be compared. Join the plain counts and then weight them, or "
            "join m.encode(texts), which has the weights of m."
        )
    weights, theirs = first.global_weights, second.global_weights
    if weights is not None and theirs is not None:
        weights = pd.concat([weights, theirs[~theirs.index.isin(weights.index)]])
    # Counts from a file do not say how they were made, and so contradict nothing.
    counted = [recipe for recipe in (first, second) if recipe.tokenizer] or [first]
    if len({(each.tokenizer, each.min_doc_freq, each.max_doc_freq) for each in counted}) > 1:
        return first.after_unknown_step("it joins matrices that were counted in different ways")
    return replace(counted[0], global_weights=weights)
