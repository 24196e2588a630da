"""Brings new documents into the form of those that something was fitted on."""

from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import has_row_names
from lsa_port.matrix.recipe import are_weighted_alike
from lsa_port.matrix.storage import change_blocks, change_on_use, is_on_disk
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix, encode_texts
from lsa_port.table.frames import as_pandas, holds_texts


def conform_matrix(new: Any, encoder: Encoder, progress: Progress | None = None) -> TextMatrix:
    """Texts or a matrix as columns over the encoder's terms, weighted by its recipe.

    Texts and matrices of plain counts are weighted here. A matrix that is already weighted is
    taken as it is, unless its recipe shows that it was weighted in another way.
    """
    new = as_table(new)
    if not is_matrix(new):
        return encode_texts(new, encoder, progress)
    m = align_terms(new, encoder.terms)
    m.require_finite()
    recipe = encoder.recipe
    if recipe.unknown or m.recipe.unknown:
        return m
    if m.recipe.is_weighted:
        if not are_weighted_alike(m.recipe, recipe):
            raise LsaError(
                f"This matrix was weighted on its own ({m.recipe.describe()}), not as the training "
                f"matrix was ({recipe.describe()}). Pass the texts or their plain counts instead."
            )
        return m
    if not recipe.is_weighted:
        return m
    # Terms that the encoder has dropped may still count towards a document's length.
    m = (new if isinstance(new, TextMatrix) else m).over(encoder.counted_terms)
    _refuse_negative(m)
    return m.with_cells(change_blocks(m.storage, encoder.apply_weights), recipe, encoder.terms)


def conform_on_use(counts: TextMatrix, encoder: Encoder) -> TextMatrix:
    """Counts as columns over the encoder's terms, weighted by its recipe.

    Counts on disk are weighted only as far as they are used, so that a large study opens at once.
    """
    weights = encoder.global_weights
    keeps_every_cell = (
        encoder.recipe.is_weighted
        and not counts.recipe.is_weighted
        and counts.terms.equals(encoder.terms)
        and counts.terms.equals(encoder.counted_terms)
        and (weights is None or weights.all())
    )
    if not is_on_disk(counts.storage) or not keeps_every_cell:
        return conform_matrix(counts, encoder)
    counts.require_finite()
    _refuse_negative(counts)
    return counts.with_cells(change_on_use(counts.storage, encoder.apply_weights), encoder.recipe)


def align_terms(values: MatrixLike, terms: pd.Index) -> TextMatrix:
    """``values`` with exactly these rows: matched by name if it has names, else by position."""
    m = as_matrix(values)
    if isinstance(values, TextMatrix) or has_row_names(values):
        return m.over(terms)
    if len(m.terms) != len(terms):
        raise LsaError(f"The matrix has {len(m.terms):,} unnamed rows for {len(terms):,} terms.")
    return m.with_cells(m.storage, m.recipe, terms)


def result_index(new: Any, names: pd.Index) -> pd.Index:
    """The index for results on ``new``. A Series or table of texts keeps its own, so they align."""
    new = as_pandas(new)
    has_own = isinstance(new, pd.Series | pd.DataFrame) and not is_matrix(new)
    return new.index if has_own else names


def is_matrix(new: Any) -> bool:
    """Whether ``new`` holds numbers, rather than texts."""
    new = as_pandas(new)
    # pandas gives a column of blank answers a numeric type.
    if isinstance(new, pd.DataFrame):
        return not holds_texts(new) and not new.isna().all(axis=None)
    if isinstance(new, pd.Series | np.ndarray):
        return pd.api.types.is_numeric_dtype(new.dtype) and not pd.isna(new).all()
    return isinstance(new, TextMatrix) or sparse.issparse(new)


def as_table(x: Any) -> Any:
    """Lists of numbers as an array, and dicts of them and other libraries' tables as pandas'.

    All else stays.
    """
    x = as_pandas(x)
    if isinstance(x, Mapping) and x:
        if are_numbers(list(x.values())):
            return pd.Series(x)
        if all(map(are_numbers, x.values())) and len(set(map(len, x.values()))) == 1:
            return pd.DataFrame(x)
    if isinstance(x, list | tuple) and are_numbers(x):
        return np.array(x, np.float64)
    if isinstance(x, list | tuple) and x and isinstance(x[0], list | tuple | np.ndarray):
        with suppress(ValueError):
            numbers = np.asarray(x[0]).dtype.kind in "biuf"
            return np.array(x, np.float64) if numbers and len(x[0]) else x
    return x


def are_numbers(cells: Any) -> bool:
    if (
        not isinstance(cells, list | tuple | np.ndarray | pd.Series)
        or getattr(cells, "ndim", 1) != 1
    ):
        return False
    # pandas gives a column of blank answers a numeric type.
    return all(isinstance(cell, Real) for cell in cells) and not pd.isna(list(cells)).all()


def _refuse_negative(counts: TextMatrix) -> None:
    counts.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
