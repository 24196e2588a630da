"""The documents that a user picks, for a subset or a search."""

import datetime
import re
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, UnknownNameError, collected_warnings, listed, warn
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.matrix.labels import positions_of
from lsa_port.study.groups.tables import ordered_values
from lsa_port.text import Corpus
from lsa_port.text.spelling import lowered


def positions_in(
    which: Any,
    docs: pd.Index,
    corpus: Corpus | None,
    row_index: pd.Index | None,
    column_kinds: Mapping[str, Any],
) -> np.ndarray:
    """``which`` is a mask, names, positions, or a condition for each of some columns."""
    rows = pd.RangeIndex(len(docs)) if row_index is None else row_index
    if isinstance(which, Mapping):
        masks = [
            rows_meeting(corpus, column, condition, column_kinds)
            for column, condition in which.items()
        ]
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


def checked_condition(column: Any, condition: Any) -> Any:
    """A list of values, ``{"not": values}``, or a range with "from", "to" or both."""
    if not isinstance(condition, Mapping):
        is_set = isinstance(condition, set | frozenset)
        values = list(condition) if pd.api.types.is_list_like(condition) else [condition]
        return sorted(values, key=str) if is_set else values
    if condition.keys() == {"not"} and not isinstance(condition["not"], Mapping):
        return {"not": checked_condition(column, condition["not"])}
    ends = {end: value for end, value in condition.items() if value is not None}
    if not ends or ends.keys() - {"from", "to"} or not all(map(_is_end, ends.values())):
        raise LsaError(
            f"The condition on {str(column)!r} is a value, a list of values, {{'not': values}}, or "
            f"a range such as {{'from': 2, 'to': 4}}; not {condition!r:.80}.",
            setting="where",
        )
    return ends


def rows_meeting(
    corpus: Corpus | None,
    column: Any,
    condition: Any,
    column_kinds: Mapping[str, Any],
    must_occur: bool = True,
) -> np.ndarray:
    """A mask. A value that no row has is an error if it ``must_occur``, and else a warning."""
    condition = checked_condition(column, condition)
    if isinstance(condition, dict) and "not" not in condition:
        values = ordered_values(corpus, column, column_kinds)
        return _rows_within(values, column, condition.get("from"), condition.get("to"))
    kinds, cells = _distinct_cells(corpus, column)
    kinds_with: dict[Any, list[int]] = {}
    for kind, cell in enumerate(cells):
        for each in (cell or [None]) if isinstance(cell, tuple) else [cell]:
            kinds_with.setdefault(each, []).append(kind)
    keys = {cell: _comparable(cell) for cell in kinds_with}
    is_picked = np.zeros(len(cells), bool)
    for value in condition["not"] if isinstance(condition, dict) else condition:
        wanted = _comparable(value)
        # Codes such as 1.1 and 1.10 are told apart where the table has the one that was typed.
        found = [cell for cell in keys if str(cell) == str(value) and cell is not None]
        found = found or [cell for cell, key in keys.items() if key == wanted]
        if not found and wanted != "":
            known = [cell for cell in keys if cell is not None]
            fault = f"No row has {str(value)!r} in {str(column)!r}. It holds {listed(known)}."
            if must_occur:
                raise UnknownNameError(fault, setting="where")
            warn(fault)
        for cell in found:
            is_picked[kinds_with[cell]] = True
    return is_picked[kinds] != isinstance(condition, dict)


def _rows_within(values: pd.Series, column: Any, low: Any, high: Any) -> np.ndarray:
    mask = values.notna()
    if values.dtype.kind != "M":
        mask &= True if low is None else values >= _end(low, float, "number", column)
        mask &= True if high is None else values <= _end(high, float, "number", column)
        return mask.to_numpy(bool)
    if low is not None:
        mask &= values >= _end(low, _period, "date", column).start_time
    if high is not None:
        mask &= values <= _end(high, _period, "date", column).end_time
    return mask.to_numpy(bool)


def _period(end: Any) -> pd.Period:
    """All the time that an end stands for: "2024-02" is a month. Other orders are ambiguous."""
    if not re.match(r"\d{4}(-|$)", text := str(end).strip()):
        raise ValueError(text)
    return pd.Period(text)


def _end(value: Any, read: Callable[[Any], Any], kind: str, column: Any) -> Any:
    try:
        return read(value)
    except (TypeError, ValueError):
        example = " such as 2024-12-31" * (kind == "date")
        raise LsaError(
            f"{str(column)!r} holds {kind}s, and {str(value)!r} is not a {kind}{example}.",
            setting="where",
        ) from None


def _is_end(value: Any) -> bool:
    is_plain = isinstance(value, str | Real | datetime.date | np.datetime64)
    return is_plain and not isinstance(value, bool) and not pd.isna(value)


def _distinct_cells(corpus: Corpus | None, column: Any) -> tuple[np.ndarray, tuple[Any, ...]]:
    """A column's cells as labels, and for each row its position among them."""
    if corpus is not None and (table := corpus._table) is not None:
        heading = column_called(column, table, "the table", "where")
        cells = table[heading]
        kinds = np.arange(len(cells))
        # Of mixed cells, equal ones may read differently, as 1 and True do.
        if cells.dtype != object or pd.api.types.infer_dtype(cells) == "string":
            kinds = pd.factorize(cells, use_na_sentinel=False)[0]
        first = np.unique(kinds, return_index=True)[1]
        distinct = Corpus([""] * len(first), table=table[[heading]].iloc[first])
        with collected_warnings():
            return kinds, column_labels(distinct, heading)
    if corpus is not None and corpus.labels is not None and column == "label":
        return np.arange(len(corpus)), corpus.labels
    hint = " Its one column is 'label'." * (corpus is not None and corpus.labels is not None)
    raise LsaError(
        f"Rows cannot be picked by a column: this study has no table.{hint}", setting="where"
    )


def _comparable(value: Any) -> str | float:
    """The same for 5, 5.0 and "5", and for "Delta" and "delta"."""
    text = "" if pd.api.types.is_scalar(value) and pd.isna(value) else lowered(str(value)).strip()
    try:
        return float(text) if text[-1:].isdigit() else text
    except ValueError:
        return text
