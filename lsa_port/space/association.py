"""R's `associate`: the terms whose rows are most like one term's row."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Setting
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import densified, is_ordinary
from lsa_port.matrix.labels import position_of
from lsa_port.matrix.text_matrix import MatrixLike, as_matrix
from lsa_port.space.lsa_space import LSASpace

MEASURES = ("cosine", "pearson", "spearman")

_CELLS_IN_BLOCK = 2**18
# Similarities that differ only by rounding are ties, and do not pass a threshold that they equal.
_DIGITS = 13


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
    if measure not in MEASURES:
        raise LsaError(Setting("measure"), f" is one of {', '.join(MEASURES)}; not {measure!r}.")
    if not isinstance(threshold, Real):
        raise LsaError(
            Setting("threshold"), f" is a number, and -2 lets every term pass; not {threshold!r}."
        )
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


def _dense_similarities(cells: np.ndarray, row: int, measure: str) -> np.ndarray:
    def prepared(rows: np.ndarray) -> np.ndarray:
        if measure == "spearman":
            rows = pd.DataFrame(rows).rank(axis=1).to_numpy()
        rows = rows / np.abs(rows).max(axis=1, keepdims=True)
        return rows if measure == "cosine" else rows - rows.mean(axis=1, keepdims=True)

    step = max(_CELLS_IN_BLOCK // cells.shape[1], 1)
    similarities, pending = np.empty(len(cells)), np.arange(len(cells))
    with np.errstate(all="ignore"):
        target = prepared(cells[row : row + 1])[0]
        target /= np.linalg.norm(target)
        if measure == "cosine":
            lengths = _lengths(cells)
            similarities = np.einsum("ij,j->i", cells, target) / lengths
            pending = pending[~is_ordinary(lengths)]
        for start in range(0, len(pending), step):
            block = pending[start : start + step]
            rows = prepared(cells[block])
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
    target = densified(scaled[[row], :])[0] - means[row]
    scale = lengths * lengths[row]
    return np.divide(scaled @ target, scale, np.full(len(scale), np.nan), where=scale > 1e-12)


def _ranks_from_zero(values: np.ndarray, rows: np.ndarray, zeros: np.ndarray) -> np.ndarray:
    """Each non-zero cell's rank in its row, less the rank that the row's zeros share."""
    ranks = pd.Series(values).groupby(rows).rank().to_numpy()
    negatives = np.bincount(rows, values < 0, len(zeros))
    rank_of_zero = negatives + (zeros + 1) / 2
    # Without zeros any shift will do, and this one keeps every result non-zero.
    return ranks + (values > 0) * zeros[rows] - rank_of_zero[rows]
