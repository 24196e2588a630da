"""Local weights, which change each cell, and global weights, which give each term a factor."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting
from lsa_port.linalg import unit_columns
from lsa_port.matrix.arithmetic import require_finite_factors
from lsa_port.matrix.cells import (
    Cells,
    cellwise,
    changed,
    for_each_row,
    mapped,
    rows_scaled,
    sealed,
    stored,
)
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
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
    return _locally_weighted(m, "logtf")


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
    return _locally_weighted(_finite(m), "bintf")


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
    m = _finite(m)
    # Scaling first keeps the squares of very large and very small cells in range.
    scale = max(np.abs(stored(part)).max(initial=0) for part in m._parts()) or 1.0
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
    m = _finite(m)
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
    m = _finite(m)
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
    m = _finite(m)
    m.refuse_cells(lambda cells: cells < 0, "Entropy needs counts, which cannot be negative")
    if len(m.docs) < 2:
        return pd.Series(0.0, m.terms)
    factors = _ratio(1.0, m.sum(axis=1).to_numpy())

    def information(part: Cells) -> np.ndarray:
        shares = rows_scaled(part, factors)
        return mapped(shares, lambda p: -p * np.log(np.where(p > 0, p, 1))).sum(axis=1)

    return pd.Series(
        np.clip(for_each_row(m._held, information) / np.log(len(m.docs)), 0, 1) + 0.0, m.terms
    )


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
    m = plain_counts(counts)
    if local not in LOCAL_WEIGHTS:
        raise LsaError(Setting("local"), f" is one of {', '.join(LOCAL_WEIGHTS)}; not {local!r}.")
    if global_weight is not None and global_weight not in GLOBAL_WEIGHTS:
        raise LsaError(
            Setting("global_weight"),
            f" is one of {', '.join(GLOBAL_WEIGHTS)}, or None; not {global_weight!r}.",
        )
    if local != "tf" or global_weight is not None:
        m.refuse_cells(lambda cells: cells < 0, "Weighting needs counts, which cannot be negative")
    recipe, factors = m.recipe.after_local(local), None
    if global_weight is not None:
        factors = GLOBAL_WEIGHTS[global_weight](m).to_numpy()
        require_finite_factors(factors, m.terms)
        recipe = recipe.after_scaling(m.terms, factors)
    if unit_length:
        weights = pd.Series(1.0, m.terms) if factors is None else recipe.global_weights
        recipe = replace(recipe, global_weights=weights, unit_length=True)

    def weighted(part: Cells) -> Cells:
        part = mapped(part, LOCAL_WEIGHTS[local])
        part = part if factors is None else sealed(rows_scaled(part, factors))
        return unit_columns(part) if unit_length else part

    return m.with_cells(changed(m._held, weighted), recipe)


def plain_counts(counts: MatrixLike) -> TextMatrix:
    """``counts`` as a matrix, unless they have been weighted."""
    m = _finite(counts)
    if m.recipe.is_weighted:
        raise LsaError(
            f"This matrix is not plain counts ({m.recipe.unknown or m.recipe.describe()}). "
            "Weight the counts that it came from, or pass TextMatrix(m, recipe=Recipe())."
        )
    return m


def _locally_weighted(m: TextMatrix, local: str) -> TextMatrix:
    recipe = m.recipe.after_local(local)
    return m.with_cells(cellwise(m._held, LOCAL_WEIGHTS[local]), recipe)


def _finite(values: MatrixLike) -> TextMatrix:
    m = as_matrix(values)
    m.require_finite()
    return m


def _document_frequency(m: TextMatrix) -> np.ndarray:
    return _row_totals(m, LOCAL_WEIGHTS["bintf"])


def _row_totals(m: TextMatrix, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    return for_each_row(m._held, lambda part: mapped(part, function).sum(axis=1))


def _ratio(numerator: np.ndarray | float, denominator: np.ndarray) -> np.ndarray:
    return np.divide(numerator, denominator, out=np.zeros(len(denominator)), where=denominator != 0)
