"""Lets a classifier take a table with a row for each item, as pandas and scikit-learn have it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, warn
from lsa_port.learn.labelling import own_labels
from lsa_port.matrix.labels import is_named
from lsa_port.text.corpus import Corpus


def has_items_in_rows(x: Any, labels: Any) -> bool:
    """Whether only the rows of a table fit the labels, by their number or else by their names."""
    if not _is_table(x):
        return False
    names = own_labels(labels).index
    if isinstance(x, pd.DataFrame) and isinstance(labels, pd.Series | Corpus) and is_named(names):
        in_rows, in_columns = (axis.isin(names).all() for axis in x.axes)
        if in_rows != in_columns:
            return bool(in_rows)
    rows, columns = x.shape
    if len(names) not in x.shape:
        raise LsaError(
            f"There are {len(names):,} labels for {columns:,} documents, or for {rows:,} if the "
            "rows are meant."
        )
    if rows == columns:
        warn(
            f"The {len(names):,} labels fit both the rows and the columns. The columns are taken "
            "for the documents: pass TextMatrix(x) to say so, or TextMatrix(x.T) for the rows."
        )
    return len(names) != columns


def with_items_in_columns(x: Any) -> Any:
    """A table of rows, turned. A `TextMatrix` and texts stay as they are."""
    if not _is_table(x):
        return x
    if not isinstance(x, pd.DataFrame):
        return x.T
    if others := [name for name, cells in x.items() if not _holds_numbers(cells)]:
        raise LsaError(f"The column {others[0]!r} does not hold numbers. Leave it out.")
    # Row numbers may repeat, and would hide that a table is unnamed.
    x = x if is_named(x.index) and x.index.is_unique else x.reset_index(drop=True)
    return pd.DataFrame(x.to_numpy(np.float64, na_value=np.nan).T, x.columns, x.index)


def _holds_numbers(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column.infer_objects())


def _is_table(x: Any) -> bool:
    return (isinstance(x, pd.DataFrame | np.ndarray) or sparse.issparse(x)) and x.ndim == 2
