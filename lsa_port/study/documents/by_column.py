"""The rows that meet a condition on one column of the table."""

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
from lsa_port.io.tables.details import details_of
from lsa_port.progress import silent
from lsa_port.study.groups.columns import read_column
from lsa_port.study.groups.tables import table_of
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus
from lsa_port.text.spelling import lowered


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
    stages: Stages, column: Any, condition: Any, must_occur: bool = True
) -> np.ndarray:
    """A mask. A value that no row has is an error if it ``must_occur``, and else a warning."""
    condition = checked_condition(column, condition)
    table = _table_with(stages.corpus(silent), column)
    heading = column_called(column, table, "the table", "where")
    if isinstance(condition, dict) and "not" not in condition:
        values = _ordered_values(table, heading, stages.settings.column_kinds.get(str(heading)))
        return _rows_within(values, column, condition.get("from"), condition.get("to"))
    kinds, cells = _distinct_cells(table, heading)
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


def _table_with(corpus: Corpus | None, column: Any) -> pd.DataFrame:
    if corpus is not None and corpus._table is not None:
        return corpus._table
    if not (labels := table_of(corpus)).empty and column == "label":
        return labels
    hint = " Its one column is 'label'." * (not labels.empty)
    raise LsaError(
        f"Rows cannot be picked by a column: this study has no table.{hint}", setting="where"
    )


def _ordered_values(table: pd.DataFrame, heading: Any, own_kind: Any) -> pd.Series:
    """A column as dates or numbers, to take a range of. Codes and ids count as their numbers."""
    for kind in (own_kind, "number", "date"):
        column = read_column(table[heading], details_of(table).get(heading, {}), kind)
        if column.question is not None:
            raise column.question
        if column.kind in ("number", "rating", "date") and column.values.notna().any():
            return column.values if column.kind == "date" else column.numbers
    raise LsaError(
        f"There are no numbers or dates in {str(heading)!r}, so it has no range.", setting="where"
    )


def _rows_within(values: pd.Series, column: Any, low: Any, high: Any) -> np.ndarray:
    mask = values.notna()
    if values.dtype.kind != "M":
        mask &= True if low is None else values >= _end(low, _number, "number", column)
        mask &= True if high is None else values <= _end(high, _number, "number", column)
        return mask.to_numpy(bool)
    if low is not None:
        mask &= values >= _end(low, _period, "date", column).start_time
    if high is not None:
        mask &= values <= _end(high, _period, "date", column).end_time
    return mask.to_numpy(bool)


def _number(end: Any) -> float:
    if np.isnan(number := float(end)):
        raise ValueError(end)
    return number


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


def _distinct_cells(table: pd.DataFrame, heading: Any) -> tuple[np.ndarray, tuple[Any, ...]]:
    """A column's cells as labels, and for each row its position among them."""
    cells = table[heading]
    kinds = np.arange(len(cells))
    # Of mixed cells, equal ones may read differently, as 1 and True do.
    if cells.dtype != object or pd.api.types.infer_dtype(cells) == "string":
        kinds = pd.factorize(cells, use_na_sentinel=False)[0]
    first = np.unique(kinds, return_index=True)[1]
    distinct = Corpus([""] * len(first), table=table[[heading]].iloc[first])
    with collected_warnings():
        return kinds, column_labels(distinct, heading)


def _comparable(value: Any) -> str | float:
    """The same for 5, 5.0 and "5", and for "Delta" and "delta"."""
    text = "" if pd.api.types.is_scalar(value) and pd.isna(value) else lowered(str(value)).strip()
    try:
        return float(text) if text[-1:].isdigit() else text
    except ValueError:
        return text
