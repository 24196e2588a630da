"""Local weights, which change each cell, and global weights, which give each term a factor."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError
from lsa_port.linalg.norms import largest_magnitude
from lsa_port.matrix.arithmetic import require_finite_factors
from lsa_port.matrix.cells import Cells, map_values, scale_rows, stored_values
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import LOCAL_WEIGHTS, Recipe
from lsa_port.matrix.storage import change_blocks, change_values, sum_over_blocks
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix


def lw_tf(m: MatrixLike) -> TextMatrix:
    """The counts as they are.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    TextMatrix
        The same cells.
    """
    return as_matrix(m)


def lw_logtf(m: MatrixLike) -> TextMatrix:
    """``ln(x + 1)`` of each cell.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    TextMatrix
        The weighted cells.

    Examples
    --------
    >>> m = lp.example("ship")
    >>> round((lp.lw_logtf(m) * lp.gw_idf(m))["wood", "d1"], 2)
    1.39
    """
    m = as_matrix(m)
    m.refuse_cells(lambda cells: cells <= -1, "lw_logtf needs cells above -1")
    return _apply_local_weight(m, "logtf")


def lw_bintf(m: MatrixLike) -> TextMatrix:
    """1 where a cell is above 0, else 0.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    TextMatrix
        The weighted cells.
    """
    return _apply_local_weight(_finite_matrix(m), "bintf")


def gw_normalisation(m: MatrixLike) -> pd.Series:
    """One over the length of each term's row.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    pandas.Series
        A weight for each term. One that occurs nowhere weighs 0.
    """
    m = _finite_matrix(m)
    # Scaling first keeps the squares of very large and very small cells in range.
    scale = max(largest_magnitude(stored_values(block)) for block in m.blocks()) or 1.0
    lengths = scale * np.sqrt(_row_totals(m, lambda cells: np.square(cells / scale)))
    return pd.Series(_ratio(1.0, lengths), m.terms)


def gw_idf(m: MatrixLike) -> pd.Series:
    """Inverse document frequency of each term, ``log2(documents / df) + 1``.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    pandas.Series
        A weight for each term. One that occurs nowhere weighs 0, where R gives Inf and then NaN
        cells.

    Examples
    --------
    >>> float(lp.gw_idf(lp.example("ship"))["wood"])
    2.0
    """
    m = _finite_matrix(m)
    df = _document_frequency(m)
    return pd.Series(np.where(df > 0, np.log2(len(m.docs) / np.maximum(df, 1)) + 1, 0.0), m.terms)


def gw_gfidf(m: MatrixLike) -> pd.Series:
    """Each term's total count over the number of documents that hold it.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    pandas.Series
        A weight for each term. One that occurs nowhere weighs 0.
    """
    m = _finite_matrix(m)
    return pd.Series(_ratio(m.sum(axis=1).to_numpy(), _document_frequency(m)), m.terms)


def entropy(m: MatrixLike) -> pd.Series:
    """How evenly each term is spread over the documents, ``-Σ p·ln p / ln n``.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    pandas.Series
        For each term, from 0 if it is in one document to 1 if it is equally in all.
    """
    m = _finite_matrix(m)
    m.refuse_cells(lambda cells: cells < 0, "Entropy needs counts, which cannot be negative")
    if len(m.docs) < 2:
        return pd.Series(0.0, m.terms)
    factors = _ratio(1.0, m.sum(axis=1).to_numpy())

    def information(block: Cells) -> np.ndarray:
        shares = scale_rows(block, factors)
        return map_values(shares, lambda p: -p * np.log(np.where(p > 0, p, 1))).sum(axis=1)

    entropies = sum_over_blocks(m.storage, information) / np.log(len(m.docs))
    # Adding 0 turns -0 into 0.
    return pd.Series(np.clip(entropies, 0, 1) + 0.0, m.terms)


def gw_entropy(m: MatrixLike) -> pd.Series:
    """``1 + entropy``, as in R.

    This favours evenly spread words. The standard log-entropy weight is ``1 - entropy(m)``.

    Parameters
    ----------
    m
        Counts, terms × documents.

    Returns
    -------
    pandas.Series
        A weight for each term. One that occurs nowhere weighs 1, as in R.
    """
    return 1 + entropy(m)


def _one_minus_entropy(m: MatrixLike) -> pd.Series:
    weights = 1 - entropy(m)
    # Unit length would blow up the rounding error of a weight that is really 0.
    return weights.mask((weights < 1e-12) | (as_matrix(m).sum(axis=1) == 0), 0.0)


GLOBAL_WEIGHTS: dict[str, Callable[[MatrixLike], pd.Series]] = {
    "1-entropy": _one_minus_entropy,
    "idf": gw_idf,
    "gfidf": gw_gfidf,
    "normalisation": gw_normalisation,
    "1+entropy": gw_entropy,
}


def weight(
    counts: MatrixLike,
    local: str = "logtf",
    global_weight: str | None = "1-entropy",
    unit_length: bool = True,
) -> TextMatrix:
    """Weight a matrix of counts; by default ``ln(x + 1) × (1 − entropy)``, then unit documents.

    Parameters
    ----------
    counts
        Plain counts, terms × documents.
    local
        What is done to each cell: ``"tf"``, ``"logtf"`` or ``"bintf"``.
    global_weight
        The factor for each term: ``"1-entropy"``, ``"idf"``, ``"gfidf"``, ``"normalisation"``,
        ``"1+entropy"`` (R's `gw_entropy`) or ``None``.
    unit_length
        Then scale each document to length 1.

    Returns
    -------
    TextMatrix
        The weighted matrix. It remembers its weights, so that queries and new texts get the same.

    Examples
    --------
    >>> weighted = lp.weight(lp.example("ship"), "tf", "idf", unit_length=False)
    >>> weighted["wood", "d1"], weighted.encode("wood wood")["wood", 0]
    (2.0, 4.0)
    """
    m = check_counts(counts, may_be_negative=local == "tf" and global_weight is None)
    check_choice("local", local, LOCAL_WEIGHTS)
    check_choice("global_weight", global_weight, GLOBAL_WEIGHTS, also=(None,))
    recipe = m.recipe.after_local(local)
    if global_weight is not None:
        factors = GLOBAL_WEIGHTS[global_weight](m).to_numpy()
        require_finite_factors(factors, m.terms)
        recipe = recipe.after_scaling(m.terms, factors)
    if unit_length:
        weights = pd.Series(1.0, m.terms) if global_weight is None else recipe.global_weights
        recipe = replace(recipe, global_weights=weights, unit_length=True)
    return apply_recipe(m, recipe)


def apply_recipe(counts: TextMatrix, recipe: Recipe) -> TextMatrix:
    """``counts``, weighted by the same code that will weight new text."""
    weighted = change_blocks(counts.storage, Encoder(counts.terms, recipe).apply_weights)
    return counts.with_cells(weighted, recipe)


def check_counts(counts: MatrixLike, may_be_negative: bool = False) -> TextMatrix:
    """``counts`` as a matrix, unless they have been weighted."""
    m = _finite_matrix(counts)
    if m.recipe.is_weighted:
        raise LsaError(
            f"This matrix is not plain counts ({m.recipe.unknown or m.recipe.describe()}). "
            "Weight the counts that it came from, or pass TextMatrix(m, recipe=Recipe())."
        )
    if not may_be_negative:
        m.refuse_cells(lambda cells: cells < 0, "Weighting needs counts, which cannot be negative")
    return m


def _apply_local_weight(m: TextMatrix, local: str) -> TextMatrix:
    recipe = m.recipe.after_local(local)
    return m.with_cells(change_values(m.storage, LOCAL_WEIGHTS[local]), recipe)


def _finite_matrix(values: MatrixLike) -> TextMatrix:
    m = as_matrix(values)
    m.require_finite()
    return m


def _document_frequency(m: TextMatrix) -> np.ndarray:
    """As in R, only a cell above 0 counts."""
    return _row_totals(m, LOCAL_WEIGHTS["bintf"])


def _row_totals(m: TextMatrix, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    return sum_over_blocks(m.storage, lambda block: map_values(block, function).sum(axis=1))


def _ratio(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator != 0)
