"""R's `cosine` of columns and `associate` of rows, and search by the words alone."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple, overload

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_choice, refusal
from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.linalg import top_n, unit_columns
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import Cells, cells_from, is_in_safe_range, select_rows, to_dense
from lsa_port.matrix.encoder import Query
from lsa_port.matrix.labels import is_named, position_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.matrix.word_index import word_cosines
from lsa_port.space.geometry import DIMENSION, annotate_hits, parse_query, rank_cosines
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.frames import are_texts, as_pandas

NO_SHARED_WORD = "No document holds its words."
_CELLS_IN_BLOCK = 2**22

MEASURES = ("cosine", "pearson", "spearman")

_CELLS_IN_CACHE = 2**18
# Similarities that differ only by rounding are ties, and do not pass a threshold that they equal.
_DIGITS = 13


class _Vectors(NamedTuple):
    cells: Cells
    rows: pd.Index | None
    """``None`` for a plain array, whose rows have only their positions."""
    columns: pd.Index


@overload
def cosine(x: MatrixLike, y: None = None) -> pd.DataFrame: ...
@overload
def cosine(x: Sequence[float] | pd.Series, y: Sequence[float] | pd.Series) -> float: ...
@overload
def cosine(x: MatrixLike, y: MatrixLike) -> float | pd.Series | pd.DataFrame: ...
def cosine(
    x: MatrixLike | Sequence[float], y: MatrixLike | Sequence[float] | None = None
) -> float | pd.Series | pd.DataFrame:
    """The cosine between vectors, which are the columns of a matrix.

    The coordinates that a space gives, such as those of `LSASpace.project`, have a document or a
    term in each row, so there the rows are compared. Their columns are named "dimension".

    Where both sides have row names they are matched by name, and a name that one side lacks counts
    as 0 there. A zero vector gives NaN.

    Parameters
    ----------
    x
        A vector or a matrix. A matrix of one column is a vector, and beside ``y`` so is one row.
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
    if y is None:
        left = right = _as_vectors(x)
        if left.columns.name == DIMENSION:
            left = right = _transpose(left)
    else:
        left, right = _as_columns(_as_vectors(x), _as_vectors(y))
    width, other_width = len(left.columns), len(right.columns)
    copies = left.cells.size
    if y is not None:
        copies += right.cells.size
    require_floats(
        width * other_width + copies,
        f"The table of {width:,} × {other_width:,} cosines",
        "Use space.similar_documents(name) or cosine(m[:, name], m) for one row at a time.",
    )
    cosines = _dense_cosines(left.cells) if y is None else None
    if cosines is None:
        cosines = _cosines_between(left, right)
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
    query = parse_query(text, m.encoder)
    cosines = word_cosines(m, query.rows, query.weights)
    cosines[cosines == 0] = -np.inf
    return annotate_hits(rank_cosines(cosines, m.docs, top), query, text, NO_SHARED_WORD)


def associate(
    textmatrix: MatrixLike | LSASpace, term: str, measure: str = "cosine", threshold: float = 0.7
) -> pd.Series:
    """The other terms whose rows are most like the row of one term.

    Parameters
    ----------
    textmatrix
        Terms × documents. A space stands for its `LSASpace.term_coordinates`.
    term
        The term to compare the others with.
    measure
        ``"cosine"``, ``"pearson"`` or ``"spearman"``.
    threshold
        Only similarities above this are given; -2 lets every term pass.

    Returns
    -------
    pandas.Series
        The similarities, best first. Rows that have none (all zero, or constant for a correlation)
        are left out.

    Examples
    --------
    >>> lp.associate(lp.example("ship"), "boat").round(2).to_dict()
    {'ocean': 0.71}
    """
    check_choice("measure", measure, MEASURES)
    if not isinstance(threshold, Real):
        raise refusal("threshold", threshold, "a number, and -2 lets every term pass")
    if isinstance(textmatrix, LSASpace):
        textmatrix = textmatrix.term_coordinates()
    m = as_matrix(textmatrix)
    m.require_finite()
    row = position_of(term, m.terms, "term")
    cells = sparse.csr_array(m.cells) if sparse.issparse(m.cells) else m.cells
    if sparse.issparse(cells):
        similarities = _sparse_similarities(cells, row, measure)
    else:
        similarities = _dense_similarities(cells, row, measure)
    rounded = similarities.round(_DIGITS)
    rounded[row] = np.nan
    best = top_n(np.where(rounded > threshold, rounded, -np.inf), None)
    return pd.Series(similarities[best].clip(-1, 1), m.terms[best], name=measure)


