"""The documents that a mask, names or positions stand for."""

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.matrix.labels import positions_of


def positions_in(which: Any, docs: pd.Index, row_index: pd.Index | None) -> np.ndarray:
    """``row_index`` is that of the DataFrame or Series that the texts came in."""
    rows = pd.RangeIndex(len(docs)) if row_index is None else row_index
    if isinstance(which, pd.Series) and pd.api.types.is_bool_dtype(which):
        which = _in_order(which.fillna(False).astype(bool), rows, docs)
    elif isinstance(which, pd.Index) and rows.is_unique and which.isin(rows).all():
        which = rows.get_indexer(which)
    elif isinstance(which, set | frozenset):
        return np.sort(positions_of(list(which), docs, "document"))
    return positions_of(which, docs, "document")


def _in_order(mask: pd.Series, rows: pd.Index, docs: pd.Index) -> np.ndarray:
    """A mask is matched by its index: that of the user's own table, or the documents' names."""
    if mask.index.equals(rows):
        return mask.to_numpy()
    is_by_position = mask.index.equals(pd.RangeIndex(len(docs)))
    for index in (rows, docs):
        if mask.index.is_unique and index.isin(mask.index).all():
            if is_by_position:
                raise LsaError(
                    "The rows of this study's table are in another order than those of the mask. "
                    "Pass mask.loc[table.index] to match by index, or mask.to_numpy() by position."
                )
            return mask.loc[index].to_numpy()
    if not is_by_position:
        raise LsaError(
            "The index of the mask is not that of this study's rows. To take it in the order of "
            "the documents, pass mask.to_numpy()."
        )
    return mask.to_numpy()
