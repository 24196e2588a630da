"""Cosines between the columns of matrices."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError
from lsa_port.linalg import unit_columns
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import (
    Cells,
    cells_from,
    column_norms,
    densified,
    is_ordinary,
    rows_taken,
)
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.parts import columns_taken, for_each_column
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.memory import require_floats
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import explained, ranked, understood

NO_SHARED_WORD = "No document holds its words."
_CELLS_IN_BLOCK = 2**22


class _Vectors(NamedTuple):
    cells: Cells
    rows: pd.Index
    columns: pd.Index


def cosine(x: MatrixLike, y: MatrixLike | None = None) -> Any:
    """The cosine between vectors, which are the columns of a matrix.

    Where both sides have row names they are matched by name, and a name that one side lacks counts
    as 0 there. A zero vector gives NaN.

    Parameters
    ----------
    x
        A vector or a matrix. A matrix of one column is a vector.
    y
        Another. Without it, the columns of ``x`` are compared with each other.

    Returns
    -------
    float or pandas.Series or pandas.DataFrame
        A number for two vectors, a Series for a vector and a matrix, and a DataFrame for one or two
        matrices.

    Examples
    --------
    >>> m = lp.example("ship")
    >>> round(lp.cosine(m[:, "d1"], m[:, "d2"]), 2)
    0.41
    >>> lp.cosine(m).shape
    (6, 6)
    """
    left = _vectors(x)
    right = left if y is None else _vectors(y)
    width, other_width = len(left.columns), len(right.columns)
    copies = sum(side.cells.size for side in (left, right)[: 1 + (y is not None)])
    require_floats(
        width * other_width + copies,
        f"The table of {width:,} × {other_width:,} cosines",
        "Use space.similar_documents(name) or cosine(m[:, name], m) for one row at a time.",
    )
    cosines = _dense_among(left.cells) if y is None else None
    if cosines is None:
        cosines = _between(left, right)
    np.clip(cosines, -1, 1, out=cosines)
    if y is None:
        np.fill_diagonal(cosines, 1)
    elif width == other_width == 1:
        return float(cosines[0, 0])
    elif 1 in (width, other_width):
        return pd.Series(cosines.ravel(), right.columns if width == 1 else left.columns)
    return pd.DataFrame(cosines, left.columns, right.columns, copy=False)


def match_words(m: MatrixLike, text: str | Query, top: int | None = 10) -> pd.Series:
    """Search without LSA: the cosine of the weighted query with each document's column.

    Parameters
    ----------
    m
        Terms × documents, weighted or not.
    text
        The query.
    top
        How many to give, or ``None`` for all.

    Returns
    -------
    pandas.Series
        The cosines by document, best first, without the documents that share no word with the
        query. ``attrs`` are as in `LSASpace.search`.

    Examples
    --------
    >>> list(lp.match_words(lp.example("ship"), "ship").index)
    ['d3', 'd1']
    """
    m = as_matrix(m)
    query = understood(text, m.encoder)
    cosines = word_cosines(m, query.rows, query.weights)
    cosines[cosines == 0] = -np.inf
    return explained(ranked(cosines, m.docs, top), query, text, NO_SHARED_WORD)


def word_cosines(
    m: TextMatrix, rows: np.ndarray, weights: np.ndarray, docs: np.ndarray | None = None
) -> np.ndarray:
    """The cosines of some ``docs``, or all, with a query that has ``weights`` in these ``rows``."""
    direction = np.zeros(len(m.terms))
    if weights.any():
        direction[rows] = unit_columns(weights[:, None])[:, 0]
    held = m._held if docs is None else columns_taken(m._held, docs)
    if docs is not None and m._disk is not None:
        lengths = for_each_column(held, column_norms)
    else:
        lengths = m.lengths if docs is None else m.lengths[docs]
    products = for_each_column(held, lambda part: part.T @ direction)
    return np.divide(products, lengths, out=products, where=products != 0).clip(-1, 1)


def _vectors(values: Any) -> _Vectors:
    if isinstance(values, LSASpace):
        raise LsaError("cosine takes a matrix: pass as_textmatrix(space) or doc_coordinates().T.")
    if isinstance(values, TextMatrix):
        vectors = _Vectors(values.cells, values.terms, values.docs)
    elif isinstance(values, pd.Series | pd.DataFrame):
        table = pd.DataFrame(values)
        vectors = _Vectors(cells_from(table), table.index, table.columns)
    else:
        cells = cells_from(values)
        vectors = _Vectors(cells, pd.RangeIndex(cells.shape[0]), pd.RangeIndex(cells.shape[1]))
    TextMatrix.adopt(*vectors, Recipe()).require_finite()
    return vectors


def _between(left: _Vectors, right: _Vectors) -> np.ndarray:
    left_units = unit_columns(left.cells)
    right_units = left_units if right is left else unit_columns(right.cells)
    cosines = _dot_products(left_units, _matched(right_units, right.rows, left.rows))
    cosines[zero_columns(left.cells), :] = np.nan
    cosines[:, zero_columns(right.cells)] = np.nan
    return cosines


def _dense_among(cells: Cells) -> np.ndarray | None:
    """The cosines of dense columns without a copy of them, unless their squares leave the range."""
    if not isinstance(cells, np.ndarray):
        return None
    with np.errstate(all="ignore"):
        products = cells.T @ cells
        lengths = np.sqrt(products.diagonal())
        if cells[:, ~is_ordinary(lengths)].any():
            return None
        for row, length in zip(products, lengths, strict=True):
            row /= length * lengths
    return products


def _matched(cells: Cells, rows: pd.Index, wanted: pd.Index) -> Cells:
    if is_named(rows) and is_named(wanted) and not rows.equals(wanted):
        if not (rows.is_unique and wanted.is_unique):
            raise LsaError("Row names repeat, so the two sides cannot be matched by name.")
        positions = rows.get_indexer(wanted)
        if (positions < 0).all():
            raise LsaError(
                f"The two sides share no row name: one has {list(wanted[:3])}, the other "
                f"{list(rows[:3])}. Vectors are columns, and are matched by name."
            )
        return rows_taken(cells, positions)
    if len(rows) != len(wanted):
        raise LsaError(f"Cannot compare vectors of {len(wanted):,} and {len(rows):,} entries.")
    return cells


def _dot_products(left: Cells, right: Cells) -> np.ndarray:
    if not (sparse.issparse(left) and sparse.issparse(right)):
        return left.T @ right
    # In blocks, because a sparse product of all pairs takes more room than the dense one.
    products = np.empty((left.shape[1], right.shape[1]))
    step = max(_CELLS_IN_BLOCK // max(left.shape[1], 1), 1)
    by_term = sparse.csc_array(left.T)
    for start in range(0, right.shape[1], step):
        products[:, start : start + step] = densified(by_term @ right[:, start : start + step])
    return products