def _as_vectors(values: Any) -> _Vectors:
    if isinstance(values, LSASpace):
        raise LsaError("cosine takes a matrix: pass as_textmatrix(space) or doc_coordinates().")
    values = as_pandas(values)
    if isinstance(values, str) or are_texts(values):
        raise LsaError("cosine compares vectors. For texts, use similarity(space, a, b).")
    if isinstance(values, TextMatrix):
        vectors = _Vectors(values.cells, values.terms, values.docs)
    elif isinstance(values, pd.Series | pd.DataFrame):
        table = pd.DataFrame(values)
        vectors = _Vectors(cells_from(table), table.index, table.columns)
    else:
        cells = cells_from(values)
        vectors = _Vectors(cells, None, pd.RangeIndex(cells.shape[1]))
    rows = pd.RangeIndex(vectors.cells.shape[0]) if vectors.rows is None else vectors.rows
    TextMatrix.adopt(vectors.cells, rows, vectors.columns, Recipe()).require_finite()
    return vectors


def _transpose(vectors: _Vectors) -> _Vectors:
    cells = vectors.cells.T
    if sparse.issparse(cells):
        cells = sparse.csc_array(cells)
    if vectors.rows is None:
        return _Vectors(cells, None, pd.RangeIndex(cells.shape[1]))
    return _Vectors(cells, vectors.columns, vectors.rows)


def _as_columns(left: _Vectors, right: _Vectors) -> tuple[_Vectors, _Vectors]:
    """Both sides with their vectors in columns. Whatever R accepts is left as it is."""
    is_left_turned = _has_vectors_in_rows(left, right)
    is_right_turned = _has_vectors_in_rows(right, left)
    # Beside rows of coordinates, a table with the same columns holds rows too, as dk does.
    are_tables = left.rows is not None and right.rows is not None
    is_wide = len(left.columns) > 1 and DIMENSION not in (_rows_name(left), _rows_name(right))
    if are_tables and is_wide and left.columns.equals(right.columns):
        is_left_turned = is_right_turned = is_left_turned or is_right_turned
    for table, other in ((left, right), (right, left)):
        size = len(table.columns)
        is_square_array = other.rows is None and other.cells.shape == (size, size)
        if table.columns.name == DIMENSION and is_square_array and size > 1:
            raise LsaError(
                "The vectors of coordinates are rows, and those of an array are columns. Pass "
                "both as tables, or both with their vectors in columns, by .T."
            )
    return (
        _transpose(left) if is_left_turned else left,
        _transpose(right) if is_right_turned else right,
    )


def _has_vectors_in_rows(vectors: _Vectors, other: _Vectors) -> bool:
    if vectors.columns.name == DIMENSION:
        return True
    # In a space of one dimension, a row holds many vectors of one number each.
    is_single_row = vectors.cells.shape[0] == 1 and _rows_name(vectors) != DIMENSION
    return is_single_row and 1 not in (vectors.cells.shape[1], other.cells.size)


def _rows_name(vectors: _Vectors) -> object:
    return None if vectors.rows is None else vectors.rows.name


def _cosines_between(left: _Vectors, right: _Vectors) -> np.ndarray:
    left_units = unit_columns(left.cells)
    right_units = left_units if right is left else unit_columns(right.cells)
    if left.rows is None or right.rows is None:
        _require_same_length(left.cells.shape[0], right.cells.shape[0])
    else:
        right_units = _align_cells(right_units, right.rows, left.rows)
    cosines = _dot_products(left_units, right_units)
    cosines[zero_columns(left.cells), :] = np.nan
    cosines[:, zero_columns(right.cells)] = np.nan
    return cosines


def _dense_cosines(cells: Cells) -> np.ndarray | None:
    """The cosines of dense columns without a copy of them, unless their squares leave the range."""
    if not isinstance(cells, np.ndarray):
        return None
    with np.errstate(all="ignore"):
        products = cells.T @ cells
        lengths = np.sqrt(products.diagonal())
        if cells[:, ~is_in_safe_range(lengths)].any():
            return None
        for row, length in zip(products, lengths, strict=True):
            row /= length * lengths
    return products


