"""The documents that a user picks, for a subset or a search."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, UnknownNameError, listed
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.matrix.labels import positions_of
from lsa_port.text import Corpus
from lsa_port.text.spelling import lowered


def positions_in(
    which: Any, docs: pd.Index, corpus: Corpus | None, row_index: pd.Index | None
) -> np.ndarray:
    """``which`` is a mask, names, positions, or for some columns the values that they may have."""
    rows = pd.RangeIndex(len(docs)) if row_index is None else row_index
    if isinstance(which, Mapping):
        masks = [_rows_with(corpus, column, values) for column, values in which.items()]
        which = np.all([np.ones(len(docs), bool), *masks], axis=0)
    elif isinstance(which, pd.Series) and pd.api.types.is_bool_dtype(which):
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


def _rows_with(corpus: Corpus | None, column: Any, values: Any) -> np.ndarray:
    rows_of: dict[Any, list[int]] = {}
    for row, cell in enumerate(_cells(corpus, column)):
        for each in cell if isinstance(cell, tuple) else [cell]:
            rows_of.setdefault(each, []).append(row)
    assert corpus is not None
    mask = np.zeros(len(corpus), bool)
    keys = {cell: _comparable(cell) for cell in rows_of}
    for value in values if pd.api.types.is_list_like(values) else [values]:
        wanted = _comparable(value)
        # Codes such as 1.1 and 1.10 are told apart where the table has the one that was typed.
        found = [cell for cell in rows_of if str(cell) == str(value)]
        if not (found := found or [cell for cell, key in keys.items() if key == wanted]):
            known = [cell for cell in rows_of if cell is not None]
            raise UnknownNameError(
                f"No row has {str(value)!r} in {str(column)!r}. It holds {listed(known)}.",
                setting="where",
            )
        for cell in found:
            mask[rows_of[cell]] = True
    return mask


def _cells(corpus: Corpus | None, column: Any) -> tuple[Any, ...]:
    if corpus is not None and (table := corpus.table) is not None:
        return column_labels(corpus, column_called(column, table, "the table", "where"))
    if corpus is not None and corpus.labels is not None and column == "label":
        return corpus.labels
    hint = " Its one column is 'label'." * (corpus is not None and corpus.labels is not None)
    raise LsaError(
        f"Rows cannot be picked by a column: this study has no table.{hint}", setting="where"
    )


def _comparable(value: Any) -> str | float:
    """The same for 5, 5.0 and "5", and for "Delta" and "delta"."""
    text = "" if value is None else lowered(str(value)).strip()
    try:
        return float(text) if text[-1:].isdigit() else text
    except ValueError:
        return text
