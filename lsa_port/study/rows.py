"""The documents that ``where`` stands for."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, UnknownNameError, listed
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.matrix.labels import positions_of
from lsa_port.text import Corpus
from lsa_port.text.spelling import lowered


def mask_of(where: Any, docs: pd.Index, corpus: Corpus | None) -> np.ndarray:
    """``where`` is a mask, names, positions, or for some columns the values that they may have."""
    mask = np.full(len(docs), isinstance(where, Mapping))
    if isinstance(where, Mapping):
        for column, values in where.items():
            mask &= _rows_with(corpus, column, values)
        return mask
    if isinstance(where, pd.Series) and pd.api.types.is_bool_dtype(where):
        where = where.fillna(False)
    mask[positions_of(where, docs, "document")] = True
    return mask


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
    raise LsaError(Setting("where"), f" names a column, but this study has no table.{hint}")


def _comparable(value: Any) -> str | float:
    """The same for 5, 5.0 and "5", and for "Delta" and "delta"."""
    text = "" if value is None else lowered(str(value)).strip()
    try:
        return float(text) if text[-1:].isdigit() else text
    except ValueError:
        return text