def _align_cells(cells: Cells, rows: pd.Index, wanted: pd.Index) -> Cells:
    if rows.equals(wanted):
        return cells
    is_reordered = len(rows) == len(wanted) and rows.isin(wanted).all()
    if is_reordered or (is_named(rows) and is_named(wanted)):
        if not (rows.is_unique and wanted.is_unique):
            raise LsaError("Row names repeat, so the two sides cannot be matched by name.")
        positions = rows.get_indexer(wanted)
        if (positions < 0).all():
            raise LsaError(
                f"The two sides share no row name: one has {list(wanted[:3])}, the other "
                f"{list(rows[:3])}. Vectors are columns, and are matched by name. "
                "To compare the rows of a table, pass its .T."
            )
        return select_rows(cells, positions)
    _require_same_length(len(wanted), len(rows))
    return cells


def _require_same_length(left: int, right: int) -> None:
    if left != right:
        raise LsaError(
            f"Cannot compare vectors of {left:,} and {right:,} entries. The vectors of a table are "
            "its columns; to compare its rows, pass its .T."
        )


def _dot_products(left: Cells, right: Cells) -> np.ndarray:
    if not (sparse.issparse(left) and sparse.issparse(right)):
        return left.T @ right
    # In blocks, because a sparse product of all pairs takes more room than the dense one.
    products = np.empty((left.shape[1], right.shape[1]))
    step = max(_CELLS_IN_BLOCK // max(left.shape[1], 1), 1)
    by_term = sparse.csc_array(left.T)
    for start in range(0, right.shape[1], step):
        products[:, start : start + step] = to_dense(by_term @ right[:, start : start + step])
    return products


def _dense_similarities(cells: np.ndarray, row: int, measure: str) -> np.ndarray:
    def normalize(rows: np.ndarray) -> np.ndarray:
        if measure == "spearman":
            rows = pd.DataFrame(rows).rank(axis=1).to_numpy()
        rows = rows / np.abs(rows).max(axis=1, keepdims=True)
        return rows if measure == "cosine" else rows - rows.mean(axis=1, keepdims=True)

    step = max(_CELLS_IN_CACHE // cells.shape[1], 1)
    similarities, pending = np.empty(len(cells)), np.arange(len(cells))
    with np.errstate(all="ignore"):
        target = normalize(cells[row : row + 1])[0]
        target /= np.linalg.norm(target)
        if measure == "cosine":
            lengths = _lengths(cells)
            similarities = np.einsum("ij,j->i", cells, target) / lengths
            pending = pending[~is_in_safe_range(lengths)]
        for start in range(0, len(pending), step):
            block = pending[start : start + step]
            rows = normalize(cells[block])
            similarities[block] = rows @ target / _lengths(rows)
    return similarities


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows))


def _sparse_similarities(cells: sparse.csr_array, row: int, measure: str) -> np.ndarray:
    width = cells.shape[1]
    filled = np.diff(cells.indptr)
    row_of_cell = np.repeat(np.arange(cells.shape[0]), filled)
    values = cells.data
    if measure == "spearman":
        values = _ranks_from_zero(values, row_of_cell, width - filled)
    largest = np.zeros(cells.shape[0])
    np.maximum.at(largest, row_of_cell, np.abs(values))
    values = values / largest[row_of_cell]
    scaled = sparse.csr_array((values, cells.indices, cells.indptr), shape=cells.shape)

    means = np.zeros(len(filled)) if measure == "cosine" else scaled.sum(axis=1) / width
    squares = np.bincount(row_of_cell, np.square(values - means[row_of_cell]), len(filled))
    lengths = np.sqrt(squares + (width - filled) * np.square(means))
    # The target sums to 0 once centred, so the other rows need no centring in the product.
    target = to_dense(scaled[[row], :])[0] - means[row]
    scale = lengths * lengths[row]
    return np.divide(scaled @ target, scale, np.full(len(scale), np.nan), where=scale > 1e-12)


def _ranks_from_zero(values: np.ndarray, rows: np.ndarray, zeros: np.ndarray) -> np.ndarray:
    """Each non-zero cell's rank in its row, less the rank that the row's zeros share."""
    ranks = pd.Series(values).groupby(rows).rank().to_numpy()
    negatives = np.bincount(rows, values < 0, len(zeros))
    rank_of_zero = negatives + (zeros + 1) / 2
    # Without zeros any shift will do, and this one keeps every result non-zero.
    return ranks + (values > 0) * zeros[rows] - rank_of_zero[rows]
